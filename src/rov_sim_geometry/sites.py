"""A site's structures, as shapes in the world."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.terrain import Terrain
from rov_sim_files.fields import Size
from rov_sim_files.site import Site, Structure
from rov_sim_geometry.drawn import mesh_shapes, simple_shapes
from rov_sim_geometry.fixtures import basket, jacket, receptacle
from rov_sim_geometry.marker import marker_shapes
from rov_sim_geometry.shapes import Color, Shape, box, placed, rod
from rov_sim_geometry.wellhead import wellhead

_GREY, _TILES = (0.55, 0.57, 0.6), (0.72, 0.88, 0.92)
_WALL_M = 0.4


def site_shapes(site: Site, terrain: Terrain, colliding: bool = False) -> list[tuple[str, Shape]]:
    """Every shape, with the name of its structure. With `colliding`, meshes give their convex pieces."""
    return [(one.name, shape) for one in site.structures for shape in structure_shapes(one, terrain, colliding)]


def structure_shapes(structure: Structure, terrain: Terrain, colliding: bool = False) -> list[Shape]:
    return _in_place(_shapes(structure, colliding), structure, terrain)


def structure_axes(structure: Structure, terrain: Terrain) -> list[tuple[Array, Array, float]]:
    """What a line can be wrapped round: a center, a rotation whose z is the axis, and a length.

    Each solid member counts, along its longest side too, and so does a wellhead as a whole. Axes point upwards.
    """
    members = [shape for shape in _shapes(structure) if shape.solid and shape.kind != "wall"]
    if frame := structure.wellhead_m:
        members.append(box([frame.width / 9, frame.width / 9, frame.height], [0, 0, frame.height / 2], _GREY))
    axes = []
    for shape in _in_place(members, structure, terrain):
        for side in sorted({2, int(np.argmax(shape.size))} if shape.kind in ("box", "block", "mesh") else {2}):
            direction = shape.rotation[:, side] * (1 if shape.rotation[2, side] >= 0 else -1)
            axes.append((shape.position, frames.rotation_with_z_along(direction), shape.size[side]))
    return axes


def _in_place(shapes: list[Shape], structure: Structure, terrain: Terrain) -> list[Shape]:
    position = np.add(structure.position_m, [0.0, 0.0, terrain.height_at(structure.position_m)])
    return placed(shapes, position, frames.rotation_from_rpy_deg(structure.rpy_deg))


def _walls(inside_m: Size, color: Color) -> Iterator[Shape]:
    length, width, height = inside_m
    for yaw_deg, across, along in ((0, length, width), (90, width, length), (180, length, width), (270, width, length)):
        wall = box([_WALL_M, along + 2 * _WALL_M, height], [-(across + _WALL_M) / 2, 0, height / 2], color, "wall")
        yield from placed([wall], np.zeros(3), frames.rotation_from_rpy_deg([0, 0, yaw_deg]))


def _shapes(structure: Structure, colliding: bool = False) -> list[Shape]:
    if pipe := structure.pipe_m:
        return [
            rod(start, end, pipe.radius, structure.color or _GREY, "capsule") for start, end in pairwise(pipe.points)
        ]
    if structure.wellhead_m:
        return wellhead(structure.wellhead_m.width, structure.wellhead_m.height)
    if structure.basket_m:
        return list(basket(structure.basket_m, structure.color))
    if structure.receptacle_m:
        return list(receptacle(structure.receptacle_m, structure.color))
    if structure.jacket_m:
        return list(jacket(structure.jacket_m, structure.color))
    if structure.marker_m:
        return marker_shapes(structure.marker_m)
    if structure.walls_m:
        return list(_walls(structure.walls_m, structure.color or _TILES))
    if structure.mesh and not colliding:
        return list(mesh_shapes(structure.mesh, structure.color, _GREY, apart=True))
    return simple_shapes(structure, structure.color, _GREY, colliding)
