"""From a topic's bytes to the thrusters and joints, in-process."""

import math
from itertools import chain

import numpy as np
import pytest
from pytest import approx

from builders import scenario
from rov_sim.catalog import load_scenario
from rov_sim.engine.runner import Runner
from rov_sim.topics.intake import Intake
from rov_sim_messages.signals import JointSetPoints, PlantState, TetherState, ThrusterDemand
from rov_sim_messages.wire import cdr, messages, topics

WORLD = load_scenario(scenario("work-class", ocean={"depth_m": 540, "current_m_s": [0, 0.2, 0]}))
NAMES = topics.VehicleTopics(WORLD, 0)
JOINTS = list(WORLD.vehicles[0].model.joints)


def thrusters(*values):
    layout = cdr.message("std_msgs/msg/MultiArrayLayout", [], 0)
    return NAMES.thrusters_cmd, cdr.encode(topics.NUMBERS, layout, np.array(values, dtype=float))


def wrench(x, time_ns=0, frame="base_link"):
    return NAMES.cmd_wrench, messages.wrench(time_ns, frame, np.array([x, 0, 0, 0, 0, 0.0]))


def velocity(*values):
    return NAMES.cmd_vel, cdr.encode(NAMES.cmd_vel.type, messages.vector(values[:3]), messages.vector(values[3:]))


def stick(ahead):
    return topics.JOY, messages.joy([0, ahead, 0, 0, 0, 0], [0] * 21)


def trajectory(names, *points, stamp_s=0):
    """Each point is a time and positions, and perhaps velocities and accelerations."""

    def point(time_s, positions, velocities=(), accelerations=()):
        duration = cdr.message("builtin_interfaces/msg/Duration", *divmod(round(time_s * 1e9), 10**9))
        arrays = (np.array(one, float) for one in (positions, velocities, accelerations, ()))
        return cdr.message("trajectory_msgs/msg/JointTrajectoryPoint", *arrays, duration)

    topic, header = NAMES.trajectories["right"], cdr.header(round(stamp_s * 1e9), "")
    return topic, cdr.encode(topic.type, header, names, [point(*each) for each in points])


class Session:
    def __init__(self):
        self.runner, self.intake = Runner(WORLD, 0), Intake(WORLD, None)

    def tick(self, *arrived, times=1):
        for _ in range(times):
            self.inputs = self.intake.inputs(self.runner.tick + 1, arrived)
            self.runner.step(self.inputs)
        return self.runner.signals[ThrusterDemand].demand

    def joint(self, name):
        return self.runner.signals[PlantState].joint_position[JOINTS.index(name)]

    @property
    def warnings(self):
        return " ".join(chain(self.inputs.warnings, *self.runner.signals.warnings.values()))


def test_priority_is_thrusters_then_wrench_then_velocity_but_a_deflected_stick_beats_them_all():
    session = Session()
    assert session.tick(stick(0), velocity(1, 0, 0, 0, 0, 0))[0] > 0
    assert session.tick(wrench(-500))[0] < 0
    assert session.tick(thrusters(0.25, *[0] * 7)).tolist() == [0.25, *[0] * 7]
    assert np.all(session.tick(stick(-1))[:4] < 0)
    assert session.tick(stick(0))[0] == 0.25


def test_a_command_holds_for_half_a_second_and_its_lapse_is_reported():
    session = Session()
    session.tick(wrench(500))
    assert session.tick(times=24)[0] > 0
    assert not session.tick().any()
    assert "no cmd_wrench for 0.5 s" in session.warnings


