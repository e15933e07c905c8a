"""A line on the terminal that says how far a session has got."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

Progress = Callable[[float], None]

_ON_A_TERMINAL_S, _IN_A_LOG_S = 0.25, 10.0


@contextmanager
def progress_line(duration_s: float | None) -> Iterator[Progress]:
    """Rewritten in place on a terminal; elsewhere, a new line now and then."""
    live, shown = sys.stderr.isatty(), None
    total = f" of {duration_s:g}" if duration_s else ""

    def write(text: str) -> None:
        with suppress(OSError):  # the terminal may have closed
            print(text, end="", file=sys.stderr, flush=True)

    def show(time_s: float) -> None:
        nonlocal shown
        shown = shown or time.monotonic()
        if time.monotonic() - shown > (_ON_A_TERMINAL_S if live else _IN_A_LOG_S):
            shown = time.monotonic()
            write(f"{time_s:.0f}{total} s" + ("\x1b[K\r" if live else "\n"))

    try:
        yield show
    finally:
        if live:
            write("\x1b[K")
