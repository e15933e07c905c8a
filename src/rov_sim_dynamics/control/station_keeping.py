"""Station keeping: a point that the sticks and step moves carry about, and the force that holds the vehicle to it.

Horizontal vectors are complex numbers here: east and north, or ahead and to port.
"""

import math

import numpy as np

from rov_sim_core.arrays import Array, Row
from rov_sim_core.kernels import kernel
from rov_sim_core.records import KEPT
from rov_sim_core.vectors import load, rotate
from rov_sim_dynamics.control.stall import STALL, Loop, forget, push_of
from rov_sim_files.vehicle import Handling

_BRAKING_SHARE = 0.25
"""Of the thrusters' force, for speeding the point up and slowing it down."""
POINT, MOVING, GOAL, INTEGRAL = range(0, 8, 2)

STATION_KEEPING = np.dtype(
    [
        *((name, float) for name in ("step_s", "step_m", "cruise_m_s", "bandwidth", "authority", "acceleration")),
        *((name, float, 2) for name in ("stiffness", "damping")),  # level ahead and to port, at the present attitude
        ("stalls", STALL, 2),
        ("towards", KEPT, 2),  # the direction of the first of those. The second is square to it
        ("state", KEPT, 8),  # the point, its velocity, the goal of the step moves, and the integral; NaN if released
    ],
    align=True,
)


def tune(station: Row, handling: Handling, mass: Array, bandwidth: Array, authority: Array, step_s: float) -> None:
    """From the loops of surge and sway."""
    station["step_s"] = step_s
    station["step_m"] = handling.step_m
    station["cruise_m_s"] = handling.cruise_m_s
    station["bandwidth"] = bandwidth.min()
    station["authority"] = authority.min()
    station["acceleration"] = _BRAKING_SHARE * (authority / mass).min()
    station["state"] = np.nan


@kernel
def _at_most(vector: complex, size: float) -> complex:
    return vector if abs(vector) <= size else vector * (size / abs(vector))


@kernel
def _held(state: Array, at: int) -> complex:
    return complex(state[at], state[at + 1])


@kernel
def hold_station(
    station: Row, stick: complex, steps: complex, estimate: Row, heading: complex, saturated: bool
) -> complex:
    """The force, ahead and to port. `heading` is of length 1."""
    position = complex(estimate.pose[0], estimate.pose[1])
    step_s = station.step_s
    state = station.state
    point = _held(state, POINT)
    moving = _held(state, MOVING)
    goal = _held(state, GOAL)
    integral = _held(state, INTEGRAL)
    if math.isnan(point.real):  # it takes over the vehicle's motion, and brings that to rest
        point = position
        moving = _level_velocity(estimate)
        integral = 0j
        forget(station.stalls[0])
        forget(station.stalls[1])
    if stick != 0:
        goal = complex(math.nan, math.nan)
    elif steps != 0:
        goal = (point if math.isnan(goal.real) else goal) + heading * steps * station.step_m
    wanted = heading * stick * station.cruise_m_s
    if not math.isnan(goal.real):
        braking_m_s = math.sqrt(station.acceleration * abs(goal - point))
        wanted = _at_most((goal - point) * station.bandwidth, min(station.cruise_m_s, braking_m_s))
    moving += _at_most(wanted - moving, station.acceleration * step_s)
    error = point + moving * step_s - position
    softest = min(station.stiffness[0], station.stiffness[1])
    overcome = abs(error) * softest > station.authority
    if overcome:  # a moving point waits for the vehicle; one at rest stays
        error = _at_most(error, max(abs(point - position), station.authority / softest))
    behind = _at_most(error, station.authority / softest)
    call = _by_axis(station.stiffness, behind, heading) + _by_axis(station.damping, moving, heading)
    force, integral = _giving_way(station, error, call, integral, estimate, heading, abs(stick), saturated)
    if not (saturated or overcome) or (integral.conjugate() * error).real < 0:
        integral += 0.15 * station.bandwidth * softest * behind * step_s
    kept = position + error, moving, goal, _at_most(integral, station.authority)
    for i in range(4):
        state[2 * i], state[2 * i + 1] = kept[i].real, kept[i].imag
    return force * heading.conjugate()


@kernel
def _by_axis(gains: Array, vector: complex, heading: complex) -> complex:
    """Its part ahead times the first gain, and its part to port times the second."""
    own = vector * heading.conjugate()
    return complex(gains[0] * own.real, gains[1] * own.imag) * heading


@kernel
def _part(vector: complex, direction: complex) -> float:
    return (vector * direction.conjugate()).real


@kernel
def _level_velocity(estimate: Row) -> complex:
    velocity = rotate(estimate.pose, load(estimate.twist, 0))
    return complex(velocity[0], velocity[1])


@kernel
def _giving_way(
    station: Row,
    error: complex,
    call: complex,
    integral: complex,
    estimate: Row,
    heading: complex,
    stick: float,
    saturated: bool,
) -> tuple[complex, complex]:
    """The force and the integral. It stalls along the error and across it apart, so it still holds along a wall."""
    velocity, stalls = _level_velocity(estimate), station.stalls
    if stalls[0].limit == 0.0 and stalls[1].limit == 0.0:
        _turn_stalls(station, error / abs(error) if error else heading)
    speed_sigma = math.sqrt(max(estimate.variance[3], estimate.variance[4], 0.0))
    force, kept = 0j, 0j
    for index in range(2):
        way = _held(station.towards, 0) * (1j if index else 1 + 0j)
        crossing = _part(_by_axis(station.damping, 1j * way, heading), way) * _part(velocity, 1j * way)
        loop = Loop(
            error=_part(error, way),
            speed=_part(velocity, way),
            speed_sigma=speed_sigma,
            call=_part(call, way) - crossing,
            integral=_part(integral, way),
            damping=_part(_by_axis(station.damping, way, heading), way),
            lean=min(stick, 1.0) * station.authority,
            authority=station.authority,
            bandwidth=station.bandwidth,
            saturated=saturated,
        )
        push, left = push_of(stalls[index], loop)
        force, kept = force + push * way, kept + left * way
    return force, kept


@kernel
def _turn_stalls(station: Row, towards: complex) -> None:
    first, second = station.stalls[0], station.stalls[1]
    turn = _held(station.towards, 0) * towards.conjugate()
    speed = complex(first.speed, second.speed) * turn
    trim = complex(first.trim, second.trim) * turn
    first.speed = speed.real
    second.speed = speed.imag
    first.trim = trim.real
    second.trim = trim.imag
    second.still_s = 0.0  # with no error across, it cannot have stalled that way
    if turn.real < 0.0:  # the error has changed sides
        first.still_s = first.load = second.load = 0.0
    station.towards[0], station.towards[1] = towards.real, towards.imag
