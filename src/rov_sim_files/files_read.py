"""Which files this process has read, so that no command writes over one of them."""

from contextlib import suppress
from pathlib import Path

_read: set[Path] = set()


def note_read(path: Path) -> None:
    _read.add(path.absolute())


def was_read(path: Path) -> bool:
    """Under any name."""
    for known in _read:
        with suppress(OSError):
            if known.samefile(path):
                return True
    return False
