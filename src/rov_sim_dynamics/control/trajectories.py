"""A trajectory as the arm servo follows it: close points that are joined by straight lines."""

import math
from itertools import pairwise

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_messages.inputs import Trajectory

_MOST_SAMPLES = 20_000
_HUGE = 1e6
"""Velocities and accelerations are held to this, so that nothing overflows."""


def path_of(
    trajectory: Trajectory, position: Array, rate: Array, limits: Array, max_rate: Array, step_s: float
) -> tuple[Array, Array, float]:
    """Times from now, a row of positions for each, and how many times slower than asked that is.

    It starts at `position`, and no joint passes its `max_rate`. `limits` has a row of lower and one of upper.
    """
    times, positions = _sampled(trajectory, position, rate, limits, step_s)
    positions = np.clip(positions, *limits)
    least_s = (np.abs(np.diff(positions, axis=0)) / max_rate).max(axis=1)
    slower = float((least_s / np.diff(times)).max(initial=1.0))
    times = times * slower
    # Where it does not start from the arm, the arm joins it at the first point that it can reach in time.
    reached_s = (np.abs(positions - position) / max_rate).max(axis=1)
    in_time = np.flatnonzero(reached_s[1:] <= times[1:] * (1 + 1e-9)) + 1
    if len(in_time):
        times, positions = times[in_time[0] :], positions[in_time[0] :]
    else:
        slower *= 1 + float(reached_s[0]) / max(float(times[-1]), step_s)
        times = times + reached_s[0]
    return np.append(0.0, times), np.vstack([position, positions]), slower


def _sampled(trajectory: Trajectory, position: Array, rate: Array, limits: Array, step_s: float) -> tuple[Array, Array]:
    """From now on. As in ros2_control, the way to a first point that lies ahead starts from the arm's own state."""
    knots = np.array(trajectory.times_s)
    positions = np.clip(trajectory.positions, *limits)
    rates = _rows(trajectory.velocities, positions)
    accelerations = _rows(trajectory.accelerations, positions)
    if knots[0] > 0:
        knots = np.append(0.0, knots)
        positions = np.vstack([position, positions])
        rates = np.vstack([rate, rates])
        accelerations = np.vstack([0 * rate, accelerations])
    if knots[-1] <= 0:
        return np.zeros(1), positions[-1:]
    count = min(math.ceil(knots[-1] / step_s), _MOST_SAMPLES)
    times = np.union1d(np.linspace(0, knots[-1], count + 1).round(9), knots[knots > 0].round(9))
    before = np.clip(np.searchsorted(knots, times, side="right") - 1, 0, len(knots) - 2)
    span_s = np.maximum(knots[before + 1] - knots[before], 1e-9)[:, None]
    start, end = [(positions[at], rates[at] * span_s, accelerations[at] * span_s**2) for at in (before, before + 1)]
    return times, _between(start, end, (times - knots[before])[:, None] / span_s)


def _rows(given: tuple[tuple[float, ...], ...], like: Array) -> Array:
    """Not a number where a point has none."""
    rows = np.full_like(like, math.nan)
    for index, row in enumerate(given):
        if row:
            rows[index] = np.clip(row, -_HUGE, _HUGE)
    return rows


def _between(start: tuple[Array, Array, Array], end: tuple[Array, Array, Array], share: Array) -> Array:
    """Quintic where both ends have accelerations, cubic where both have velocities, and otherwise straight.

    Each end is a position, a velocity and an acceleration, with the span as the unit of time.
    """
    (p0, v0, a0), (p1, v1, a1) = start, end
    straight = _bezier([p0, p1], share)
    cubic = _bezier([p0, p0 + v0 / 3, p1 - v1 / 3, p1], share)
    quintic = _bezier([p0, p0 + v0 / 5, p0 + 0.4 * v0 + a0 / 20, p1 - 0.4 * v1 + a1 / 20, p1 - v1 / 5, p1], share)
    return np.where(np.isnan(cubic), straight, np.where(np.isnan(quintic), cubic, quintic))


def _bezier(points: list[Array], share: Array) -> Array:
    while len(points) > 1:
        points = [first + share * (second - first) for first, second in pairwise(points)]
    return points[0]
