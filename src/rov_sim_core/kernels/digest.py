"""A digest of all that goes into a kernel's machine code.

numba builds in the value of every global that a kernel reads, and the code of every kernel that it calls.
Those may come from any file, so the digest follows the names themselves, and not the files.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from rov_sim_core.kernels.callees import Instruction, KernelSource


@cache
def digest_of(kernel: KernelSource) -> str:
    """It changes with the kernel's code, with that of all that it calls, and with each constant that they read."""
    function = kernel.function
    codes = list(_nested(function.__code__))
    names = sorted({name for code in codes for name in code.co_names})
    used = [function.__globals__[name] for name in names if function.__globals__.get(name, kernel) is not kernel]
    modules = [vars(value) for value in used if isinstance(value, ModuleType)]
    used += [module[name] for module in modules for name in names if name in module]
    used += [enclosed.cell_contents for enclosed in function.__closure__ or ()]
    parts = [
        [(code.co_code, code.co_names, code.co_varnames, _describe(code.co_consts)) for code in codes],
        _describe((function.__defaults__, *used)),
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def digest_of_module(name: str) -> str:
    """Of its text, without importing it."""
    spec = find_spec(name)
    assert spec and spec.origin
    return hashlib.sha256(Path(spec.origin).read_bytes()).hexdigest()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _describe(value: Any) -> object:
    """The same in every process: no address, and no order of a set."""
    if isinstance(value, KernelSource):
        return digest_of(value)
    if isinstance(value, Instruction):
        return value.name, digest_of_module(value.module)
    if isinstance(value, tuple | list):
        return [_describe(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    if isinstance(value, ModuleType | CodeType):
        return None  # `digest_of` looks inside these
    if callable(value):
        return value.__name__, getattr(value, "_fields", None)
    return repr(value)
