"""numba intrinsics for memory and functions that are known by their addresses. Only the compiler imports this."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rov_sim_core.kernels.reading import array_at

_WORD = ir.IntType(64)


@intrinsic  # type: ignore[untyped-decorator]
def call_at(typing: Any, function: Any, arguments: Any, results: Any) -> Any:
    """Makes a `Call`, from its addresses."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        entry = builder.inttoptr(values[0], ir.FunctionType(_WORD, [_WORD, _WORD]).as_pointer())
        return builder.call(entry, values[1:])

    return types.int64(types.int64, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def items_at(typing: Any, address: Any, count: Any, like: Any) -> Any:
    """An array of so many items, of the same type as those of `like`."""
    kind = types.Array(like.dtype, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return array_at(context, builder, kind, values[0], [values[1]])

    return kind(types.int64, types.int64, like), emit
