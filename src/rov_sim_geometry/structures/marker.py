"""A fiducial marker on its board."""

from dataclasses import replace

import numpy as np

from rov_sim_files.site import Marker
from rov_sim_geometry.shapes import Color, Shape, box

_ARUCO_ROWS = (".####", ".#...", "#.##.", "#...#")
"""In the original dictionary (Garrido-Jurado et al.'s ArUco library), each row spells two bits of the id."""
_PROUD_M = 0.001


def shapes(marker: Marker, color: Color | None) -> list[Shape]:
    """Seen from -x with z up, the code reads as it is typed. It is black and white, whatever `color` says."""
    rows = marker.cells or [_ARUCO_ROWS[(marker.aruco_id or 0) >> shift & 3] for shift in (8, 6, 4, 2, 0)]
    black = np.pad([[cell == "#" for cell in row] for row in rows], 1, constant_values=True)
    cell_m = marker.side / len(black)
    thickness_m = 0.04 * marker.side
    corners = np.argwhere(black)[:, None] + np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])
    down, right = (corners.reshape(-1, 2) * cell_m - marker.side / 2).T
    ink = box([1e-3, marker.side, marker.side], np.zeros(3), (0.03, 0.03, 0.03), "mesh")
    width_m = 1.6 * marker.side
    return [
        box([thickness_m, width_m, width_m], [thickness_m / 2 + _PROUD_M, 0, 0], (0.95, 0.95, 0.95)),
        replace(ink, corners=np.column_stack([0 * down, -right, -down]).reshape(-1, 3, 3), closed=True, solid=False),
    ]
