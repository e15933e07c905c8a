"""Four numbers in one vector register, for kernels: the row of a 3x3 block, and a spare.

LLVM finds none of these instructions by itself in code that works on records. On a processor with
narrower registers it splits them. A multiply and add is fused wherever the processor can, on every
run alike, which fastmath would not promise.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from rov_sim_core.arrays import Array

Lanes = Any
WIDTH = 4
_VECTOR, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda registry, kind: models.PrimitiveModel(registry, kind, _VECTOR))


def _as_lanes(builder: Any, kind: Any, value: Any) -> Any:
    """A number fills every lane, and a three-vector the first three."""
    if kind == _LANES:
        return value
    vector = ir.Constant(_VECTOR, [0.0] * WIDTH)
    for index, entry in enumerate([value] * WIDTH if kind == types.float64 else cgutils.unpack_tuple(builder, value)):
        vector = builder.insert_element(vector, entry, _INDEX(index))
    return vector


def _operands(builder: Any, signature: Any, values: Any) -> list[Any]:
    return [_as_lanes(builder, kind, value) for kind, value in zip(signature.args, values, strict=True)]


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    if kind.dtype != types.float64 or kind.shape[-1] != WIDTH:
        raise TypeError(f"expected a record's rows of {WIDTH} floats, not {kind}")
    start = builder.bitcast(context.make_array(kind)(context, builder, array).data, _VECTOR.as_pointer())
    return builder.gep(start, [row])


def _plus(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), lambda context, builder, signature, values: builder.fadd(
        *_operands(builder, signature, values)
    )


def _times(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), lambda context, builder, signature, values: builder.fmul(
        *_operands(builder, signature, values)
    )


def _plus_times(typing: Any, a: Any, s: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first, *factors = _operands(builder, signature, values)
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.fmuladd.v4f64"), [*factors, first]
        )

    return _LANES(a, s, b), emit


def _scalar_plus_times(typing: Any, a: Any, s: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 3)
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.fmuladd.f64"), [*values[1:], values[0]]
        )

    return types.float64(*[types.float64] * 3), emit


def _lane(typing: Any, a: Any, index: Any) -> Any:
    return types.float64(a, types.intp), lambda context, builder, signature, values: builder.extract_element(*values)


def _load(typing: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=8)

    return _LANES(rows, types.intp), emit


def _store(typing: Any, rows: Any, row: Any, a: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(_as_lanes(builder, a, values[2]), _address(context, builder, rows, *values[:2]), align=8)

    return types.void(rows, types.intp, a), emit


# Each operand may be lanes, a three-vector or a number.
lanes_plus = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_plus))
lanes_times = cast(Callable[[Lanes, Lanes], Lanes], intrinsic(_times))
lanes_plus_times = cast(Callable[[Lanes, Lanes, Lanes], Lanes], intrinsic(_plus_times))
"""a + s b"""
plus_times = cast(Callable[[float, float, float], float], intrinsic(_scalar_plus_times))
"""Likewise, for numbers."""
lane = cast(Callable[[Lanes, int], float], intrinsic(_lane))
load_lanes = cast(Callable[[Array, int], Lanes], intrinsic(_load))
store_lanes = cast(Callable[[Array, int, Lanes], None], intrinsic(_store))
