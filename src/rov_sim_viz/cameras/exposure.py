"""Automatic exposure."""

import numpy as np
from numpy.typing import NDArray

from rov_sim_geometry.light import DARKEST_LUX, GAMMA

_MEAN, _HIGHLIGHTS = 0.17, 0.85


def _linear() -> NDArray[np.float32]:
    """Undoes the shader's curve."""
    shown = np.minimum(np.arange(256) / 255, 0.985) ** GAMMA
    over = np.maximum(shown - 0.6, 0.0)
    return (np.minimum(shown, 0.6) + over / (1 - 2.5 * over)).astype(np.float32)


_LINEAR = _linear()


def metered_lux(pixels: NDArray[np.uint8], exposure_lux: float) -> float:
    """The exposure that brings a picture's mean to mid grey, unless that would burn out more than a twentieth of it."""
    step = max(len(pixels) // 30, 1)
    light = _LINEAR[pixels[::step, ::step, :3]].reshape(-1, 3)
    brightest = light.max(axis=1)
    bright = len(light) * 19 // 20
    mean = 0.65 * (light @ (0.25, 0.6, 0.15)).mean() + 0.35 * brightest.mean()
    change = max(mean / _MEAN, np.partition(brightest, bright)[bright] / _HIGHLIGHTS, 1e-3)
    return max(exposure_lux * float(change), DARKEST_LUX)
