import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rov_sim
from builders import RHO, START, G, attitude, fly, hull, rpy_deg, simulation
from rov_sim.catalog import LIBRARY
from rov_sim.engine.graph import WRITER_OF
from rov_sim_files.joystick import KEYS
from rov_sim_files.vehicle import Vehicle
from rov_sim_messages.inputs import Inputs, JoySample
from rov_sim_messages.signals import PlantState

WORK_CLASS = LIBRARY.load(Vehicle, "work-class")
DRY = {"volume_m3": 0, "drag": 0}
NO_GRAVITY = {"gravity_m_s2": 0}


def with_joint(base, joint, link, **arm):
    joints = [{"name": "j", "link": {"length_m": 1.0, "radius_m": 0.05, "mass_kg": 2} | DRY | link} | joint]
    return base | {"arms": [{"name": "a", "joints": joints} | arm]}


def slider(base, **link):
    joint = {"type": "prismatic", "axis": [1, 0, 0], "range_m": [0, 0.5], "max_rate_m_s": 0.5, "max_force_n": 500}
    return with_joint(base, joint, {"length_m": 0.2} | link, position_m=[-0.3, 0, 0])


def boom(torque_n_m=500, **link):
    joint = {"axis": [0, -1, 0], "range_deg": [-80, 80], "max_rate_deg_s": 30, "max_torque_n_m": torque_n_m}
    return with_joint(hull(1e9, inertia_kg_m2=[1e9] * 3), joint, link, position_m=[0.5, 0, 0])


@pytest.mark.parametrize(
    ("base", "link", "recoil_m"),
    [
        ({}, {}, 0.4 * 2 / 22),
        ({"added_mass": [18, 0, 0, 0, 0, 0]}, {}, 0.4 * 2 / 40),
        ({}, {"volume_m3": 2 / RHO, "added_mass": 1.5, "axial_added_mass": 1.5}, 0.4 * 5 / 25),
    ],
)
def test_sliding_a_link_makes_the_base_recoil_by_the_ratio_of_their_masses(base, link, recoil_m):
    end = fly(simulation(slider(hull(20, **base), **link), ocean=NO_GRAVITY), 4, joints={"a_j": 0.4})[-1]
    assert end.joints["a_j"] == approx(0.4, abs=1e-4)
    assert end.truth.position_m - START == approx([-recoil_m, 0, 0], abs=1e-4)


def test_swinging_a_link_about_the_center_turns_the_base_back_by_the_ratio_of_their_inertias():
    joint = {"axis": [0, 0, 1], "range_deg": [-90, 90], "max_rate_deg_s": 60, "max_torque_n_m": 100}
    model = with_joint(hull(1e6, inertia_kg_m2=[3, 3, 3], added_mass=[0, 0, 0, 0, 0, 1]), joint, {})
    end = fly(simulation(model, ocean=NO_GRAVITY), 4, joints={"a_j": 1.0})[-1]
    rod = 2 * (1 / 3 + 0.05**2 / 4)
    assert math.radians(rpy_deg(end)[2]) == approx(-rod / (rod + 4), rel=1e-3)


def test_a_link_loads_the_hull_with_its_weight_buoyancy_and_cross_flow_drag():
    model = boom(mass_kg=10, volume_m3=0.004, drag=1.1, axial_drag=0)
    forces = fly(simulation(model, ocean={"current_m_s": [0.7, 0.5, 0]}), 3)[-1].forces
    wet_weight, drag = (10 - 0.004 * RHO) * G, 0.5 * RHO * 1.1 * 0.1 * 1.0 * 0.5**2
    assert (forces["weight"] + forces["buoyancy"])[[2, 4]] == approx([-wet_weight, wet_weight * 1.0], rel=1e-3)
    assert forces["drag"] == approx([0, drag, 0, 0, 0, drag * 1.0], abs=0.01)


def test_integral_action_holds_a_loaded_joint_at_its_set_point():
    assert fly(simulation(boom(mass_kg=60)), 8, joints={"a_j": 0.3})[-1].joints["a_j"] == approx(0.3, abs=1e-5)


def test_a_servo_gives_way_to_more_than_its_torque_limit():
    """The link's weight gives 10 g / 2 = 49 N m when level."""
    assert min(at.joints["a_j"] for at in fly(simulation(boom(55, mass_kg=10)), 3)) > -0.2
    assert min(at.joints["a_j"] for at in fly(simulation(boom(44, mass_kg=10)), 3)) < -0.4


