"""Against other people's measurements and results."""

import numpy as np
import pytest
from pytest import approx

from cable_cases import bergdahl, low_and_langley
from rov_sim_analysis.cable_study import load_cable, study


def mean_peak(times, tensions, period_s):
    """Over whole periods, each cut at a trough."""
    first = times[np.argmin(tensions[times < times[0] + period_s])]
    cycles = np.floor((times - first) / period_s)
    return np.mean([tensions[cycles == cycle].max() for cycle in range(int(cycles.max()))])


@pytest.mark.parametrize("period_s", [1.25, 3.5])
def test_bergdahls_measured_chain(reference_data, period_s):
    theirs, ours = (mean_peak(*record, period_s) for record in bergdahl(reference_data, period_s))
    print(f"Bergdahl at {period_s} s: {ours:.1f} N against {theirs:.1f} N")
    assert ours == approx(theirs, rel=0.1)


def test_low_and_langleys_static_forces(reference_data):
    at_rest = study(load_cable(reference_data / "cable/low_langley/line.txt", duration_s=0.01)).figures["at_rest"]
    forces_kn = np.abs([at_rest["end_force_n"], at_rest["start_force_n"]])[:, [0, 2]] / 1e3
    print(f"Low and Langley at rest: {forces_kn.round(3).tolist()} kN")
    assert forces_kn == approx(np.array([[11.40, 45.71], [11.40, 24.04]]), abs=0.2)


@pytest.mark.parametrize("case", [1, 3])
def test_low_and_langleys_driven_jumper(reference_data, tmp_path, case):
    (times, published), ours = low_and_langley(reference_data, tmp_path, case)
    error_kn = np.abs(np.interp(times, *ours) - published).max()
    print(f"Low and Langley, case {case}: within {error_kn:.2f} kN")
    assert error_kn < 1
