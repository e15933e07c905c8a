"""Station keeping: a point that the sticks and step moves carry about, and the force that holds the vehicle to it.

Horizontal vectors are complex numbers here: east and north, or ahead and to port.
"""

import math

import numpy as np

from rov_sim_core.arrays import Array, Record
from rov_sim_core.files.vehicle import Handling
from rov_sim_core.kernels import kernel

_BRAKING_SHARE = 0.25
"""Of the thrusters' force, for speeding the point up and slowing it down."""
POINT, MOVING, GOAL, INTEGRAL = range(0, 8, 2)

STATION_KEEPING = np.dtype(
    [
        *((name, float) for name in ("step_s", "step_m", "cruise_m_s", "bandwidth", "authority", "acceleration")),
        ("stiffness", float, 2),
        ("damping", float, 2),
        ("state", float, 8),  # the point, its velocity, the goal of the step moves, and the integral; NaN if released
    ],
    align=True,
)


def tune(station: Record, handling: Handling, mass: Array, bandwidth: Array, authority: Array, step_s: float) -> None:
    """From the loops of surge and sway."""
    station["step_s"], station["step_m"], station["cruise_m_s"] = step_s, handling.step_m, handling.cruise_m_s
    station["stiffness"], station["damping"] = mass * bandwidth**2, 2 * mass * bandwidth
    station["bandwidth"], station["authority"] = bandwidth.min(), authority.min()
    station["acceleration"], station["state"] = _BRAKING_SHARE * (authority / mass).min(), np.nan


@kernel
def _at_most(vector: complex, size: float) -> complex:
    return vector if abs(vector) <= size else vector * (size / abs(vector))


@kernel
def _held(state: Array, at: int) -> complex:
    return complex(state[at], state[at + 1])


@kernel
def hold_station(
    station: Record, stick: complex, steps: complex, position: complex, velocity: complex, yaw: float, saturated: bool
) -> complex:
    """The force, ahead and to port."""
    heading, step_s, state = complex(math.cos(yaw), math.sin(yaw)), station.step_s, station.state
    point, moving, goal, integral = (
        _held(state, POINT),
        _held(state, MOVING),
        _held(state, GOAL),
        _held(state, INTEGRAL),
    )
    if math.isnan(point.real):  # it takes over the vehicle's motion, and brings that to rest
        point, moving, integral = position, velocity, 0j
    if stick != 0:
        goal = complex(math.nan, math.nan)
    elif steps != 0:
        goal = (point if math.isnan(goal.real) else goal) + heading * steps * station.step_m
    wanted = heading * stick * station.cruise_m_s
    if not math.isnan(goal.real):
        braking_m_s = math.sqrt(station.acceleration * abs(goal - point))
        wanted = _at_most((goal - point) * station.bandwidth, min(station.cruise_m_s, braking_m_s))
    moving += _at_most(wanted - moving, station.acceleration * step_s)
    error, softest = point + moving * step_s - position, min(station.stiffness[0], station.stiffness[1])
    overcome = abs(error) * softest > station.authority
    if overcome:  # a moving point waits for the vehicle; one at rest stays
        error = _at_most(error, max(abs(point - position), station.authority / softest))
    to_body = heading.conjugate()
    behind, slow = _at_most(error, station.authority / softest) * to_body, (moving - velocity) * to_body
    surge = station.stiffness[0] * behind.real + station.damping[0] * slow.real
    sway = station.stiffness[1] * behind.imag + station.damping[1] * slow.imag
    if not (saturated or overcome) or (integral.conjugate() * error).real < 0:
        integral += 0.15 * station.bandwidth * softest * behind * heading * step_s
    kept = position + error, moving, goal, _at_most(integral, station.authority)
    for i in range(4):
        state[2 * i], state[2 * i + 1] = kept[i].real, kept[i].imag
    return complex(surge, sway) + integral * to_body
