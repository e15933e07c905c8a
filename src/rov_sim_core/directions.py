"""Directions on a 5 x 5 grid on each face of a cube."""

from itertools import product

import numpy as np

_ON_CUBE = [point for point in product(range(5), repeat=3) if 0 in point or 4 in point]
DIRECTIONS = (np.array(_ON_CUBE) - 2.0) / 2
"""The grid's 98 points. Reversing their order reverses each."""

_INDEX = np.zeros((5, 5, 5), np.int64)
_INDEX[tuple(np.transpose(_ON_CUBE))] = range(len(_ON_CUBE))
FACES = np.array([np.take(_INDEX, side, axis) for axis in range(3) for side in (0, 4)])
"""For -x, +x, -y, +y, -z and +z: the place in `DIRECTIONS` of each of that face's points."""
