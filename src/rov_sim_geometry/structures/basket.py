from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from rov_sim_core.fields import Size
from rov_sim_geometry.shapes import DARK, ROUND_A_SQUARE, STEEL, YELLOW, Color, Shape, box, rod


def shapes(inside_m: Size, color: Color | None) -> Iterator[Shape]:
    length, width, height = inside_m
    wall = 0.04 * min(length, width)
    paint = color or YELLOW
    yield box([length + 2 * wall, width + 2 * wall, wall], [0, 0, wall / 2], DARK)
    for side in (-1, 1):
        yield box([wall, width + 2 * wall, height], [side * (length + wall) / 2, 0, wall + height / 2], paint)
        yield box([length, wall, height], [0, side * (width + wall) / 2, wall + height / 2], paint)
    rim = [(x * (length + wall) / 2, y * (width + wall) / 2, wall + height) for x, y in ROUND_A_SQUARE]
    yield from (replace(rod(start, end, 0.7 * wall, STEEL, "capsule"), solid=False) for start, end in pairwise(rim))
