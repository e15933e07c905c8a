from itertools import pairwise

from rov_sim_files.site import Pipe
from rov_sim_geometry.shapes import GREY, Color, Shape, rod


def shapes(pipe: Pipe, color: Color | None) -> list[Shape]:
    return [rod(start, end, pipe.radius, color or GREY, "capsule") for start, end in pairwise(pipe.points)]
