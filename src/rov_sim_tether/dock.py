"""The latch between a vehicle and its TMS. The plant does the holding."""

import math

from rov_sim_core.arrays import Array, Row
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import add, cross, dot, load, norm, rotate, subtract, unrotate

MOST_TILT_DEG = 20.0
CAUGHT, TOO_FAR, TOO_FAST, TOO_TILTED = range(4)
_AHEAD, _UP = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)


@kernel
def relative_yaw_rad(carrier_pose: Array, pose: Array) -> float:
    ahead = unrotate(carrier_pose, rotate(pose, _AHEAD))
    return math.atan2(ahead[1], ahead[0])


@kernel
def try_latch(panel: Row, poses: Array, twists: Array) -> int:
    """Returns `CAUGHT`, or why not."""
    above = poses[panel.carrier]
    below = poses[panel.body]
    seat = load(panel.seat_m, 0)
    seat_velocity = rotate(above, add(load(twists[panel.carrier], 0), cross(load(twists[panel.carrier], 3), seat)))
    if norm(subtract(load(below, 0), add(load(above, 0), rotate(above, seat)))) > panel.reach_m:
        return TOO_FAR
    if norm(subtract(rotate(below, load(twists[panel.body], 0)), seat_velocity)) > panel.most_closing_m_s:
        return TOO_FAST
    if dot(rotate(above, _UP), rotate(below, _UP)) < math.cos(math.radians(MOST_TILT_DEG)):
        return TOO_TILTED
    panel.latched = 1.0
    panel.dock_yaw_rad = relative_yaw_rad(above, below)
    return CAUGHT
