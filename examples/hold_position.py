"""A pilot for a campaign: rov-sim batch examples/campaign.yaml --pilot examples/hold_position.py

It flies on the vehicle's own estimate. The file is run afresh for each dive, so globals can hold its state.
"""

import numpy as np
from scipy.spatial.transform import Rotation

import rov_sim

GOAL_M = np.array([3.0, 0.0, -57.0])
trim = np.zeros(3)


def pilot(observation: rov_sim.Observation) -> rov_sim.Command | None:
    known = observation.navigation
    if known is None or "position" not in known.known:
        return None
    error_m = Rotation.from_quat(known.quaternion_xyzw).apply(GOAL_M - known.position_m, inverse=True)
    short_m_s = np.clip(0.5 * error_m, -0.4, 0.4) - known.velocity_m_s
    trim[:] = np.clip(trim + 0.01 * short_m_s, -1, 1)
    surge, sway, _ = np.clip(trim + 1.5 * short_m_s, -1, 1)
    return rov_sim.Command(pilot=[surge, sway, 0, 0, 0, 0], depth_m=-GOAL_M[2])
