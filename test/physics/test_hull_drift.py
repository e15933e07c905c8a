"""A long drift in a current, in which added mass that wrongly took the velocity over ground would turn a hull 90°."""

import numpy as np
from scipy.spatial.transform import Rotation

from builders import RHO, START, attitude, fly, simulation
from fossen_ode import equations, solve

WORK_CLASS_HULL = {
    "mass_kg": 3300.0,
    "volume_m3": 3315 / RHO,
    "inertia_kg_m2": np.diag([1970, 3170, 3510]).tolist(),
    "center_of_gravity_m": [0, 0, 0],
    "center_of_buoyancy_m": [0, 0, 0.4],
    "added_mass": np.diag([2886, 5512, 5638, 861, 2476, 1697]).tolist(),
    "linear_drag": [60, 90, 110, 900, 1500, 1200],
    "quadratic_drag": [1780, 2580, 2885, 1500, 3500, 4500],
    "munk_share": 1,
}


def test_a_hull_let_go_in_a_current_follows_fossens_equations_for_200_s():
    current, heel_deg = [0.5, 0, 0], [20, 0, 0]
    sim = simulation(WORK_CLASS_HULL, ocean={"current_m_s": current}, rpy_deg=heel_deg)
    seen_each_second = [fly(sim, 1)[-1] for _ in range(200)]

    start = np.concatenate([START, Rotation.from_euler("xyz", heel_deg, degrees=True).as_quat(), np.zeros(6)])
    solved = solve(equations(WORK_CLASS_HULL, current, np.zeros(6)), start, np.arange(1, 201))

    for seen, state in zip(seen_each_second, solved, strict=True):
        turn = attitude(seen) * Rotation.from_quat(state[3:7]).inv()
        assert np.linalg.norm(seen.truth.position_m - state[:3]) < 1e-3
        assert np.degrees(turn.magnitude()) < 0.01
