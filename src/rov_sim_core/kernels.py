"""How numeric kernels are compiled and cached."""

import hashlib
import inspect
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from rov_sim_core.cache import cache_home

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
    dispatcher._cache = _Store(function)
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
    """numba's cache, in a folder of ours, and half a second sooner.

    Its own touches the disk for each kernel that is defined, and loads the whole compiler to read one back.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @cached_property
    def _files(self) -> FunctionCache | None:
        package = Path(inspect.getfile(self._function)).parents[self._function.__module__.count(".") - 1]
        if not (folder := _cache_directory(package)):
            return None
        users_directory, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return FunctionCache(self._function)
        finally:
            numba.config.CACHE_DIR = users_directory

    def load_overload(self, signature: Any, context: Any) -> Any:
        start_runtime()
        try:
            return self._files and self._files._load_overload(signature, context)
        except (OSError, EOFError, UnpicklingError):  # a damaged entry is made again
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            if self._files:
                self._files.save_overload(signature, compiled)


@cache
def _cache_directory(package: Path) -> Path | None:
    """A folder named by the source of all kernels that those of `package` can call, if it can be written.

    numba's own cache misses a change to a callee in another file, and would run stale code.
    """
    digest = hashlib.sha256()
    for path in sorted({*package.rglob("*.py"), *Path(__file__).parent.glob("*.py")}):
        source = path.read_bytes()
        if b"kernel\ndef " in source or b"intrinsic(" in source or path == Path(__file__):
            digest.update(source)
    folder = cache_home() / f"{package.name}-{digest.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        _warn_of_no_cache(error.strerror)
        return None
    return folder


@cache
def _warn_of_no_cache(cause: str | None) -> None:
    _log.warning("Cannot write to %s (%s), so every start is slow. Set XDG_CACHE_HOME.", cache_home(), cause)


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
