"""Holds a mapping against the log's own kinematics: a pose must change as the velocities say."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from rov_sim_analysis.logs.track import Track
from rov_sim_core.arrays import Array

_OVER_S = 0.5
_LEAST_MOTION = 0.02
"""In m/s or rad/s, root mean square. Below it, nothing can be told."""
_AGREES, _SCALE_WITHIN = 0.7, 1.3
_FASTEST_M_S = 8.0
_OTHER_BODY = np.array([1.0, -1.0, -1.0])


def agreement(track: Track, angular: bool, velocity: Array | None = None) -> tuple[float, float] | None:
    """How well the pose's change follows the velocity, as a correlation and a slope. None if it hardly moves."""
    attitude = Rotation.from_quat(track.pose[:, 3:])
    span = min(track.length_of(_OVER_S), len(track.pose) - 1)
    if angular:
        steps = (attitude[:-1].inv() * attitude[1:]).as_rotvec()
        rates = track.twist[:, 3:] if velocity is None else velocity
    else:
        steps = np.diff(track.pose[:, :3], axis=0) * track.located
        rates = attitude.apply(track.twist[:, :3] if velocity is None else velocity) * track.located
    usable = track.sound[1:] & track.sound[:-1]
    sizes = np.linalg.norm(steps, axis=1)
    usable &= sizes <= 5 * np.percentile(sizes, 99)
    count = len(steps) // span * span
    moved, said = (
        (values * usable[:, None])[:count].reshape(-1, span, 3).mean(axis=1).ravel()
        for values in (steps / track.step_s, (rates[1:] + rates[:-1]) / 2)
    )
    if max(moved @ moved, said @ said) < _LEAST_MOTION**2 * len(said) / 3 or not (moved.any() and said.any()):
        return None
    return float(moved @ said / np.sqrt((moved @ moved) * (said @ said))), float(moved @ said / (said @ said))


def doubts(track: Track) -> Iterator[str]:
    attitude = Rotation.from_quat(track.pose[:, 3:])
    columns = track.columns
    if np.median(attitude.apply([0, 0, 1])[:, 2]) < 0:
        order = ", and the order of the quaternion" if columns.quaternion_xyzw or columns.quaternion_wxyz else ""
        yield f"with world: {columns.world} and body: {columns.body}, it is upside down. Check those two{order}"
    if (height_m := float(np.median(track.pose[:, 2]))) > 0.3:
        advice = "Check world and body, and that depth_m is positive down; or give start_depth_m"
        yield f"with world: {columns.world}, the vehicle is {height_m:.1f} m above the water. {advice}"
    if (fastest_m_s := float(np.percentile(np.linalg.norm(track.twist[:, :3], axis=1), 95))) > _FASTEST_M_S:
        yield f"it moves at {fastest_m_s:.3g} m/s. If its lengths are not in metres, give their columns a scale"
    if not np.ptp(track.pose[:, 3:], axis=0).max() > 1e-12:
        yield "its attitude never changes, so those columns may be placeholders"
    turning = agreement(track, True) if columns.angular_velocity_rad_s or columns.angular_velocity_deg_s else None
    moving = agreement(track, False) if columns.velocity_m_s or columns.world_velocity_m_s else None
    if turning and turning[0] < _AGREES:
        flipped = agreement(track, True, track.twist[:, 3:] * _OTHER_BODY)
        cause = (
            "The two are in different body frames"
            if flipped and flipped[0] > _AGREES
            else "Check the attitude's order and unit"
        )
        yield f"its attitude does not turn as its angular velocity says (correlation {turning[0]:.2f}). {cause}"
    if moving and moving[0] < _AGREES:
        others = {
            "It fits as world_velocity_m_s": attitude.inv().apply(track.twist[:, :3]),
            "It fits as velocity_m_s, in the body's axes": attitude.inv().apply(
                attitude.apply(attitude.apply(track.twist[:, :3]))
            ),
            "It fits in the other body frame": track.twist[:, :3] * _OTHER_BODY,
        }
        fits = (text for text, other in others.items() if (agreement(track, False, other) or (0,))[0] > _AGREES)
        cause = next(fits, "Check the columns' order, and that its estimator had a fix")
        yield f"its position does not move as its velocity says (correlation {moving[0]:.2f}). {cause}"
    slopes = {
        name: found[1] for name, found in (("attitude", turning), ("position", moving)) if found and found[0] >= _AGREES
    }
    for name, slope in slopes.items():
        if not 1 / _SCALE_WITHIN < slope < _SCALE_WITHIN:
            rate = (
                f"rate_hz may be {float(f'{columns.rate_hz / slope:.2g}'):g}"
                if columns.rate_hz
                else "Check the times' scale"
            )
            alike = max(slopes.values()) < _SCALE_WITHIN * min(slopes.values()) and 1 / 30 < slope < 30
            advice = rate if alike else "Check the units, of time too, and give those columns a scale"
            yield f"its {name} changes {slope:.3g} times as fast as its velocity says. {advice}"
