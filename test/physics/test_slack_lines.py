"""A line keeps its length, lies on the seabed, starts smoothly, and parts."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

import rov_sim
from builders import BOX, RHO, G, cable, fly, hull, section, simulation
from rov_sim.catalog import LIBRARY, load_dive
from rov_sim_analysis.cable_study import study
from rov_sim_files.motion import Motion
from rov_sim_tether.cable import cable_at_rest, run_cable
from rov_sim_tether.motion import EndMotion, displacement

FATHOM = {
    "length_m": 30,
    "diameter_m": 0.0076,
    "mass_kg_m": 0.043,
    "axial_stiffness_n": 5e4,
    "bending_stiffness_n_m2": 0.01,
    "torsional_stiffness_n_m2": 0.008,
}
NEUTRAL_KG_M = RHO * math.pi * 0.0038**2
TETHERED = [name for name in LIBRARY.names("scenario") if load_dive(name)[0].tethered]
CHAIN = {"length_m": 130, "diameter_m": 0.06, "mass_kg_m": 22, "axial_stiffness_n": 1e8}


def drawn_m(points_m):
    return np.linalg.norm(np.diff(points_m, axis=0), axis=1).sum()


def lines_of(sim, name):
    world = load_dive(name)[0]
    return [sim.observe(vehicle.name).tether for vehicle in world.vehicles if vehicle.tether]


@pytest.mark.parametrize("name", [*TETHERED, "clear-snag", "tms-docking", "pool-mission"])
def test_every_built_in_line_is_as_long_as_what_is_paid_out(name):
    sim = rov_sim.make(name)
    at_start = lines_of(sim, name)
    fly(sim, 60)
    assert at_start
    for line in at_start + lines_of(sim, name):
        assert drawn_m(line.points_m) == approx(line.length_m, rel=0.01)


@pytest.mark.parametrize("density", [0.8, 1, 2.5], ids=["floating", "neutral", "heavy"])
@pytest.mark.parametrize(
    ("top_m", "end_m", "depth_m"),
    [([0, 0, -50], [10, 0, -50], 100), ([0, 0, 0], [9.5, 0, -3], 5), ([0, 0, -1], [0, 0, -11], 12)],
    ids=["open water", "shallows", "plumb"],
)
def test_a_slack_line_with_bending_stiffness_lies_in_bights_of_its_whole_length(density, top_m, end_m, depth_m):
    line = FATHOM | {"mass_kg_m": density * NEUTRAL_KG_M}
    slack = cable([line], top_m, end_m, {"depth_m": depth_m}, segments=60, duration_s=60, step_s=0.02)
    lengths_m = [drawn_m(laid.nodes["x"]) for time_s, laid in run_cable(slack) if time_s in (0, 60)]
    assert lengths_m == approx([30, 30], rel=0.01)


@pytest.mark.parametrize("stiffness", [{}, {"bending_stiffness_n_m2": 0, "torsional_stiffness_n_m2": 0}])
@pytest.mark.parametrize("route_m", [[], [[2, 1, -1]]])
def test_fathom_from_the_surface_to_a_box_close_by_is_30_m_long_however_it_is_led(stiffness, route_m):
    tether = {"top_m": [0, 0, 0], "sections": [FATHOM | stiffness], "route_m": route_m}
    assert drawn_m(simulation(BOX, position_m=[5, 0, -3], tether=tether).observe().tether.points_m) == approx(
        30, rel=0.01
    )


def test_a_straight_line_that_is_pushed_along_itself_buckles_and_hardly_pushes_back():
    tether = {"top_m": [0, 0, -500], "segments": 40, "sections": [FATHOM | {"length_m": 8, "mass_kg_m": NEUTRAL_KG_M}]}
    end = fly(simulation(hull(1e4), position_m=[8, 0, -500], velocity_m_s=[-0.1, 0, 0], tether=tether), 30)[-1]
    assert drawn_m(end.tether.points_m) == approx(8, rel=0.01)
    assert end.tether.tension_n < 0.5


@pytest.mark.parametrize("above_m", [0, 0.02])
def test_an_anchor_on_the_seabed_carries_the_catenarys_horizontal_tension(above_m):
    weight_n_m = (22 - RHO * math.pi * 0.03**2) * G

    def span_m(pull_n):
        scale_m = pull_n / weight_n_m
        hanging_m = math.sqrt(45**2 + 2 * 45 * scale_m)
        return 130 - hanging_m + scale_m * math.asinh(hanging_m / scale_m)

    expected_n = brentq(lambda pull_n: span_m(pull_n) - 90, 10, 1e4)
    for segments, within in ((26, 0.17), (260, 0.03)):  # MoorDyn's 26 segments give 16 % more than the catenary
        moored = cable([CHAIN], [0, 0, above_m - 50], [90, 0, -5], {"depth_m": 50}, segments=segments)
        assert np.linalg.norm(cable_at_rest(moored).end_force_n[0]) == approx(expected_n, rel=within)


def test_an_end_that_is_made_fast_to_a_structure_carries_only_the_lines_pull():
    block = {"structures": [{"name": "block", "position_m": [0, 0, 1], "box_m": [2, 2, 2]}]}
    buoy = {"position_m": [0, 0, -38], "free": True, "force_n": [0, 0, 100]}
    moored = cable([section(10)], [0, 0, -48], buoy, {"depth_m": 50}, site=block, segments=20)
    assert cable_at_rest(moored).end_force_n[0] == approx([0, 0, 100], abs=0.1)


def heave(times_s):
    return {"times_s": times_s.tolist(), "positions_m": [[0, 0, 2 * math.sin(0.2 * math.pi * t)] for t in times_s]}


def test_a_record_that_starts_on_the_move_gives_a_chain_no_peak_at_the_start():
    chain = {"length_m": 600, "diameter_m": 0.12, "mass_kg_m": 90, "axial_stiffness_n": 6e8, "tangential_drag": 0.2}
    top = {"position_m": [560, 0, -10], "motion": heave(np.arange(0, 40.1, 0.5))}
    moored = cable([chain], [0, 0, -150], top, {"depth_m": 150}, segments=30, duration_s=38, step_s=0.02)
    times_s, _, tensions_n = study(moored).table.T
    assert tensions_n[times_s < 15].max() <= 1.005 * tensions_n[times_s > 15].max()
    assert tensions_n.max() == approx(418e3, rel=0.04)  # MoorDyn's later peaks


def test_a_record_is_eased_in_no_harder_than_it_moves_later_and_is_then_followed():
    motion, times_s = EndMotion(Motion(**heave(np.arange(0, 40.1, 0.1)))), np.arange(0, 30, 0.05)
    up_m = np.array([displacement(motion, time_s)[2] for time_s in times_s])
    speeds = np.diff(up_m, prepend=0) / 0.05
    assert np.abs(speeds).max() < 1.01 * 2 * 0.2 * math.pi
    assert np.abs(np.diff(speeds) / 0.05).max() < 1.05 * 2 * (0.2 * math.pi) ** 2
    assert up_m[times_s > 15] == approx(2 * np.sin(0.2 * math.pi * times_s[times_s > 15]), abs=1e-3)


def test_a_line_with_no_stated_strength_parts_when_a_jammed_vehicle_is_hauled_in():
    tether = {"top_m": [0, 0, -496], "winch": {"paid_out_m": 4}, "segments": 60, "sections": [FATHOM | {"length_m": 6}]}
    track = fly(simulation(hull(1e9, inertia_kg_m2=[1e9] * 3), tether=tether), 6, winch_m_s=-0.5)
    assert track[-1].tether.parted
    assert max(at.tether.top_tension_n for at in track) == approx(0.5 * 5e4, rel=0.03)
