"""The symmetric banded system of a line: three unknowns a node, each tied to the next two nodes.

`band[i, k]` is the matrix entry (i, i + k). `band` and the right-hand side have `WIDTH` spare rows.
"""

from rov_sim_core.arrays import Array
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, add, add_scaled, scale

WIDTH = 8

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
def scaled(s: float, block: Block) -> Block:
    return scale(s, block[0]), scale(s, block[1]), scale(s, block[2])


@kernel
def plus_transpose(m: Block) -> Block:
    return (
        add(m[0], (m[0][0], m[1][0], m[2][0])),
        add(m[1], (m[0][1], m[1][1], m[2][1])),
        add(m[2], (m[0][2], m[1][2], m[2][2])),
    )


@kernel
def add_diagonal(band: Array, node: int, block: Block) -> None:
    i = 3 * node
    band[i, 0] += block[0][0]
    band[i, 1] += block[0][1]
    band[i, 2] += block[0][2]
    band[i + 1, 0] += block[1][1]
    band[i + 1, 1] += block[1][2]
    band[i + 2, 0] += block[2][2]


@kernel
def add_coupling(band: Array, node: int, ahead: int, block: Block) -> None:
    """To the block (node, node + ahead), where `ahead` is 1 or 2."""
    i, k = 3 * node, 3 * ahead
    for j in range(3):
        band[i, k + j] += block[0][j]
        band[i + 1, k + j - 1] += block[1][j]
        band[i + 2, k + j - 2] += block[2][j]


@kernel
def solve(band: Array, values: Array, size: int) -> float:
    """Overwrite `values` with the solution, by LDL'. Returns the largest entry's size, or NaN."""
    for i in range(size):
        pivot = 1.0 / band[i, 0]
        entries = (band[i, 1], band[i, 2], band[i, 3], band[i, 4], band[i, 5], band[i, 6], band[i, 7], band[i, 8])
        value = values[i] = values[i] * pivot
        for a in range(WIDTH):
            factor = band[i, a + 1] = entries[a] * pivot
            values[i + 1 + a] -= entries[a] * value
            for b in range(a, WIDTH):
                band[i + 1 + a, b - a] -= factor * entries[b]
    largest = 0.0
    for i in range(size - 1, -1, -1):
        value = values[i]
        for a in range(WIDTH, 0, -1):
            value -= band[i, a] * values[i + a]
        values[i] = value
        largest = max(largest, abs(value))
    return largest + 0.0 * values[0]
