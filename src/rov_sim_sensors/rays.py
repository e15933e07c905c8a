"""Ray casting against triangles and the seabed, in kernels, so that it needs no system library."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.floor import Floor, floor_at
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, add_scaled, cross, direction_of, dot, row, subtract
from rov_sim_geometry.meshes import shape_mesh
from rov_sim_geometry.world import SEABED, WATER, Piece

_LEAF = 4


class Tree(NamedTuple):
    """Boxes round ever smaller halves of the triangles. Node 1 is the root, and node n has 2n and 2n + 1 below it."""

    boxes: Array  # (nodes, 2, 3)
    corners: Array  # (triangles, 3, 3), `_LEAF` for each leaf
    object_ids: Indices


def tree_of(pieces: Iterable[Piece]) -> Tree:
    meshes = [(piece.object_id, shape_mesh(shape)) for piece in pieces for shape in piece.shapes]
    corners = np.concatenate([mesh.vertices[mesh.triangles] for _, mesh in meshes] or [np.zeros((1, 3, 3))])
    ids = np.concatenate([np.full(len(mesh.triangles), number) for number, mesh in meshes] or [np.full(1, WATER)])
    levels = max(math.ceil(math.log2(len(corners) / _LEAF)), 0)
    order = np.arange(_LEAF << levels) * len(corners) // (_LEAF << levels)  # some twice, to fill the leaves
    centers = corners.mean(axis=1)
    for level in range(levels):
        groups = order.reshape(1 << level, -1)
        places = centers[groups]
        along = np.take_along_axis(places, np.ptp(places, axis=1).argmax(axis=1)[:, None, None], axis=2)[..., 0]
        order = np.take_along_axis(groups, along.argsort(axis=1, kind="stable"), axis=1).ravel()
    leaves = corners[order].reshape(1 << levels, -1, 3)
    boxes = np.zeros((2 << levels, 2, 3))
    boxes[1 << levels :] = np.stack([leaves.min(axis=1) - 1e-9, leaves.max(axis=1) + 1e-9], axis=1)
    for level in reversed(range(levels)):
        pairs = boxes[2 << level : 4 << level].reshape(-1, 4, 3)
        boxes[1 << level : 2 << level] = np.stack([pairs.min(axis=1), pairs.max(axis=1)], axis=1)
    return Tree(boxes, corners[order], ids[order].astype(np.int64))


@kernel
def _enters(box: Array, origin: Vector, inverse: Vector, most_m: float) -> bool:
    near, far = 0.0, most_m
    for axis in range(3):
        first, second = (box[0, axis] - origin[axis]) * inverse[axis], (box[1, axis] - origin[axis]) * inverse[axis]
        near, far = max(near, min(first, second)), min(far, max(first, second))
    return near <= far


@kernel
def hit_tree(tree: Tree, origin: Vector, direction: Vector, most_m: float) -> tuple[float, Vector, int]:
    """The range, the normal and the object of the nearest triangle; or `most_m`, zero and `WATER`."""
    boxes, corners, leaves = tree.boxes, tree.corners, len(tree.boxes) // 2
    inverse = (1.0 / (direction[0] + 1e-30), 1.0 / (direction[1] + 1e-30), 1.0 / (direction[2] + 1e-30))
    node, normal, found = 1, ZERO, WATER
    while node > 0:
        if _enters(boxes[node], origin, inverse, most_m):
            if node < leaves:
                node *= 2
                continue
            for i in range(_LEAF * (node - leaves), _LEAF * (node - leaves + 1)):
                apex = row(corners[i], 0)  # Moeller and Trumbore's test
                first, second = subtract(row(corners[i], 1), apex), subtract(row(corners[i], 2), apex)
                across, offset = cross(direction, second), subtract(origin, apex)
                size = dot(first, across)
                u = dot(offset, across) / size
                if -1e-9 <= u <= 1.0 + 1e-9:
                    turned = cross(offset, first)
                    v, range_m = dot(direction, turned) / size, dot(second, turned) / size
                    if v >= -1e-9 and u + v <= 1.0 + 1e-9 and 0.0 < range_m < most_m:
                        most_m, normal, found = range_m, cross(first, second), tree.object_ids[i]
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
