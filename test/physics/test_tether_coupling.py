"""A vehicle on the end of a line."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import BOX, NO_WATER, RHO, START, G, fly, hull, section, simulation, twist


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


ROOF = {"radius": 0.05, "points": [[-0.2, -1, 0], [-0.2, 1, 0], [0.2, 1, 0], [0.2, -1, 0]]}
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


@pytest.mark.parametrize("step_s", [0.02, 0.01, 0.001])
def test_a_light_vehicles_snap_peaks_at_speed_times_root_km_at_any_step_and_throws_it_back(step_s):
    track = fly(on_a_taut_line(20, 5e5, 5, step_s, diameter_m=0.005)[0], 0.2)
    assert max(at.tether.tension_n for at in track) == approx(math.sqrt(1e5 * 20), rel=0.03)
    assert track[-1].truth.velocity_m_s[0] == approx(-1, rel=0.06)
    assert not any(at.warnings for at in track)


def sinking_box(step_s, model=BOX, attachment_m=(0, 0, 0), speed=0.8, winch=None, segments=40, **line):
    rope = {"length_m": 4.05, "diameter_m": 0.0076, "mass_kg_m": 0.043, "axial_stiffness_n": 3e5} | line
    top_m = (START + attachment_m + [0, 0, 4]).tolist()
    tether = {"top_m": top_m, "attachment_m": attachment_m, "segments": segments, "sections": [rope], "winch": winch}
    return simulation(model, step_s=step_s, velocity_m_s=[0, 0, -speed], tether=tether)


@pytest.mark.parametrize(
    "keys",
    [
        {"model": BOX | NO_WATER},
        {},
        {"speed": 0.3},
        {"attachment_m": (-0.2, 0, 0.15)},
        {"axial_stiffness_n": 5e6},
        {"bending_stiffness_n_m2": 0.01, "torsional_stiffness_n_m2": 0.008},
        {"length_m": 6, "winch": {"paid_out_m": 4.05, "max_acceleration_m_s2": 5}},
    ],
    ids=str,
)
def test_a_20_kg_vehicles_snap_at_the_default_step_is_that_at_a_millisecond(keys):
    command = {"winch_m_s": -0.3} if "winch" in keys else {}
    coarse, fine = (fly(sinking_box(step_s, **keys), 0.5, **command) for step_s in (0.02, 0.001))
    peaks_n = [max(at.tether.tension_n for at in track) for track in (coarse, fine)]
    print(f"{peaks_n[0]:.0f} N, against {peaks_n[1]:.0f}")
    assert peaks_n[0] == approx(peaks_n[1], rel=0.05)
    assert coarse[-1].truth.position_m == approx(fine[-1].truth.position_m, abs=0.01)


@pytest.mark.parametrize(("share", "parts"), [(0.95, True), (1.05, False)])
def test_a_snap_parts_a_line_by_its_true_peak(share, parts):
    peak_n = max(at.tether.tension_n for at in fly(sinking_box(0.001), 0.2))
    assert fly(sinking_box(0.02, breaking_load_n=share * peak_n), 0.2)[-1].tether.parted == parts


def test_the_box_of_20_kg_sinking_on_to_4_m_of_line_peaks_at_923_n():
    """Speed times root k m is 986 N, less what the line's damping takes."""
    track = fly(sinking_box(0.02, BOX | NO_WATER, segments=200), 0.2)
    assert max(at.tether.tension_n for at in track) == approx(923, rel=0.02)


def test_a_vehicle_that_slides_along_the_seabed_snaps_as_at_a_millisecond():
    def peak_n(step_s):
        tether = {"top_m": [-4, 0, -9.85], "segments": 40, "sections": [section(4.1, diameter_m=0.0076)]}
        smooth = {"depth_m": 10, "seabed_friction": 0}  # with friction, it would skip
        keys = {"position_m": [0, 0, -9.85], "velocity_m_s": [0.8, 0, 0], "ocean": smooth, "tether": tether}
        track = fly(simulation(BOX | {"mass_kg": 21}, step_s=step_s, **keys), 0.5)
        assert next(at for at in track if at.tether.tension_n > 10).forces["contact"][2] > 0
        return max(at.tether.tension_n for at in track)

    assert peak_n(0.02) == approx(peak_n(0.001), rel=0.05)


def test_hauling_a_vehicle_hard_against_a_roof_loads_the_line_steadily():
    roof = {"structures": [{"name": "roof", "position_m": [0, 0, 2.2], "pipe_m": ROOF}]}
    winch = {"paid_out_m": 8, "max_acceleration_m_s2": 5}
    tether = {"top_m": [0, 0, 0], "segments": 40, "winch": winch, "sections": [section(10, diameter_m=0.0076)]}
    sim = simulation(BOX, position_m=[0, 0, -8], ocean={"depth_m": 10}, site=roof, tether=tether)
    fly(sim, 1, winch_m_s=-0.02)
    end = fly(sim, 2, winch_m_s=0)[-1]
    assert end.tether.tension_n == approx(5e5 * ((-end.truth.position_m[2]) / end.tether.length_m - 1), rel=0.01)
    assert end.tether.tension_n == approx(5e5 * 0.02 / 8, rel=0.1)


def test_a_snapshot_from_the_middle_of_a_snap_carries_on_bit_for_bit():
    sim = sinking_box(0.02)
    assert fly(sim, 0.1)[-1].tether.tension_n > 500
    saved, digests = sim.snapshot(), []
    for _ in range(2):
        fly(sim, 0.3)
        digests.append(sim.snapshot().state_digest)
        sim.restore(saved)
    assert digests[0] == digests[1]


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
