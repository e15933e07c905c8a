"""How well a log has determined each parameter, and which it cannot tell apart."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from rov_sim_analysis.fitting.solver import Solution
from rov_sim_core.arrays import Array

IDENTIFIABLE_WITHIN, CONFIDENCE = 0.05, 0.99
_OF_THE_METHOD = 0.01
"""No interval is narrower than this share of its value, which is the batch's own error."""
_UNSEEN, _TRADES_OFF = 0.7, 0.9
SCALE = "thrust_scale"
_WITH_THE_SCALE = ("added_mass", "linear_drag", "quadratic_drag", "net_buoyancy", "center_of_buoyancy")


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    identifiable: bool
    """Whether all of it is within 5 % of the value."""


@dataclass(frozen=True)
class Estimate:
    name: str
    unit: str
    start: float
    value: float
    interval: Interval
    given_thrust_scale: Interval | None
    """If the thrust's scale were known to be as fitted."""
    seen: bool
    """Whether the log has narrowed it at all."""


def estimates(solution: Solution) -> list[Estimate]:
    """The intervals are drawn so that all hold at once, with that confidence."""
    names = [one.name for one in solution.free]
    deviations = np.sqrt(np.diag(_covariance(solution, names)))
    others = [name for name in names if name != SCALE]
    given = dict(zip(others, np.sqrt(np.diag(_covariance(solution, others))), strict=True))
    reach = stats.t.isf((1 - CONFIDENCE) / 2 / len(names), max(solution.stretches - 1, 1))
    found = []
    for one, deviation in zip(solution.free, deviations, strict=True):
        value = solution.values[one.name]
        halves = [
            reach * size * one.spread + _OF_THE_METHOD * abs(value)
            for size in (deviation, given.get(one.name, deviation))
        ]
        whole, relative = (
            Interval(
                max(value - half, one.least),
                min(value + half, one.most),
                bool(half <= IDENTIFIABLE_WITHIN * abs(value)),
            )
            for half in map(float, halves)
        )
        relevant, seen = SCALE in names and one.name != SCALE, given.get(one.name, 0.0) < _UNSEEN
        seen = bool(seen and np.diag(solution.information)[names.index(one.name)] > 1)
        found.append(Estimate(one.name, one.unit, float(one.start), value, whole, relative if relevant else None, seen))
    return found


def confounded(solution: Solution) -> list[list[str]]:
    """Groups that trade off against each other.

    The first is exact. With every force and every inertia twice as large, the motion is the same; and the
    added mass can make up any inertia. So motion alone never gives the thrust's scale.
    """
    every = [one.name for one in solution.free]
    scaled = [name for name in every if name.startswith(_WITH_THE_SCALE)]
    pinned = not all(f"{key}_{axis}" in every for key in _WITH_THE_SCALE[:3] for axis in "uvwpqr")
    names = every if pinned else [name for name in every if name != SCALE]
    covariance = _covariance(solution, names)
    deviations = np.sqrt(np.diag(covariance))
    linked = np.abs(covariance / np.outer(deviations, deviations)) > _TRADES_OFF
    known = {
        one.name
        for one in estimates(solution)
        if (one.interval if pinned else one.given_thrust_scale or one.interval).identifiable
    }
    groups = {tuple(np.array(names)[row > 0].tolist()) for row in np.linalg.matrix_power(linked, len(names))}
    traded = sorted(list(group) for group in groups if len(group) > 1 and not known.issuperset(group))
    return [[SCALE, *scaled]] * (SCALE in every and not pinned) + traded


def _covariance(solution: Solution, names: list[str]) -> Array:
    """A sandwich, which needs no model of the errors. The pull towards the start is the identity."""
    kept = np.ix_(*[[one.name in names for one in solution.free]] * 2)
    information, count = solution.information[kept], solution.stretches
    inverse = np.linalg.inv(information + np.eye(len(names)))
    # With few stretches their scatter says too little, and each window is counted as one measurement.
    scatter = solution.scatter[kept] * count / (count - len(names) / 3) if count > len(names) * 2 / 3 else information
    return inverse @ (scatter + np.eye(len(names))) @ inverse
