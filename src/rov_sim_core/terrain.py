"""The height of the seabed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core.arrays import Array


@dataclass(frozen=True, eq=False)
class Terrain:
    """A square grid round the origin, and beyond it a plain at the level of its deepest point.

    Each cell is two triangles that meet on the diagonal from south-west to north-east, as in MuJoCo.
    An upright face runs round the grid, from its edge down to the plain.
    """

    z_m: Array
    """Rows from south to north."""
    extent_m: float

    @cached_property
    def lowest_m(self) -> float:
        return float(self.z_m.min())

    @cached_property
    def is_flat(self) -> bool:
        return bool(self.z_m.max() == self.lowest_m)

    def height_at(self, point_m: ArrayLike) -> float:
        return self.lowest_m if self.is_flat else float(self.under(np.asarray(point_m, dtype=float)[None])[0][0])

    def under(self, points_m: Array) -> tuple[Array, Array]:
        """The height below each point, and the upward normal there."""
        last = len(self.z_m) - 1
        place = np.nan_to_num(points_m[:, :2] / self.extent_m + 0.5) * last
        cell = np.clip(place, 0, last - 1).astype(int)
        (column, row), (east, north), z = cell.T, (place - cell).T, self.z_m
        first = z[row, column]
        opposite = z[row + 1, column + 1]
        eastern = east > north
        third = np.where(eastern, z[row, column + 1], z[row + 1, column])
        rise_east = np.where(eastern, third - first, opposite - third)
        rise_north = opposite - first - rise_east
        inside = ((place >= 0) & (place <= last)).all(axis=1)
        heights = np.where(inside, first + rise_east * east + rise_north * north, self.lowest_m)
        normals = np.column_stack([-rise_east * inside, -rise_north * inside, np.full(len(row), self.extent_m / last)])
        return heights, normals / np.linalg.norm(normals, axis=1, keepdims=True)
