"""How numeric kernels are compiled and cached."""

import hashlib
import inspect
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
_log = logging.getLogger("rov_sim")


def kernel(function: Function) -> Function:
    """Compile `function` with numba on first use, and keep the machine code between runs."""
    return _compiled(function, nogil=False)


def threaded_kernel(function: Function) -> Function:
    """One that runs long enough to be worth letting other threads run beside it."""
    return _compiled(function, nogil=True)


def _compiled(function: Function, nogil: bool) -> Function:
    users_directory = numba.config.CACHE_DIR
    package = Path(inspect.getfile(function)).parents[function.__module__.count(".") - 1]
    numba.config.CACHE_DIR = str(_cache_directory(package))
    try:
        # No fastmath, not even fused multiply-adds: with them, the run that compiles a kernel gets
        # other bits than those that load it from the cache, and its bag does not verify.
        compile_later = numba.njit(cache=True, error_model="numpy", nogil=nogil)
        return cast(Function, compile_later(function))
    finally:
        numba.config.CACHE_DIR = users_directory


@cache
def _cache_directory(package: Path) -> Path:
    """A folder named by the source of all kernels that those of `package` can call.

    numba's own cache misses a change to a callee in another file, and would run stale code.
    """
    digest = hashlib.sha256()
    for path in sorted({*package.rglob("*.py"), *Path(__file__).parent.glob("*.py")}):
        source = path.read_bytes()
        if b"@kernel" in source:
            digest.update(source)
    return cache_home() / f"{package.name}-{digest.hexdigest()[:16]}"


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rov-sim"


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says why the first start is slow."""

    def __init__(self) -> None:
        self._announced: set[str] = set()

    def on_start(self, event: Any) -> None:
        package = str(event.data["dispatcher"].py_func.__module__).partition(".")[0]
        if package.startswith("rov_sim_") and package not in {*self._announced, "rov_sim_core"}:
            self._announced.add(package)
            _log.info("Compiling the %s kernels; later starts skip this.", package.removeprefix("rov_sim_"))

    def on_end(self, event: Any) -> None:
        """Nothing to report."""


event.register("numba:compile", _CompileNotice())
