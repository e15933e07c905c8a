"""Every topic's name and type."""

from rov_sim_core.files.scenario import Body, Scenario
from rov_sim_core.link import Topic
from rov_sim_core.signals import FORCES

TEXT = "std_msgs/msg/String"
NUMBERS = "std_msgs/msg/Float64MultiArray"
WRENCH = "geometry_msgs/msg/WrenchStamped"
JOINT_STATE = "sensor_msgs/msg/JointState"

CLOCK = Topic("/clock", "rosgraph_msgs/msg/Clock")
TF = Topic("/tf", "tf2_msgs/msg/TFMessage")
TF_STATIC = Topic("/tf_static", TF.type, latched=True)
DIAGNOSTICS = Topic("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray")
JOY = Topic("/joy", "sensor_msgs/msg/Joy")
KEYBOARD = Topic("/joy_keyboard", JOY.type)

MANIFEST = Topic("/session/manifest", TEXT, latched=True)
SNAPSHOT = Topic("/session/snapshot", TEXT)
SUMMARY = Topic("/session/summary", TEXT)
LATCH = Topic("/internal/latch", TEXT)


def odometry(body: Body) -> Topic:
    """A loose object has this topic alone."""
    return Topic(f"/{body.name}/ground_truth/odom", "nav_msgs/msg/Odometry")


class VehicleTopics:
    """The topics under one vehicle's name."""

    def __init__(self, scenario: Scenario, index: int) -> None:
        vehicle = scenario.vehicles[index]

        def topic(name: str, type_name: str, latched: bool = False) -> Topic:
            return Topic(f"/{vehicle.name}/{name}", type_name, latched)

        twist = "geometry_msgs/msg/TwistStamped" if scenario.topics.stamped_cmd_vel else "geometry_msgs/msg/Twist"
        self.cmd_wrench = topic("cmd_wrench", WRENCH)
        self.cmd_vel = topic("cmd_vel", twist)
        self.thrusters_cmd = topic("thrusters/cmd", NUMBERS)
        self.trajectories = {
            arm.name: topic(f"arms/{arm.name}/joint_trajectory", "trajectory_msgs/msg/JointTrajectory")
            for arm in vehicle.model.arms
        }
        self.odom = odometry(vehicle)
        self.accel = topic("ground_truth/accel", "geometry_msgs/msg/AccelStamped")
        self.forces = {
            kind: topic("tether/wrench" if kind == "tether" else f"forces/{kind}", WRENCH)
            for kind in FORCES
            if kind != "external" and (kind != "tether" or vehicle.tether)
        }
        self.joint_states = topic("joint_states", JOINT_STATE)
        self.thrusters_state = topic("thrusters/state", JOINT_STATE)
        self.tether_points = topic("tether/points", "sensor_msgs/msg/PointCloud2")
        self.tether_status = topic("tether/status", DIAGNOSTICS.type)
        self.winch_cmd = topic("winch/cmd", "std_msgs/msg/Float64")
        self.latch_cmd = topic("latch/cmd", "std_msgs/msg/Bool")
        self.markers = topic("markers", "visualization_msgs/msg/MarkerArray")
        self.robot_description = topic("robot_description", TEXT, latched=True)


def vehicle_topics(scenario: Scenario) -> list[VehicleTopics]:
    return [VehicleTopics(scenario, index) for index in range(len(scenario.vehicles))]


def edge(component: str) -> Topic:
    return Topic(f"/internal/{component}", NUMBERS)
