"""Accelerations, hooks, placing a body, and several vehicles."""

import numpy as np
import pytest
from pytest import approx

import rov_sim
from bags import heard
from builders import EXAMPLES, START, attitude, fly, hull, scenario, simulation, twist
from rov_sim import Command, ForceModel, ScenarioError, SensorModel, SimulationError


def pair(**second):
    first = {"name": "rov1", "model": "bluerov2-heavy", "position_m": [0, 0, -10]}
    ocean = {"depth_m": 30, "density_kg_m3": 13.5 / 0.0134}
    return {"ocean": ocean, "vehicles": [first, first | {"name": "rov2", "position_m": [2, 0, -10]} | second]}


@pytest.mark.parametrize("world", ["pool", "wellhead"])
def test_zero_acceleration_leaves_it_still_whatever_its_buoyancy_current_and_tether(world):
    sim = rov_sim.make(world)
    start, end = sim.observe().truth, fly(sim, 2, acceleration=np.zeros(6))[-1].truth
    assert end.position_m == approx(start.position_m, abs=1e-6)
    assert end.quaternion_xyzw == approx(start.quaternion_xyzw, abs=1e-6)


def test_accelerations_are_in_the_worlds_axes_and_the_dynamics_sensor_gives_them_back():
    sim = simulation("rexrov", rpy_deg=[30, -20, 70], ocean={"current_m_s": [1, 0, 0]})
    linear, angular, turned = np.array([0.1, -0.2, 0.05]), np.array([0.02, 0.05, -0.1]), attitude(sim.observe())
    seen = fly(sim, 3, acceleration=[*linear, *angular])[-1]
    now = seen.dynamics
    assert now.velocity_m_s == approx(3 * linear, abs=1e-3)
    assert now.position_m - START == approx(4.5 * linear, rel=0.01)
    assert now.angular_velocity_rad_s == approx(3 * angular, abs=1e-3)
    assert (attitude(seen) * turned.inv()).as_rotvec() == approx(4.5 * angular, rel=0.01)
    assert [*now.acceleration_m_s2, *now.angular_acceleration_rad_s2] == approx([*linear, *angular], abs=2e-3)


def test_it_stops_at_the_seabed_and_its_own_physics_comes_back_afterwards():
    sim = simulation(hull(size_m=[0.6, 0.5, 0.4], volume_m3=0.02), position_m=[0, 0, -998])
    landed = fly(sim, 5, acceleration=[0, 0, -1, 0, 0, 0])[-1]
    assert landed.truth.position_m[2] == approx(-999.8, abs=0.005)
    assert twist(landed) == approx(0, abs=1e-3)
    assert fly(sim, 0.5)[-1].truth.velocity_m_s[2] == approx(0.5 * 9.81 * (20.5 - 10) / 10, rel=0.02)


def test_force_models_add_up_and_give_a_spring_its_period():
    spring = ForceModel(lambda seen: [-5 * (seen.truth.position_m[0] - 1), 0, 0, 0, 0, 0])
    sim = rov_sim.make(scenario(hull(), 0.002), hooks=[spring, spring])
    for seen in fly(sim, 3)[::250]:
        assert seen.truth.position_m[0] == approx(1 - np.cos(seen.time_s), abs=0.005)


def test_a_sensor_model_keeps_its_rate_and_its_noise_follows_the_seed_and_a_snapshot():
    def temperatures(sim):
        return [(one.time_s, *one.values) for one in (seen.sensors["temperature"] for seen in fly(sim, 1.2))]

    sim = rov_sim.make("pool", hooks=EXAMPLES / "hooks.py")
    saved, first = sim.snapshot(), temperatures(sim)
    assert sorted({time_s for time_s, _ in first}) == [0, 0.5, 1]
    assert first[-1][1] == approx(16.5, abs=0.1)
    sim.restore(saved)
    assert temperatures(sim) == first
    sim.reset(seed=1)
    assert temperatures(sim)[0] != first[0]


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        (ForceModel(lambda seen: 1 / 0), r"test_own_dynamics.py:\d+: the hook failed: ZeroDivisionError"),
        (ForceModel(lambda seen: [np.nan] * 6), "six finite numbers"),
        (ForceModel(print, body="rob"), "Choose from: rov"),
        (SensorModel("thrusters", print), "already has"),
        (SensorModel("fast", print, rate_hz=1000), "from 0.001 to 50"),
        (print, "A hook is a rov_sim.ForceModel"),
    ],
)
def test_a_bad_hook_is_named(hook, message):
    with pytest.raises((ScenarioError, SimulationError), match=message):
        rov_sim.make(scenario(hull()), hooks=[hook]).step()


