"""Other people's cable experiments, run here. Each gives their times and tensions, and then ours."""

import math

import numpy as np

from builders import cable
from rov_sim_analysis.cable_study import load_cable, study


def bergdahl(data, period_s):
    """Bergdahl, Palm, Eskilsson and Lindahl (2016), with the coefficients of their own model. In N, once steady."""
    chain = {"length_m": 33, "diameter_m": 0.00365, "drag_diameter_m": 0.0022, "mass_kg_m": 0.0818}
    chain |= {"axial_stiffness_n": 1e4, "normal_drag": 2.5, "tangential_drag": 0.5 / math.pi, "normal_added_mass": 3.8}
    circle = {"amplitude_m": [0.2, 0, 0.2], "phase_deg": [90, 0, 180], "period_s": period_s, "ramp_s": 2 * period_s}
    ocean = {"depth_m": 3, "density_kg_m3": 1000, "seabed_friction": 0.3}
    top = {"position_m": [32.554, 0, 0.3], "motion": circle}
    case = cable([chain], [0, 0, -3], top, ocean=ocean, segments=100, step_s=0.0025, duration_s=4 * period_s + 15)
    table, measured = study(case).table, np.loadtxt(data / "cable/bergdahl/expData.dat")
    return measured[:, [0, {1.25: 1, 3.5: 2}[period_s]]].T, table[table[:, 0] > 4 * period_s][:, [0, 2]].T


def low_and_langley(data, folder, case):
    """Their case 1 or 3, in kN, from the end of the ramp."""
    published = np.loadtxt(data / f"cable/low_langley/Case {case}.csv", delimiter=",")
    times = np.arange(0, 27 + published[-1, 0] + 0.1, 0.05)
    ramp, path = np.minimum(times / 27, 1), np.zeros((len(times), 3))
    path[:, case - 1] = 10 * np.sin(math.tau * times / 27) * ramp**2 * (3 - 2 * ramp)
    np.savetxt(folder / "top.csv", np.column_stack([times, path]), delimiter=",")
    table = study(load_cable(data / "cable/low_langley/line.txt", folder / "top.csv", step_s=0.02)).table
    return published.T[:2], (table[:, 0] - 27, table[:, 2] / 1e3)
