"""Lifting surfaces, and the torpedo vehicle that steers with them."""

import math

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import RHO, attitude, fly, held_at, hull, rpy_deg, simulation

FIN = {"name": "rudder", "position_m": [-1, 0, 0], "direction": [0, 1, 0], "area_m2": 0.02, "lift_slope": 3}


def side_force_n(drift_deg, speed_m_s=2.0, **keys):
    angle = math.radians(drift_deg)
    return held_at(hull(**keys), [speed_m_s * math.cos(angle), speed_m_s * math.sin(angle), 0])["drag"]


def test_a_fin_gives_thin_wing_lift_at_its_own_place():
    load = side_force_n(2, fins=[FIN])
    assert load[1] == approx(-RHO / 2 * 0.02 * 3 * math.radians(2) * 2**2, rel=0.002)
    assert load[5] == approx(-load[1])


def test_a_fin_stalls_into_a_flat_plate():
    lifts = {angle: -side_force_n(angle, fins=[FIN | {"stall_deg": 15}])[1] for angle in (10, 15, 25, 90)}
    assert lifts[10] < lifts[15] > 3 * lifts[25]
    assert lifts[90] == approx(RHO / 2 * 0.02 * 1.2 * 2**2, rel=1e-3)


def test_hull_lift_is_alike_in_pitch_and_yaw_and_never_adds_energy():
    lift = {"area_m2": 0.2, "lift_slope": 0.3, "position_m": [-0.4, 0, 0]}
    climbing = held_at(hull(hull_lift=lift), [2, 0, 0.1])["drag"]
    assert climbing[2] == approx(-RHO / 2 * 0.2 * 0.3 * 2 * 0.1, rel=1e-3)
    assert held_at(hull(hull_lift=lift), [2, 0.1, 0])["drag"][1] == approx(climbing[2])
    for motion in np.random.default_rng(0).normal(size=(8, 6)):
        assert held_at(hull(hull_lift=lift, fins=[FIN]), motion[:3].tolist(), motion[3:].tolist())["drag"] @ motion < 0


def test_a_fin_follows_its_lag_stops_at_its_limit_and_has_induced_drag():
    sim = simulation(
        hull(1e6, inertia_kg_m2=[1e6] * 3, fins=[FIN | {"lag_s": 0.2, "max_deg": 10}]), velocity_m_s=[2, 0, 0]
    )
    seen = fly(sim, 2, fins=[1.0])
    assert seen[9].fins[0] == approx(math.radians(10) * (1 - 1 / math.e), rel=1e-3)
    ahead_n, across_n = seen[-1].forces["drag"][:2]
    assert across_n > 0
    assert -ahead_n / across_n == approx(math.tan(math.radians(10)), rel=1e-3)


def test_the_remus_makes_its_published_speed():
    assert fly(simulation("remus-100"), 40, thrusters=[1])[-1].truth.velocity_m_s[0] == approx(2.5, rel=0.05)


@pytest.mark.parametrize(
    ("rpm", "rudder_deg", "diameter_m"), [(1525, 15, 36.92), (1525, 10, 49.11), (1200, 15, 38.81), (1200, -10, 51.87)]
)
def test_the_remus_turns_as_in_fossens_simulator(rpm, rudder_deg, diameter_m):
    """Steady circles of `remus100` in PythonVehicleSimulator at c717e07. Only the first was fitted to."""
    sim = simulation("remus-100", velocity_m_s=[1, 0, 0])
    seen = fly(sim, 70, thrusters=[rpm / 1525], fins=[math.radians(rudder_deg), 0])[-1000:]
    run_m = np.linalg.norm(np.diff([one.truth.position_m[:2] for one in seen], axis=0), axis=1).sum()
    yaw = np.unwrap(np.radians([rpy_deg(one)[2] for one in seen]))
    assert 2 * run_m / (yaw[0] - yaw[-1]) == approx(math.copysign(diameter_m, rudder_deg), rel=0.1)


@pytest.mark.parametrize("throttle", [0.6, 1.0])
def test_its_autopilots_take_it_to_a_depth_and_a_heading_and_hold_them_in_a_current(throttle):
    sim = simulation("remus-100", ocean={"current_m_s": [0.2, 0.3, 0]}, velocity_m_s=[1.5, 0, 0])
    sim.step(rov_sim.Command(heading_deg=330, depth_m=510))
    seen = fly(sim, 90, thrusters=[throttle])
    assert max(-one.truth.position_m[2] for one in seen) < 511
    for one in seen[-1000::100]:
        east, north, _ = attitude(one).apply([1, 0, 0])
        assert math.degrees(math.atan2(east, north)) == approx(-30, abs=1)
        assert one.truth.position_m[2] == approx(-510, abs=0.2)


@pytest.mark.parametrize(
    ("command", "warning"),
    [
        ({"wrench": [0, 0, 0, 0, 0, 5]}, "cannot control yaw"),
        ({"fins": [15, 0]}, "radians"),
        ({"depth_m": 9}, "way on"),
    ],
)
def test_what_fins_cannot_do_is_said(command, warning):
    assert warning in fly(simulation("remus-100"), 2, **command)[-1].warnings[0]
