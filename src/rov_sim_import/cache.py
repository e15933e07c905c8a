"""Slow results, kept between runs under a hash of all that they depend on."""

import hashlib
import io
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import rov_sim_core
import rov_sim_geometry
from rov_sim_core.cache import cache_home, keep
from rov_sim_import.progress import progress_bar

Arrays = dict[str, Any]
Work = Callable[[Callable[[float], None]], Arrays]
"""It is handed a function to call with the share that is done."""


def cached(doing: str, inputs: Iterable[Any], work: Work) -> Arrays:
    """`doing` is shown while `work` runs. `inputs` are bytes, arrays or plain values."""
    digest = hashlib.sha256(_source_digest())
    for item in inputs:
        data = (
            item if isinstance(item, bytes) else item.tobytes() if isinstance(item, np.ndarray) else repr(item).encode()
        )
        digest.update(len(data).to_bytes(8) + data)
    path = cache_home() / "geometry" / f"{digest.hexdigest()[:32]}.npz"
    with suppress(Exception), np.load(path, allow_pickle=False) as stored:  # a damaged entry is made again
        return dict(stored)
    with progress_bar(f"{doing}, once") as progress:
        result = work(progress)
    np.savez(packed := io.BytesIO(), **result)
    keep(path, packed.getvalue())
    return result


@cache
def _source_digest() -> bytes:
    """Of the code that the results come from."""
    folders = Path(__file__).parent, Path(rov_sim_geometry.__file__).parent
    paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    paths += sorted(Path(rov_sim_core.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
