"""How a loop gives way to what it cannot move: a grab, the seabed, a structure or a taut line.

A vehicle cannot feel what holds it. It can tell that its push has grown, and that it has not moved. The loop has
then stalled, and eases off to a light lean. That is also the test: a steady load, such as a current, now carries
the vehicle away, and the loop takes hold again; what holds it fast does not. The set point is kept throughout,
and the lean starts the vehicle towards it once the way is clear.

Units are m and N, or rad and N m.
"""

import math
from typing import NamedTuple

import numpy as np

from rov_sim_core.arrays import Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.records import KEPT

LEAN = 0.02
"""The share of the thrusters' force that a stalled loop keeps up."""
_GROWN, _UNMET = 0.03, 0.25
"""A still vehicle has stalled if its push has grown by the first share, or its error alone calls for the second."""
_FLAT_OUT, _FLAT_OUT_SATURATED = 0.95, 0.6
"""So has one whose push cannot grow, if it is still or is thrown back. Other axes can fill the thrusters sooner."""
_MOST_LEARNED = 3.0
"""The largest load that one failed lean can show, over that lean."""
_SLOWEST_M_S, _SLOWEST_RAD_S = 0.01, 0.012
_PATIENCE, _EASING = 2.0, 4.0
"""How long it must be still, and the time constant of easing off, over the loop's own."""
_LEAST_LEEWAY, _MOST_LEEWAY, _CREEP = 0.02, 1.0, 0.25
"""It may fall back by as much again as its error, as a line relaxes, within the first two; slowly, by `_CREEP` more."""
_LEAST_SAG_RAD = 0.003

_STATE = (
    "speed",  # smoothed
    "drift",  # the same, smoothed over longer than it takes to rock
    "still_s",  # signed as the error has been over that time
    "trim",  # the push when it last moved, or when it stalled
    "limit",  # on the push, signed as the error; 0 unless stalled
    "least_error",  # since it stalled
    "load",  # what last carried it away while it was stalled. The next lean is on top of that
)
STALL = np.dtype([("step_s", float), ("slowest", float), ("spring", float), *((name, KEPT) for name in _STATE)])
"""`slowest` is the least speed that counts as motion, and `spring` the stiffness of the vehicle's own righting."""


class Loop(NamedTuple):
    """One loop on one tick."""

    error: float
    speed: float
    speed_sigma: float
    call: float
    """The push that the error and the wanted speed call for, without the integral."""
    integral: float
    damping: float
    """The push against each unit of speed."""
    lean: float
    """What the pilot is asking for, and so must not be given up."""
    authority: float
    bandwidth: float
    saturated: bool


def tune_stalls(stalls: Rows, righting_n_m: float, step_s: float) -> None:
    """Of the first so many of the six axes."""
    stalls["step_s"] = step_s
    stalls["slowest"] = np.repeat([_SLOWEST_M_S, _SLOWEST_RAD_S], 3)[: len(stalls)]
    stalls["spring"][3:5] = righting_n_m


@kernel
def push_of(stall: Row, loop: Loop) -> tuple[float, float]:
    """The loop's whole push, and what is left of its integral."""
    push, still = loop.call + loop.integral, stall.slowest + 1.5 * loop.speed_sigma
    was_closing = stall.speed * loop.error > 0.0
    stall.speed += (loop.speed - stall.speed) * min(2.0 * loop.bandwidth * stall.step_s, 1.0)
    stall.drift += (loop.speed - stall.drift) * 0.5 * loop.bandwidth * stall.step_s
    if stall.load * loop.error < 0.0:
        stall.load = 0.0
    if stall.limit == 0.0:
        _watch(stall, loop, push, still, was_closing)
    else:
        _ease_off(stall, loop, push, still)
    if stall.limit == 0.0:
        return push - loop.damping * loop.speed, loop.integral
    sense = math.copysign(1.0, stall.limit)
    return _stalled_push(stall, loop, still), sense * min(sense * loop.integral, abs(stall.limit))


@kernel
def forget(stall: Row) -> None:
    stall.speed = stall.drift = stall.still_s = stall.trim = stall.limit = stall.least_error = stall.load = 0.0


@kernel
def _lean(stall: Row, loop: Loop) -> float:
    return float(max(loop.lean, abs(stall.load) + LEAN * loop.authority))


@kernel
def _stalled_push(stall: Row, loop: Loop, still: float) -> float:
    """Rocking is damped. Drift is not, so that the least load shows, unless it is a fall that counts as motion."""
    sense = math.copysign(1.0, stall.limit)
    undamped = sense * max(sense * stall.drift, -still)
    return float(stall.limit - loop.damping * (loop.speed - undamped))


@kernel
def _watch(stall: Row, loop: Loop, push: float, still: float, was_closing: bool) -> None:
    sense = math.copysign(1.0, loop.error)
    if abs(stall.speed) > still:
        stall.still_s, stall.trim = 0.0, push
    else:
        stall.still_s = sense * (max(sense * stall.still_s, 0.0) + stall.step_s)
        stall.trim += stall.spring * loop.speed * stall.step_s
    noisy = still / stall.slowest  # a noisy estimate makes a noisy push
    grown = sense * (push - stall.trim) > _GROWN * loop.authority * noisy
    unmet = sense * loop.call > _UNMET * loop.authority * noisy
    flat_out = sense * push > (_FLAT_OUT_SATURATED if loop.saturated else _FLAT_OUT) * loop.authority
    stuck = abs(stall.still_s) * loop.bandwidth > _PATIENCE and (grown or unmet or flat_out)
    rebounds = was_closing and sense * stall.speed <= 0.0 and unmet and flat_out
    pushing = min(sense * push, loop.authority)
    if (stuck or rebounds) and pushing > _lean(stall, loop):
        stall.limit = sense * pushing
        stall.least_error = abs(loop.error)
        stall.drift = 0.0
        stall.trim = stall.limit


@kernel
def _has_sagged(stall: Row, fallen: float) -> bool:
    """Against the vehicle's own righting, a load carries it only as far as the push given up had held it."""
    given_up = abs(stall.trim) - abs(stall.limit)
    return bool(fallen > _LEAST_SAG_RAD and fallen * stall.spring > 0.5 * max(given_up, 0.0))


@kernel
def _ease_off(stall: Row, loop: Loop, push: float, still: float) -> None:
    sense = math.copysign(1.0, stall.limit)
    limit = abs(stall.limit)
    lean = _lean(stall, loop)
    error = sense * loop.error
    speed = sense * stall.drift
    wanted = min(sense * push, loop.authority)
    leeway = min(max(stall.least_error, _LEAST_LEEWAY), _MOST_LEEWAY)
    if error - stall.least_error > leeway + (0.0 if speed < -still else _CREEP):
        load, over = abs(_stalled_push(stall, loop, still)), True
        if load < _UNMET * loop.authority:  # more is a bounce, as likely as not
            stall.load = sense * min(load, _MOST_LEARNED * lean)
    elif _has_sagged(stall, error - stall.least_error):
        stall.load, over = stall.trim, True
    elif speed > still and error < stall.least_error + _LEAST_LEEWAY:  # the way is clear
        limit += limit * loop.bandwidth * stall.step_s
        over = limit > wanted
    else:
        limit = max(lean, min(wanted, limit - limit * loop.bandwidth * stall.step_s / _EASING))
        over = wanted < lean
    stall.limit = sense * limit
    stall.least_error = min(stall.least_error, error)
    if over:
        stall.limit = 0.0
        stall.still_s = 0.0
        stall.trim = sense * min(wanted, limit)
