"""Array types shared by the packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

Record = Any
"""One row of a structured array. Kernels read their parameters from these by name."""

Records = NDArray[Any]
