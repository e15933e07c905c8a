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


def alone(record: Record) -> Records:
    """The array of one that a record was made in, which a kernel takes in far sooner than the record."""
    return record.base
