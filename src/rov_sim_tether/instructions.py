# mypy: allow-untyped-decorators
"""The numba intrinsics behind `lanes` and `prefetch`. Only the compiler imports this."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from rov_sim_tether.lanes import WIDTH

_NUMBER = ir.DoubleType()
_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_NUMBER, WIDTH)
_ADDRESS = ir.IntType(8).as_pointer()


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()
register_model(_LanesType)(lambda registry, kind: models.PrimitiveModel(registry, kind, _VECTOR))


def _as_lanes(builder: Any, kind: Any, value: Any) -> Any:
    """A number fills every lane, and a three-vector the first three."""
    if kind == _LANES:
        return value
    entries = [value] * WIDTH if kind == types.float64 else [builder.extract_value(value, i) for i in range(3)]
    vector = ir.Constant(_VECTOR, [0.0] * WIDTH)
    for index, entry in enumerate(entries):
        vector = builder.insert_element(vector, entry, _WORD(index))
    return vector


def _operands(builder: Any, signature: Any, values: Any) -> list[Any]:
    return [_as_lanes(builder, kind, value) for kind, value in zip(signature.args, values, strict=True)]


def _call(builder: Any, name: str, result: Any, arguments: list[Any]) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    if kind.dtype != types.float64 or kind.shape[-1] != WIDTH:
        raise TypeError(f"expected a field with rows of {WIDTH} floats, not {kind}")
    return builder.gep(builder.bitcast(context.make_helper(builder, kind, array).data, _VECTOR.as_pointer()), [row])


@intrinsic
def plus(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), lambda _, builder, signature, values: builder.fadd(*_operands(builder, signature, values))


@intrinsic
def times(typing: Any, a: Any, b: Any) -> Any:
    return _LANES(a, b), lambda _, builder, signature, values: builder.fmul(*_operands(builder, signature, values))


@intrinsic
def plus_times(typing: Any, a: Any, s: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first, *factors = _operands(builder, signature, values)
        return _call(builder, "llvm.fmuladd.v4f64", _VECTOR, [*factors, first])

    return _LANES(a, s, b), emit


@intrinsic
def scalar_plus_times(typing: Any, a: Any, s: Any, b: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "llvm.fmuladd.f64", _NUMBER, [*values[1:], values[0]])

    return types.float64(types.float64, types.float64, types.float64), emit


@intrinsic
def lane(typing: Any, a: Any, index: Any) -> Any:
    return types.float64(a, types.intp), lambda context, builder, signature, values: builder.extract_element(*values)


@intrinsic
def load(typing: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=8)

    return _LANES(rows, types.intp), emit


@intrinsic
def store(typing: Any, rows: Any, row: Any, a: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(_as_lanes(builder, a, values[2]), _address(context, builder, rows, *values[:2]), align=8)

    return types.void(rows, types.intp, a), emit


@intrinsic
def prefetch(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        to_read, to_keep, as_data = _WORD(0), _WORD(3), _WORD(1)
        _call(
            builder,
            "llvm.prefetch.p0",
            ir.VoidType(),
            [builder.inttoptr(values[0], _ADDRESS), to_read, to_keep, as_data],
        )

    return types.void(types.int64), emit
