"""The autopilots' loops: a critically damped PID on each axis. While one is engaged, the stick moves its set point."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.readings import KNOWN
from rov_sim_core.vectors import dot, load, rotate, unrotate
from rov_sim_dynamics.control.selector import ALTITUDE, ATTITUDE, DEPTH, HEADING, STATION
from rov_sim_dynamics.control.station import POINT, STATION_KEEPING, hold_station

SURGE, SWAY, HEAVE, ROLL, PITCH, YAW = range(6)
_VELOCITY = KNOWN.index("velocity")

LOOPS = np.dtype(
    [
        *((name, float) for name in ("step_s", "munk", "awash_z")),
        *((name, float, 6) for name in ("mass", "bandwidth", "authority", "full_rate", "fading", "quadratic_drag")),
        *((name, float, 6) for name in ("most_positive", "most_negative", "controls")),
        ("station", STATION_KEEPING),
        # Their state. A set point is NaN until its axis takes one from the vehicle.
        *((name, float, 6) for name in ("set_point", "last_stick", "integral", "last_wrench", "handover")),
        ("over_seabed", float, 1),
    ],
    align=True,
)


@kernel
def fly(
    all_loops: Records, sticks: Array, steps: complex, engaged: int, estimates: Records, saturated: bool, wrench: Array
) -> None:
    """Fill `wrench`. `engaged` has a bit for each of `AUTOPILOTS`, and each array of records holds one."""
    loops, estimate = all_loops[0], estimates[0]
    over_seabed, on_station = engaged >> ALTITUDE & 1, engaged >> STATION & 1
    level = engaged >> ATTITUDE & 1
    held = (0, 0, engaged >> DEPTH & 1 | over_seabed, level, level, engaged >> HEADING & 1)
    for axis in range(6):
        wrench[axis] = sticks[axis] * (loops.most_positive[axis] if sticks[axis] > 0 else loops.most_negative[axis])
        if axis >= HEAVE and not held[axis]:
            loops.set_point[axis], loops.integral[axis] = math.nan, 0.0
    if over_seabed != loops.over_seabed[0]:
        loops.set_point[HEAVE], loops.over_seabed[0] = math.nan, over_seabed
    if not on_station:
        loops.station.state.fill(math.nan)

    pose, twist = estimate.pose, estimate.twist
    velocity, up, ahead = rotate(pose, load(twist, 0)), unrotate(pose, (0.0, 0.0, 1.0)), rotate(pose, (1.0, 0.0, 0.0))
    roll, pitch = math.atan2(up[1], up[2]), math.atan2(-up[0], math.hypot(up[1], up[2]))
    values = 0.0, 0.0, estimate.altitude_m if over_seabed else pose[2], roll, pitch, math.atan2(ahead[1], ahead[0])
    speed_squared = dot(velocity, velocity)
    for axis in range(0 if estimate.known[_VELOCITY] else HEAVE):  # the speed that the sticks will come to
        speed_squared += abs(wrench[axis]) / loops.quadratic_drag[axis] if loops.quadratic_drag[axis] else 0.0
    for axis in range(HEAVE, 6):
        if held[axis] and loops.controls[axis]:
            engaging, speed = math.isnan(loops.set_point[axis]), velocity[2] if axis == HEAVE else twist[axis]
            effort = _hold(loops, axis, sticks[axis], values[axis], speed, speed_squared, loops.awash_z - pose[2])
            wrench[axis] = _eased(loops, axis, -effort if axis == HEAVE and up[2] < 0 else effort, engaging)
    if on_station:
        engaging, stick = math.isnan(loops.station.state[POINT]), complex(sticks[SURGE], sticks[SWAY])
        place, moving = complex(pose[0], pose[1]), complex(velocity[0], velocity[1])
        force = hold_station(loops.station, stick, steps, place, moving, values[YAW], saturated)
        for axis in range(HEAVE):
            wrench[axis] = _eased(loops, axis, force.imag if axis == SWAY else force.real, engaging)
    for axis in range(6):
        loops.last_wrench[axis] = wrench[axis]


@kernel
def _eased(loops: Record, axis: int, effort: float, engaging: bool) -> float:
    """An autopilot starts from the force that the pilot left, and lets the difference fade."""
    left = loops.last_wrench[axis] - effort if engaging else loops.handover[axis] * loops.fading[axis]
    loops.handover[axis] = left
    return min(max(effort + left, -loops.authority[axis]), loops.authority[axis])


@kernel
def _hold(
    loops: Record, axis: int, stick: float, value: float, speed: float, flow_squared: float, room_m: float
) -> float:
    """`room_m` is how far the vehicle can rise before it is awash."""
    mass, bandwidth, authority = loops.mass[axis], loops.bandwidth[axis], loops.authority[axis]
    if bandwidth == 0:
        return 0.0
    stiffness = mass * bandwidth**2 + (0.0 if axis == HEAVE else loops.munk * flow_squared)
    rate = stick * loops.full_rate[axis]
    if math.isnan(loops.set_point[axis]):
        error = speed / (2 * bandwidth)  # where it will come to rest, so that engaging gives no bump
        error = -value if axis in (ROLL, PITCH) else error
    else:
        error = loops.set_point[axis] - value
    if axis != HEAVE:
        error = (error + math.pi) % math.tau - math.pi
    if loops.last_stick[axis] and not stick:  # let go: give up what it never reached, such as under the seabed
        if error * loops.last_stick[axis] > abs(speed) / bandwidth:
            error = math.copysign(speed / bandwidth, error)
        if axis == HEAVE:
            error = min(error, room_m)
    loops.last_stick[axis] = stick
    if abs(error) * stiffness < authority or error * rate < 0:  # the set point waits for the vehicle
        error += rate * loops.step_s
    loops.set_point[axis] = value + error
    effort = stiffness * error + 2 * math.sqrt(stiffness * mass) * (rate - speed) + loops.integral[axis]
    if not stick and (abs(effort) < authority or effort * error < 0):
        loops.integral[axis] += 0.15 * bandwidth * stiffness * error * loops.step_s
    return min(max(effort, -authority), authority)
