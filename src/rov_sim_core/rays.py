"""Ray casting against triangles and the seabed, in kernels, so that it needs no system library."""

import math
from typing import NamedTuple

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.floor import Floor, floor_at
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, add_scaled, cross, direction_of, dot, row, subtract

WATER, SEABED = range(2)
"""The first two object ids."""
LEAF = 4


class Tree(NamedTuple):
    """Boxes round ever smaller halves of the triangles. Node 1 is the root, and node n has 2n and 2n + 1 below it."""

    boxes: Array  # (nodes, 2, 3)
    corners: Array  # (triangles, 3, 3), `LEAF` for each leaf
    object_ids: Indices


@kernel
def _enters(box: Array, origin: Vector, inverse: Vector, most_m: float) -> bool:
    near, far = 0.0, most_m
    for axis in range(3):
        first = (box[0, axis] - origin[axis]) * inverse[axis]
        second = (box[1, axis] - origin[axis]) * inverse[axis]
        near = max(near, min(first, second))
        far = min(far, max(first, second))
    return near <= far


@kernel
def hit_tree(tree: Tree, origin: Vector, direction: Vector, most_m: float) -> tuple[float, Vector, int]:
    """The range, the normal and the object of the nearest triangle; or `most_m`, zero and `WATER`."""
    boxes = tree.boxes
    corners = tree.corners
    leaves = len(tree.boxes) // 2
    inverse = (1.0 / (direction[0] + 1e-30), 1.0 / (direction[1] + 1e-30), 1.0 / (direction[2] + 1e-30))
    node, normal, found = 1, ZERO, WATER
    while node > 0:
        if _enters(boxes[node], origin, inverse, most_m):
            if node < leaves:
                node *= 2
                continue
            for i in range(LEAF * (node - leaves), LEAF * (node - leaves + 1)):
                apex = row(corners[i], 0)  # Moeller and Trumbore's test
                first = subtract(row(corners[i], 1), apex)
                second = subtract(row(corners[i], 2), apex)
                across = cross(direction, second)
                offset = subtract(origin, apex)
                size = dot(first, across)
                u = dot(offset, across) / size
                if -1e-9 <= u <= 1.0 + 1e-9:
                    turned = cross(offset, first)
                    v = dot(direction, turned) / size
                    range_m = dot(second, turned) / size
                    if v >= -1e-9 and u + v <= 1.0 + 1e-9 and 0.0 < range_m < most_m:
                        most_m = range_m
                        normal = cross(first, second)
                        found = tree.object_ids[i]
        while node & 1:
            node >>= 1
        node += node > 0
    return most_m, direction_of(normal), found


@kernel
def _hit_floor(floor: Floor, origin: Vector, direction: Vector, most_m: float) -> float:
    """Steps of a third of a cell through the heights that the relief spans, then halving."""
    plain_m = (floor.lowest_m - origin[2]) / direction[2] if direction[2] < 0.0 else math.inf
    near = (floor.highest_m - origin[2]) / direction[2] if origin[2] > floor.highest_m else 0.0
    if floor.highest_m == floor.lowest_m or near < 0.0:
        return max(plain_m, 0.0)
    step_m = floor.extent_m / (len(floor.z_m) - 1) / 3.0 / max(math.hypot(direction[0], direction[1]), 1e-3)
    end_m = min(plain_m, most_m, math.hypot(origin[0], origin[1]) + floor.extent_m + abs(origin[2] - floor.lowest_m))
    while near < end_m:
        far = min(near + step_m, end_m)
        point = add_scaled(origin, far, direction)
        if point[2] <= floor_at(floor, point)[0]:
            while far - near > 1e-5:
                point = add_scaled(origin, 0.5 * (near + far), direction)
                under = point[2] <= floor_at(floor, point)[0]
                near, far = (near, 0.5 * (near + far)) if under else (0.5 * (near + far), far)
            return far
        near = far
    return max(plain_m, 0.0)


@kernel
def hit_site(site: Tree, floor: Floor, origin: Vector, direction: Vector, most_m: float) -> tuple[float, Vector, int]:
    """As `hit_tree`, with the seabed too."""
    floor_m = _hit_floor(floor, origin, direction, most_m)
    range_m, normal, found = hit_tree(site, origin, direction, min(floor_m, most_m))
    if found == WATER and floor_m < most_m:
        return floor_m, floor_at(floor, add_scaled(origin, floor_m, direction))[1], SEABED
    return range_m, normal, found
