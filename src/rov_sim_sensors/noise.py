"""Random numbers that are a function of a key and a count, so that a snapshot need not hold a generator."""

import math

import numpy as np

from rov_sim_core.kernels import kernel

_GOLDEN, _FIRST, _SECOND = (np.uint64(word) for word in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
DRAWS = 64
"""The most that one sample may take."""


@kernel
def uniform(key: float, sample: int, draw: int) -> float:
    """Between 0 and 1: one step of Steele, Lea and Flood's SplitMix64."""
    bits = np.uint64(key) + _GOLDEN * np.uint64(2 * DRAWS * sample + draw + 1)
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return (float((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52


@kernel
def normal(key: float, sample: int, draw: int) -> float:
    radius = math.sqrt(-2.0 * math.log(uniform(key, sample, draw)))
    return radius * math.cos(math.tau * uniform(key, sample, DRAWS + draw))
