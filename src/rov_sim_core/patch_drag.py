"""The drag on patches of a surface, looked up by their direction of travel."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.directions import DIRECTIONS, FACES
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, row, scale, set_row

_LENGTHS = np.linalg.norm(DIRECTIONS, axis=1)


@kernel
def swept_m3_s(areas_m2: Array, patch: int, velocity: Vector) -> float:
    """A patch's area seen along `velocity`, times the speed.

    For a flat patch that is A n . v, which is linear in v. So it is interpolated without error
    on the cube's faces, except across the directions in which the patch turns edge on.
    """
    x, y, z = velocity
    if abs(x) >= abs(y) and abs(x) >= abs(z):
        face, main, first, second = 0, x, y, z
    elif abs(y) >= abs(z):
        face, main, first, second = 2, y, x, z
    else:
        face, main, first, second = 4, z, x, y
    size = abs(main)
    if not 1e-12 < size < math.inf or math.isnan(first + second):
        return 0.0
    face += main > 0.0
    u, w = 2.0 + 2.0 * first / size, 2.0 + 2.0 * second / size
    i, j = min(int(u), 3), min(int(w), 3)
    total = 0.0
    for di in range(2):
        for dj in range(2):
            at = FACES[face, i + di, j + dj]
            total += abs(1 - di - (u - i)) * abs(1 - dj - (w - j)) * areas_m2[patch, at] * _LENGTHS[at]
    return size * total


def patch_drag(areas_m2: Array, velocities: Array, density_kg_m3: float) -> Array:
    """The force on each patch, for its velocity through the water: -rho C_d A |v| v / 2."""
    forces = np.empty(velocities.shape)
    _fill_drag(np.ascontiguousarray(areas_m2), np.ascontiguousarray(velocities, float), float(density_kg_m3), forces)
    return forces


@kernel
def _fill_drag(areas_m2: Array, velocities: Array, density_kg_m3: float, forces: Array) -> None:
    for patch in range(len(velocities)):
        velocity = row(velocities, patch)
        set_row(forces, patch, scale(-0.5 * density_kg_m3 * swept_m3_s(areas_m2, patch, velocity), velocity))


def drag_wrench(centers_m: Array, areas_m2: Array, twist: Array, density_kg_m3: float) -> Array:
    """On all the patches together, about the origin."""
    forces = patch_drag(areas_m2, twist[:3] + np.cross(twist[3:], centers_m), density_kg_m3)
    return np.concatenate([forces.sum(axis=0), np.cross(centers_m, forces).sum(axis=0)])


def axis_drag(centers_m: Array, areas_m2: Array, density_kg_m3: float) -> Array:
    """The quadratic drag coefficient on each of the six axes: the mean of its two senses."""
    return np.array(
        [
            np.mean(
                [-sense * drag_wrench(centers_m, areas_m2, sense * unit, density_kg_m3) @ unit for sense in (1, -1)]
            )
            for unit in np.eye(6)
        ]
    )
