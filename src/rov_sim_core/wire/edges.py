"""The graph's own messages. Each carries its epoch and tick, and every float64 without loss."""

import json
import math
from functools import cache
from typing import Any, TypeVar

import numpy as np
from pydantic import TypeAdapter

from rov_sim_core.arrays import Array
from rov_sim_core.latch import Latch
from rov_sim_core.signals import Signal
from rov_sim_core.wire import cdr
from rov_sim_core.wire.topics import LATCH, NUMBERS, TEXT, edge

AnySignal = TypeVar("AnySignal", bound=Signal)
When = tuple[int, int]
"""Epoch and tick."""


def array_fields(signal: type[Signal]) -> tuple[str, ...]:
    """A signal's positional fields: all but its warnings."""
    return signal.__match_args__


def encode_signal(when: When, signal: Signal) -> bytes:
    """Epoch, tick, then for each array its number of dimensions and its shape; then all their values."""
    arrays: list[Array] = [getattr(signal, name) for name in array_fields(type(signal))]
    shapes = [size for array in arrays for size in (array.ndim, *array.shape)]
    values = np.concatenate([np.array([*when, *shapes], dtype=float), *(array.ravel() for array in arrays)])
    return cdr.encode(NUMBERS, cdr.message("std_msgs/msg/MultiArrayLayout", [], 0), values)


def decode_signal(signal: type[AnySignal], data: bytes) -> tuple[When, AnySignal]:
    values = np.array(cdr.decode(edge(""), data).data)  # a copy: kernels want aligned, writable arrays
    names = array_fields(signal)
    head, position, shapes = values[: 2 + 4 * len(names)].tolist(), 2, []
    for _ in names:
        dimensions = int(head[position])
        shapes.append([int(size) for size in head[position + 1 : position + 1 + dimensions]])
        position += 1 + dimensions
    arrays = []
    for shape in shapes:
        arrays.append(values[position : position + math.prod(shape)].reshape(shape))
        position += arrays[-1].size
    return (int(head[0]), int(head[1])), signal(*arrays)


def encode_json(time_ns: int, content: dict[str, Any]) -> bytes:
    return cdr.encode(TEXT, json.dumps({"time_ns": time_ns} | content, separators=(",", ":")))


def decode_json(data: bytes) -> dict[str, Any]:
    return dict(json.loads(cdr.decode(LATCH, data).data))


@cache
def _latch_adapter() -> TypeAdapter[Latch]:
    return TypeAdapter(Latch)


def encode_latch(time_ns: int, when: When, latch: Latch) -> bytes:
    content = _latch_adapter().dump_python(latch, exclude_defaults=True)
    return encode_json(time_ns, {"epoch": when[0], "tick": when[1], "latch": content})


def decode_latch(data: bytes) -> tuple[When, Latch]:
    content = decode_json(data)
    return (int(content["epoch"]), int(content["tick"])), _latch_adapter().validate_python(content["latch"])
