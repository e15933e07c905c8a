"""Each part's buoyancy, the weight, and the drag over the hull."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.patch_drag import patch_drag
from rov_sim_files.sea_state import Sea
from rov_sim_geometry.meshes import Mesh
from rov_sim_viz.arrows import arrows
from rov_sim_viz.world_view import VehicleView

BUOYANCY_COLOR = (0.3, 1.0, 0.4)
WEIGHT_COLOR = (0.95, 0.35, 0.95)
DRAG_COLOR = (1.0, 0.3, 0.1)
_FULL_DRAG_AT_M_S = 0.5
"""Above this speed, drag is drawn relative to the most on any patch."""


class Forces:
    def __init__(self, view: VehicleView, hull: Mesh, density_kg_m3: float) -> None:
        model, self._density = view.deployment.model, density_kg_m3
        self._view = view
        self._hull = hull
        self._size_m = max(model.size_m)
        shares = model.derived.shares if model.derived and model.derived.shares else ()
        self._lift_at = np.array([share.center_of_buoyancy_m for share in shares] or [model.center_of_buoyancy_m])
        lifts_kg = density_kg_m3 * np.array([share.volume_m3 for share in shares] or [model.volume_m3])
        # An arrow's length goes with the square root of its force, so that small parts show beside large ones.
        self._lifts_m, self._weight_m = (
            self._size_m * np.sqrt(kg / max(*lifts_kg, model.mass_kg)) for kg in (lifts_kg, model.mass_kg)
        )
        self._centers, self._areas = model.patches
        if len(self._centers):
            away = (self._centers**2).sum(axis=1) - 2 * hull.vertices @ self._centers.T
            self._nearest = np.argsort(away, axis=1)[:, :3]

    def meshes(self, sea: Sea, time_s: float) -> Iterator[Mesh]:
        """The hull too, in the world frame."""
        view, rotation, model = self._view, self._view.rotation, self._view.deployment.model
        up = np.array([0.0, 0.0, 1.0])
        origin = view.pose[:3]
        width_m = 0.03 * self._size_m
        points = origin + self._lift_at @ rotation.T
        wet = np.clip(0.5 + (sea.surface_m(points, time_s) - points[:, 2]) / (0.5 * model.size_m[2]), 0, 1)
        yield arrows(points, np.outer(self._lifts_m * np.sqrt(wet), up), width_m, BUOYANCY_COLOR)
        yield arrows(
            (origin + rotation @ model.center_of_gravity_m)[None], -self._weight_m * up[None], width_m, WEIGHT_COLOR
        )
        if not len(self._centers):
            flow = view.twist[:3] - sea.velocities(origin[None], time_s)[0] @ rotation
            drag = -(
                np.add(model.linear_drag, np.linalg.norm(flow) * np.array(model.speed_drag))[:3, :3] @ flow
                + np.array(model.quadratic_drag)[:3, :3] @ (flow * np.abs(flow))
            )
            length_m = self._size_m * min(float(np.linalg.norm(flow)) / _FULL_DRAG_AT_M_S, 1.0)
            yield arrows(
                origin[None], (rotation @ drag)[None] * length_m / (np.linalg.norm(drag) + 1e-9), width_m, DRAG_COLOR
            )
            yield self._hull.moved(origin, rotation)
            return
        points = origin + self._centers @ rotation.T
        flows = view.twist[:3] + np.cross(view.twist[3:], self._centers) - sea.velocities(points, time_s) @ rotation
        forces = patch_drag(self._areas, flows, self._density) * (points[:, 2] < sea.surface_m(points, time_s))[:, None]
        fullest = 0.5 * self._density * max(np.linalg.norm(flows, axis=1).max(), _FULL_DRAG_AT_M_S) ** 2
        sizes = np.linalg.norm(forces, axis=1) / fullest + 1e-30
        vectors = forces @ rotation.T / fullest / np.sqrt(sizes * self._areas.max())[:, None] * 0.35 * self._size_m
        yield arrows(points - vectors, vectors, 0.4 * width_m, DRAG_COLOR)  # each ends on the surface that it pushes
        yield self._tinted(sizes / (self._areas.max(axis=1) + 1e-30), flows).moved(origin, rotation)

    def _tinted(self, pressures: Array, flows: Array) -> Mesh:
        hull, flow = self._hull, flows[self._nearest[:, 0]]
        facing = np.maximum((hull.normals * flow).sum(axis=1), 0) / (np.linalg.norm(flow, axis=1) + 1e-9)
        tint = np.sqrt(np.minimum(pressures[self._nearest].max(axis=1), 1) * facing)[:, None]
        return replace(hull, colors=(0.45 + 0.3 * hull.colors) * (1 - tint) + tint * DRAG_COLOR)
