"""Added mass in unbounded water, by Green's identity on flat panels (Morino's direct method).

For each of the six motions, the potential phi on the surface solves

    2 pi phi_i + sum_j W_ij phi_j = -sum_j S_ij n_j

where W is the solid angle of panel j from the middle of panel i, and S the integral of 1 / r over it.
Then A = -rho integral of phi n.
"""

import math
from collections.abc import Callable

import numpy as np
import scipy.linalg

from rov_sim_core.arrays import Array
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, cross, dot, norm, row, subtract
from rov_sim_geometry.solids.solid import area_vectors

_FAR = 6.0
"""Beyond this many times its longest edge, a panel acts as a point."""


def added_mass(corners: Array, density_kg_m3: float, progress: Callable[[float], None]) -> Array:
    """6 x 6, about the origin. `progress` is told the share that is done."""
    corners = np.ascontiguousarray(corners, float)
    vectors = area_vectors(corners)
    centers = corners.mean(axis=1)
    areas = np.linalg.norm(vectors, axis=1)
    normals = vectors / areas[:, None]
    modes = np.hstack([normals, np.cross(centers, normals)])
    longest = np.linalg.norm(np.roll(corners, 1, axis=1) - corners, axis=2).max(axis=1)
    system = np.empty((len(areas), len(areas)))
    sources = np.zeros_like(modes)
    for rows in np.array_split(np.arange(len(areas)), 20):
        if len(rows):
            _influence(corners, centers, normals, areas, longest, modes, rows[0], rows[-1] + 1, system, sources)
            progress(0.5 * (rows[-1] + 1) / len(areas))
    factors = scipy.linalg.lu_factor(system.T, overwrite_a=True, check_finite=False)  # in place, as LAPACK orders it
    potentials = scipy.linalg.lu_solve(factors, -sources, trans=1, check_finite=False)
    progress(1.0)
    return np.asarray(-density_kg_m3 * (modes * areas[:, None]).T @ potentials)


@kernel
def _influence(
    corners: Array,
    centers: Array,
    normals: Array,
    areas: Array,
    longest: Array,
    modes: Array,
    start: int,
    stop: int,
    system: Array,
    sources: Array,
) -> None:
    for i in range(start, stop):
        point, angles = row(centers, i), 0.0
        for j in range(len(areas)):
            offset = subtract(row(centers, j), point)
            normal = row(normals, j)
            distance = norm(offset)
            height = dot(offset, normal)
            if distance > _FAR * longest[j]:
                angle, source = areas[j] * height / distance**3, areas[j] / distance
            else:
                angle, source = _exact(corners[j], point, normal, areas[j], 0.0 if i == j else height)
            system[i, j] = angle = 0.0 if i == j else angle
            angles += angle
            for mode in range(6):
                sources[i, mode] += source * modes[j, mode]
        # The angles of a closed surface add up to 2 pi. Taking the diagonal from that cancels their errors.
        system[i, i] = 4.0 * math.pi - angles


@kernel
def _exact(corners: Array, point: Vector, normal: Vector, area: float, height: float) -> tuple[float, float]:
    """The solid angle (van Oosterom and Strackee 1983), and the integral of 1 / r (Hess and Smith 1964)."""
    to = (subtract(row(corners, 0), point), subtract(row(corners, 1), point), subtract(row(corners, 2), point))
    far = (norm(to[0]), norm(to[1]), norm(to[2]))
    below = (
        far[0] * far[1] * far[2] + dot(to[0], to[1]) * far[2] + dot(to[1], to[2]) * far[0] + dot(to[2], to[0]) * far[1]
    )
    angle = 2.0 * math.atan2(2.0 * area * height, below)
    source = -height * angle
    for a in range(3):
        b = (a + 1) % 3
        edge = subtract(to[b], to[a])
        length, reach = norm(edge), far[a] + far[b]
        source += dot(to[a], cross(edge, normal)) / length * math.log((reach + length) / max(reach - length, 1e-300))
    return angle, source
