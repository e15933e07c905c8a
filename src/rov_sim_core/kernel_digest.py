"""A digest of all that goes into a kernel's machine code.

numba builds in the value of every global that a kernel reads, and the code of every kernel that it calls.
Those may come from any file, so the digest follows the names themselves, and not the files.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted


@cache
def digest_of(function: Callable[..., Any]) -> str:
    """It changes with the function's code, with that of all that it calls, and with each constant that they read."""
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    used = [function.__globals__[name] for name in names if name in function.__globals__]
    of_modules = [vars(one)[name] for one in used if isinstance(one, ModuleType) for name in names if name in vars(one)]
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    parts = [
        function.__module__,
        function.__qualname__,
        [(code.co_code, code.co_names, code.co_varnames, _describe(code.co_consts)) for code in codes],
        _describe((function.__defaults__, *used, *of_modules, *enclosed)),
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _describe(value: Any) -> object:
    """The same in every process: no address, and no order of a set."""
    if isinstance(value, tuple | list):
        return [_describe(one) for one in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    if isinstance(value, ModuleType | CodeType):
        return None  # `digest_of` looks inside these
    if not callable(value):
        return repr(value)
    if is_jitted(value):
        return digest_of(value.py_func), sorted(value.targetoptions.items())
    written = inspect.unwrap(value)  # an intrinsic wraps the function that emits its code
    if isinstance(written, FunctionType) and written.__module__.startswith("rov_sim"):
        return digest_of(written)
    return getattr(written, "__name__", str(written))
