"""Where slow results are kept between runs. All of it can be deleted."""

import os
from contextlib import suppress
from pathlib import Path


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "rov-sim"


def keep(path: Path, content: bytes) -> None:
    """Whole or not at all. With nowhere to keep it, the next run is only slower."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
