"""How many times a line goes round each structure."""

import numpy as np

from rov_sim_core.arrays import Array, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.terrain import Terrain
from rov_sim_core.vectors import Vector, apply_transposed, load, subtract
from rov_sim_files.site import Site
from rov_sim_geometry.sites import structure_axes

AXIS = np.dtype([("structure", np.int64), ("center", float, 3), ("rotation", float, (3, 3)), ("half_m", float)])


def axis_rows(site: Site, terrain: Terrain) -> Rows:
    rows = [
        (index, center, rotation, length_m / 2)
        for index, structure in enumerate(site.structures)
        for center, rotation, length_m in structure_axes(structure, terrain)
    ]
    return np.array(rows, AXIS)


@kernel
def _crossing(a: Vector, b: Vector) -> int:
    """1 if the way from a to b crosses the +x half-plane anticlockwise, -1 if clockwise."""
    if (a[1] <= 0.0) == (b[1] <= 0.0) or (a[0] * b[1] - a[1] * b[0] > 0.0) != (a[1] <= 0.0):
        return 0
    return 1 if a[1] <= 0.0 else -1


@kernel
def count_wraps(axes: Rows, nodes: Rows, wraps: Array) -> None:
    """The winding number of each stretch of line that is level with an axis, closed by its own chord.

    So it steps from 0 to 1 when the line has come more than half way round, and a line that passes
    over the top does not count. A structure reads the most that any of its members has.
    """
    wraps.fill(0.0)
    for index in range(len(axes)):
        axis, winding, level = axes[index], 0, False
        entry = latest = (0.0, 0.0, 0.0)
        for i in range(len(nodes)):
            point = apply_transposed(axis.rotation, subtract(load(nodes[i].x, 0), load(axis.center, 0)))
            inside = abs(point[2]) <= axis.half_m
            if inside:
                winding += _crossing(latest, point) if level else 0
                entry = entry if level else point
                latest = point
                level = True
            if level and (not inside or nodes[i].parted or i == len(nodes) - 1):
                winding, level = winding + _crossing(latest, entry), False
        if abs(winding) > abs(wraps[axis.structure]):
            wraps[axis.structure] = winding
