"""How Python's values reach machine code: as a table of eight-byte words, which a `Form` describes."""

import ctypes
import struct
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args
from weakref import WeakKeyDictionary

import numpy as np

from rov_sim_core.records import Record

MOST_RESULTS = 16


class Form(NamedTuple):
    """The type of a value, without its size.

    A number is one word. An array is its address and then its shape. A row, a cell and a record are addresses.
    A tuple is its items, end to end.
    """

    what: Literal["float", "int", "array", "row", "cell", "tuple", "record"]
    dtype: np.dtype[Any] | None = None
    dimensions: int = 0
    items: tuple["Form", ...] = ()
    names: tuple[str, ...] = ()
    """Of a record's items."""
    made_by: type | None = None
    """A tuple's class."""

    @property
    def words(self) -> int:
        return sum(item.words for item in self.items) if self.what == "tuple" else 1 + self.dimensions


_FLOAT, _INT = Form("float"), Form("int")
_FLOAT_WORD, _INT_WORD = struct.Struct("d"), struct.Struct("q")


class Table:
    """It keeps alive all that it points to."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self._words: list[bytes] = []
        self._values = values
        self.forms = tuple([self._add(value) for value in values])
        self._memory = b"".join(self._words)
        self.address: int = ctypes.cast(self._memory, ctypes.c_void_p).value or 0  # type: ignore[arg-type]

    def _add(self, value: Any) -> Form:
        if isinstance(value, float):
            self._words.append(_FLOAT_WORD.pack(value))
            return _FLOAT
        if isinstance(value, np.ndarray):
            if not value.flags.c_contiguous:
                raise TypeError("a kernel takes only contiguous arrays")
            self._add_whole(value.ctypes.data, *value.shape)
            return Form("array" if value.ndim else "cell", value.dtype, value.ndim)
        if isinstance(value, np.void):
            self._add_whole(np.frombuffer(value.data, np.uint8).ctypes.data)
            return Form("row", value.dtype)
        if isinstance(value, tuple):
            return Form("tuple", items=tuple([self._add(item) for item in value]), made_by=type(value))
        if isinstance(value, Record):
            form, table = _table_of(value)
            self._add_whole(table.address)
            return form
        if isinstance(value, int | np.integer | np.bool_):
            self._add_whole(int(value))
            return _INT
        raise TypeError(f"a kernel cannot take a {type(value).__name__}")

    def _add_whole(self, *numbers: int) -> None:
        self._words += map(_INT_WORD.pack, numbers)


_tables: WeakKeyDictionary[Record, tuple[Form, Table]] = WeakKeyDictionary()


def _table_of(record: Record) -> tuple[Form, Table]:
    """Made once, and kept for as long as the record is."""
    if record not in _tables:
        fields = {name: value for name, value in record.fields().items() if not isinstance(value, dict)}
        table = Table(tuple(fields.values()))
        _tables[record] = Form("record", items=table.forms, names=tuple(fields)), table
    return _tables[record]


def result_of(annotation: Any, numbers: Iterator[float]) -> Any:
    """A kernel's result, from the numbers that it left."""
    if annotation is None:
        return None
    if items := get_args(annotation):
        return tuple([result_of(item, numbers) for item in items])
    return annotation(next(numbers))