def test_a_joint_moves_at_its_top_rate_and_no_faster():
    angles = [at.joints["a_j"] for at in fly(simulation(boom()), 3, joints={"a_j": 1.2})]
    assert math.degrees(np.diff(angles).max() / 0.02) == approx(30, rel=0.03)


def test_both_arms_driven_into_their_stops_for_a_minute_stay_finite_and_inside_their_limits():
    sim, joints = simulation("work-class"), WORK_CLASS.joints
    low, high = np.array([joint.limits for joint in joints.values()]).T
    # The arms jam against each other and the hull on the way. A stop yields by 0.3 degrees or 2 mm at most.
    give = np.array([0.002 if joint.slides else math.radians(0.3) for joint in joints.values()])
    for sense in (1, -1, 1, -1):
        track = fly(sim, 15, joints=dict.fromkeys(joints, 10.0 * sense))
        positions = np.array([list(at.joints.values()) for at in track])
        assert np.all((positions > low - give) & (positions < high + give))
        unobstructed = [list(joints).index(name) for name in ("left_boom", "left_gripper", "right_gripper")]
        assert positions[-1, unobstructed] == approx((high if sense > 0 else low)[unobstructed], abs=0.01)
        assert np.linalg.norm(track[-1].truth.velocity_m_s) < 0.5
    assert "past its range" in track[-1].warnings[0]


def test_the_work_class_has_a_seven_function_and_a_five_function_arm():
    right, left = WORK_CLASS.arms
    assert [joint.type for joint in right.joints] == ["revolute"] * 6 + ["gripper"]
    assert sorted(joint.type for joint in left.joints) == ["gripper", "prismatic", *["revolute"] * 3]
    for arm, reach_m, air_kg, water_kg in ((right, 1.92, 100, 78), (left, 1.37 - 0.3, 64, 48)):
        links = [joint.link for joint in arm.joints]
        assert sum(link.length_m for link in links) == approx(reach_m)
        assert sum(link.mass_kg for link in links) == approx(air_kg)
        assert sum(link.mass_kg - RHO * link.volume_m3 for link in links) == approx(water_kg, abs=0.1)


def test_reaching_out_tips_the_work_class_nose_down_as_far_as_its_righting_moment_allows():
    sim = simulation("work-class")
    assert np.abs(rpy_deg(fly(sim, 1)[-1])).max() < 0.05
    straight = {"right_shoulder": 0, "right_elbow": 0, "right_wrist_pitch": 0}
    end = fly(sim, 60, joints=straight, wrench=[0, 0, -146, 0, 0, 0])[-1]

    def moment_n_m(angles_deg):
        reach, pitch, total = 0.0, 0.0, 0.0
        for joint in WORK_CLASS.arms[0].joints:
            pitch += math.radians(angles_deg.get(joint.name, 0))
            run = joint.link.length_m * math.cos(pitch)
            total += (joint.link.mass_kg - RHO * joint.link.volume_m3) * G * (reach + run / 2)
            reach += run
        return total

    shift = moment_n_m({}) - moment_n_m({"shoulder": 70, "elbow": -125, "wrist_pitch": 55})
    righting = G * (3300 * 0.15 + RHO * 3.357 * 0.25 + (78 + 48) * 0.47)
    assert rpy_deg(end)[1] == approx(math.degrees(shift / righting), rel=0.03)


def test_a_gripper_stops_on_a_bar_between_its_jaws():
    """Jaws of radius 0.02 pivot 0.02 either side of the center line; the bar's radius is 0.03, at 0.15."""
    joint = {"type": "gripper", "axis": [0, 0, 1], "range_deg": [0, 60], "stow_deg": 50}
    joint |= {"max_rate_deg_s": 60, "max_torque_n_m": 200}
    model = with_joint(
        hull(1e9, inertia_kg_m2=[1e9] * 3), joint, {"length_m": 0.25, "radius_m": 0.02}, position_m=[1, 0, 0]
    )
    site = {"structures": [{"name": "bar", "position_m": [1.15, 0, 500], "cylinder_m": {"radius": 0.03, "length": 1}}]}
    angle = fly(simulation(model, site=site), 3, joints={"a_j": 0})[-1].joints["a_j"]
    assert 0.15 * math.sin(angle) + 0.02 * math.cos(angle) == approx(0.05, abs=1e-3)


