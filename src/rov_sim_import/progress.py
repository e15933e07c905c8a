"""A bar on the terminal for long work, or a line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_LINE_EVERY_S = 10.0


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done."""
    doing = "".join(filter(str.isprintable, doing))
    if not sys.stderr.isatty():
        logging.getLogger("rov_sim").info("%s.", doing)
        told = [time.monotonic()]

        def tell(share: float) -> None:
            if time.monotonic() - told[0] > _LINE_EVERY_S:
                told[0] = time.monotonic()
                logging.getLogger("rov_sim").info("  %.0f %%", 100 * share)

        yield tell
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda share: bar.update(task, total=1.0, completed=share)
