"""Generated structures that tasks are done at."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.fields import Size
from rov_sim_files.site import Jacket, Receptacle
from rov_sim_geometry.shapes import DARK, ORANGE, STEEL, Color, Shape, box, placed, rod

_YELLOW = (0.96, 0.74, 0.08)
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
_STAVES, _FUNNEL_DEG = 8, 30.0
_BATTER = 1 / 12


def basket(inside_m: Size, color: Color | None) -> Iterator[Shape]:
    length, width, height = inside_m
    wall, paint = 0.04 * min(length, width), color or _YELLOW
    yield box([length + 2 * wall, width + 2 * wall, wall], [0, 0, wall / 2], DARK)
    for side in (-1, 1):
        yield box([wall, width + 2 * wall, height], [side * (length + wall) / 2, 0, wall + height / 2], paint)
        yield box([length, wall, height], [0, side * (width + wall) / 2, wall + height / 2], paint)
    rim = [(x * (length + wall) / 2, y * (width + wall) / 2, wall + height) for x, y in _CORNERS]
    yield from (replace(rod(start, end, 0.7 * wall, STEEL, "capsule"), solid=False) for start, end in pairwise(rim))


def receptacle(socket: Receptacle, color: Color | None) -> Iterator[Shape]:
    """A bore is not convex, so it is built of staves, and its funnel of petals."""
    radius, wall, flare = socket.bore / 2, socket.bore / 2, math.radians(_FUNNEL_DEG)
    side, slant = 2 * math.tan(math.pi / _STAVES), 1.5 * socket.bore
    stave = box([socket.depth, side * (radius + wall), wall], [socket.depth / 2, 0, radius + wall / 2], color or STEEL)
    petal = box([slant, side * (radius + slant * math.sin(flare)), wall / 2], [-slant / 2, 0, wall / 4], ORANGE)
    (petal,) = placed([petal], [0, 0, radius], frames.rotation_from_rpy_deg([0, _FUNNEL_DEG, 0]))
    for index in range(_STAVES):
        yield from placed([stave, petal], np.zeros(3), frames.rotation_from_rpy_deg([360 * index / _STAVES, 0, 0]))
    yield box([wall, 2 * (radius + wall), 2 * (radius + wall)], [socket.depth + wall / 2, 0, 0], DARK)


def jacket(frame: Jacket, color: Color | None) -> Iterator[Shape]:
    radius, paint = frame.width / 24, color or (0.62, 0.5, 0.2)
    lean = min(_BATTER, frame.width / 4 / frame.height)

    def node(corner: tuple[int, int], z_m: float) -> Array:
        return np.array([*np.multiply(corner, frame.width / 2 - lean * z_m), z_m])

    levels = np.linspace(2 * radius, frame.height - radius, frame.bays + 1).tolist()
    for left, right in pairwise(_CORNERS):
        yield rod(node(left, 0), node(left, frame.height), radius, paint, "capsule")
        yield from (rod(node(left, z_m), node(right, z_m), radius / 2, paint, "capsule") for z_m in levels)
        for low, high in pairwise(levels):
            for foot, head in ((left, right), (right, left)):
                yield rod(node(foot, low), node(head, high), radius / 2.5, paint, "capsule")
