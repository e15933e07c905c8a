"""Calls a user's hook or pilot, and says where in their file it failed or hung."""

import ctypes
import sys
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from types import FrameType
from typing import Any, TypeVar, cast

from rov_sim import imaging
from rov_sim_core.errors import RovSimError, ScenarioError, SimulationError, printable

USUAL_TIMEOUT_S = 10.0
_LOADING_TIMEOUTS = 3
"""A file has this many times as long to load as a function has to return, since it imports libraries."""
_POLL_S = 0.05
Result = TypeVar("Result")


def place_of(source: object, frames: Iterable[tuple[FrameType, int]] = (), line: int | None = None) -> str:
    """`file:line` of a function or a file: its innermost among `frames`, or else where it starts."""
    function = getattr(source, "func", source)  # a partial's
    code = getattr(function, "__code__", None) or getattr(getattr(function, "__call__", None), "__code__", None)  # noqa: B004
    file, first = (code.co_filename, code.co_firstlineno) if code else (str(source), line or 1)
    lines = [number for frame, number in frames if frame.f_code.co_filename == file]
    return f"{file}:{lines[-1] if lines else first}"


class Caller:
    """Waits for as long as the code takes. `what` it is: a hook or a pilot."""

    def __init__(self, what: str) -> None:
        self._what = what

    def call(self, source: object, work: Callable[[], Result]) -> Result:
        """`work` runs `source`, which is the user's function. Raises `SimulationError` if that fails."""
        return self._run(source, work, SimulationError)

    def load(self, file: object, work: Callable[[], Result]) -> Result:
        """Likewise for a file, with `ScenarioError`."""
        return self._run(file, work, ScenarioError)

    def _run(self, source: object, work: Callable[[], Result], kind: type[RovSimError]) -> Result:
        try:
            return work()
        except (Exception, SystemExit) as error:  # the user's code may raise anything
            place = place_of(source, traceback.walk_tb(error.__traceback__), getattr(error, "lineno", None))
            raise kind(printable(f"{place}: the {self._what} failed: {type(error).__name__}: {error}")) from error


class TimedCaller(Caller):
    """Runs the code in one thread of its own, which it can leave behind. A signal would reach only a main thread,
    and a campaign's workers fly in others."""

    def __init__(self, what: str, timeout_s: float, option: str) -> None:
        super().__init__(what)
        self._timeout_s, self._option = timeout_s, option
        self._asked: SimpleQueue[tuple[object, Callable[[], Any], type[RovSimError]] | None] = SimpleQueue()
        self._answers: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        self._thread = Thread(target=self._serve, name=what, daemon=True)

    def close(self) -> None:
        self._asked.put(None)
        if self._thread.is_alive():
            self._thread.join(1.0)

    def _serve(self) -> None:
        while asked := self._asked.get():
            try:
                self._answers.put((super()._run(*asked), None))
            except BaseException as error:
                self._answers.put((None, error))

    def _run(self, source: object, work: Callable[[], Result], kind: type[RovSimError]) -> Result:
        if self._thread.ident is None:
            self._thread.start()
        self._asked.put((source, work, kind))
        limit_s = self._timeout_s * (_LOADING_TIMEOUTS if kind is ScenarioError else 1)
        waited_s = 0.0
        while waited_s < limit_s:
            with suppress(Empty):
                result, error = self._answers.get(timeout=_POLL_S)
                break
            if not self._is_drawing():
                waited_s += _POLL_S
        else:
            place = place_of(source, self._frames())
            self._interrupt()
            message = f"{place}: the {self._what} timed out here, after {limit_s:g} s."
            raise kind(printable(f"{message} If it needs longer, raise {self._option}."))
        if error:
            raise error
        return cast(Result, result)

    def _frames(self) -> list[tuple[FrameType, int]]:
        """Outermost first."""
        innermost = sys._current_frames().get(self._thread.ident or 0)
        return list(traceback.walk_stack(innermost))[::-1] if innermost else []

    def _is_drawing(self) -> bool:
        """That time is ours, and a first picture compiles shaders and kernels."""
        return any(frame.f_code.co_filename == imaging.__file__ for frame, _ in self._frames())

    def _interrupt(self) -> None:
        """A busy loop would slow every later run in this process."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(SystemExit)
        )
