"""Child processes that never outlive their launcher."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Lock

LAUNCHER_PID = "ROV_SIM_LAUNCHER_PID"
_PR_SET_PDEATHSIG = 1
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _StopEvent(Event):
    """Safe to set from a signal handler. A plain event deadlocks when one handler interrupts another in `set`,
    and a launcher's death can send its children several signals at once."""

    def __init__(self) -> None:
        super().__init__()
        self._first = Lock()

    def set(self) -> None:
        if self._first.acquire(blocking=False):
            super().set()


def child_environment() -> dict[str, str]:
    """What every process of a session adds to its environment."""
    return {LAUNCHER_PID: str(os.getpid()), "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@contextmanager
def stop_requests() -> Iterator[Event]:
    """An event that Ctrl-C, a plain kill or a closed terminal sets, in place of an exception."""
    asked = _StopEvent()
    before = [signal.signal(number, lambda *_: asked.set()) for number in _STOP_SIGNALS]
    try:
        yield asked
    finally:
        for number, handler in zip(_STOP_SIGNALS, before, strict=True):
            signal.signal(number, handler)


def become_child() -> Event:
    """Call first in a child. The event is set by a stop signal, or by the launcher's death."""
    asked = _StopEvent()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: asked.set())
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.environ.get(LAUNCHER_PID, str(os.getppid())) != str(os.getppid()):
        asked.set()  # it died before we could ask
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rov_sim").setLevel(logging.INFO)
    return asked


def describe_exit(code: int) -> str:
    return f"was killed by {signal.Signals(-code).name}" if -32 < code < 0 else f"exited with status {code}"


class Children:
    """Python modules run as named processes. Their output goes to our standard error."""

    def __init__(self) -> None:
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, module: str, arguments: Sequence[str], keep_fds: Sequence[int] = ()) -> None:
        # In a session of its own, so that the terminal's Ctrl-C reaches us alone and we stop them in order.
        self.running[name] = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=2,
            env=os.environ | child_environment(),
            pass_fds=keep_fds,
            start_new_session=True,
        )

    def reap(self) -> dict[str, int]:
        """Those that have ended since the last call, and their statuses."""
        ended = {name: code for name, process in self.running.items() if (code := process.poll()) is not None}
        for name in ended:
            del self.running[name]
        return ended

    def stop(self, grace_s: float) -> None:
        for process in self.running.values():
            process.terminate()
        deadline = time.monotonic() + grace_s
        for process in self.running.values():
            try:
                process.wait(max(deadline - time.monotonic(), 0.0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
        self.running.clear()
