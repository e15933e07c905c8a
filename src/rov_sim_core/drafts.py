"""Files that are written whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole and on the disk. Raises `OSError`."""
    draft = path.with_name(f".{path.name[:60]}.{os.getpid()}")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
