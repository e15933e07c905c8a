"""Ctrl-C, a plain kill and a closed terminal all unwind the command, so that it leaves no draft behind."""

import signal
import sys
from typing import Any

SAID = "Interrupted."
_AGAIN_S = 0.02
_UNSAFE = ("_moderngl",)
"""Modules that C code calls back into without looking for an exception, so that raising one there crashes it."""
_came: list[int] = []


def came() -> bool:
    return bool(_came)


def listen() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    sys.unraisablehook = _raise_again


def ignore() -> None:
    """Once the command is over."""
    for number in (signal.SIGINT, signal.SIGALRM):
        signal.signal(number, signal.SIG_IGN)


def _interrupt(number: int, frame: Any) -> None:
    _came.append(number)
    if frame and frame.f_globals.get("__name__") in _UNSAFE:
        _interrupt_later()
    else:
        raise KeyboardInterrupt


def _interrupt_later() -> None:
    signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, _AGAIN_S)


def _raise_again(lost: Any) -> None:
    """Python drops what is raised in a finaliser or in a callback from C, where numba spends much of a start."""
    if isinstance(lost.exc_value, KeyboardInterrupt):
        _interrupt_later()
    elif not _came:
        sys.__unraisablehook__(lost)
