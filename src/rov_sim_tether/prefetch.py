"""Fetching a node into the processor's cache before a sweep reaches it.

Nodes lie too far apart for the processor to see the pattern, and a line of over a thousand does not fit its cache.
"""

from collections.abc import Callable

import numpy as np

from rov_sim_core.arrays import Rows
from rov_sim_core.kernels import instruction, kernel
from rov_sim_tether.lanes import INSTRUCTIONS
from rov_sim_tether.rows import CACHE_LINE, NODE

AHEAD = 4
"""In nodes."""
_FITS = 600
_prefetch = instruction(INSTRUCTIONS, "prefetch")


def _prefetcher(first: str, last: str) -> Callable[[Rows, int], None]:
    """Of the fields from `first` to `last`. The node need not exist."""
    assert NODE.fields
    start = NODE.fields[first][1] // CACHE_LINE * CACHE_LINE
    end = NODE.fields[last][1] + NODE[last].itemsize

    @kernel
    def prefetch(nodes: Rows, index: int) -> None:
        if len(nodes) > _FITS:
            for offset in range(start, end, CACHE_LINE):
                _prefetch(np.int64(nodes.ctypes.data) + index * nodes.itemsize + offset)

    return prefetch


prefetch_row = _prefetcher("residual", "to_second")
prefetch_motion = _prefetcher("x_before", "x")
prefetch_segment = _prefetcher("v", "radius_m")
prefetch_all = _prefetcher("residual", "floor_offset_m")
