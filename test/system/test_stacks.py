"""Other people's ROS nodes: services, parameters, names, lock-step and stand-ins."""

import json
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from pytest import approx

from bags import heard, read_bag
from builders import EXAMPLES
from commands import Session, result_of, session, wait_for
from ros_peer import peer
from rov_sim.catalog import load_scenario
from rov_sim.planning.links import plan_links
from rov_sim.planning.options import RunOptions

pytestmark = [pytest.mark.ros, pytest.mark.xdist_group("sessions")]


def seconds(stamp):
    return stamp.sec + stamp.nanosec / 1e9


def call(user, kind, name, **fields):
    client = user.node.create_client(kind, name)
    assert client.wait_for_service(30), name
    time.sleep(0.1)  # for the service to find this client too
    future = client.call_async(kind.Request(**fields))
    user.spin_until(future.done, name)
    return future.result()


def parameters(**values):
    from rclpy.parameter import Parameter

    return [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]


@contextmanager
def example(name):
    with subprocess.Popen([sys.executable, EXAMPLES / name], stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_services_step_place_and_reset_a_paused_session_in_a_namespace(tmp_path):
    from nav_msgs.msg import Odometry
    from rcl_interfaces.srv import DescribeParameters, SetParametersAtomically
    from rosgraph_msgs.msg import Clock
    from sensor_msgs.msg import Imu, JointState
    from std_msgs.msg import Float64
    from std_srvs.srv import SetBool, Trigger

    world = {"schema_version": 1, "kind": "scenario", "step_s": 0.01, "ocean": {"depth_m": 30, "density_kg_m3": 1007.5}}
    (tmp_path / "w.yaml").write_text(json.dumps(world | {"vehicles": [{"model": "bluerov2-heavy"}]}))
    names = ("--namespace", "sim", "--remap", "rov/imu/data:=/imu", "--hooks", EXAMPLES / "hooks.py")
    with (
        session(tmp_path, "run", "w.yaml", "--headless", "--paused", *names, "--record", "bag") as running,
        peer() as user,
    ):

        def ask(kind, name, **fields):
            return call(user, kind, f"/sim/{name}", **fields)

        def configure(name, **values):
            return ask(SetParametersAtomically, name, parameters=parameters(**values)).result

        def step_to(time_s):
            assert ask(Trigger, "session/step").success
            user.spin_until(lambda: odometry and seconds(odometry[-1].header.stamp) == time_s, "the last odometry")
            return odometry[-1]

        clock, imu = user.listen(Clock, "/clock", 500), user.listen(Imu, "/imu", 500)
        odometry, own = (
            user.listen(Odometry, "/sim/rov/ground_truth/odom", 500),
            user.listen(JointState, "/sim/rov/temperature"),
        )
        depth = user.node.create_publisher(Float64, "/sim/rov/autopilot/depth_m", 1)
        described = ask(DescribeParameters, "conductor/describe_parameters", names=["speed", "step_s"]).descriptors
        assert [(bool(one.description), one.read_only) for one in described] == [(True, False), (True, True)]
        assert "from 1" in configure("conductor/set_parameters_atomically", steps_per_call=0).reason
        assert configure("conductor/set_parameters_atomically", steps_per_call=100, speed=0.0).successful
        user.spin_until(lambda: all(one.get_publisher_count() for one in user.node.subscriptions), "discovery")
        assert "Did you mean position_m" in configure("session/set_pose", position=[0.0, 0.0, -5.0]).reason
        assert configure("session/set_pose", position_m=[5.0, 10.0, -20.0], rpy_deg=[0, 0, 60]).successful
        time.sleep(0.5)

        pose = step_to(1).pose.pose
        user.spin_until(lambda: len(imu) >= 50 and len(clock) >= 100 and len(own) == 2, "every sample")
        assert [seconds(one.clock) for one in clock] == approx(np.arange(1, 101) / 100)
        assert [seconds(one.header.stamp) for one in imu] == approx(np.arange(1, 51) / 50)
        assert (pose.position.x, pose.position.y, pose.position.z) == approx((5, 10, -20), abs=0.01)
        assert (pose.orientation.z, pose.orientation.w) == approx((0.5, 0.75**0.5), abs=1e-3)
        assert own[-1].position[0] == approx(8, abs=0.1)

        assert configure("session/set_current", current_m_s=[0.0, 0.3, 0.0]).successful
        assert configure("conductor/set_parameters_atomically", steps_per_call=600).successful
        depth.publish(Float64(data=19.0))
        time.sleep(0.2)
        drifted = step_to(7).pose.pose.position
        assert (drifted.y > 10.4, drifted.z) == (True, approx(-19, abs=0.15))
        assert ask(Trigger, "session/reset").success
        user.spin_until(lambda: seconds(odometry[-1].header.stamp) == 0, "the reset")
        assert odometry[-1].pose.pose.position.z == -10
        assert ask(SetBool, "session/pause", data=False).success
        assert "Pause it first" in ask(Trigger, "session/step").message
        assert running.finish(signal.SIGINT)[0] == 0
    assert "/rov/imu/data" in read_bag(tmp_path / "bag")
    assert result_of("replay", tmp_path / "bag", "--verify")["identical"]


def test_in_lock_step_a_slow_controller_flies_the_same_track_and_a_dead_one_is_named(tmp_path):
    from geometry_msgs.msg import WrenchStamped
    from nav_msgs.msg import Odometry

    def flown(sleep_s, *options, answers=1000):
        stepping = ("--lock-step", "cmd_wrench", "--lock-step-on", "ground_truth/odom", "--speed", "max")
        running = Session(
            tmp_path, ["run", "pool", "--headless", "--no-record", "--duration", 0.3, *stepping, *options], {}
        )
        with peer() as user:
            publisher, given = user.node.create_publisher(WrenchStamped, "/rov/cmd_wrench", 1), []

            def answer(odometry):
                time.sleep(sleep_s)
                given.append(command := WrenchStamped())
                command.wrench.force.x = 60 - 400 * odometry.twist.twist.linear.x
                if len(given) <= answers:
                    publisher.publish(command)

            user.node.create_subscription(Odometry, "/rov/ground_truth/odom", answer, 1)
            try:
                user.spin_until(lambda: running.process.poll() is not None, "the end", timeout_s=200)
            finally:
                running.process.kill()
        return running.finish()

    (_, quick), (_, slow) = flown(0, "--one-node"), flown(0.2)
    assert quick["vehicle"]["distance_m"] > 0.01
    assert quick["state_digest"] == slow["state_digest"]
    status, failed = flown(0, "--one-node", "--lock-step-timeout", 1, answers=3)
    assert status == 1
    assert "timed out at 0.060 s: /peer sent nothing on /rov/cmd_wrench for 1 s" in failed["error"]


def test_the_example_stack_passes_the_box_pattern_on_its_own_navigation(tmp_path):
    source = (EXAMPLES / "navigate_with_rclpy.py").read_text()
    assert not re.search(r"rov_sim|ground_truth|navigation/|cmd_vel", source)
    options = ("--headless", "--speed", "max", "--no-record", "--one-node", "--no-truth-tf")
    with example("navigate_with_rclpy.py") as stack:
        score = result_of("run", "box-pattern", *options, "--lock-step", "cmd_wrench", "--lock-step-on", "imu/data")[
            "score"
        ]
        assert stack.wait(30) == 0
    assert (score["passed"], score["percent"]) == (True, 100)


def test_a_users_allocator_serves_our_autopilots_and_their_teleop_and_servo_are_obeyed(tmp_path):
    from geometry_msgs.msg import Twist
    from sensor_msgs.msg import JointState

    steps = [{"duration_s": 1.5, "surge": 0.3, "yaw": 0.5}, {"duration_s": 4}]
    (tmp_path / "p.yaml").write_text(json.dumps({"schema_version": 1, "kind": "pilot", "steps": steps}))
    options = ("run", "pool", "--headless", "--speed", "max", "--no-record", "--pilot", tmp_path / "p.yaml")
    stepping = ("--lock-step", "thrusters/cmd", "--lock-step-on", "wrench_demand", "--one-node")
    with example("allocate_with_rclpy.py"):
        theirs = result_of(*options, "--external", "thruster_allocation", *stepping)
    ours = result_of(*options, "--in-process")
    assert theirs["state_digest"] != ours["state_digest"]
    assert theirs["vehicle"]["heading_deg"] == approx(ours["vehicle"]["heading_deg"], abs=5)
    assert theirs["vehicle"]["depth_m"] == approx(3, abs=0.1)

    outside = ("--external", "joy_teleop", "--external", "arm_servo", "--speed", 3, "--record", "bag")
    with session(tmp_path, "run", "training-ground", "--headless", *outside) as running, peer() as user:
        sticks = user.node.create_publisher(Twist, "/rov/cmd_pilot", 1)
        servo, joints = (
            user.node.create_publisher(JointState, "/rov/joints/cmd", 1),
            user.listen(JointState, "/rov/joint_states"),
        )
        demands, ahead = user.listen(JointState, "/rov/joint_demand"), Twist()
        ahead.linear.x = 0.5

        def send():
            sticks.publish(ahead)
            servo.publish(JointState(name=["left_boom"], position=[0.1]))

        def arrived():
            return joints and joints[-1].position[joints[-1].name.index("left_boom")] == approx(0.1, abs=0.01)

        user.spin_until(lambda: demands and arrived(), "the joint", send)
        wait_for(lambda: {"joy_teleop_relay", "arm_servo_relay", "tether"} <= set(user.node.get_node_names()), "names")
        assert running.finish(signal.SIGINT)[1]["vehicle"]["top_speed_m_s"] > 0.2


def test_without_truth_tf_nothing_places_the_vehicle_and_its_own_frames_remain():
    def parents(**options):
        world = plan_links(RunOptions(**options), load_scenario("pool"))[0]
        messages = heard(world.model_dump(mode="json", exclude_defaults=True), 0.1, "/tf")
        return {
            one.child_frame_id: one.header.frame_id
            for tf in (*messages["/tf"], *messages["/tf_static"])
            for one in tf.transforms
        }

    whole, without = parents(), parents(no_truth_tf=True)
    assert dict(whole.items() - without.items()) == {"base_link": "odom", "odom": "map"}
    assert without.items() >= {"odom_ned": "odom", "map_ned": "map", "base_link_fsd": "base_link"}.items()
