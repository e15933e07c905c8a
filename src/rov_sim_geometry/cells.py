"""A hull's displaced water in small boxes, each of which can be wet, dry or in between."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.vehicle import Vehicle

_BOX_CELLS = (10, 10, 4)


def hull_cells(vehicle: Vehicle) -> Array:
    """Rows of center, sides and share of the volume. They fill its parts, or else its box."""
    if vehicle.derived and vehicle.derived.cells:
        cells = np.array(vehicle.derived.cells)
    else:
        sides = np.divide(vehicle.size_m, _BOX_CELLS)
        centers = (
            (np.indices(_BOX_CELLS).reshape(3, -1).T + 0.5) * sides - np.divide(vehicle.size_m, 2) + vehicle.center_m
        )
        cells = np.hstack([centers, np.tile([*sides, 1.0], (len(centers), 1))])
    cells[:, 6] /= cells[:, 6].sum()
    return cells
