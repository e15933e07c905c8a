"""The symmetric system of a line: three unknowns a node, each tied to the next two nodes.

Each node holds its own block row: `diagonal`, `to_next`, `to_second` and `residual`.
"""

from rov_sim_core.arrays import Array, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, add, add_scaled, add_to_row, dot, load, row, scale, set_row, store

Block = tuple[Vector, Vector, Vector]
"""A 3x3 matrix, by rows."""


@kernel
def isotropic(s: float) -> Block:
    return (s, 0.0, 0.0), (0.0, s, 0.0), (0.0, 0.0, s)


@kernel
def plus_outer(block: Block, s: float, a: Vector, b: Vector) -> Block:
    """block + s a b'"""
    return add_scaled(block[0], s * a[0], b), add_scaled(block[1], s * a[1], b), add_scaled(block[2], s * a[2], b)


@kernel
def plus(a: Block, b: Block) -> Block:
    return add(a[0], b[0]), add(a[1], b[1]), add(a[2], b[2])


@kernel
def scaled(s: float, block: Block) -> Block:
    return scale(s, block[0]), scale(s, block[1]), scale(s, block[2])


@kernel
def transposed(m: Block) -> Block:
    return (m[0][0], m[1][0], m[2][0]), (m[0][1], m[1][1], m[2][1]), (m[0][2], m[1][2], m[2][2])


@kernel
def load_block(matrix: Array) -> Block:
    return row(matrix, 0), row(matrix, 1), row(matrix, 2)


@kernel
def store_block(matrix: Array, block: Block) -> None:
    set_row(matrix, 0, block[0])
    set_row(matrix, 1, block[1])
    set_row(matrix, 2, block[2])


@kernel
def add_block(matrix: Array, block: Block) -> None:
    add_to_row(matrix, 0, block[0])
    add_to_row(matrix, 1, block[1])
    add_to_row(matrix, 2, block[2])


@kernel
def _eliminated(lower: Vector, block: Block) -> Block:
    """L^-1 block, for the unit lower triangle with entries (l10, l20, l21)."""
    second = add_scaled(block[1], -lower[0], block[0])
    return block[0], second, add_scaled(add_scaled(block[2], -lower[1], block[0]), -lower[2], second)


@kernel
def _minus_product(block: Block, a: Block, b: Block) -> Block:
    """block - a' b"""
    return plus_outer(plus_outer(plus_outer(block, -1.0, a[0], b[0]), -1.0, a[1], b[1]), -1.0, a[2], b[2])


@kernel
def _minus_applied(vector: Vector, a: Block, b: Vector) -> Vector:
    """vector - a' b"""
    return add_scaled(add_scaled(add_scaled(vector, -b[0], a[0]), -b[1], a[1]), -b[2], a[2])


@kernel
def solve(nodes: Records) -> float:
    """Overwrite each `residual` with the solution, by LDL'. Returns the largest entry's size, or NaN.

    What one node's elimination owes the next two is carried in registers: updating the band in
    memory costs three times as much.
    """
    owed_diagonal = owed_to_next = owed_later = isotropic(0.0)
    owed_residual = owed_residual_later = ZERO
    for i in range(len(nodes)):
        node = nodes[i]
        d = plus(load_block(node.diagonal), owed_diagonal)
        p0 = 1.0 / d[0][0]
        l10, l20 = d[0][1] * p0, d[0][2] * p0
        p1, d12 = 1.0 / (d[1][1] - l10 * d[0][1]), d[1][2] - l10 * d[0][2]
        l21 = d12 * p1
        p2, lower = 1.0 / (d[2][2] - l20 * d[0][2] - l21 * d12), (l10, l20, l21)

        near = _eliminated(lower, plus(load_block(node.to_next), owed_to_next))
        far = _eliminated(lower, load_block(node.to_second))
        near_over = scale(p0, near[0]), scale(p1, near[1]), scale(p2, near[2])
        far_over = scale(p0, far[0]), scale(p1, far[1]), scale(p2, far[2])
        r = add(load(node.residual, 0), owed_residual)
        y1 = r[1] - l10 * r[0]
        y = r[0], y1, r[2] - l20 * r[0] - l21 * y1

        owed_diagonal = _minus_product(owed_later, near, near_over)
        owed_to_next = _minus_product(isotropic(0.0), near, far_over)
        owed_later = _minus_product(isotropic(0.0), far, far_over)
        owed_residual = _minus_applied(owed_residual_later, near_over, y)
        owed_residual_later = _minus_applied(ZERO, far_over, y)
        set_row(node.diagonal, 0, lower)
        store_block(node.to_next, near_over)
        store_block(node.to_second, far_over)
        store(node.residual, 0, (p0 * y[0], p1 * y[1], p2 * y[2]))

    largest, following, second = 0.0, ZERO, ZERO
    for i in range(len(nodes) - 1, -1, -1):
        node = nodes[i]
        near, far, lower = load_block(node.to_next), load_block(node.to_second), row(node.diagonal, 0)
        z = node.residual[2] - dot(far[2], second) - dot(near[2], following)
        y1 = node.residual[1] - dot(far[1], second) - dot(near[1], following) - lower[2] * z
        x = node.residual[0] - dot(far[0], second) - dot(near[0], following) - lower[1] * z - lower[0] * y1
        following, second = (x, y1, z), following
        store(node.residual, 0, following)
        largest = max(largest, abs(x), abs(y1), abs(z))
    return largest + 0.0 * following[0]
