"""Flies to a point with nothing but rclpy and standard messages.

Start a session that waits for commands, then this, in the same environment:

    rov-sim run --headless --pilot idle
    python examples/steer_with_rclpy.py -14 2 -75
"""

import math
import sys

import rclpy
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data


class GoTo(Node):  # type: ignore[misc]
    def __init__(self, goal: list[float]) -> None:
        super().__init__("go_to")
        self.goal, self.distance_m = goal, math.inf
        self.publisher = self.create_publisher(Twist, "/rov/cmd_vel", 10)
        self.create_subscription(Odometry, "/rov/ground_truth/odom", self.steer, qos_profile_sensor_data)

    def steer(self, odometry: Odometry) -> None:
        at, q = odometry.pose.pose.position, odometry.pose.pose.orientation
        east, north, up = self.goal[0] - at.x, self.goal[1] - at.y, self.goal[2] - at.z
        yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
        self.distance_m = math.hypot(east, north, up)
        gain = 0.5 / max(self.distance_m, 1.0)  # 0.5 m/s, easing off in the last metre
        command = Twist()
        command.linear.x = gain * (east * math.cos(yaw) + north * math.sin(yaw))
        command.linear.y = gain * (north * math.cos(yaw) - east * math.sin(yaw))
        command.linear.z = gain * up
        self.publisher.publish(command)


if __name__ == "__main__":
    rclpy.init()
    node = GoTo([float(value) for value in sys.argv[1:4]])
    while node.distance_m > 0.2:
        rclpy.spin_once(node)
    print(f"Arrived, {node.distance_m:.2f} m from the goal.")
    rclpy.shutdown()
