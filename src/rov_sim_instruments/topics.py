"""How a sensor declares a topic, and says what goes into its messages. `rov_sim_messages` encodes them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol

import numpy as np

from rov_sim_core.arrays import Array, Row

CLOUD = "sensor_msgs/msg/PointCloud2"
FLUID_PRESSURE = "sensor_msgs/msg/FluidPressure"
JOINT_STATE = "sensor_msgs/msg/JointState"
RANGE = "sensor_msgs/msg/Range"
POSE = "geometry_msgs/msg/PoseWithCovarianceStamped"
TWIST = "geometry_msgs/msg/TwistWithCovarianceStamped"
IMAGE = "sensor_msgs/msg/Image"
COMPRESSED = "sensor_msgs/msg/CompressedImage"

UNMEASURED = 1e6
"""The variance of what a pose or a twist has room for, but nothing measures."""
UNTURNED = np.array([0.0, 0.0, 0.0, 1.0])
_IDENTITY = np.eye(3).ravel()
_NOTHING_MEASURED = UNMEASURED * np.eye(6)


class Echo(NamedTuple):
    """For a `Range`."""

    range_m: float
    variance: float
    limits_m: tuple[float, float]
    beam_rad: float = 0.0


class Cloud(NamedTuple):
    """For a `PointCloud2`."""

    columns: tuple[str, ...]
    rows: Array


Content = Array | Echo | Cloud | Mapping[str, float]
"""An array is for a message that has only float64s after its header: all of them, in order.

A mapping is for a `JointState`: its names and positions.
"""


class Water(Protocol):
    """What a message may need of the scenario's ocean."""

    @property
    def density_kg_m3(self) -> float: ...

    @property
    def gravity_m_s2(self) -> float: ...


class SensorTopic(NamedTuple):
    name: str
    """Under the vehicle's. Here and in `frame`, `{}` stands for the sensor's name."""
    type: str
    content: Callable[[Any, Row, Water], Content | None] | None = None
    """From the sensor and its sample. It gives None if there is nothing to say. Cameras and sonars have none."""
    frame: str | None = "{}_link"
    """None for the world's."""
    name_of_first: str | None = None
    """In place of `name`, for a vehicle's first sensor of the kind."""

    def name_for(self, sensor: str, is_first: bool) -> str:
        return self.name_of_first if is_first and self.name_of_first else self.name.format(sensor)


def diagonal(variance: float) -> Array:
    """A 3 x 3 covariance, row after row."""
    return variance * _IDENTITY


def position_numbers(position_m: Array, covariance: Array) -> Array:
    """For a `POSE`."""
    return np.concatenate([position_m, UNTURNED, _six_by_six(covariance)])


def velocity_numbers(velocity_m_s: Array, covariance: Array) -> Array:
    """For a `TWIST`."""
    return np.concatenate([velocity_m_s, np.zeros(3), _six_by_six(covariance)])


def _six_by_six(linear: Array) -> Array:
    covariance = _NOTHING_MEASURED.copy()
    covariance[:3, :3] = linear
    return covariance.ravel()
