"""The graph's own messages. Each carries its epoch and tick, and every float64 without loss."""

import json
import math
import re
import struct
from functools import cache, lru_cache
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from rov_sim_core.arrays import Array
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.signals import Signal
from rov_sim_messages.wire import cdr

AnySignal = TypeVar("AnySignal", bound=Signal)
When = tuple[int, int]
"""Epoch and tick."""
_Layout = tuple[bytes, list[tuple[slice, tuple[int, ...] | None]]]
"""How a message lists its shapes, and where each array lies, with its shape unless it is flat."""

_BEFORE_VALUES = struct.Struct("<4s8xI4x")
_NOTHING, _NO_INPUTS = Inputs(), re.compile(rb',"epoch":(\d+),"tick":(\d+),"latch":\{\}\}\0')
_latest_layouts: dict[type, _Layout] = {}


def array_fields(signal: type[Signal]) -> tuple[str, ...]:
    """A signal's positional fields: all but its warnings."""
    return signal.__match_args__


def encode_signal(when: When, signal: Signal) -> bytes:
    """A `Float64MultiArray` with no layout, which holds the epoch and the tick, then for each array its number of
    dimensions and its shape, and then all their values."""
    arrays: list[Array] = [getattr(signal, name) for name in array_fields(type(signal))]
    values = np.concatenate([when, _listed(tuple([array.shape for array in arrays])), *arrays], axis=None)
    return _BEFORE_VALUES.pack(cdr.LITTLE_ENDIAN, len(values)) + values.tobytes()


@lru_cache(maxsize=256)
def _listed(shapes: tuple[tuple[int, ...], ...]) -> Array:
    return np.array([size for shape in shapes for size in (len(shape), *shape)], dtype=float)


def decode_signal(signal: type[AnySignal], data: bytes) -> tuple[When, AnySignal]:
    values = np.frombuffer(data, float, offset=_BEFORE_VALUES.size).copy()  # kernels want aligned, writable arrays
    listing, places = _latest_layouts.get(signal, (b"", []))
    if not (places and data.startswith(listing, _BEFORE_VALUES.size + 16)):
        listing, places = _latest_layouts[signal] = _layout(values, len(array_fields(signal)))
    arrays = [values[span] if shape is None else values[span].reshape(shape) for span, shape in places]
    return (int(values.item(0)), int(values.item(1))), signal(*arrays)


def _layout(values: Array, count: int) -> _Layout:
    position, shapes, places = 2, [], []
    for _ in range(count):
        dimensions = int(values[position])
        shapes.append(tuple(map(int, values[position + 1 : position + 1 + dimensions])))
        position += 1 + dimensions
    listing = values[2:position].tobytes()
    for shape in shapes:
        places.append((slice(position, position + math.prod(shape)), None if len(shape) == 1 else shape))
        position += math.prod(shape)
    return listing, places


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


def decode_inputs(data: bytes) -> tuple[When, Inputs]:
    if empty := _NO_INPUTS.search(data):
        return (int(empty[1]), int(empty[2])), _NOTHING
    content = decode_json(data)
    return (int(content["epoch"]), int(content["tick"])), _inputs_adapter().validate_python(content["latch"])
