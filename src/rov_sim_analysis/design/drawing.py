"""A vehicle from above and from starboard, as SVG."""

import numpy as np

from rov_sim_analysis.design.trim import Trim
from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import link_frames, link_poses, stowed
from rov_sim_geometry.hull import shapes_by_link
from rov_sim_geometry.meshes import Mesh, joined, shape_mesh

_SIDE_PX = 400
_VIEWS = {
    "from above": np.array([[1, 0, 0], [0, -1, 0], [0, 0, 1]]),
    "from starboard": np.array([[1, 0, 0], [0, 0, -1], [0, -1, 0]]),
}
"""The rows are the picture's right, its down, and the way to the eye."""


def plan_and_side(vehicle: Vehicle, trim: Trim) -> str:
    links = link_frames(vehicle)
    shapes = shapes_by_link(vehicle)
    poses = link_poses(links, stowed(vehicle), np.zeros(3), np.eye(3))
    mesh = joined(shape_mesh(shape).moved(*poses[name]) for name, own in shapes.items() for shape in own)
    middle = (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2
    span_m, groups = 1.3 * float(np.ptp(mesh.vertices, axis=0).max()), []
    for index, (title, view) in enumerate(_VIEWS.items()):

        def seen(points: Array, view: Array = view) -> Array:
            return (np.asarray(points) - middle) @ view.T / span_m * _SIDE_PX + _SIDE_PX / 2

        marks = [f'<text x="{_SIDE_PX / 2}" y="22" font-size="22" text-anchor="middle" fill="#56626c">{title}</text>']
        for thruster in vehicle.thrusters:
            marks.append(_arrow(seen(np.array(thruster.position_m)), view @ frames.unit(thruster.direction)))
        for point, style in (
            (trim.center_of_buoyancy_m, 'r="11" fill="none" stroke="#12a150" stroke-width="4"'),
            (trim.center_of_gravity_m, 'r="6" fill="#d1242f"'),
        ):
            marks.append(f'<circle cx="{seen(point)[0]:.1f}" cy="{seen(point)[1]:.1f}" {style}/>')
        groups.append(
            f'<g transform="translate({index * _SIDE_PX})">{_painted(mesh, seen(mesh.vertices))}{"".join(marks)}</g>'
        )
    return f'<svg class="view" viewBox="0 0 {2 * _SIDE_PX} {_SIDE_PX}" role="img">{"".join(groups)}</svg>'


def _arrow(tail: Array, direction: Array) -> str:
    along, across = direction[:2], np.array([-direction[1], direction[0]])
    tip = tail[:2] + 44 * along
    points = tail[:2], tip, tip - 9 * along + 6 * across, tip - 9 * along - 6 * across, tip
    outline = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<path d="M{outline}" stroke="#00a5c4" stroke-width="5" stroke-linecap="round" fill="none"/>'


def _painted(mesh: Mesh, points: Array) -> str:
    """The triangles that face the eye, farthest first."""
    corners = points[mesh.triangles]
    normals = -np.cross(
        corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    )  # the picture's axes are left-handed
    facing = normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-12)
    colors = (255 * mesh.colors[mesh.triangles[:, 0]] * (0.55 + 0.45 * facing[:, None])).astype(int)
    paths = []
    for i in np.argsort(corners[:, :, 2].mean(axis=1)):
        if normals[i, 2] > 0.05:
            outline, color = " ".join(f"{x:.1f},{y:.1f}" for x, y, _ in corners[i]), bytes(colors[i].tolist()).hex()
            paths.append(f'<path d="M{outline}z" fill="#{color}" stroke="#{color}" stroke-width=".5"/>')
    return "".join(paths)