def test_a_vehicle_that_is_put_elsewhere_stays_there_with_its_tether_and_its_estimate():
    sim = rov_sim.make("training-ground")
    fly(sim, 1)
    sim.set_pose(position_m=[5, -12, -50], rpy_deg=[0, 0, 120])
    seen = fly(sim, 4)
    assert seen[-1].truth.position_m == approx([5, -12, -50], abs=0.3)
    assert seen[-1].navigation.position_m == approx(seen[-1].truth.position_m, abs=0.5)
    assert np.degrees(attitude(seen[-1]).as_rotvec()[2]) == approx(120, abs=1)
    assert np.linalg.norm(seen[0].tether.points_m[-1] - [5, -12, -49]) < 0.2
    assert max(one.tether.tension_n for one in seen) < 500


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"position_m": [0, 0, -61]}, "seabed"),
        ({"position_m": [90, 0, -50]}, "its tether would span"),
        ({"name": "rob"}, "Choose from: rov"),
        ({"position": [0, 0, -50]}, "Did you mean position_m"),
    ],
)
def test_a_place_that_cannot_be_is_refused_and_changes_nothing(keys, message):
    sim = rov_sim.make("training-ground")
    with pytest.raises(ScenarioError, match=message):
        sim.set_pose(**keys)
    assert sim.step().truth.position_m == approx([0, 0, -57], abs=0.01)


def test_a_new_current_carries_a_drifting_hull_with_it():
    sim = simulation(hull(linear_drag=[50] * 6), ocean={"current_m_s": [0.1, 0, 0]})
    sim.set_current([0, 0.2, 0])
    assert fly(sim, 8)[-1].dynamics.velocity_m_s == approx([0, 0.2, 0], abs=1e-3)


def test_commanding_one_vehicle_leaves_the_other_still_with_noise_and_frames_of_its_own():
    sim = rov_sim.make(pair(position_m=[0, 3, -10]))
    imus = [sim.observe(name).sensors["imu"].linear_acceleration_m_s2 for name in ("rov1", "rov2")]
    assert (imus[0] != imus[1]).all()
    for _ in range(100):
        first = sim.step({"rov1": Command(wrench=[20, 0, 0, 0, 0, 0])})
    assert first.truth.position_m[0] > 0.3
    assert sim.observe("rov2").truth.position_m == approx([0, 3, -10], abs=1e-6)
    messages = heard(pair(), 0.1, "/tf")
    parents = {
        one.child_frame_id: one.header.frame_id
        for tf in (*messages["/tf"], *messages["/tf_static"])
        for one in tf.transforms
    }
    for child, parent in parents.items():
        assert parent == "map" or parent.split("/")[0] == child.split("/")[0]
    assert parents["rov2/base_link"] == parents["rov2/odom_ned"] == "rov2/odom"
    with pytest.raises(ScenarioError, match="rov1 is used twice"):
        rov_sim.make(pair(name="rov1"))


def test_vehicles_collide_and_keep_their_momentum():
    bodies = [{"name": name, "model": hull(mass_kg)} for name, mass_kg in (("a", 10), ("b", 30))]
    world = {"vehicles": [bodies[0] | {"velocity_m_s": [1, 0, 0]}, bodies[1] | {"position_m": [1, 0, -10]}]}
    fly(sim := rov_sim.make(world), 2)
    first, second = (sim.observe(name).dynamics.velocity_m_s[0] for name in "ab")
    assert 10 * first + 30 * second == approx(10, rel=0.01)
    assert second >= first


def test_a_vehicles_camera_and_sonar_see_another():
    world = pair()
    sonar = {"name": "sonar", "type": "imaging_sonar", "position_m": [0.3, 0, 0], "max_range_m": 5}
    eyes = [sonar, {"name": "front", "type": "camera", "position_m": [0.3, 0, 0], "size_px": [64, 48]}]
    world["vehicles"][0]["model"] = hull(sensors=eyes)
    seen = rov_sim.make(world).observe().sensors
    assert seen["sonar"].ranges_m.min() == approx(2 - 0.3 - 0.23, abs=0.1)
    assert (
        seen["front"].object_names[np.bincount(seen["front"].object_ids[20:28, 26:38].ravel())[1:].argmax() + 1]
        == "rov2"
    )
