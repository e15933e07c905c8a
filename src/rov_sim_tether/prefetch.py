"""Fetching a node into the processor's cache before a sweep reaches it.

Nodes lie too far apart for the processor to see the pattern, and a line of over a thousand does not fit its cache.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rov_sim_core.arrays import Records
from rov_sim_tether.records import CACHE_LINE, NODE

AHEAD = 4
"""In nodes."""
_FITS = 600
_WORD, _LONG = ir.IntType(32), ir.IntType(64)


def _prefetcher(first: str, last: str) -> Callable[[Records, int], None]:
    """Of the fields from `first` to `last`. The node need not exist."""
    start, end = (NODE.fields[name][1] for name in (first, last))  # type: ignore[index]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        nodes = context.make_array(signature.args[0])(context, builder, values[0])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with builder.if_then(builder.icmp_signed(">", nodes.nitems, _LONG(_FITS)), likely=False):
            node = builder.bitcast(builder.gep(nodes.data, [values[1]]), cgutils.voidptr_t)
            for offset in range(start - start % CACHE_LINE, end + NODE[last].itemsize, CACHE_LINE):
                builder.call(fetch, [builder.gep(node, [_LONG(offset)]), _WORD(0), _WORD(3), _WORD(1)])

    def typed(typing: Any, nodes: Any, index: Any) -> Any:
        return types.void(nodes, types.intp), emit

    return cast(Callable[[Records, int], None], intrinsic(typed))


prefetch_row = _prefetcher("residual", "to_second")
prefetch_motion = _prefetcher("x_before", "x")
prefetch_segment = _prefetcher("v", "radius_m")
prefetch_all = _prefetcher("residual", "floor_offset_m")
