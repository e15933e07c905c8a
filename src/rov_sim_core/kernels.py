"""How numeric kernels are compiled and cached."""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
import numpy as np
from numba.core import event
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from rov_sim_core.cache import cache_home, keep
from rov_sim_core.kernel_digest import digest_of

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
_log = logging.getLogger("rov_sim")


def kernel(function: Function) -> Function:
    """Compile `function` with numba on first use, and keep the machine code between runs.

    It may make no array, and so counts no references to those that it is given. One that Python calls on
    every tick takes a single record `alone`, in an array of one: numba needs up to 17 us to take in a bare record.
    """
    return _compiled(function, _nrt=False)


def allocating_kernel(function: Function) -> Function:
    """One that makes arrays."""
    return _compiled(function, _nrt=True)


def threaded_kernel(function: Function) -> Function:
    """One that also runs long enough to be worth letting other threads run beside it."""
    return _compiled(function, _nrt=True, nogil=True)


def _compiled(function: Function, **options: bool) -> Function:
    # No fastmath, not even fused multiply-adds: with them, the run that compiles a kernel gets
    # other bits than those that load it from the cache, and its bag does not verify.
    dispatcher = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = _Store(dispatcher)
    return cast(Function, dispatcher)


def bound(function: Callable[..., Result], *fixed: Any, then: Sequence[Any] = ()) -> Callable[..., Result]:
    """A kernel with its first arguments given, and the types of all worked out once, and not on each call.

    The rest must have the types of those in `then`, which nothing checks: contiguous arrays of as many dimensions.
    """
    return partial(cast(Any, function).compile(tuple(map(numba.typeof, (*fixed, *then)))), *fixed)


def start_runtime() -> None:
    """All of numba that a kernel from the cache needs."""
    rtsys.initialize(cpu_target.target_context)


class _Store(NullCache):  # type: ignore[misc]
    """A file for each kernel and signature, named by all that went into it.

    numba's own cache misses a change in any other file, and would run stale code. It also loads the whole
    compiler to read a kernel back, which takes half a second.
    """

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, signature: Any, context: Any) -> Any:
        start_runtime()
        try:
            return CompileResult._rebuild(context, *pickle.loads(self._path(signature).read_bytes()))
        except (OSError, EOFError, pickle.UnpicklingError):  # a missing or damaged entry is made again
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        path = self._path(signature)
        keep(path, dumps(compiled._reduce()))
        if not os.access(path, os.R_OK):
            _warn_of_no_cache()

    def _path(self, signature: Any) -> Path:
        function, options = self._dispatcher.py_func, sorted(self._dispatcher.targetoptions.items())
        key = digest_of(function), options, str(signature), _compiler()
        return cache_home() / "kernels" / f"{function.__name__}-{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}"


@cache
def _compiler() -> tuple[object, ...]:
    """What turns source into machine code: the libraries, the processor, and the settings in this file."""
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = int(numba.config.OPT), numba.config.BOUNDSCHECK, hashlib.sha256(Path(__file__).read_bytes()).digest()
    return versions, cpu_target.target_context.codegen().magic_tuple(), settings


@cache
def _warn_of_no_cache() -> None:
    _log.warning("Cannot write to %s, so every start is slow. Set XDG_CACHE_HOME.", cache_home())


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says why the first start is slow, and keeps LLVM from vectorising a plain kernel's loops.

    Those run over records, so it would use gathers and scatters, which take twice as long on a Xeon as
    the plain loop. numba has no option for this on a single function.
    """

    def __init__(self) -> None:
        self._announced: set[str] = set()
        self._vectorising: list[int] = []

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        package = str(dispatcher.py_func.__module__).partition(".")[0]
        self._vectorising.append(numba.config.LOOP_VECTORIZE)
        if package.startswith("rov_sim_") and not dispatcher.targetoptions.get("_nrt"):
            numba.config.LOOP_VECTORIZE = 0
        if package.startswith("rov_sim_") and package not in {*self._announced, "rov_sim_core"}:
            self._announced.add(package)
            _log.info("Compiling the %s kernels; later starts skip this.", package.removeprefix("rov_sim_"))

    def on_end(self, event: Any) -> None:
        numba.config.LOOP_VECTORIZE = self._vectorising.pop()


event.register("numba:compile", _Compiling())
