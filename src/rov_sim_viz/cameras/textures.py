"""Generated textures that tile."""

import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Array

SIDE = 512


def _noise(rng: np.random.Generator, cycles: float, slope: float, stretch: float = 1.0) -> Array:
    """Of unit variance, with features from 1/`cycles` of the tile down."""
    down = np.fft.fftfreq(SIDE, 1 / SIDE)[:, None] * stretch
    across = np.fft.rfftfreq(SIDE, 1 / SIDE)
    wavenumber = np.hypot(down, across) / cycles
    spectrum = np.fft.rfft2(rng.standard_normal((SIDE, SIDE))) * wavenumber / (1 + wavenumber ** (1 + slope))
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std())


def _packed(*channels: Array) -> NDArray[np.uint8]:
    return (255 * np.stack(channels, axis=-1).clip(0, 1)).round().astype(np.uint8)


def seabed() -> NDArray[np.uint8]:
    """Brightness, the slope east and north, and broad patches. Rippled sand, with stones and bits of shell."""
    rng = np.random.default_rng(11)
    north, east = np.indices((SIDE, SIDE)) / SIDE
    phase = 2 * np.pi * (13 * east + 5 * north) + 2.4 * _noise(rng, 2.5, 5)
    ripples = (1 - 2 * np.abs(np.sin(phase / 2))) * (0.55 + 0.3 * _noise(rng, 2, 4)).clip(0, 1)
    height = 1.5 * ripples + 1.6 * _noise(rng, 4, 2.4) + 0.09 * _noise(rng, 90, 2)
    brightness = 0.5 + 0.035 * _noise(rng, 110, 1) + 0.035 * _noise(rng, 8, 1.3) + 0.05 * ripples
    offsets = np.arange(-14, 15)
    for _ in range(420):
        radius = min(1.0 + rng.exponential(1.1) ** 1.5, 9.0)
        row, column = rng.integers(SIDE, size=2)
        along, aside = np.array(np.meshgrid(offsets, offsets)) / radius
        lump = (1 - along**2 * rng.uniform(0.7, 1.5) - aside**2 - rng.uniform(-0.8, 0.8) * along * aside).clip(0) ** 0.5
        place = np.ix_((row + offsets) % SIDE, (column + offsets) % SIDE)
        height[place] += 0.8 * radius * lump
        shade = rng.uniform(0.75, 1.0) if radius < 2.5 and rng.random() < 0.45 else rng.uniform(0.16, 0.4)
        brightness[place] += (2 * lump).clip(0, 1) * (shade - brightness[place])
    slopes = [(np.roll(height, -1, axis) - np.roll(height, 1, axis)) / 2 for axis in (1, 0)]
    return _packed(brightness, 0.5 + slopes[0] / 2, 0.5 + slopes[1] / 2, 0.5 + 0.17 * _noise(rng, 5, 1.7))


def steel() -> NDArray[np.uint8]:
    """Rust, which runs downwards; mottling; growth; and the net of light that waves throw on a shallow floor."""
    rng = np.random.default_rng(12)
    rust = 0.5 + 0.12 * _noise(rng, 4, 1.6) + 0.08 * _noise(rng, 22, 1.9, stretch=10)
    mottle = 0.5 + 0.1 * _noise(rng, 9, 1.0) + 0.07 * _noise(rng, 60, 1.5, stretch=5)
    caustics = np.exp(-np.abs(_noise(rng, 7, 7)) * 2.6)
    return _packed(rust, mottle, 0.5 + 0.17 * _noise(rng, 6, 1.4), caustics)
