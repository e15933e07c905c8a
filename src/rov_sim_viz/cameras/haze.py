"""The light that the water itself sends to the camera, on a coarse grid of lines of sight and ranges.

Light is in lux throughout: a white surface lit by E shows E. It is scattered once, with a
Henyey-Greenstein lobe over an even floor that stands for all further scattering. Lamps cast no shadow in it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Array
from rov_sim_core.kernels import allocating_kernel, kernel
from rov_sim_core.vectors import Vector, add_scaled, apply, direction_of, dot, load, row, subtract
from rov_sim_geometry.light import Light
from rov_sim_viz.cameras.shot import Shot

GRID = (24, 18, 18)
"""Across, down, and in range, which goes as the square of the index."""
_FORWARD, _EVEN = 0.92, 0.002
_SILT_COLOR = (0.62, 0.55, 0.42)
_SILT_EVEN = 0.3
_TABLE = 1024
BLUE_IN_GREEN = 0.4
"""Daylight at depth is a band near 480 nm, which a camera's green channel sees too."""


def haze_grid(shot: Shot, lights: list[Light], silt: Array, time_s: float) -> NDArray[np.float32]:
    """Red, green and blue, and the share of the light from beyond that gets through the silt."""
    water, grid = shot.water, np.empty((*GRID[::-1], 4), np.float32)
    lamps = np.reshape([[*one.position, *one.rotation[:, 0], *one.candela, one.focus] for one in lights], (-1, 10))
    optics = np.array([water.extinction, water.scattering, water.fading])
    view = (np.ascontiguousarray(shot.position), np.ascontiguousarray(shot.rotation), *shot.slopes)
    _march(grid, *view, water.horizon_m, optics, float(water.daylight_lux), lamps, np.ascontiguousarray(silt), time_s)
    return grid


@kernel
def _silt_at(silt: Array, near: NDArray[np.bool_], point: Vector, reach_m: float, time_s: float) -> float:
    """Extinction, smeared over `reach_m` along the ray so that no cloud falls between steps."""
    total = 0.0
    for i in range(len(silt)):
        if near[i]:
            offset, radius = subtract(point, row(silt, i)), silt[i, 3]
            spread = radius * radius + 0.1 * reach_m * reach_m
            if dot(offset, offset) < 6.0 * spread:
                x, y, z = offset[0] * 3.1 / radius, offset[1] * 3.1 / radius, offset[2] * 3.7 / radius + 0.2 * time_s
                billow = 1.0 + 0.85 * math.sin(x + 1.3 * math.sin(z)) * math.sin(y + 1.1 * math.sin(x - 0.15 * time_s))
                total += (
                    silt[i, 4] * billow * math.exp(-dot(offset, offset) / spread) * (radius * radius / spread) ** 1.5
                )
    return total


@allocating_kernel
def _march(
    grid: NDArray[np.float32],
    eye: Array,
    rotation: Array,
    across: float,
    up: float,
    horizon_m: float,
    optics: Array,
    daylight_lux: float,
    lamps: Array,
    silt: Array,
    time_s: float,
) -> None:
    """The rows of `optics` are extinction, scattering and fading. A lamp is its position, axis, candela and focus."""
    slices, rows, columns = grid.shape[:3]
    ranges = horizon_m * (np.arange(slices) / (slices - 1)) ** 2
    kept, near = np.empty((slices, 3)), np.empty(len(silt), np.bool_)
    for k in range(1, slices):
        for c in range(3):
            kept[k, c] = math.exp(-optics[0, c] * (ranges[k] - ranges[k - 1]))
    # What is left of a light after a distance from -horizon to horizon, since exponentials are most of the work.
    faded, per_m = np.empty((2 * _TABLE + 1, 3)), _TABLE / horizon_m
    for k in range(len(faded)):
        for c in range(3):
            faded[k, c] = math.exp(-optics[2, c] * (k - _TABLE) / per_m)
    wet_z, daylight = min(eye[2], 0.0), np.empty(3)
    for c in range(3):
        daylight[c] = daylight_lux * math.exp(optics[2, c] * wet_z)
    light, through, glow, lit = np.empty(3), np.empty(3), np.empty(3), np.empty(3)
    for j in range(rows):
        for i in range(columns):
            ray = direction_of(
                apply(rotation, (1.0, across * (1 - 2 * i / (columns - 1)), up * (1 - 2 * j / (rows - 1))))
            )
            skyward = 0.2 * math.exp(1.7 * ray[2])  # water is far brighter looking up than down
            for n in range(len(silt)):
                offset = subtract(row(silt, n), load(eye, 0))
                near[n] = dot(offset, offset) - max(dot(offset, ray), 0.0) ** 2 < 7.0 * silt[n, 3] ** 2
            clear = 1.0
            for c in range(3):
                light[c], through[c], grid[0, j, i, c] = 0.0, 1.0, 0.0
            grid[0, j, i, 3] = 1.0
            for k in range(1, slices):
                step_m = ranges[k] - ranges[k - 1]
                point = add_scaled(load(eye, 0), ranges[k] - 0.5 * step_m, ray)
                wet = min(max(0.5 - point[2] / (abs(ray[2]) * step_m + 1e-6), 0.0), 1.0)
                cloud = math.exp(-_silt_at(silt, near, point, step_m, time_s) * step_m) if len(silt) else 1.0
                deeper = int((wet_z - min(point[2], 0.0)) * per_m + _TABLE + 0.5)
                for c in range(3):
                    lit[c] = daylight[c] * faded[deeper, c]
                lit[1] += BLUE_IN_GREEN * (lit[2] - lit[1])
                for c in range(3):
                    glow[c] = skyward * lit[c]
                for n in range(len(lamps)):
                    offset = subtract(point, row(lamps, n))
                    range_m = math.sqrt(dot(offset, offset)) + 1e-9
                    aside = lamps[n, 9] * (dot(offset, load(lamps[n], 3)) / range_m - 1.0)
                    lobe = 1.0 + _FORWARD**2 + 2.0 * _FORWARD * dot(offset, ray) / range_m
                    phase = _EVEN + 0.25 * (1.0 - _FORWARD**2) / (lobe * math.sqrt(lobe))
                    if aside > -9.0 and range_m < horizon_m:
                        spread = clear * math.exp(aside) / (range_m * range_m + 0.1 + 0.1 * step_m * step_m)
                        for c in range(3):
                            lux = spread * lamps[n, 6 + c] * faded[int(range_m * per_m + _TABLE + 0.5), c]
                            glow[c] += phase * lux
                            lit[c] += lux
                for c in range(3):
                    water = wet * (1.0 - kept[k, c]) * optics[1, c] / optics[0, c] * glow[c]
                    light[c] += through[c] * clear * (water + (1.0 - cloud) * _SILT_EVEN * _SILT_COLOR[c] * lit[c])
                    through[c] *= 1.0 - wet * (1.0 - kept[k, c])
                    grid[k, j, i, c] = light[c]
                clear *= cloud
                grid[k, j, i, 3] = clear
