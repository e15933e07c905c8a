"""The autopilots' loops: a critically damped PID on each axis. While one is engaged, the stick moves its set point.

Their axes are the world's, whatever the attitude: level ahead and to port, and up; two level ones for the tilt,
and the vertical for the heading.
"""

import math

import numpy as np

from rov_sim_core.arrays import Array, Indices, Row
from rov_sim_core.kernels import kernel
from rov_sim_core.records import KEPT
from rov_sim_core.vectors import Vector, accumulate, dot, load, rotate, scale, unrotate, wrapped
from rov_sim_dynamics.control.directions import (
    UP,
    along,
    drive,
    in_body,
    is_steep,
    level_ahead,
    tilt_error,
    turning_axis,
)
from rov_sim_dynamics.control.selector import ALTITUDE, ATTITUDE, DEPTH, HEADING, STATION
from rov_sim_dynamics.control.stall import STALL, Loop, forget, push_of
from rov_sim_dynamics.control.station_keeping import POINT, STATION_KEEPING, hold_station
from rov_sim_messages.readings import KNOWN

SURGE, SWAY, HEAVE, ROLL, PITCH, YAW = range(6)
_VELOCITY = KNOWN.index("velocity")
_NEAR = 0.25
"""In m or rad. A larger error is a move to make, and the integral takes it for no larger a load."""

LOOPS = np.dtype(
    [
        *((name, float) for name in ("step_s", "munk", "awash_z")),
        *((name, float, 6) for name in ("mass", "bandwidth", "authority", "full_rate", "fading", "quadratic_drag")),
        *((name, float, 6) for name in ("most_positive", "most_negative", "controls")),
        ("munk_kg", float, 3),  # the added mass, times the share of the Munk moment that the hull feels
        ("station", STATION_KEEPING),
        ("stalls", STALL, 6),
        # Their state. A set point is NaN until its axis takes one from the vehicle.
        *((name, KEPT, 6) for name in ("set_point", "last_stick", "integral", "last_wrench", "handover")),
        *((name, KEPT) for name in ("over_seabed", "last_bearing")),
    ],
    align=True,
)


@kernel
def release_loops(loops: Row) -> None:
    """Forget the set points, while something else flies."""
    loops.set_point.fill(math.nan)
    loops.station.state.fill(math.nan)
    loops.integral.fill(0.0)
    loops.last_wrench.fill(0.0)
    loops.last_bearing = math.nan


@kernel
def fly(
    loops: Row, sticks: Array, steps: complex, flying: Indices, estimate: Row, saturated: bool, wrench: Array
) -> None:
    """Fill `wrench`. Full stick is the most that the thrusters give on that axis."""
    over_seabed, on_station, level = flying[ALTITUDE], flying[STATION], flying[ATTITUDE]
    held = (0, 0, flying[DEPTH] | over_seabed, level, level, flying[HEADING])
    for axis in range(HEAVE, 6):
        if not (held[axis] and loops.controls[axis]):
            loops.set_point[axis], loops.integral[axis] = math.nan, 0.0
    if not held[YAW]:
        loops.last_bearing = math.nan
    if over_seabed != loops.over_seabed:
        loops.set_point[HEAVE], loops.over_seabed = math.nan, over_seabed
    if not on_station:
        loops.station.state.fill(math.nan)

    wrench.fill(0.0)
    up = unrotate(estimate.pose, UP)
    flow_squared = _flow_squared(loops, sticks, estimate)
    holds_height = held[HEAVE] and loops.controls[HEAVE]
    if on_station:
        _keep_station(loops, sticks, steps, estimate, saturated, wrench)
    elif holds_height:
        ahead = level_ahead(estimate.pose)
        _push(loops, SURGE, _by_hand(loops, sticks, SURGE), in_body(estimate.pose, ahead), wrench)
        _push(loops, SWAY, _by_hand(loops, sticks, SWAY), in_body(estimate.pose, 1j * ahead), wrench)
    else:
        for axis in range(ROLL):
            wrench[axis] = _by_hand(loops, sticks, axis)
    if holds_height:
        _keep_height(loops, sticks[HEAVE], estimate, up, wrench)
    elif on_station:
        _push(loops, HEAVE, _by_hand(loops, sticks, HEAVE), up, wrench)

    if level:
        _keep_tilt(loops, sticks, estimate, up, flow_squared, wrench)
    else:
        wrench[ROLL] = _by_hand(loops, sticks, ROLL)
        wrench[PITCH] = _by_hand(loops, sticks, PITCH)
        if holds_height:
            _cancel_munk_moment(loops, sticks, estimate, wrench)
    if held[YAW] and loops.controls[YAW]:
        _keep_heading(loops, sticks[YAW], estimate, up, flow_squared, wrench)
    elif level:
        _push(loops, YAW, _by_hand(loops, sticks, YAW), turning_axis(up), wrench)
    else:
        wrench[YAW] = _by_hand(loops, sticks, YAW)
    for axis in range(6):
        loops.last_wrench[axis] = wrench[axis]


