import math
import re

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from builders import EXAMPLES, RHO, G, fly, hull, rpy_deg, section, simulation, vehicle, written
from commands import result_of, rov_sim
from rov_sim_analysis.design.study import Conditions, load_layout, study


def thruster(name, position, direction):
    return {"name": name, "position_m": position, "direction": direction, "max_forward_n": 40, "max_reverse_n": 30}


THRUSTERS = [
    thruster("port", [0, 0.2, 0], [1, 0, 0]),
    thruster("starboard", [0, -0.2, 0], [1, 0, 0]),
    thruster("up", [0, 0, 0], [0, 0, 1]),
]
PLAIN = hull(
    20.0,
    center_of_buoyancy_m=[0, 0, 0.05],
    added_mass=[10, 10, 10, 0, 0, 0],
    quadratic_drag=[50, 60, 80, 2, 2, 2],
    thrusters=THRUSTERS,
)


def figures_of(name, **conditions):
    return study(load_layout(name, Conditions(**conditions)), lambda share: None).figures


def test_speeds_stops_and_authority_have_their_closed_forms(tmp_path):
    found = figures_of(written(tmp_path / "plain.yaml", PLAIN))
    assert found["top_speed_m_s"] == approx(
        {"surge": math.sqrt(80 / 50), "sway": 0, "heave": math.sqrt(40 / 80)}, rel=2e-3
    )
    assert found["top_speed_without_autopilots_m_s"] == approx(found["top_speed_m_s"], rel=2e-3)
    assert found["top_reverse_speed_m_s"]["surge"] == approx(math.sqrt(60 / 50), rel=2e-3)
    assert found["time_to_stop_s"]["surge"] == approx(30 / math.sqrt(60 * 50) * math.atan(math.sqrt(80 / 60)), abs=0.02)
    assert found["distance_to_stop_m"]["surge"] == approx(30 / 100 * math.log(1 + 80 / 60), abs=0.02)
    assert found["time_to_coast_down_s"]["surge"] == approx(9 * 30 / math.sqrt(80 * 50), abs=0.03)
    assert found["uncontrollable"] == ["sway", "roll", "pitch"]
    assert found["authority"]["yaw"] == approx({"positive": 12, "negative": 12})
    assert found["thruster_loss"]["port"] == {
        "authority_left": approx({"surge": 0.5, "heave": 1, "yaw": 0}),
        "axes_lost": ["yaw"],
    }
    assert found["righting_moment_n_m_per_deg"] == approx(20 * G * 0.05 * math.pi / 180)


@pytest.mark.parametrize("name", ["work-class", "bluerov2-heavy", str(EXAMPLES / "scout.yaml")])
def test_top_speeds_are_those_reached_by_flying(name):
    found = figures_of(name)["top_speed_m_s"]
    for axis, (key, speed) in enumerate(found.items()):
        sim = simulation(name, step_s=0.01, autopilots=["heading", "attitude", *["depth"] * (key != "heave")])
        flown = np.linalg.norm(fly(sim, 30, pilot=np.eye(6)[axis])[-1].truth.velocity_m_s)
        print(f"{key}: {speed:.3f} m/s, flown {flown:.3f}, {speed / flown - 1:+.2%}")
        assert speed == approx(flown, rel=0.03)


def test_a_hull_that_the_munk_moment_upsets_is_told_its_steady_speed(tmp_path):
    long = PLAIN | {"added_mass": [5, 5, 25, 0, 0, 0], "linear_drag": [0, 0, 0, 5, 5, 5]}
    found = figures_of(written(tmp_path / "long.yaml", long))
    assert found["top_speed_m_s"]["surge"] == approx(math.sqrt(80 / 50), rel=2e-3)
    assert found["top_speed_without_autopilots_m_s"]["surge"] < 0.99 * math.sqrt(80 / 50)
    steady = re.search(r"\+surge it swings or tumbles.* up to ([\d.]+) m/s", found["warnings"][0])
    assert float(steady[1]) == approx(math.sqrt(20 * G * 0.05 / (25 - 5)), rel=0.1)  # Munk against righting moment


