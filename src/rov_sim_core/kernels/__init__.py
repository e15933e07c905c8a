"""Kernels: numeric functions that run as machine code, without the GIL.

numba compiles each once. The machine code is kept between runs, and a later start loads it without numba.
A kernel makes no array: Python gives it all that it fills or works in.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from rov_sim_core.kernels.callees import CFunction, Instruction
from rov_sim_core.kernels.calls import Call, Kernel

__all__ = ["Call", "bound", "c_function", "instruction", "kernel"]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Python and other kernels can call it. Python is given what its return annotation says."""
    return cast(Function, Kernel(function))


def bound(function: Callable[..., Any], *arguments: Any) -> Call:
    """A kernel with all its arguments given once, which is then called for next to nothing."""
    return cast(Kernel, function).bound(arguments)


def c_function(symbol: str, arguments: int) -> Callable[..., None]:
    """For kernels: a function of a loaded library, which takes so many whole numbers or addresses."""
    return cast(Callable[..., None], CFunction(symbol, arguments))


def instruction(module: str, name: str) -> Callable[..., Any]:
    """For kernels: a numba intrinsic. Its module is imported only to compile."""
    return cast(Callable[..., Any], Instruction(module, name))
