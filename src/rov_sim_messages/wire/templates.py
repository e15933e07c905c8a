"""Messages that differ from one another only in their stamps and float64 values, made from a template of bytes."""

import struct
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from rov_sim_core.arrays import Array

Encoder = TypeVar("Encoder", bound=Callable[..., bytes])

_HEAD = 4
"""CDR aligns each value from the end of its encapsulation header."""
_MARK_NS = 0x7FF5_A1C3 * 10**9 + 0x3AFE_C0F1
_MARK = 0x7FE1_F5F5 << 32
"""Neither mark's bytes are valid UTF-8, so no name can be taken for one."""


def from_template(encode: Encoder) -> Encoder:
    """Encode once with marks, note where they land, and from then on only put values there.

    `encode` takes the time first. It must copy every value of each array that it is given into one float64, and
    do nothing else with them. Its other arguments must be hashable.
    """

    @lru_cache(maxsize=4096)
    def template(*layout: Hashable) -> _MessageTemplate:
        return _MessageTemplate(encode, layout)

    @wraps(encode)
    def fill(time_ns: int, *arguments: Any) -> bytes:
        layout, arrays = list(arguments), []
        for place, argument in enumerate(arguments):
            if type(argument) is np.ndarray:
                layout[place] = range(len(argument))
                arrays.append(argument)
        return template(*layout).filled(time_ns, arrays[0] if len(arrays) == 1 else np.concatenate(arrays))

    return cast(Encoder, fill)


class _MessageTemplate:
    def __init__(self, encode: Callable[..., bytes], layout: tuple[Hashable, ...]) -> None:
        """A range in `layout` stands for an array of that length."""
        arguments, count = list[Any](layout), 0
        for place, argument in enumerate(layout):
            if isinstance(argument, range):
                arguments[place] = np.arange(_MARK + count, _MARK + count + len(argument), dtype=np.int64).view(float)
                count += len(argument)
        data = encode(_MARK_NS, *arguments)
        self._size = len(data)
        self._blank = np.frombuffer(bytes(_HEAD) + data + bytes(-(_HEAD + len(data)) % 8), float)
        words, halves = self._blank.view(np.int64), self._blank.view(np.int32)
        self._slots = np.flatnonzero((words >= _MARK) & (words < _MARK + count))
        if words[self._slots].tolist() != list(range(_MARK, _MARK + count)):
            raise ValueError(f"{encode.__name__} does not copy each value once, in order")
        self._stamps = (4 * np.flatnonzero(halves == _MARK_NS // 10**9)).tolist()

    def filled(self, time_ns: int, values: Array) -> bytes:
        words = self._blank.copy()
        stamp = divmod(time_ns, 10**9)
        words[self._slots] = values
        for offset in self._stamps:
            struct.pack_into("<iI", words.data, offset, *stamp)
        return words.tobytes()[_HEAD : _HEAD + self._size]
