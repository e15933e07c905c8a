"""A site's structures, as shapes in the world."""

from itertools import pairwise

import numpy as np

from rov_sim_core import frames
from rov_sim_core.files.site import Site, Structure
from rov_sim_geometry.shapes import Shape, box, disc, placed, rod, sphere
from rov_sim_geometry.wellhead import wellhead


def site_shapes(site: Site, depth_m: float) -> list[tuple[str, Shape]]:
    """Every shape, with the name of its structure."""
    return [
        (structure.name, shape)
        for structure in site.structures
        for shape in placed(
            _shapes(structure),
            np.add(structure.position_m, [0.0, 0.0, -depth_m]),
            frames.rotation_from_rpy_deg(structure.rpy_deg),
        )
    ]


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
    assert structure.wellhead_m
    return wellhead(structure.wellhead_m.width, structure.wellhead_m.height)
