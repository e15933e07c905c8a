"""Random numbers from a run's seed."""

import zlib

import numpy as np


def random_stream(seed: int, name: str) -> np.random.Generator:
    """From the run's seed. Each use has a name of its own, so that adding one moves no other."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])
