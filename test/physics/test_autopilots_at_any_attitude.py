"""The autopilots hold along the world's axes, however the vehicle lies."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rov_sim
from builders import EXAMPLES, START, attitude, fly, loaded, rpy_deg, simulation


def held_over(sim, wanted_deg, duration_s, about_the_vertical=True, pull_n=(0, 0, 0), **command):
    """A stiff hand holds its attitude, or only its tilt, and pulls in the world's axes."""
    wanted, at = Rotation.from_euler("xyz", wanted_deg, degrees=True), sim.observe()
    for _ in range(round(duration_s / sim.step_s)):
        body = attitude(at)
        moment = 20 * (body.inv() * wanted).as_rotvec() - 4 * at.truth.angular_velocity_rad_s
        if not about_the_vertical:
            up = body.inv().apply([0, 0, 1])
            moment = 20 * np.cross(wanted.inv().apply([0, 0, 1]), up) - 4 * at.truth.angular_velocity_rad_s
            moment += (0.5 - moment @ up) * up  # N m of twist
        at = sim.step(rov_sim.Command(external_wrench=[*body.inv().apply(pull_n), *moment], **command))
    return at


def unsensed(name):
    return loaded(name).model_dump() | {"sensors": []}


@pytest.mark.parametrize("lying_deg", [(90, 0, 0), (0, 90, 0), (180, 0, 0), (-130, -50, 70)], ids=str)
def test_auto_depth_goes_straight_down_however_the_vehicle_lies(lying_deg):
    sim = simulation("bluerov2-heavy", rpy_deg=lying_deg)
    east, north, up = held_over(sim, lying_deg, 15, depth_m=502).truth.position_m
    assert up == approx(-502, abs=0.03)
    # A frame's drag differs along its axes, so one that sinks aslant planes a little to the side.
    assert np.hypot(east, north) < (0.3 if lying_deg[2] == 0 else 1.0)


def test_a_vehicle_with_only_surge_and_heave_dives_nose_down_on_both():
    model = loaded(EXAMPLES / "vehicle.yaml").model_dump()
    end = held_over(simulation(model, rpy_deg=[0, 80, 0]), [0, 80, 0], 25, depth_m=502)
    assert end.truth.position_m[2] == approx(-502, abs=0.05)


def test_on_its_side_with_no_sway_thrusters_it_does_not_run_off_sideways():
    end = held_over(simulation(EXAMPLES / "vehicle.yaml", rpy_deg=[90, 0, 0]), [90, 0, 0], 10, depth_m=502)
    assert np.hypot(*end.truth.position_m[:2]) < 0.5


@pytest.mark.parametrize("lying_deg", [(90, 0, 30), (0, -90, 0), (180, 0, 0)], ids=str)
def test_station_keeping_and_auto_altitude_hold_against_a_pull_however_it_lies(lying_deg):
    start = [0, 0, -995]
    sim = simulation(
        unsensed("bluerov2-heavy"), rpy_deg=lying_deg, position_m=start, autopilots=["altitude", "station"]
    )
    assert held_over(sim, lying_deg, 12, pull_n=(10, -15, 20)).truth.position_m == approx(start, abs=0.02)


def test_with_auto_depth_on_the_surge_stick_drives_it_level():
    sim = simulation(unsensed("bluerov2-heavy"), rpy_deg=[0, 60, 90], autopilots=["depth"])
    east, north, up = held_over(sim, [0, 60, 90], 10, pilot=[0.2, 0, 0, 0, 0, 0]).truth.position_m - START
    assert north > 2
    assert (east, up) == approx((0, 0), abs=0.05)


@pytest.mark.parametrize("lying_deg", [(90, 0, 30), (180, 0, 30), (0, 88, 30)], ids=str)
def test_auto_heading_holds_against_a_twist_about_the_vertical_however_it_lies(lying_deg):
    sim = simulation(unsensed("bluerov2-heavy"), rpy_deg=lying_deg, autopilots=["heading"])
    end = held_over(sim, lying_deg, 12, about_the_vertical=False)
    turn = attitude(end) * Rotation.from_euler("xyz", lying_deg, degrees=True).inv()
    assert turn.as_rotvec(degrees=True)[2] == approx(0, abs=2)


@pytest.mark.parametrize("lying_deg", [(180, 0, 0), (90, 60, 0), (0, 90, 0), (170, -40, 0)], ids=str)
def test_auto_attitude_rights_a_vehicle_that_has_no_righting_moment_from_any_tilt(lying_deg):
    model = unsensed("bluerov2-heavy") | {"center_of_buoyancy_m": [0, 0, 0], "center_of_gravity_m": [0, 0, 0]}
    track = fly(simulation(model, rpy_deg=lying_deg, autopilots=["attitude"]), 16)
    tilts_deg = np.degrees([np.arccos(attitude(at).as_matrix()[2, 2].clip(-1, 1)) for at in track[::10]])
    assert tilts_deg.max() == approx(tilts_deg[0], abs=1)  # by the short way
    assert tilts_deg[-1] < 1


@pytest.mark.parametrize("lying_deg", [(180, 0, 60), (0, 90, 30)], ids=str)
def test_auto_heading_keeps_its_bearing_when_the_vehicle_rights_itself_end_over_end(lying_deg):
    end = fly(simulation("bluerov2-heavy", rpy_deg=lying_deg, autopilots=["heading", "depth"]), 18)[-1]
    assert rpy_deg(end) == approx([0, 0, lying_deg[2]], abs=2)


def test_fins_hold_a_depth_and_a_heading_with_the_hull_on_its_side():
    model = loaded("remus-100").model_dump() | {"center_of_gravity_m": [0, 0.02, 0]}
    sim = simulation(model, rpy_deg=[-90, 0, 0], velocity_m_s=[1.5, 0, 0])
    end = fly(sim, 50, pilot=[0.6, 0, 0, 0, 0, 0], depth_m=503, heading_deg=60)[-1]
    assert abs(rpy_deg(end)[0]) > 70
    assert end.truth.position_m[2] == approx(-503, abs=0.2)
    assert rpy_deg(end)[2] == approx(30, abs=2)
