"""The symmetric system of a line: three unknowns a node, each tied to the next two nodes.

Each node holds its own block row: `diagonal`, `to_next`, `to_second` and `residual`.
"""

from rov_sim_core.arrays import Array, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, dot, row, set_row, store
from rov_sim_tether.lanes import Lanes, lane, lanes_plus, lanes_plus_times, lanes_times, load_lanes, store_lanes

Block = tuple[Lanes, Lanes, Lanes]
"""A 3x3 matrix, by rows."""


@kernel
def isotropic(s: float) -> Block:
    return lanes_times(s, (1.0, 0.0, 0.0)), lanes_times(s, (0.0, 1.0, 0.0)), lanes_times(s, (0.0, 0.0, 1.0))


@kernel
def plus_outer(block: Block, s: float, a: Vector, b: Vector) -> Block:
    """block + s a b'"""
    sb = lanes_times(s, b)
    return (
        lanes_plus_times(block[0], a[0], sb),
        lanes_plus_times(block[1], a[1], sb),
        lanes_plus_times(block[2], a[2], sb),
    )


@kernel
def plus(a: Block, b: Block) -> Block:
    return lanes_plus(a[0], b[0]), lanes_plus(a[1], b[1]), lanes_plus(a[2], b[2])


@kernel
def scaled(s: float, block: Block) -> Block:
    return lanes_times(s, block[0]), lanes_times(s, block[1]), lanes_times(s, block[2])


@kernel
def load_block(matrix: Array) -> Block:
    return load_lanes(matrix, 0), load_lanes(matrix, 1), load_lanes(matrix, 2)


@kernel
def store_block(matrix: Array, block: Block) -> None:
    store_lanes(matrix, 0, block[0])
    store_lanes(matrix, 1, block[1])
    store_lanes(matrix, 2, block[2])


@kernel
def add_block(matrix: Array, block: Block) -> None:
    store_block(matrix, plus(load_block(matrix), block))


@kernel
def add_residual(residual: Array, s: float, force: Vector) -> None:
    store_lanes(residual, 0, lanes_plus_times(load_lanes(residual, 0), s, force))


@kernel
def _eliminated(lower: Vector, block: Block) -> Block:
    """L^-1 block, for the unit lower triangle with entries (l10, l20, l21)."""
    second = lanes_plus_times(block[1], -lower[0], block[0])
    return block[0], second, lanes_plus_times(lanes_plus_times(block[2], -lower[1], block[0]), -lower[2], second)


@kernel
def _plus_rows(start: Lanes, shares: Vector, block: Block) -> Lanes:
    """start + block' shares"""
    start = lanes_plus_times(lanes_plus_times(start, shares[0], block[0]), shares[1], block[1])
    return lanes_plus_times(start, shares[2], block[2])


@kernel
def _plus_product(block: Block, a: Block, b: Block) -> Block:
    """block + a' b"""
    return (
        _plus_rows(block[0], (lane(a[0], 0), lane(a[1], 0), lane(a[2], 0)), b),
        _plus_rows(block[1], (lane(a[0], 1), lane(a[1], 1), lane(a[2], 1)), b),
        _plus_rows(block[2], (lane(a[0], 2), lane(a[1], 2), lane(a[2], 2)), b),
    )


@kernel
def solve(nodes: Records) -> float:
    """Overwrite each `residual` with the solution, by LDL'. Returns the largest entry's size, or NaN.

    What one node's elimination owes the next two is carried in registers: updating the band in
    memory costs three times as much. The factors that are kept are negated.
    """
    owed_diagonal = owed_to_next = owed_later = nothing = isotropic(0.0)
    owed_residual = owed_residual_later = nothing[0]
    for i in range(len(nodes)):
        node = nodes[i]
        d = plus(load_block(node.diagonal), owed_diagonal)
        d01, d02, p0 = lane(d[0], 1), lane(d[0], 2), 1.0 / lane(d[0], 0)
        l10, l20 = d01 * p0, d02 * p0
        p1, d12 = 1.0 / (lane(d[1], 1) - l10 * d01), lane(d[1], 2) - l10 * d02
        l21 = d12 * p1
        p2, lower = 1.0 / (lane(d[2], 2) - l20 * d02 - l21 * d12), (l10, l20, l21)

        near = _eliminated(lower, plus(load_block(node.to_next), owed_to_next))
        far = _eliminated(lower, load_block(node.to_second))
        near_over = lanes_times(-p0, near[0]), lanes_times(-p1, near[1]), lanes_times(-p2, near[2])
        far_over = lanes_times(-p0, far[0]), lanes_times(-p1, far[1]), lanes_times(-p2, far[2])
        r = lanes_plus(load_lanes(node.residual, 0), owed_residual)
        y1 = lane(r, 1) - l10 * lane(r, 0)
        y = lane(r, 0), y1, lane(r, 2) - l20 * lane(r, 0) - l21 * y1

        owed_diagonal = _plus_product(owed_later, near, near_over)
        owed_to_next = _plus_product(nothing, near, far_over)
        owed_later = _plus_product(nothing, far, far_over)
        owed_residual = _plus_rows(owed_residual_later, y, near_over)
        owed_residual_later = _plus_rows(nothing[0], y, far_over)
        set_row(node.diagonal, 0, lower)
        store_block(node.to_next, near_over)
        store_block(node.to_second, far_over)
        store(node.residual, 0, (p0 * y[0], p1 * y[1], p2 * y[2]))

    largest, following, second = 0.0, ZERO, ZERO
    for i in range(len(nodes) - 1, -1, -1):
        node = nodes[i]
        ones, twos, lower = node.to_next, node.to_second, row(node.diagonal, 0)
        z = node.residual[2] + dot(row(twos, 2), second) + dot(row(ones, 2), following)
        y1 = node.residual[1] + dot(row(twos, 1), second) + dot(row(ones, 1), following) - lower[2] * z
        x = node.residual[0] + dot(row(twos, 0), second) + dot(row(ones, 0), following) - lower[1] * z - lower[0] * y1
        following, second = (x, y1, z), following
        store(node.residual, 0, following)
        largest = max(largest, max(abs(x), abs(y1), abs(z)))
    return largest + 0.0 * following[0]