@pytest.mark.parametrize(
    ("arrived", "cause"),
    [
        (wrench(math.nan), "not finite"),
        (wrench(1e200), "beyond 1e+15"),
        (wrench(500, time_ns=10**8), "behind /clock"),
        (wrench(500, frame="map"), "give it in base_link"),
        (velocity(math.inf, 0, 0, 0, 0, 0), "not finite"),
        (thrusters(1, 1), "2 values, but needs 8"),
        (stick(math.nan), "not finite"),
        ((NAMES.cmd_wrench, b"\0\1\0\0junk"), "not a valid geometry_msgs/msg/WrenchStamped"),
        (trajectory(["elbo"], (1, [0])), "no joint called 'elbo'"),
        (trajectory(["left_boom"], (1, [0])), "another arm"),
        (trajectory(["elbow"], (1, [0, 0])), "one position for each joint"),
        (trajectory(["elbow"], (2, [0]), (1, [0])), "must rise"),
        (trajectory(["elbow"], (1, [0], [0, 0])), "velocities must be one for each joint"),
        (trajectory(["elbow"], (1, [0], [math.nan])), "finite"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_command_is_dropped_and_reported(arrived, cause):
    session = Session()
    session.tick(times=50)
    assert not session.tick(arrived).any()
    assert f"dropped a message on {arrived[0].name}" in session.warnings
    assert cause in session.warnings


def test_cmd_vel_is_followed_over_ground_in_a_current():
    session = Session()
    session.tick(velocity(0.5, 0, -0.2, 0, 0, 0), times=1000)
    assert session.runner.signals[PlantState].twist[0] == approx([0.5, 0, -0.2, 0, 0, 0], abs=0.005)


def test_a_trajectory_is_followed_in_time_and_an_empty_one_stops_the_arm():
    session = Session()
    session.tick(trajectory(["azimuth", "right_wrist_yaw"], (2, [-0.4, 0.2]), (4, [-0.4, 1.0])))
    session.tick(times=49)
    assert (session.joint("right_azimuth"), session.joint("right_wrist_yaw")) == approx((-0.2, 0.1), abs=0.005)
    session.tick(times=100)
    assert (session.joint("right_azimuth"), session.joint("right_wrist_yaw")) == approx((-0.4, 0.6), abs=0.005)
    session.tick(trajectory([]))
    session.tick(times=100)
    assert session.joint("right_wrist_yaw") == approx(0.6, abs=0.005)


def set_points(session, message, duration_s, names=("right_azimuth", "right_wrist_yaw")):
    """A row for each tick: the time since the message came, and where those joints are asked to be."""
    rows = []
    for tick in range(1, round(duration_s / WORLD.step_s) + 1):
        session.tick(*[message] * (tick == 1))
        rows.append(
            [tick * WORLD.step_s, *session.runner.signals[JointSetPoints].position[[*map(JOINTS.index, names)]]]
        )
    return np.array(rows).T


@pytest.mark.parametrize(("stamp_s", "began_s"), [(1, -1), (5, 3), (0, 0), (1.8e9, 0)])
def test_a_trajectorys_times_count_from_its_stamp(stamp_s, began_s):
    session = Session()
    session.tick(times=100)
    times, azimuth, _ = set_points(session, trajectory(["azimuth"], (0, [0]), (4, [-0.4]), stamp_s=stamp_s), 8)
    joined = times > 0.5 * (began_s < 0)
    assert azimuth[joined] == approx(np.interp(times[joined], [began_s, began_s + 4], [0, -0.4]), abs=1e-6)


def test_a_trajectory_that_has_ended_is_dropped():
    session = Session()
    session.tick(times=100)
    inputs = session.intake.inputs(101, [trajectory(["azimuth"], (1, [-0.4]), stamp_s=0.5)])
    assert not inputs.trajectories
    assert "has ended already" in inputs.warnings[0]


@pytest.mark.parametrize("orders", [1, 2, 3])
def test_velocities_and_accelerations_give_the_splines_of_ros2_control(orders):
    from scipy.interpolate import BPoly

    knots, states = [0, 2, 3.5, 6], [[0, 0, 0], [-0.2, -0.15, 0.05], [-0.3, 0.05, 0.1], [0.1, 0, 0]]
    points = [(at, *([value] for value in state[:orders])) for at, state in zip(knots[1:], states[1:], strict=True)]
    times, azimuth, _ = set_points(Session(), trajectory(["azimuth"], *points), 6.5)
    spline = BPoly.from_derivatives(knots, [state[:orders] for state in states])
    assert azimuth == approx(spline(np.minimum(times, 6)), abs=1e-6)


@pytest.mark.parametrize("times_s", [(0.1, 0.2), (0,)])
def test_a_trajectory_that_is_too_fast_for_one_joint_is_slowed_as_a_whole_and_keeps_to_its_path(times_s):
    session, corners = Session(), [[-0.1, 0.6], [-0.3, 1.2]][: len(times_s)]
    message = trajectory(["azimuth", "wrist_yaw"], *zip(times_s, corners, strict=True))
    times, azimuth, wrist = set_points(session, message, 6)
    assert azimuth == approx(np.interp(wrist, [0, 0.6, 1.2], [0, -0.1, -0.3]), abs=1e-6)
    top_rate = WORLD.vehicles[0].model.joints["right_wrist_yaw"].max_rate
    assert wrist == approx(np.minimum(top_rate * times, corners[-1][1]), abs=1e-6)
    assert (session.joint("right_azimuth"), session.joint("right_wrist_yaw")) == approx(corners[-1], abs=0.005)


def test_faster_than_real_time_a_stick_is_held_by_the_wall_clock(monkeypatch):
    session, now_s = Session(), [0.0]
    monkeypatch.setattr("rov_sim.topics.intake.time.monotonic", lambda: now_s[0])
    session.intake = Intake(WORLD, None, hurried=True)
    session.tick(stick(0), stick(1))
    assert session.tick(times=200)[0] > 0
    now_s[0] = 0.6
    assert not session.tick(times=26).any()


def test_the_winch_topic_pays_out_until_it_goes_stale_and_a_latch_without_a_dock_is_reported():
    world = load_scenario("wellhead")
    runner, intake, names = Runner(world, 0), Intake(world, None), topics.VehicleTopics(world, 0)
    commands = [
        (names.winch_cmd, cdr.encode(names.winch_cmd.type, 0.2)),
        (names.latch_cmd, cdr.encode(names.latch_cmd.type, True)),
    ]
    inputs = intake.inputs(1, commands)
    assert "rov has no dock" in inputs.warnings[0]
    runner.step(inputs)
    for tick in range(2, 100):
        runner.step(intake.inputs(tick, []))
    assert runner.signals[TetherState].readings_of(0)["length_m"] == approx(75 + 0.2 * 0.5)
