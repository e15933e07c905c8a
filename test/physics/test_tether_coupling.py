"""A vehicle on the end of a line."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import RHO, START, G, fly, hull, section, simulation, twist


def on_a_taut_line(mass_kg, stiffness_n, length_m, step_s, attachment_m=(0, 0, 0), speed=1.0, slack_m=0.0, **line):
    """Running out along x, with nothing but the line to take energy away."""
    inertia = [0.02 * mass_kg * (mass_kg / 20) ** (2 / 3)] * 3
    tether = {
        "top_m": (START + attachment_m - [length_m - slack_m, 0, 0]).tolist(),
        "attachment_m": attachment_m,
        "segments": line.pop("segments", 50),
        "sections": [section(length_m, axial_stiffness_n=stiffness_n, **line)],
    }
    sim = simulation(hull(mass_kg, inertia_kg_m2=inertia), step_s=step_s, velocity_m_s=[speed, 0, 0], tether=tether)
    return sim, np.array([mass_kg] * 3 + inertia)


CORNERS = list(itertools.product([20, 3300], [5e5, 5e6], [5, 30, 200], [0.005, 0.01, 0.02]))


@pytest.mark.parametrize(("mass_kg", "stiffness_n", "length_m", "step_s"), CORNERS)
def test_a_taut_line_never_adds_energy(mass_kg, stiffness_n, length_m, step_s):
    """A steady pull brings the vehicle back on to the line after each bounce. The line starts with no energy."""
    sim, masses = on_a_taut_line(mass_kg, stiffness_n, length_m, step_s)
    pull_n = 2.0 * mass_kg
    track = fly(sim, 8, external_wrench=[pull_n, 0, 0, 0, 0, 0])
    energy = np.array([0.5 * masses @ twist(at) ** 2 - pull_n * at.truth.position_m[0] for at in track])
    assert energy.max() <= 0.5 * mass_kg * (1 + 1e-6)
    assert energy[-1] < 0.5 * mass_kg
    assert min(at.truth.velocity_m_s[0] for at in track) < -0.1


@pytest.mark.parametrize(("mass_kg", "stiffness_n", "length_m", "step_s"), CORNERS)
def test_nor_does_one_that_pulls_off_center(mass_kg, stiffness_n, length_m, step_s):
    attachment_m = np.array([-0.25, 0.05, 0.15]) * (mass_kg / 20) ** (1 / 3)
    sim, masses = on_a_taut_line(mass_kg, stiffness_n, length_m, step_s, attachment_m, slack_m=0.013)
    assert max(0.5 * masses @ twist(at) ** 2 for at in fly(sim, 4)) <= 0.5 * mass_kg * (1 + 1e-6)


def test_a_heavy_vehicles_snap_peaks_at_speed_times_root_km_and_gives_no_warning():
    track = fly(on_a_taut_line(3300, 5e6, 30, 0.02, diameter_m=0.005)[0], 1)
    assert max(at.tether.tension_n for at in track) == approx(math.sqrt(5e6 / 30 * 3300), rel=0.03)
    assert not any(at.warnings for at in track)


def test_a_snap_too_quick_for_the_step_is_warned_of_and_a_shorter_step_resolves_it():
    coarse, fine = (fly(on_a_taut_line(20, 5e5, 5, step_s, diameter_m=0.005)[0], 0.2) for step_s in (0.02, 0.001))
    assert any("snapped taut" in warning for at in coarse for warning in at.warnings)
    assert not any(at.warnings for at in fine)
    assert max(at.tether.tension_n for at in fine) == approx(math.sqrt(1e5 * 20), rel=0.03)


def test_a_stiff_light_line_runs_out_to_taut_with_no_tuning():
    """An explicit solver would need 78 substeps in each 10 ms."""
    line = {"segments": 60, "diameter_m": math.sqrt(4 * 0.144 / RHO / math.pi), "slack_m": 2.0}
    sim, masses = on_a_taut_line(30, 2.2e6, 30, 0.01, **line)
    track = fly(sim, 10, external_wrench=[10, 0, 0, 0, 0, 0])
    energy = [0.5 * masses @ twist(at) ** 2 - 10 * at.truth.position_m[0] for at in track]
    assert max(energy) <= 15 * (1 + 1e-6)
    assert max(at.truth.position_m[0] for at in track) == approx(2.0, abs=0.03)
    assert not any("converge" in warning for at in track for warning in at.warnings)
    assert track[-1].tether.tension_n >= 0


def test_a_slack_line_does_not_push():
    sim, _ = on_a_taut_line(20, 5e6, 20, 0.01, speed=-0.01, axial_damping_n_s=0)
    assert fly(sim, 5)[-1].truth.velocity_m_s[0] == approx(-0.01, rel=0.02)


def test_a_hanging_line_carries_its_load_and_its_own_weight_and_stretches_by_them():
    tether = {"top_m": (START + [0, 0, 100]).tolist(), "sections": [section(100, 1.0, axial_stiffness_n=1e5)]}
    end = fly(simulation(hull(50, volume_m3=(50 - 200 / G) / RHO, linear_drag=[300] * 6), tether=tether), 20)[-1]
    assert (end.tether.top_tension_n, end.tether.tension_n) == approx((300, 200), rel=1e-3)
    assert START[2] - end.truth.position_m[2] == approx(250 * 100 / 1e5, rel=1e-3)
    assert end.forces["tether"][:3] == approx([0, 0, 200], abs=0.2)


@pytest.mark.parametrize("name", ["wellhead", "pool"])
def test_the_built_in_tethers_start_at_rest(name):
    sim = rov_sim.make(name)
    start = sim.observe()
    assert not start.warnings
    assert np.abs(fly(sim, 0.1)[-1].tether.points_m - start.tether.points_m)[:40].max() < 1e-3