@kernel
def _by_hand(loops: Row, sticks: Array, axis: int) -> float:
    return float(sticks[axis] * (loops.most_positive[axis] if sticks[axis] > 0 else loops.most_negative[axis]))


@kernel
def _flow_squared(loops: Row, sticks: Array, estimate: Row) -> float:
    velocity = rotate(estimate.pose, load(estimate.twist, 0))
    if estimate.known[_VELOCITY]:
        return dot(velocity, velocity)
    return velocity[2] ** 2 + _speed_at(loops, sticks, SURGE) ** 2 + _speed_at(loops, sticks, SWAY) ** 2


@kernel
def _cancel_munk_moment(loops: Row, sticks: Array, estimate: Row, wrench: Array) -> None:
    """By hand, a tilted hull climbs the way that it points. Held to a height it slips, which would tilt it further."""
    velocity = rotate(estimate.pose, load(estimate.twist, 0))
    level = complex(velocity[0], velocity[1])
    if not estimate.known[_VELOCITY]:
        level = complex(_speed_at(loops, sticks, SURGE), _speed_at(loops, sticks, SWAY)) * level_ahead(estimate.pose)
    u, v, w = in_body(estimate.pose, level)
    added = loops.munk_kg
    wrench[ROLL] += loops.controls[ROLL] * (added[HEAVE] - added[SWAY]) * v * w
    wrench[PITCH] += loops.controls[PITCH] * (added[SURGE] - added[HEAVE]) * u * w


@kernel
def _speed_at(loops: Row, sticks: Array, axis: int) -> float:
    """That the stick will come to."""
    push = _by_hand(loops, sticks, axis)
    drag = loops.quadratic_drag[axis]
    return math.copysign(math.sqrt(abs(push) / drag), push) if drag else 0.0


@kernel
def _first_of(axis: int) -> int:
    """Of the three forces, or of the three moments."""
    return SURGE if axis < ROLL else ROLL


@kernel
def _push(loops: Row, axis: int, effort: float, direction: Vector, wrench: Array) -> None:
    """Add as much of `effort` as the thrusters give along `direction`, or about it."""
    unit_push, most = drive(loops.authority, _first_of(axis), direction)
    accumulate(wrench, _first_of(axis), scale(min(max(effort, -most), most), unit_push))


@kernel
def _push_eased(loops: Row, axis: int, effort: float, direction: Vector, engaging: bool, wrench: Array) -> None:
    """An autopilot starts from the force that the pilot left, and lets the difference fade."""
    if engaging:
        loops.handover[axis] = dot(load(loops.last_wrench, _first_of(axis)), direction) - effort
    else:
        loops.handover[axis] *= loops.fading[axis]
    _push(loops, axis, effort + loops.handover[axis], direction, wrench)


@kernel
def _keep_station(loops: Row, sticks: Array, steps: complex, estimate: Row, saturated: bool, wrench: Array) -> None:
    station, heading = loops.station, level_ahead(estimate.pose)
    directions = in_body(estimate.pose, heading), in_body(estimate.pose, 1j * heading)
    for axis in range(HEAVE):
        mass = along(loops.mass, SURGE, directions[axis])
        bandwidth = _bandwidth(loops, axis, directions[axis])
        station.stiffness[axis] = mass * bandwidth**2
        station.damping[axis] = 2 * mass * bandwidth
    engaging = math.isnan(station.state[POINT])
    force = hold_station(station, complex(sticks[SURGE], sticks[SWAY]), steps, estimate, heading, saturated)
    _push_eased(loops, SURGE, force.real, directions[SURGE], engaging, wrench)
    _push_eased(loops, SWAY, force.imag, directions[SWAY], engaging, wrench)


@kernel
def _keep_height(loops: Row, stick: float, estimate: Row, up: Vector, wrench: Array) -> None:
    height = estimate.altitude_m if loops.over_seabed else estimate.pose[2]
    climb = dot(load(estimate.twist, 0), up)
    engaging = math.isnan(loops.set_point[HEAVE])
    if engaging:
        _engage(loops, HEAVE, height + climb / (2 * _bandwidth(loops, HEAVE, up)))
    error = _given_up(loops, HEAVE, stick, loops.set_point[HEAVE] - height, climb, up)
    if loops.last_stick[HEAVE] and not stick:
        error = min(error, loops.awash_z - estimate.pose[2])
    effort, error = _hold(loops, HEAVE, stick, error, climb, math.sqrt(max(estimate.variance[5], 0.0)), up, 0.0)
    loops.set_point[HEAVE] = height + error
    _push_eased(loops, HEAVE, effort, up, engaging, wrench)


