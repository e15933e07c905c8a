"""The surface, and specks that drift with the water and so show how it moves."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.terrain import Terrain
from rov_sim_files.sea_state import Sea
from rov_sim_geometry.meshes import Mesh, lathe
from rov_sim_viz.camera import Camera
from rov_sim_viz.water import Water

_SPECKS, _FOAM = 500, 3000


class OpenWater:
    def __init__(self, sea: Sea, terrain: Terrain, water: Water, box_m: float, horizon_m: float) -> None:
        self._sea, self._terrain, self._water, self._box_m = sea, terrain, water, box_m
        rings = np.concatenate([[0.0], np.geomspace(0.01 * box_m, horizon_m, 45)])
        self._sheet = lathe([(radius, 0, 0, 0) for radius in rings], (0.55, 0.85, 0.92), sides=48)
        # Far off, the rings are too far apart to carry a wave.
        longest_m = 2 * np.pi / sea.sea["wavenumber"][0] if sea.sea["waves"] else 1.0
        self._carried = np.exp(-((np.linalg.norm(self._sheet.vertices, axis=1) / longest_m) ** 2))
        rng = np.random.default_rng(3)
        self._specks = rng.random((_SPECKS, 3)) * box_m
        self._foam = rng.random((_FOAM, 3)) * box_m
        self._time_s = 0.0

    def surface(self, eye: Array, time_s: float) -> Mesh:
        """Bright and rippled, and seen only from below."""
        sheet = self._sheet.moved(eye * [1, 1, 0], np.eye(3))
        sheet.vertices[:, 2] = heights = self._sea.surface_m(sheet.vertices, time_s) * self._carried
        east, north = sheet.vertices[:, :2].T * 40 / self._box_m
        ripple = np.sin(east + 0.6 * north + time_s) * np.sin(0.8 * north - 0.5 * east - 0.7 * time_s)
        light = 0.9 + 0.1 * ripple + 0.2 * heights / (np.abs(heights).max() + 0.05)
        triangles = sheet.triangles if eye[2] < heights[0] else sheet.triangles[:0]
        return Mesh(sheet.vertices, sheet.normals, sheet.colors * light[:, None], triangles)

    def particles(self, camera: Camera, time_s: float) -> tuple[Array, Array]:
        """Positions and colours. From the air, foam shows the waves."""
        corner = camera.focus - self._box_m / 2
        elapsed_s = time_s - self._time_s
        self._time_s = time_s
        self._specks = (
            corner + (self._specks + elapsed_s * self._sea.velocities(self._specks, time_s) - corner) % self._box_m
        )
        heights = self._specks[:, 2]
        points = self._specks[
            (heights > self._terrain.under(self._specks)[0]) & (heights < self._sea.surface_m(self._specks, time_s))
        ]
        sight = points - camera.eye
        distance = np.linalg.norm(sight, axis=1)
        colors = self._water.color(sight[:, 2] / distance) + 0.36 * np.exp(-distance / self._box_m)[:, None]
        if not self._sea.sea["waves"] or camera.eye[2] < self._sea.surface_m(camera.eye[None], time_s)[0]:
            return points, colors
        foam = corner + (self._foam - corner) % self._box_m
        foam[:, 2] = self._sea.surface_m(foam, time_s)
        return np.vstack([points, foam]), np.vstack([colors, np.tile((0.85, 0.95, 1.0), (_FOAM, 1))])
