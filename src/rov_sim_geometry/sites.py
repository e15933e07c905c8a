"""A site's structures, as shapes in the world."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.mesh import TriangleMesh
from rov_sim_core.files.site import Site, Structure
from rov_sim_geometry.shapes import Color, Shape, box, disc, placed, rod, sphere
from rov_sim_geometry.wellhead import wellhead


def site_shapes(site: Site, depth_m: float) -> list[tuple[str, Shape]]:
    """Every shape, with the name of its structure."""
    return [(structure.name, shape) for structure in site.structures for shape in structure_shapes(structure, depth_m)]


def structure_shapes(structure: Structure, depth_m: float) -> list[Shape]:
    return _in_place(_shapes(structure), structure, depth_m)


def structure_axes(structure: Structure, depth_m: float) -> list[tuple[Array, Array, float]]:
    """What a line can be wrapped round: a center, a rotation whose z is the axis, and a length.

    Each solid member counts, along its longest side too, and so does a wellhead as a whole. Axes point upwards.
    """
    members = [shape for shape in _shapes(structure) if shape.solid]
    if frame := structure.wellhead_m:
        members.append(box([frame.width / 9, frame.width / 9, frame.height], [0, 0, frame.height / 2], structure.color))
    axes = []
    for shape in _in_place(members, structure, depth_m):
        for side in sorted({2, int(np.argmax(shape.size))} if shape.kind in ("box", "block", "mesh") else {2}):
            direction = shape.rotation[:, side] * (1 if shape.rotation[2, side] >= 0 else -1)
            axes.append((shape.position, frames.rotation_with_z_along(direction), shape.size[side]))
    return axes


def _in_place(shapes: list[Shape], structure: Structure, depth_m: float) -> list[Shape]:
    position = np.add(structure.position_m, [0.0, 0.0, -depth_m])
    return placed(shapes, position, frames.rotation_from_rpy_deg(structure.rpy_deg))


def _pieces(mesh: TriangleMesh, color: Color) -> Iterator[Shape]:
    """One shape for each set of triangles that share corners."""
    triangles, vertices = np.array(mesh.triangles), mesh.vertices_m
    labels = np.arange(len(vertices))
    while np.ptp(labels[triangles], axis=1).any():
        np.minimum.at(labels, labels[triangles], labels[triangles].min(axis=1, keepdims=True))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    for label in np.unique(labels[triangles]):
        corners = vertices[triangles[labels[triangles[:, 0]] == label]]
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        yield replace(
            box(np.maximum(high - low, 1e-3), (low + high) / 2, color, "mesh"), corners=corners - (low + high) / 2
        )


def _shapes(structure: Structure) -> list[Shape]:
    origin, color = np.zeros(3), structure.color
    if structure.box_m:
        return [box(structure.box_m, origin, color)]
    if cylinder := structure.cylinder_m:
        return [disc(origin, (0, 0, 1), cylinder.radius, cylinder.length, color)]
    if structure.sphere_m:
        return [sphere(structure.sphere_m.radius, origin, color)]
    if pipe := structure.pipe_m:
        return [rod(start, end, pipe.radius, color, "capsule") for start, end in pairwise(pipe.points)]
    if structure.mesh:
        return list(_pieces(structure.mesh, color))
    assert structure.wellhead_m
    return wellhead(structure.wellhead_m.width, structure.wellhead_m.height)
