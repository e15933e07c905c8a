"""What lies in front of a point, and behind it, along one direction."""

import math
from typing import NamedTuple

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Indices, Mask
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import row
from rov_sim_geometry.solids.solid import bisected

IN_FRONT, BEHIND, WINDING = range(3)


def covering(points: Array, corners: Array, direction: Array, own: bool) -> Indices:
    """For each point: how many triangles are ahead of it along `direction`, how many behind, and its winding number.

    With `own`, point i lies on triangle i, and of two triangles in one place the first covers the second.
    """
    turn = frames.rotation_with_z_along(direction)
    middle = corners[0, 0]
    points = (points - middle) @ turn
    corners = ((corners - middle).reshape(-1, 3) @ turn).reshape(-1, 3, 3)
    counts = np.zeros((len(points), 3), np.int64)
    _count_covering(points, _grid_of(points), corners, own, counts)
    return counts


def windings(points: Array, corners: Array) -> Indices:
    """How many closed solids each point is inside."""
    counts = np.zeros(len(points), np.int64)
    near: Mask = ((points > corners.min(axis=(0, 1))) & (points < corners.max(axis=(0, 1)))).all(axis=1)
    if near.any():
        if near.sum() > 1000:  # a long, thin triangle would be tried against too many
            corners = bisected(corners, np.ptp(corners, axis=(0, 1)).max() / 8, 2 * len(corners) + 2000)[0]
        # A direction that no drawing has, so that no ray runs along an edge.
        counts[near] = covering(points[near], corners, np.array([math.pi / 29, math.e / 37, 1.0]), False)[:, WINDING]
    return counts


class _Grid(NamedTuple):
    """Points, sorted into the cells of a square grid."""

    left: float
    bottom: float
    width: float
    height: float
    side: int
    order: Indices
    starts: Indices
    """Where each cell's points start in `order`."""


def _grid_of(points: Array) -> _Grid:
    side = max(int(math.sqrt(len(points) / 2)), 1)
    corner = points[:, :2].min(axis=0)
    size = np.ptp(points[:, :2], axis=0) + 1e-12
    column, line = np.minimum((points[:, :2] - corner) / size * side, side - 1).astype(np.int64).T
    cells = line * side + column
    starts = np.append(0, np.cumsum(np.bincount(cells, minlength=side * side)))
    return _Grid(corner[0], corner[1], size[0], size[1], side, np.argsort(cells, kind="stable"), starts)


@kernel
def _count_covering(points: Array, grid: _Grid, corners: Array, own: bool, counts: Indices) -> None:
    """Along z. Each triangle looks at the cells under it."""
    left, bottom, width, height, side, order, starts = grid
    level = 1e-7 * max(width, height) if own else 0.0
    for t in range(len(corners)):
        ax, ay, az = row(corners[t], 0)
        bx, by, bz = row(corners[t], 1)
        cx, cy, cz = row(corners[t], 2)
        twice_area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if abs(twice_area) <= level * level:
            continue
        first = (min(ax, bx, cx) - left) / width * side
        last = (max(ax, bx, cx) - left) / width * side
        low = (min(ay, by, cy) - bottom) / height * side
        high = (max(ay, by, cy) - bottom) / height * side
        if last < 0 or high < 0 or first > side or low > side:
            continue
        start = int(min(max(first, 0), side - 1))
        stop = int(min(last, side - 1)) + 1
        for line in range(int(min(max(low, 0), side - 1)), int(min(high, side - 1)) + 1):
            for i in order[starts[line * side + start] : starts[line * side + stop]]:
                x, y = points[i, 0] - ax, points[i, 1] - ay
                u = (x * (cy - ay) - y * (cx - ax)) / twice_area
                v = (y * (bx - ax) - x * (by - ay)) / twice_area
                if min(u, v, 1.0 - u - v) < (-1e-9 if own else 0.0) or (own and i == t):
                    continue
                ahead = az + u * (bz - az) + v * (cz - az) - points[i, 2]
                tied = abs(ahead) <= level and t < i
                counts[i, IN_FRONT] += ahead > level or tied
                counts[i, BEHIND] += ahead < -level or tied
                if ahead > 0.0:
                    counts[i, WINDING] += 1 if twice_area > 0.0 else -1
