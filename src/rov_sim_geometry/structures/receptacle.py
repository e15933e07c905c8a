import math
from collections.abc import Iterator

import numpy as np

from rov_sim_core import frames
from rov_sim_files.site import Receptacle
from rov_sim_geometry.shapes import DARK, ORANGE, STEEL, Color, Shape, box, placed

_STAVES, _FUNNEL_DEG = 8, 30.0


def shapes(socket: Receptacle, color: Color | None) -> Iterator[Shape]:
    """A bore is not convex, so it is built of staves, and its funnel of petals."""
    radius = socket.bore / 2
    wall = socket.bore / 2
    flare = math.radians(_FUNNEL_DEG)
    side = 2 * math.tan(math.pi / _STAVES)
    slant = 1.5 * socket.bore
    stave = box([socket.depth, side * (radius + wall), wall], [socket.depth / 2, 0, radius + wall / 2], color or STEEL)
    petal = box([slant, side * (radius + slant * math.sin(flare)), wall / 2], [-slant / 2, 0, wall / 4], ORANGE)
    (petal,) = placed([petal], [0, 0, radius], frames.rotation_from_rpy_deg([0, _FUNNEL_DEG, 0]))
    for index in range(_STAVES):
        yield from placed([stave, petal], np.zeros(3), frames.rotation_from_rpy_deg([360 * index / _STAVES, 0, 0]))
    yield box([wall, 2 * (radius + wall), 2 * (radius + wall)], [socket.depth + wall / 2, 0, 0], DARK)
