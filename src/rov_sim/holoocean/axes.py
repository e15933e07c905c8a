"""HoloOcean's world is north, west, up. Its bodies are forward, left, up, as ours are."""

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_core.fields import LARGEST_NUMBER

TO_ENU = np.array([[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
TO_NWU = TO_ENU.T


def numbers(given: ArrayLike, size: int, what: str) -> Array:
    try:
        values = np.array(given, dtype=float).ravel()
    except (TypeError, ValueError, OverflowError):
        values = np.zeros(0)
    if len(values) != size or not np.abs(values).max() <= LARGEST_NUMBER:
        raise ScenarioError(f"{what} must be {size} finite numbers up to {LARGEST_NUMBER:g}, not {str(given)[:80]}.")
    return values


def enu_rpy_deg(rotation_deg: ArrayLike) -> list[float]:
    return list(np.add(rotation_deg, (0.0, 0.0, 90.0)).tolist())


def rpy_deg(rotation: Array) -> Array:
    return np.degrees(frames.rpy_from_rotation(rotation))
