"""Light and haze. Open3D's OpenGL viewer has no fog, so every vertex is coloured here."""

from dataclasses import dataclass

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_geometry.meshes import Mesh

_SUN = frames.unit([-0.35, -0.3, 0.89])
_SKY = (0.7, 0.82, 0.92)
_ELEVATIONS = [-1.0, -0.1, 0.25, 1.0]


@dataclass(frozen=True)
class Water:
    shades: Array
    """The colour of open water looking down, level, a little up, and straight up."""
    visibility_m: float

    def color(self, rise: Array) -> Array:
        """For the sine of each line of sight's elevation."""
        return np.column_stack([np.interp(rise, _ELEVATIONS, channel) for channel in self.shades.T])

    def seen(self, mesh: Mesh, eye: Array, clear_m: float, surface_z: float) -> Array:
        """The colours that reach `eye`. The haze begins beyond `clear_m`, so that zooming out still shows the work."""
        sight = mesh.vertices - eye
        distance = np.sqrt(np.einsum("ij,ij->i", sight, sight)) + 1e-9
        normals = mesh.normals
        facing = np.abs(np.einsum("ij,ij->i", normals, sight)) / distance
        light = 0.36 + 0.1 * normals[:, 2] + 0.4 * np.maximum(normals @ _SUN, 0.0) + 0.27 * facing
        light[np.einsum("ij,ij->i", normals, normals) < 0.1] = 1.0
        depth = np.maximum(distance - clear_m, 0.0) / (self.visibility_m + 0.5 * clear_m)
        through = np.exp(-depth[:, None] * (np.array([2.0, 1.15, 1.0]) + 2.2 * depth[:, None]))
        haze = self.color(sight[:, 2] / distance)
        if eye[2] > surface_z:  # from the air, what is under water is veiled, and the rest stands against the sky
            through[mesh.vertices[:, 2] < surface_z] *= 0.6
            haze[sight[:, 2] >= 0] = _SKY
        return np.clip(mesh.colors * light[:, None] * through + haze * (1 - through), 0, 1)


SEA = Water(np.array([[0.02, 0.1, 0.16], [0.035, 0.2, 0.29], [0.06, 0.31, 0.43], [0.2, 0.55, 0.66]]), 34.0)
POOL = Water(np.array([[0.1, 0.38, 0.52], [0.13, 0.47, 0.62], [0.24, 0.62, 0.76], [0.6, 0.86, 0.93]]), 10.0)