def test_a_vehicle_too_heavy_to_climb_is_told_so(tmp_path):
    found = figures_of(written(tmp_path / "heavy.yaml", PLAIN | {"mass_kg": 25}))
    assert found["top_speed_m_s"]["heave"] == found["top_speed_without_autopilots_m_s"]["heave"] == 0
    assert found["strongest_current_m_s"]["ahead"] == 0
    assert "weighs 49.05 N in water, and its thrusters give at most 40 N up" in found["warnings"][0]


def test_it_rests_as_reported_and_the_ballast_makes_it_neutral_and_level(tmp_path):
    parts = [
        {"box_m": [0.4, 0.3, 0.1], "position_m": [0, 0, 0.1], "density_kg_m3": 300},
        {"mass_kg": 8, "volume_m3": 0.001, "position_m": [0.03, -0.02, -0.1]},
    ]
    model = vehicle(*parts, linear_drag=[1e4, 1e4, 1e4, 2, 2, 2])
    found = figures_of(written(tmp_path / "lopsided.yaml", model))
    assert found["net_buoyancy_n"] == approx((0.013 * RHO - 11.6) * G)
    still = model | {"linear_drag": [0, 0, 0, 2, 2, 2], "volume_m3": 11.6 / RHO}
    assert rpy_deg(fly(simulation(still), 10)[-1])[:2] == approx(list(found["resting_attitude_deg"].values()), abs=0.05)
    lead = found["ballast"]
    parts.append({"mass_kg": lead["mass_kg"], "density_kg_m3": 11_340, "position_m": [lead["x_m"], lead["y_m"], -0.1]})
    end = fly(simulation(vehicle(*parts)), 5)[-1]
    assert [*end.truth.velocity_m_s, *rpy_deg(end)] == approx([0] * 6, abs=1e-6)


def test_the_strongest_current_is_that_in_which_hull_and_tether_take_all_the_thrust(tmp_path):
    # A line streaming straight downstream has only its skin drag.
    line = {"top_m": [-45, 0, -20], "segments": 90, "sections": [section(90, normal_drag=1.2, tangential_drag=0.02)]}
    world = {"vehicles": [{"model": PLAIN, "position_m": [0, 0, -20], "tether": line}]}
    found = figures_of(written(tmp_path / "world.yaml", world, "scenario"))["strongest_current_m_s"]
    # Its bight lies 22.5 m beyond the top, so 67.5 m of it hang on the vehicle.
    expected = brentq(lambda speed: (50 + RHO / 2 * 0.02 * math.pi * 0.02 * 67.5) * speed**2 - 80, 0.1, 5)
    assert found == approx({"ahead": expected, "abeam": 0}, rel=0.03)


def test_layouts_go_side_by_side_on_one_page_and_names_stay_text(tmp_path):
    hostile = "<script>alert(1)</script>"
    first = written(tmp_path / "<b>a.yaml", PLAIN | {"thrusters": [THRUSTERS[0] | {"name": hostile}, *THRUSTERS[1:]]})
    second = written(tmp_path / "b.yaml", hull(thrusters=THRUSTERS))
    result = result_of("design", first, second, "-o", tmp_path / "page.html")
    assert np.diag(result["added_mass"]) == approx([10, 10, 10, 0, 0, 0])
    assert result["net_buoyancy_n"] == approx(0, abs=1e-9)
    assert result["layouts"][1]["top_speed_m_s"]["surge"] is None
    assert "too little drag" in result["layouts"][1]["warnings"][0]
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert hostile not in page
    assert "<b>a" not in page
    assert page.count('<svg class="view"') == 2
    assert rov_sim("design", first, "-o", tmp_path / "page.html").returncode == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rexrow"], "Did you mean rexrov?"),
        ([EXAMPLES / "scout.step"], "takes a vehicle file"),
        (["rexrov", "--depth", "100", "--tether-length", "50"], "at least 2 % more than --depth"),
        (["rexrov", "--density", "nan"], "--density must be from 500 to 2000"),
    ],
)
def test_bad_options_are_refused(arguments, message):
    done = rov_sim("design", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)
