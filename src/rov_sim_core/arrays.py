"""Array types shared by the packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

Record = Any
"""One row of a structured array. Kernels read their parameters from these by name."""

Records = NDArray[Any]
