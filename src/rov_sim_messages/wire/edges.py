"""The graph's own messages. Each carries its epoch and tick, and every float64 without loss."""

import json
import re
import struct
from functools import cache
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from rov_sim_core.arrays import Array
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.layout import Layout, Signal
from rov_sim_messages.wire import cdr

AnySignal = TypeVar("AnySignal", bound=Signal)
When = tuple[int, int]
"""Epoch and tick."""

_BEFORE_SIGNAL = struct.Struct("<4s8xI4x2d")
_NOTHING = Inputs()
_NO_INPUTS = re.compile(rb',"epoch":(\d+),"tick":(\d+),"latch":\{\}\}\0')
_WHEN = re.compile(rb',"epoch":(\d+),"tick":(\d+),')


def encode_signal(when: When, signal: Signal) -> bytes:
    """A `Float64MultiArray` with no layout, which holds the epoch, the tick and the signal's numbers."""
    numbers = signal.numbers()
    return _BEFORE_SIGNAL.pack(cdr.LITTLE_ENDIAN, 2 + len(numbers), *when) + numbers.tobytes()


def when_of(data: bytes) -> When:
    """Of a signal's message."""
    _, _, epoch, tick = _BEFORE_SIGNAL.unpack_from(data)
    return int(epoch), int(tick)


def read_signal(data: bytes, room: Array) -> None:
    numbers = np.frombuffer(data, float, offset=_BEFORE_SIGNAL.size)
    room[: len(numbers)] = numbers


def decode_signal(layout: Layout[AnySignal], data: bytes) -> tuple[When, AnySignal]:
    return when_of(data), layout.over(np.frombuffer(data, float, offset=_BEFORE_SIGNAL.size).copy())


def encode_json(time_ns: int, content: dict[str, Any]) -> bytes:
    return cdr.text(json.dumps({"time_ns": time_ns} | content, separators=(",", ":")))


def decode_json(data: bytes) -> dict[str, Any]:
    return dict(json.loads(cdr.read_text(data)))


@cache
def _inputs_adapter() -> TypeAdapter[Inputs]:
    return TypeAdapter(Inputs)


def encode_inputs(time_ns: int, when: When, inputs: Inputs) -> bytes:
    if inputs == _NOTHING:
        return cdr.text(f'{{"time_ns":{time_ns},"epoch":{when[0]},"tick":{when[1]},"latch":{{}}}}')
    content = _inputs_adapter().dump_python(inputs, exclude_defaults=True)
    return encode_json(time_ns, {"epoch": when[0], "tick": when[1], "latch": content})


def when_of_inputs(data: bytes) -> When:
    """Of a message that this release has just made."""
    found = _WHEN.search(data)
    assert found
    return int(found[1]), int(found[2])


def decode_inputs(data: bytes) -> tuple[When, Inputs]:
    if empty := _NO_INPUTS.search(data):
        return (int(empty[1]), int(empty[2])), _NOTHING
    content = decode_json(data)
    return (int(content["epoch"]), int(content["tick"])), _inputs_adapter().validate_python(content["latch"])
