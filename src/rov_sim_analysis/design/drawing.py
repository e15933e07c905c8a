"""A vehicle from above and from starboard, as the outlines that `vehicle.svg` draws."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_analysis.design.trim import Trim
from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import link_frames, link_poses, stowed
from rov_sim_geometry.hull import shapes_by_link
from rov_sim_geometry.meshes import Mesh, joined, shape_mesh

SIDE_PX = 400
_VIEWS = {
    "from above": np.array([[1, 0, 0], [0, -1, 0], [0, 0, 1]]),
    "from starboard": np.array([[1, 0, 0], [0, 0, -1], [0, -1, 0]]),
}
"""The rows are the picture's right, its down, and the way to the eye."""


@dataclass(frozen=True)
class View:
    title: str
    triangles: list[tuple[str, str]]
    """The outline and the colour of each that faces the eye, farthest first."""
    arrows: list[str]
    buoyancy_px: Array
    gravity_px: Array


def plan_and_side(vehicle: Vehicle, trim: Trim) -> list[View]:
    shapes = shapes_by_link(vehicle)
    poses = link_poses(link_frames(vehicle), stowed(vehicle), np.zeros(3), np.eye(3))
    mesh = joined(shape_mesh(shape).moved(*poses[name]) for name, own in shapes.items() for shape in own)
    return [_view(title, axes, mesh, vehicle, trim) for title, axes in _VIEWS.items()]


def _view(title: str, axes: Array, mesh: Mesh, vehicle: Vehicle, trim: Trim) -> View:
    middle = (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2
    span_m = 1.3 * float(np.ptp(mesh.vertices, axis=0).max())

    def seen(points: ArrayLike) -> Array:
        return (np.asarray(points) - middle) @ axes.T / span_m * SIDE_PX + SIDE_PX / 2

    return View(
        title,
        list(_painted(mesh, seen(mesh.vertices))),
        [_arrow(seen(thruster.position_m), axes @ frames.unit(thruster.direction)) for thruster in vehicle.thrusters],
        seen(trim.center_of_buoyancy_m).round(1),
        seen(trim.center_of_gravity_m).round(1),
    )


def _arrow(tail: Array, direction: Array) -> str:
    along = direction[:2]
    across = np.array([-direction[1], direction[0]])
    tip = tail[:2] + 44 * along
    return _outline(np.array([tail[:2], tip, tip - 9 * along + 6 * across, tip - 9 * along - 6 * across, tip]))


def _painted(mesh: Mesh, points: Array) -> Iterator[tuple[str, str]]:
    corners = points[mesh.triangles]
    # The picture's axes are left-handed.
    normals = -np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing = normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-12)
    colors = (255 * mesh.colors[mesh.triangles[:, 0]] * (0.55 + 0.45 * facing[:, None])).astype(int)
    for index in np.argsort(corners[:, :, 2].mean(axis=1)):
        if normals[index, 2] > 0.05:
            yield _outline(corners[index]), bytes(colors[index].tolist()).hex()


def _outline(points: Array) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points[:, :2])