@kernel
def _keep_heading(loops: Row, stick: float, estimate: Row, up: Vector, flow_squared: float, wrench: Array) -> None:
    about = turning_axis(up)
    turning = dot(load(estimate.twist, 3), about)
    bearing = _bearing(loops, estimate, up, turning)
    engaging = math.isnan(loops.set_point[YAW])
    if engaging:
        _engage(loops, YAW, bearing + turning / (2 * _bandwidth(loops, YAW, about)))
    error = wrapped(loops.set_point[YAW] - bearing)
    error = _given_up(loops, YAW, stick, error, turning, about)
    effort, error = _hold(loops, YAW, stick, error, turning, 0.0, about, loops.munk * flow_squared)
    loops.set_point[YAW], loops.last_bearing = bearing + error, bearing
    _push_eased(loops, YAW, effort, about, engaging, wrench)


@kernel
def _bearing(loops: Row, estimate: Row, up: Vector, turning: float) -> float:
    """A steep bow's swings wildly, so then it is the last one, carried on by the turn about the vertical."""
    if is_steep(up) and not math.isnan(loops.last_bearing):
        return float(loops.last_bearing + turning * loops.step_s)
    ahead = level_ahead(estimate.pose)
    return math.atan2(ahead.imag, ahead.real)


@kernel
def _keep_tilt(loops: Row, sticks: Array, estimate: Row, up: Vector, flow_squared: float, wrench: Array) -> None:
    """On an axis that has no thrusters, any tilt will do."""
    roll, pitch = math.atan2(up[1], up[2]), math.atan2(-up[0], math.hypot(up[1], up[2]))
    engaging = math.isnan(loops.set_point[ROLL]) and math.isnan(loops.set_point[PITCH])
    for axis in (ROLL, PITCH):
        if engaging and loops.controls[axis]:
            _engage(loops, axis, 0.0)
    roll = loops.set_point[ROLL] if loops.controls[ROLL] else roll
    pitch = loops.set_point[PITCH] if loops.controls[PITCH] else pitch
    turn, roll_axis, pitch_axis = tilt_error(up, roll, pitch)
    for axis, about in ((ROLL, roll_axis), (PITCH, pitch_axis)):
        if loops.controls[axis]:
            before, turning = dot(turn, about), dot(load(estimate.twist, 3), about)
            error = _given_up(loops, axis, sticks[axis], before, turning, about)
            effort, error = _hold(loops, axis, sticks[axis], error, turning, 0.0, about, loops.munk * flow_squared)
            loops.set_point[axis] += error - before
            _push_eased(loops, axis, effort, about, engaging, wrench)


@kernel
def _engage(loops: Row, axis: int, set_point: float) -> None:
    """For no bump, a height or a heading is taken from where the vehicle will come to rest."""
    loops.set_point[axis] = set_point
    forget(loops.stalls[axis])


@kernel
def _bandwidth(loops: Row, axis: int, direction: Vector) -> float:
    """The mean over the axes that have thrusters."""
    driven = along(loops.controls, _first_of(axis), direction)
    return along(loops.bandwidth, _first_of(axis), direction) / driven if driven > 1e-6 else loops.bandwidth[axis]


@kernel
def _given_up(loops: Row, axis: int, stick: float, error: float, speed: float, direction: Vector) -> float:
    """The error, less what the vehicle had not reached when the stick was let go, such as under the seabed."""
    braking = speed / _bandwidth(loops, axis, direction)
    if loops.last_stick[axis] and not stick and error * loops.last_stick[axis] > abs(braking):
        return math.copysign(braking, error)
    return error


@kernel
def _hold(
    loops: Row,
    axis: int,
    stick: float,
    error: float,
    speed: float,
    speed_sigma: float,
    direction: Vector,
    upsetting: float,
) -> tuple[float, float]:
    """The effort, and the error once the stick has moved the set point. `upsetting` is a negative spring to cancel."""
    mass = along(loops.mass, _first_of(axis), direction)
    bandwidth = _bandwidth(loops, axis, direction)
    authority = drive(loops.authority, _first_of(axis), direction)[1]
    stiffness, rate = mass * bandwidth**2 + upsetting, stick * loops.full_rate[axis]
    damping = 2 * math.sqrt(stiffness * mass)
    if abs(error) * stiffness < authority or error * rate < 0:  # the set point waits for the vehicle
        error += rate * loops.step_s
    call = stiffness * error + damping * rate
    lean = abs(stick) * authority
    loop = Loop(error, speed, speed_sigma, call, loops.integral[axis], damping, lean, authority, bandwidth, False)
    effort, loops.integral[axis] = push_of(loops.stalls[axis], loop)
    has_room = max(abs(effort), abs(call + loops.integral[axis])) < authority
    if not stick and (has_room or loops.integral[axis] * error < 0):
        loops.integral[axis] += 0.15 * bandwidth * stiffness * min(max(error, -_NEAR), _NEAR) * loops.step_s
    loops.last_stick[axis] = stick
    return min(max(effort, -authority), authority), error
