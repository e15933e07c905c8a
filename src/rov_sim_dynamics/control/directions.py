"""The loops work along and about the world's axes. These are those directions, as the body has them at any attitude."""

import math

from rov_sim_core.arrays import Array
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, cross, direction_of, dot, norm, rotate, scale, unrotate

UP = (0.0, 0.0, 1.0)
_NEAR_LEVEL, _WELL_OVER, _STEEP = (math.sin(math.radians(tilt_deg)) for tilt_deg in (20, 45, 75))
_FULL_REACH, _NO_REACH = (math.cos(math.radians(off_deg)) ** 2 for off_deg in (60, 75))
"""Thrusters that point so far off a direction are used less and less for it, as they mostly push elsewhere."""


@kernel
def is_steep(up: Vector) -> bool:
    """Whether the bow points too nearly up or down to give a heading."""
    return abs(up[0]) > _STEEP


@kernel
def turning_axis(up: Vector) -> Vector:
    """The vertical; but near level, the body's own z.

    A steady moment about z that is met about the vertical leaves a part that feeds any rocking, until it is a swing.
    """
    tilt = math.hypot(up[0], up[1])
    share = min(max((tilt - _NEAR_LEVEL) / (_WELL_OVER - _NEAR_LEVEL), 0.0), 1.0)
    return direction_of((share * up[0], share * up[1], up[2]))


@kernel
def level_ahead(pose: Array) -> complex:
    """East and north, of length 1: along the bow, or if that is steep, square to the beam."""
    bow, port = rotate(pose, (1.0, 0.0, 0.0)), rotate(pose, (0.0, 1.0, 0.0))
    ahead = complex(port[1], -port[0]) if is_steep(unrotate(pose, UP)) else complex(bow[0], bow[1])
    return ahead / abs(ahead)


@kernel
def in_body(pose: Array, level: complex) -> Vector:
    return unrotate(pose, (level.real, level.imag, 0.0))


@kernel
def tilt_error(up: Vector, roll: float, pitch: float) -> tuple[Vector, Vector, Vector]:
    """The shortest turn to that roll and pitch; and the two axes, level once it is there, about which they change."""
    wanted_up = -math.sin(pitch), math.sin(roll) * math.cos(pitch), math.cos(roll) * math.cos(pitch)
    pitch_axis = 0.0, math.cos(roll), -math.sin(roll)
    roll_axis, about = cross(pitch_axis, wanted_up), cross(wanted_up, up)
    angle = math.atan2(norm(about), dot(wanted_up, up))
    return scale(angle, direction_of(about) if norm(about) > 1e-12 else roll_axis), roll_axis, pitch_axis


@kernel
def along(values: Array, first: int, direction: Vector) -> float:
    """A mass, or the like, from its values on three of the body's axes."""
    total = 0.0
    for i in range(3):
        total += values[first + i] * direction[i] ** 2
    return total


@kernel
def drive(authority: Array, first: int, direction: Vector) -> tuple[Vector, float]:
    """The least push on the axes that have thrusters which gives 1 along `direction`; and the most that they give."""
    driven = (
        direction[0] if authority[first] else 0.0,
        direction[1] if authority[first + 1] else 0.0,
        direction[2] if authority[first + 2] else 0.0,
    )
    reach, most = dot(driven, driven), math.inf
    if reach < _NO_REACH:
        return (0.0, 0.0, 0.0), 0.0
    for i in range(3):
        if driven[i] != 0.0:
            most = min(most, authority[first + i] * reach / abs(driven[i]))
    return scale(1.0 / reach, driven), most * min((reach - _NO_REACH) / (_FULL_REACH - _NO_REACH), 1.0)
