"""A patch of seabed that follows the camera."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.terrain import Terrain
from rov_sim_geometry.meshes import Mesh, grid_triangles
from rov_sim_geometry.shapes import Shape
from rov_sim_viz.camera import Camera
from rov_sim_viz.world_view import VehicleView

_PATTERN = 256
_FINE_CELLS = 44


class Seabed:
    """Fine cells round the focus, and ever larger ones out to the horizon."""

    def __init__(self, terrain: Terrain, tiled: bool, cell_m: float, structures: list[Shape]) -> None:
        self._terrain, self._tiled = terrain, tiled
        self._cell_m = self._finest_m = 0.25 if tiled else cell_m
        fine = _FINE_CELLS * 2 // 3 if tiled else _FINE_CELLS
        outward = np.concatenate([np.arange(1, fine + 1), fine + np.cumsum(np.round(1.5 ** np.arange(1, 16)))])
        self._steps = np.concatenate([-outward[::-1], [0], outward])
        if tiled:  # two vertices at each joint, so that a tile has one colour up to its edge
            self._steps = np.concatenate(
                [self._steps[:15], (self._steps[15:-15, None] + [-0.02, 0.02]).ravel(), self._steps[-15:]]
            )
        self._triangles = grid_triangles(len(self._steps), len(self._steps))
        self._pattern = _tiles() if tiled else _sand()
        self._low = [
            shape for shape in structures if shape.solid and shape.position[2] < terrain.height_at(shape.position) + 5
        ]
        self._center: tuple[float, ...] | None = None
        self._mesh: Mesh

    def mesh(self, camera: Camera, vehicles: list[VehicleView]) -> Mesh:
        zoom = 1 if self._tiled else 2 ** max(0, round(math.log2(camera.distance_m / self._finest_m / 40 + 1e-9)))
        self._cell_m = self._finest_m * zoom
        center = (*(4 * np.round(camera.focus[:2] / self._cell_m / 4)).tolist(), zoom)
        if center != self._center:
            self._center, self._mesh = center, self._lay(center)
        ground = self._mesh
        light = np.ones(len(self._mesh.vertices))
        for view in vehicles:
            light *= self._shadow_and_lamps(ground.vertices, view)
        return Mesh(ground.vertices, ground.normals, ground.colors * light[:, None], ground.triangles)

    def _lay(self, center: tuple[float, ...]) -> Mesh:
        east, north = (values.ravel() for values in np.meshgrid(self._steps + center[0], self._steps + center[1]))
        vertices = np.column_stack([east * self._cell_m, north * self._cell_m, np.zeros(len(east))])
        vertices[:, 2], normals = self._terrain.under(vertices)
        colors = self._pattern[np.floor(east).astype(int) % _PATTERN, np.floor(north).astype(int) % _PATTERN]
        coarse = np.maximum(np.abs(east - center[0]), np.abs(north - center[1])) / np.abs(self._steps[15])
        blur = np.clip(4 * coarse - 3, 0, 1)[:, None]
        colors = colors * (1 - blur) + self._pattern.mean(axis=(0, 1)) * blur
        shade = np.zeros(len(vertices))
        for shape in self._low:  # darker close under a structure
            outside = np.maximum(np.abs((vertices - shape.position) @ shape.rotation) - np.array(shape.size) / 2, 0)
            shade = np.maximum(shade, np.exp(-np.linalg.norm(outside, axis=1) / (1.5 * min(*shape.size, 0.6))))
        return Mesh(
            vertices,
            normals,
            colors * (1 - 0.55 * shade[:, None]),
            self._triangles,
        )

    def _shadow_and_lamps(self, vertices: Array, view: VehicleView) -> Array:
        """A soft shadow straight below, which tells the pilot the altitude, and a pool of light ahead."""
        size, rotation = view.deployment.model.size_m, view.rotation
        altitude = max(view.pose[2] - self._terrain.height_at(view.pose) - size[2] / 2, 0.0)
        ahead, aside = ((vertices[:, :2] - view.pose[:2]) @ rotation[:2, :2]).T
        spread = 0.15 * altitude + self._cell_m / 2
        under = (ahead / (size[0] / 2 + spread)) ** 2 + (aside / (size[1] / 2 + spread)) ** 2
        lit = ((ahead - size[0] - 1.3 * altitude) / (size[0] + altitude)) ** 2 + (aside / (size[1] + altitude / 2)) ** 2
        near = 1 / (1 + (altitude / (2.5 * size[0])) ** 2)
        light: Array = 1 - 0.6 * near / (1 + under**3) + 0.4 * near / (1 + lit) ** 2
        return light


def _sand() -> Array:
    """Periodic noise: broad patches of silt, and ripples lit from one side."""
    rng = np.random.default_rng(7)
    wavenumber = np.hypot(*np.meshgrid(np.fft.fftfreq(_PATTERN), np.fft.fftfreq(_PATTERN)))

    def noise(spectrum: Array) -> Array:
        field = np.fft.ifft2(np.fft.fft2(rng.standard_normal(spectrum.shape)) * spectrum).real
        return np.asarray(field / field.std())

    patches = noise(1 / (0.02 + wavenumber) ** 2)
    relief = noise(1 / (0.05 + wavenumber) ** 1.6)
    slope = relief - np.roll(relief, (1, 1), axis=(0, 1))
    return np.asarray(np.array([0.5, 0.48, 0.39]) * (1 + 0.07 * patches + 0.075 * slope / slope.std())[..., None])


def _tiles() -> Array:
    east, north = np.meshgrid(np.arange(_PATTERN), np.arange(_PATTERN), indexing="ij")
    tiles = np.array([0.72, 0.88, 0.92]) * (0.97 + 0.06 * ((east + north) % 2))[..., None]
    tiles[north % 8 == 4] = [0.1, 0.2, 0.42]
    return np.asarray(tiles)
