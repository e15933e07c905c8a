"""A HoloOcean script in which the dynamics are your own: weight, buoyancy and damping, and nothing else.

Only its two imports differ from one for HoloOcean. Usage: custom_dynamics.py [EXTRA_KG]
"""

import sys

import numpy as np
from scipy.spatial.transform import Rotation

import rov_sim.holoocean as holoocean
from rov_sim.holoocean.agents import HoveringAUV

GRAVITY_M_S2, DRAG_N_S_M, SPIN_DRAG_N_M_S = 9.81, 3.0, 2.0
AGENT = {
    "agent_name": "auv0",
    "agent_type": "HoveringAUV",
    "sensors": [{"sensor_type": "DynamicsSensor", "configuration": {"UseRPY": False}}],
    "control_scheme": 2,
    "location": [0, 0, -10],
    "rotation": [20, 20, 90],
}
SCENARIO = {
    "name": "own",
    "package_name": "Ocean",
    "world": "SimpleUnderwater",
    "main_agent": "auv0",
    "agents": [AGENT],
}


def accelerations(dynamics: np.ndarray) -> np.ndarray:
    """Six of them in the world's axes, from the sensor's 19 numbers."""
    velocity, spin, attitude = dynamics[3:6], dynamics[12:15], Rotation.from_quat(dynamics[15:])
    lift, weight = np.outer([HoveringAUV.water_density * HoveringAUV.volume, -HoveringAUV.mass], [0, 0, GRAVITY_M_S2])
    force = lift + weight - DRAG_N_S_M * velocity
    moment = np.cross(attitude.apply(HoveringAUV.cob), lift) - SPIN_DRAG_N_M_S * spin
    return np.concatenate([force / HoveringAUV.mass, np.linalg.solve(HoveringAUV.I, moment)])


def dive(scenario: dict) -> np.ndarray:
    """Every reading of 500 steps."""
    readings = []
    with holoocean.make(scenario_cfg=scenario, frames_per_sec=False) as env:
        for _ in range(500):
            state = env.step(accelerations(readings[-1]) if readings else np.zeros(6))
            readings.append(state["DynamicsSensor"])
    return np.array(readings)


if __name__ == "__main__":
    HoveringAUV.mass += float(sys.argv[1]) if sys.argv[1:] else 0.0
    last = dive(SCENARIO)[-1]
    roll, pitch, _ = Rotation.from_quat(last[15:]).as_euler("xyz", degrees=True)
    print(f"It ends {-last[8]:.2f} m deep, with {roll:.2f} degrees of roll and {pitch:.2f} of pitch.")
