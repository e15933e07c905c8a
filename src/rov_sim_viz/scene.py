"""Everything that the viewer draws in three dimensions, as one mesh for each frame."""

import math
from collections.abc import Iterator

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.scenario import Scenario
from rov_sim_geometry.arms import BASE_LINK, link_frames, link_poses, link_shapes
from rov_sim_geometry.hull import hull_shapes
from rov_sim_geometry.meshes import Mesh, joined, lathe, shape_mesh, tube
from rov_sim_geometry.shapes import DARK, ORANGE, disc
from rov_sim_geometry.sites import site_shapes
from rov_sim_viz.camera import Camera
from rov_sim_viz.scales import THRUST_COLOR, full_tension_n, tension_colors, thrust_arrows
from rov_sim_viz.seabed import Seabed
from rov_sim_viz.water import POOL, SEA
from rov_sim_viz.world_view import VehicleView, WorldView

HORIZON_M = 900.0
_PARTICLES = 500
_MOST_TETHER_POINTS = 600
_ARROW = lathe(
    [(0, 0, 0, -1), (0.4, 0, 1, 0), (0.4, 0.72, 1, 0), (1, 0.72, 0.8, 0.6), (0, 1, 0.8, 0.6)], THRUST_COLOR, sides=8
)


class _VehicleModel:
    def __init__(self, view: VehicleView) -> None:
        self._view, model = view, view.deployment.model
        self._links = link_frames(model)
        shapes = {BASE_LINK: hull_shapes(model)} | {link.name: list(link_shapes(link)) for link in self._links}
        self._parts = {name: joined(map(shape_mesh, own)) for name, own in shapes.items()}
        size, up = 0.2 * max(model.size_m), (0, 0, 1)
        self._sheave = joined(
            map(shape_mesh, [disc((0, 0, 0), up, size, size, ORANGE), disc((0, 0, 0), up, size / 4, 2 * size, DARK)])
        )

    def meshes(self, eye: Array) -> Iterator[Mesh]:
        view, model, rotation = self._view, self._view.deployment.model, self._view.rotation
        for name, pose in link_poses(self._links, view.joints, view.pose[:3], rotation).items():
            yield self._parts[name].moved(*pose)
        for foot, vector in thrust_arrows(model, view.rotor):
            length = float(np.linalg.norm(vector))
            if length > 0.04 * max(model.size_m):
                width = min(0.035 * max(model.size_m), 0.2 * length)
                arrow = Mesh(_ARROW.vertices * [width, width, length], _ARROW.normals, _ARROW.colors, _ARROW.triangles)
                yield arrow.moved(view.pose[:3] + rotation @ foot, rotation @ frames.rotation_with_z_along(vector))
        if view.tether is not None and (tether := view.deployment.tether):
            for piece in view.tether_pieces:
                nodes = piece[np.unique(np.linspace(0, len(piece) - 1, _MOST_TETHER_POINTS).round().astype(int))]
                if piece[-1, 5] == view.tether[-1, 5]:
                    # The line comes less often than the pose, so its last metres are drawn to where the vehicle is now.
                    gap = view.pose[:3] + rotation @ tether.attachment_m - nodes[-1, :3]
                    nodes[:, :3] += gap * np.linspace(0, 1, len(nodes))[:, None] ** 6
                least = 0.0022 * np.linalg.norm(nodes[:, :3] - eye, axis=1)
                colors = tension_colors(nodes[:, 3] / full_tension_n(view.deployment))
                yield tube(nodes[:, :3], np.maximum(tether.sections[-1].diameter_m / 2, least), colors)
            if not tether.top_on:
                yield self._sheave.moved(view.tether[0, :3], np.eye(3))


class Scene:
    def __init__(self, scenario: Scenario, world: WorldView) -> None:
        self._world, self._current = world, np.array(scenario.ocean.current_m_s)
        tiled, length_m = scenario.site.floor == "tiles", max(scenario.vehicles[0].model.size_m)
        self.water = POOL if tiled else SEA
        shapes = [shape for _, shape in site_shapes(scenario.site, scenario.ocean.depth_m)]
        self._seabed = Seabed(-scenario.ocean.depth_m, tiled, min(max(length_m / 8, 0.12), 0.4), shapes)
        self._seabed_z = -scenario.ocean.depth_m
        self._site = joined(map(shape_mesh, shapes))
        self._vehicles = [_VehicleModel(view) for view in world.vehicles]
        rises = np.radians([90, 60, 35, 20, 14.5, 7, 0, -5.7, -20, -50, -90])  # downwards, so that it faces in
        self._dome = lathe([(math.cos(rise), math.sin(rise), 0, 0) for rise in rises], (0, 0, 0))
        self._box_m = 8 * length_m
        rings = np.concatenate([[0.0], np.geomspace(0.01 * self._box_m, 0.9 * HORIZON_M, 45)])
        self._sheet = lathe([(radius, 0, 0, 0) for radius in rings], (0.55, 0.85, 0.92), sides=48)
        self._motes = np.random.default_rng(3).random((_PARTICLES, 3)) * self._box_m

    def mesh(self, camera: Camera) -> Mesh:
        """In the world frame, with its colours as the camera sees them."""
        dome = self._dome.moved(camera.eye, HORIZON_M * np.eye(3))
        vehicles = (mesh for vehicle in self._vehicles for mesh in vehicle.meshes(camera.eye))
        whole = joined(
            [*vehicles, self._site, self._seabed.mesh(camera, self._world.vehicles), self._surface(camera.eye), dome]
        )
        colors = self.water.seen(
            whole, camera.eye, max(0.6 * camera.distance_m, camera.distance_m - 0.25 * self.water.visibility_m)
        )
        return Mesh(whole.vertices, whole.normals, colors, whole.triangles)

    def _surface(self, eye: Array) -> Mesh:
        """Bright and rippled, and seen only from below."""
        sheet = self._sheet.moved(eye * [1, 1, 0], np.eye(3))
        east, north = sheet.vertices[:, :2].T * 40 / self._box_m
        phase = self._world.time_ns / 1e9
        ripple = np.sin(east + 0.6 * north + phase) * np.sin(0.8 * north - 0.5 * east - 0.7 * phase)
        return Mesh(sheet.vertices, sheet.normals, sheet.colors * (0.9 + 0.1 * ripple[:, None]), sheet.triangles)

    def particles(self, camera: Camera) -> tuple[Array, Array]:
        """Positions and colours of specks that drift with the current, and so show it."""
        drifted = self._motes + self._current * self._world.time_ns / 1e9
        corner = camera.focus - self._box_m / 2
        points = corner + (drifted - corner) % self._box_m
        points = points[(points[:, 2] > self._seabed_z) & (points[:, 2] < 0)]
        sight = points - camera.eye
        distance = np.linalg.norm(sight, axis=1)
        return points, self.water.color(sight[:, 2] / distance) + 0.36 * np.exp(-distance / self._box_m)[:, None]