def test_an_arm_pushing_on_a_wall_pushes_the_vehicle_back():
    site = {"structures": [{"name": "wall", "position_m": [0.95, 0, 500], "box_m": [1, 4, 4]}]}
    model = slider(hull(20, linear_drag=[500] * 6), volume_m3=2 / RHO)
    model["arms"][0]["position_m"] = [0.1, 0, 0]
    end = fly(simulation(model, site=site), 4, joints={"a_j": 0.5})[-1]
    assert end.truth.position_m[0] == approx(0.45 - 0.85, abs=0.02)
    assert attitude(end).magnitude() < 0.01


def test_an_unknown_joint_gets_a_suggestion():
    with pytest.raises(rov_sim.ScenarioError, match="Did you mean right_elbow"):
        simulation("work-class").step(rov_sim.Command(joints={"right_elbo": 0}))


def gripper(sim, arm):
    """The middle of its jaws and its attitude, in the hull's frame, from MuJoCo's own kinematics."""
    data = sim._runner.components[WRITER_OF[PlantState]]._data
    body, jaws = data.body("rov/base_link"), [data.body(f"rov/{arm}_gripper{side}_link") for side in ("", "/mirror")]
    turn = body.xmat.reshape(3, 3)
    wrist = Rotation.from_matrix(turn.T @ data.body(f"rov/{arm}_wrist_roll_link").xmat.reshape(3, 3))
    return (np.mean([jaw.xipos for jaw in jaws], axis=0) - body.xpos) @ turn, wrist


def hold(sim, duration_s, *keys):
    """The warnings meanwhile."""
    said = set()
    for _ in range(round(duration_s / sim.step_s)):
        sim._engine.step(Inputs(joy=(JoySample("keyboard", (), tuple(int(key in keys) for key in KEYS)),)))
        said |= set(sim.observe().warnings)
    return said


@pytest.mark.parametrize(
    ("arm", "key", "way"),
    [("right", "Up", [1, 0, 0]), ("right", "Left", [0, 1, 0]), ("right", "H", [0, 0, -1]), ("left", "Up", [1, 0, 0])],
)
def test_in_cartesian_mode_a_gripper_goes_straight_and_stops_rather_than_swerve(arm, key, way):
    sim = simulation("work-class", autopilots=["heading", "depth", "attitude"])
    for pressed in ([], *([["Tab"], []] if arm == "left" else []), ["Enter"], []):
        hold(sim, 0.2, *pressed)
    (start, attitude), _ = gripper(sim, arm), hold(sim, 1, key)
    place, turned = gripper(sim, arm)
    assert (place - start) @ way == approx(0.1 * (1.92 if arm == "right" else 1.07) * 0.85, rel=0.08)
    assert np.linalg.norm(np.cross(place - start, way)) < 0.006
    assert arm == "left" or (turned * attitude.inv()).magnitude() < np.radians(1)
    assert f"the {arm} arm cannot go further that way" in hold(sim, 12, key)
    assert np.linalg.norm(np.cross(gripper(sim, arm)[0] - start, way)) < 0.03


def test_a_gripper_turns_about_its_jaws_and_a_frozen_arm_stops_short_of_its_goal():
    sim = simulation("work-class", autopilots=["heading", "depth", "attitude"])
    for pressed in ([], ["Enter"], []):
        hold(sim, 0.2, *pressed)
    (start, attitude), _ = gripper(sim, "right"), hold(sim, 1, "U")
    place, turned = gripper(sim, "right")
    turn_deg = np.degrees((turned * attitude.inv()).as_rotvec())
    assert turn_deg[[0, 2]] == approx([0, 0], abs=0.1)
    assert 15 < turn_deg[1] < 25  # the wrist is at its top rate
    assert place == approx(start, abs=0.006)
    fly(sim, 1, joints={"right_azimuth": 1.0, "left_azimuth": 1.0})
    hold(sim, 0.1)
    hold(sim, 4, "P")
    assert (sim.observe().joints["right_azimuth"] < 0.6, sim.observe().joints["left_azimuth"]) == (
        True,
        approx(1, abs=0.01),
    )
