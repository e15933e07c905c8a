"""Sorts shapes' triangles into the tree that rays are cast against."""

import math
from collections.abc import Iterable

import numpy as np

from rov_sim_core.rays import LEAF, WATER, Tree
from rov_sim_geometry.meshes import shape_mesh
from rov_sim_geometry.world import Piece


def tree_of(pieces: Iterable[Piece]) -> Tree:
    meshes = [(piece.object_id, shape_mesh(shape)) for piece in pieces for shape in piece.shapes]
    corners = np.concatenate([mesh.vertices[mesh.triangles] for _, mesh in meshes] or [np.zeros((1, 3, 3))])
    ids = np.concatenate([np.full(len(mesh.triangles), number) for number, mesh in meshes] or [np.full(1, WATER)])
    levels = max(math.ceil(math.log2(len(corners) / LEAF)), 0)
    order = np.arange(LEAF << levels) * len(corners) // (LEAF << levels)  # some twice, to fill the leaves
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
