"""Stands in for the thruster_allocation node of a BlueROV2 Heavy, with a plain mixer as ArduSub has.

    rov-sim run pool --external thruster_allocation
    python examples/allocate_with_rclpy.py

The sticks and the autopilots go on working: what they ask for comes here, on `wrench_demand`.
"""

from contextlib import suppress

import numpy as np
import rclpy
from geometry_msgs.msg import WrenchStamped
from rclpy.executors import ExternalShutdownException
from std_msgs.msg import Float64MultiArray

FULL = np.array([120, 120, 160, 35, 20, 22])
"""The wrench that takes full power, axis by axis: N and N m."""
MIX = np.array(
    [  # a row for each thruster: ahead, port, up, roll, pitch, yaw
        [-1, -1, 0, 0, 0, -1],
        [-1, 1, 0, 0, 0, 1],
        [1, -1, 0, 0, 0, 1],
        [1, 1, 0, 0, 0, -1],
        [0, 0, -1, 1, 1, 0],
        [0, 0, -1, -1, 1, 0],
        [0, 0, -1, 1, -1, 0],
        [0, 0, -1, -1, -1, 0],
    ]
)
DEADBAND = 0.07


def allocate(demand: WrenchStamped) -> None:
    force, torque = demand.wrench.force, demand.wrench.torque
    shares = MIX @ ([force.x, force.y, force.z, torque.x, torque.y, torque.z] / FULL)
    shares /= max(np.abs(shares).max(), 1.0)
    publisher.publish(Float64MultiArray(data=DEADBAND * np.sign(shares) + (1 - DEADBAND) * shares))


if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node("thruster_allocation")
    publisher = node.create_publisher(Float64MultiArray, "rov/thrusters/cmd", 10)
    node.create_subscription(WrenchStamped, "rov/wrench_demand", allocate, 10)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
