"""Arrows, many at once."""

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core.arrays import Array
from rov_sim_geometry.meshes import Mesh, lathe

_ARROW = lathe(
    [(0, 0, 0, -1), (0.4, 0, 1, 0), (0.4, 0.72, 1, 0), (1, 0.72, 0.8, 0.6), (0, 1, 0.8, 0.6)], (0, 0, 0), sides=6
)


def arrows(feet: Array, vectors: Array, width_m: float, color: ArrayLike) -> Mesh:
    """Those shorter than `width_m` are left out."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    feet, vectors, lengths = (values[lengths[:, 0] > width_m] for values in (feet, vectors, lengths))
    along = vectors / lengths
    first = np.cross(np.eye(3)[np.abs(along).argmin(axis=1)], along)
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    axes = np.stack([first, np.cross(along, first), along], axis=1)
    widths = np.minimum(width_m, 0.2 * lengths)
    vertices = (feet[:, None] + (_ARROW.vertices * np.hstack([widths, widths, lengths])[:, None]) @ axes).reshape(-1, 3)
    triangles = (_ARROW.triangles + len(_ARROW.vertices) * np.arange(len(feet))[:, None, None]).reshape(-1, 3)
    return Mesh(
        vertices, (_ARROW.normals @ axes).reshape(-1, 3), np.tile(color, (len(vertices), 1)), triangles.astype(np.int32)
    )
