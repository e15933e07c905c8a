"""Against other people's measurements and results."""

import math

import numpy as np
import pytest
from pytest import approx

from builders import cable
from rov_sim_analysis.cable_study import load_cable, study


def mean_peak(times, tensions, period_s):
    """Over whole periods, each cut at a trough."""
    first = times[np.argmin(tensions[times < times[0] + period_s])]
    cycles = np.floor((times - first) / period_s)
    return np.mean([tensions[cycles == cycle].max() for cycle in range(int(cycles.max()))])


@pytest.mark.parametrize(("period_s", "column"), [(1.25, 1), (3.5, 2)])
def test_bergdahls_measured_chain(reference_data, period_s, column):
    """Bergdahl, Palm, Eskilsson and Lindahl (2016), with the coefficients of their own model."""
    chain = {"length_m": 33, "diameter_m": 0.00365, "drag_diameter_m": 0.0022, "mass_kg_m": 0.0818}
    chain |= {"axial_stiffness_n": 1e4, "normal_drag": 2.5, "tangential_drag": 0.5 / math.pi, "normal_added_mass": 3.8}
    circle = {"amplitude_m": [0.2, 0, 0.2], "phase_deg": [90, 0, 180], "period_s": period_s, "ramp_s": 2 * period_s}
    ocean = {"depth_m": 3, "density_kg_m3": 1000, "seabed_friction": 0.3}
    top = {"position_m": [32.554, 0, 0.3], "motion": circle}
    case = cable([chain], [0, 0, -3], top, ocean=ocean, segments=100, step_s=0.0025, duration_s=4 * period_s + 15)
    table, measured = study(case).table, np.loadtxt(reference_data / "cable/bergdahl/expData.dat")
    steady = table[table[:, 0] > 4 * period_s]
    ours, theirs = (
        mean_peak(steady[:, 0], steady[:, 2], period_s),
        mean_peak(measured[:, 0], measured[:, column], period_s),
    )
    print(f"Bergdahl at {period_s} s: {ours:.1f} N against {theirs:.1f} N")
    assert ours == approx(theirs, rel=0.1)


def test_low_and_langleys_static_forces(reference_data):
    at_rest = study(load_cable(reference_data / "cable/low_langley/line.txt", duration_s=0.01)).figures["at_rest"]
    forces_kn = np.abs([at_rest["end_force_n"], at_rest["start_force_n"]])[:, [0, 2]] / 1e3
    print(f"Low and Langley at rest: {forces_kn.round(3).tolist()} kN")
    assert forces_kn == approx(np.array([[11.40, 45.71], [11.40, 24.04]]), abs=0.2)


@pytest.mark.parametrize(("name", "axis"), [("Case 1", 0), ("Case 3", 2)])
def test_low_and_langleys_driven_jumper(reference_data, tmp_path, name, axis):
    published = np.loadtxt(reference_data / f"cable/low_langley/{name}.csv", delimiter=",")
    times = np.arange(0, 27 + published[-1, 0] + 0.1, 0.05)
    ramp, path = np.minimum(times / 27, 1), np.zeros((len(times), 3))
    path[:, axis] = 10 * np.sin(math.tau * times / 27) * ramp**2 * (3 - 2 * ramp)
    np.savetxt(tmp_path / "top.csv", np.column_stack([times, path]), delimiter=",")
    table = study(load_cable(reference_data / "cable/low_langley/line.txt", tmp_path / "top.csv", step_s=0.02)).table
    error_kn = np.abs(np.interp(published[:, 0] + 27, table[:, 0], table[:, 2]) / 1e3 - published[:, 1]).max()
    print(f"Low and Langley, {name}: within {error_kn:.2f} kN")
    assert error_kn < 1
