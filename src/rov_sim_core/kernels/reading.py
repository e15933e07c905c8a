"""Teaches numba to read a table of arguments, and a record's fields. Only the compiler imports this."""

from functools import cache
from itertools import accumulate
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_setattr_generic, models, overload_attribute, register_model

from rov_sim_core.kernels.arguments import Form

_WORD = ir.IntType(64)


class RecordType(types.Type):  # type: ignore[misc]
    """The address of a record's table."""

    def __init__(self, form: Form, number: int) -> None:
        super().__init__(f"Record{number}")
        starts = accumulate((item.words for item in form.items), initial=0)
        self.fields = dict(zip(form.names, zip(starts, form.items, strict=False), strict=True))


register_model(RecordType)(models.OpaqueModel)
_record_types: dict[Form, RecordType] = {}


def type_of(form: Form) -> Any:
    """As numba has it."""
    match form.what:
        case "float":
            return types.float64
        case "int":
            return types.int64
        case "array":
            return types.Array(numba.from_dtype(form.dtype), form.dimensions, "C")
        case "row" | "cell":
            return numba.from_dtype(form.dtype)
        case "tuple":
            return types.BaseTuple.from_types([type_of(item) for item in form.items], form.made_by)
        case "record":
            for name in form.names:
                _offer_field(name)
            return _record_types.setdefault(form, RecordType(form, len(_record_types)))


def read(context: Any, builder: Any, table: Any, start: int, form: Form) -> Any:
    """Emits the code that reads the value whose words are at `start` in a table."""
    kind = type_of(form)
    word = _word(builder, table, start)
    match form.what:
        case "float" | "int":
            return builder.bitcast(word, context.get_value_type(kind))
        case "row" | "record":
            return builder.inttoptr(word, context.get_value_type(kind))
        case "cell":
            return context.unpack_value(builder, kind, builder.inttoptr(word, context.get_data_type(kind).as_pointer()))
        case "array":
            shape = [_word(builder, table, start + 1 + axis) for axis in range(form.dimensions)]
            return array_at(context, builder, kind, word, shape)
        case "tuple":
            starts = accumulate((item.words for item in form.items), initial=start)
            items = [read(context, builder, table, at, item) for at, item in zip(starts, form.items, strict=False)]
            return context.make_tuple(builder, kind, items)


def array_at(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    """Emits an array over memory that Python owns."""
    with builder.goto_entry_block():
        place = builder.alloca(context.get_value_type(kind))
    builder.store(ir.Constant(context.get_value_type(kind), None), place)
    array = context.make_helper(builder, kind, ref=place)
    sizes = types.UniTuple(types.int64, len(shape))
    array.data = builder.inttoptr(address, array.data.type)
    array.itemsize = stride = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    count = _WORD(1)
    strides = list[Any]()
    for size in reversed(shape):
        strides.insert(0, stride)
        stride, count = builder.mul(stride, size), builder.mul(count, size)
    array.nitems = count
    array.shape = context.make_tuple(builder, sizes, shape)
    array.strides = context.make_tuple(builder, sizes, strides)
    return builder.load(place)


def _word(builder: Any, table: Any, index: int) -> Any:
    """A table never changes, and LLVM is told so."""
    word = builder.load(builder.gep(builder.bitcast(table, _WORD.as_pointer()), [_WORD(index)]))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


@cache
def _offer_field(name: str) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def field(typing: Any, record: RecordType) -> Any:
        start, form = record.fields[name]
        return type_of(form)(record), lambda context, builder, _, values: read(context, builder, values[0], start, form)

    @overload_attribute(RecordType, name)
    def attribute(record):  # type: ignore[no-untyped-def]
        return (lambda record: field(record)) if name in record.fields else None


@lower_setattr_generic(RecordType)  # type: ignore[untyped-decorator]
def _set_cell(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    start, form = signature.args[0].fields[name]
    if form.what != "cell":
        raise TypeError(f"{name} is not a cell, so a kernel cannot set it")
    kind = type_of(form)
    address = builder.inttoptr(_word(builder, values[0], start), context.get_data_type(kind).as_pointer())
    context.pack_value(builder, kind, context.cast(builder, values[1], signature.args[1], kind), address)
