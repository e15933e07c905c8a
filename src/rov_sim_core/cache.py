"""Where slow results are kept between runs. All of it can be deleted."""

import os
from contextlib import suppress
from pathlib import Path

from rov_sim_core.drafts import draft_of


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "rov-sim"


def keep(path: Path, content: bytes) -> None:
    """Whole or not at all. With nowhere to keep it, the next run is only slower."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            draft.write_bytes(content)
