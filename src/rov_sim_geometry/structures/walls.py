from collections.abc import Iterator

import numpy as np

from rov_sim_core import frames
from rov_sim_core.fields import Size
from rov_sim_geometry.shapes import Color, Shape, box, placed

_TILES = (0.72, 0.88, 0.92)
_WALL_M = 0.4


def shapes(inside_m: Size, color: Color | None) -> Iterator[Shape]:
    length, width, height = inside_m
    for yaw_deg, across, along in ((0, length, width), (90, width, length), (180, length, width), (270, width, length)):
        middle = [-(across + _WALL_M) / 2, 0, height / 2]
        wall = box([_WALL_M, along + 2 * _WALL_M, height], middle, color or _TILES, "wall")
        yield from placed([wall], np.zeros(3), frames.rotation_from_rpy_deg([0, 0, yaw_deg]))
