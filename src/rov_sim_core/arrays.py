"""Array types shared by the packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

Rows = NDArray[Any]
"""A structured array: a row for each hull, thruster or node."""
Row = Any
"""One of those. A kernel reads its fields by name."""
