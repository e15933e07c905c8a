"""A surface of any number of triangles, as a few hundred patches that each know what they show to the flow."""

from collections.abc import Callable

import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.directions import DIRECTIONS
from rov_sim_geometry.solids.projection import BEHIND, IN_FRONT, covering
from rov_sim_geometry.solids.solid import area_vectors, bisected, boxes_of

MOST_PATCHES = 320
_SAMPLES = 36_000


def drag_patches(corners: Array, coefficients: Array, progress: Callable[[float], None]) -> tuple[Array, Array]:
    """Each patch's center and sides, and its drag coefficient x area as seen from each of `DIRECTIONS`.

    A triangle counts for a direction of travel if nothing lies ahead of it. So the areas add up to
    the silhouette's, whether the mesh is closed or open, and whichever way its triangles face.
    """
    size = np.ptp(corners, axis=(0, 1))
    corners, parents = bisected(corners, size.max() / 100, max(_SAMPLES, 3 * len(corners) // 2))
    centers = corners.mean(axis=1)
    vectors = area_vectors(corners)
    shown = np.empty((len(DIRECTIONS), len(corners)), np.float32)
    for index, direction in enumerate(DIRECTIONS[: len(DIRECTIONS) // 2]):
        cover = covering(centers, corners, direction, own=True)
        area = np.abs(vectors @ direction) / np.linalg.norm(direction) * coefficients[parents]
        shown[index] = area * (cover[:, IN_FRONT] == 0)
        shown[-1 - index] = area * (cover[:, BEHIND] == 0)
        progress(2 * index / len(DIRECTIONS))
    weights = shown.sum(axis=0, dtype=float)
    seen = weights > 1e-12 * weights.max()
    if not seen.any():
        return np.zeros((0, 6)), np.zeros((0, len(DIRECTIONS)))
    patch = _clusters(centers[seen] - corners.min(axis=(0, 1)), vectors[seen], size)
    grain = ((corners - centers[:, None]) ** 2).sum(axis=1)
    areas: Array = np.column_stack([np.bincount(patch, row[seen]) for row in shown])
    return boxes_of(centers[seen], weights[seen], patch, grain[seen]), areas


def _clusters(places: Array, vectors: Array, size: Array) -> Indices:
    """By the finest grid that keeps to the limit, and by which axis a triangle faces most."""
    facing = np.abs(vectors * [1.0, 1.000001, 1.000002]).argmax(axis=1)
    for across in range(24, 0, -1):
        counts = np.maximum(np.round(across * size / size.max()), 2).astype(int)
        cells = np.minimum(places / (size + 1e-12) * counts, counts - 1).astype(int)
        keys = np.ravel_multi_index((*cells.T, facing), (*counts, 3))
        if np.count_nonzero(np.bincount(keys)) <= MOST_PATCHES:
            break
    return np.unique(keys, return_inverse=True)[1]
