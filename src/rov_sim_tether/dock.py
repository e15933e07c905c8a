"""The latch between a vehicle and its TMS. The plant does the holding."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.tether import Dock
from rov_sim_messages.signals import PlantState

MOST_TILT_DEG = 20.0


def relative_yaw_rad(carrier_pose: Array, pose: Array) -> float:
    carrier, own = (frames.rotation_from_quaternion(one[3:]) for one in (carrier_pose, pose))
    return float(frames.rpy_from_rotation(carrier.T @ own)[2])


def why_not_caught(dock: Dock, plant: PlantState, carrier: int, vehicle: int) -> str | None:
    above, below = (frames.rotation_from_quaternion(plant.pose[index, 3:]) for index in (carrier, vehicle))
    seat = plant.pose[carrier, :3] + above @ dock.position_m
    seat_velocity = above @ (plant.twist[carrier, :3] + np.cross(plant.twist[carrier, 3:], dock.position_m))
    if np.linalg.norm(plant.pose[vehicle, :3] - seat) > dock.reach_m:
        return f"it must come within {dock.reach_m:g} m of its seat"
    if np.linalg.norm(below @ plant.twist[vehicle, :3] - seat_velocity) > dock.max_speed_m_s:
        return f"it must close at under {dock.max_speed_m_s:g} m/s"
    if above[:, 2] @ below[:, 2] < math.cos(math.radians(MOST_TILT_DEG)):
        return f"it must be level with its dock to within {MOST_TILT_DEG:g} degrees"
    return None
