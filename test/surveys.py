"""Lawn-mower patterns, and the estimate's errors over them against its own covariance."""

import numpy as np
from scipy.spatial.transform import Rotation

import rov_sim
from builders import attitude, scenario, twist

PARTS = {"position": [0, 1], "depth": [2], "tilt": [3, 4], "heading": [5], "velocity": [6, 7, 8], "rates": [9, 10, 11]}
HOLDING = ["heading", "depth"]
SURVEYS = {
    "work-class": ("training-ground", 0.08),
    "bluerov2-heavy": (scenario("bluerov2-heavy", position_m=[0, 0, -995], autopilots=HOLDING), 0.2),
    "remus-100": ("open-sea", 0.6),
}
"""Each built-in suite of sensors: where it flies, and on how much stick."""
_LEGS = ((90, 20), (0, 5), (270, 20), (0, 5))
"""Heading and seconds."""


def errors_and_sigmas(sim, stick, duration_s, **command):
    """Two arrays, with a row each half second, of the pose's six and the twist's six. What it does not know is NaN."""
    headings = np.resize(np.repeat(*zip(*_LEGS, strict=True)), duration_s)
    rows = []
    for heading_deg in np.repeat(headings, 2).tolist():
        held = rov_sim.Command(pilot=[stick, 0, 0, 0, 0, 0], heading_deg=heading_deg, **command)
        for _ in range(round(0.5 / sim.step_s)):
            at = sim.step(held)
        own = at.navigation
        turn = (Rotation.from_quat(own.quaternion_xyzw) * attitude(at).inv()).as_rotvec()
        moving = np.concatenate([own.velocity_m_s, own.angular_velocity_rad_s]) - twist(at)
        variance = np.concatenate([np.diag(own.pose_covariance), np.diag(own.twist_covariance)])
        rows.append([np.concatenate([own.position_m - at.truth.position_m, turn, moving]), np.sqrt(variance)])
    return np.swapaxes(rows, 0, 1)


def honesty(world, stick, seeds, duration_s):
    """For each part that it knows: the RMS of error over sigma, the share within 3 sigma, and each one's own RMS."""
    flown = []
    with rov_sim.make(world) as sim:
        for seed in seeds:
            sim.reset(seed)
            flown.append(errors_and_sigmas(sim, stick, duration_s))
    errors, sigmas = np.concatenate(flown, axis=1)
    found = {}
    for part, columns in PARTS.items():
        known = np.isfinite(errors[:, columns])
        if known.any():
            error, sigma = errors[:, columns][known], sigmas[:, columns][known]
            found[part] = _rms(error / sigma), np.mean(np.abs(error) < 3 * sigma), _rms(error), _rms(sigma)
    return found


def _rms(values):
    return np.sqrt(np.mean(values**2))
