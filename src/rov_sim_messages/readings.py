"""What the sensors and the estimator give: as rows of `SensorState`, and as Python objects."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Array, Row
from rov_sim_files.sensor import SENSORS_FOR, Altimeter, Dvl, Imu, Magnetometer, NavigationSensor, Pressure, Usbl

SAMPLE = np.dtype(
    [
        ("time_s", float),  # NaN before the first has come
        ("fresh", float),  # 1 on the tick on which it arrives
        ("valid", float),
        ("value", float, 3),  # specific force, field, velocity or position; or pressure and depth
        ("second", float, 3),  # an IMU's angular velocity, or a DVL's velocity through the water
        ("pose", float, 7),  # of which an IMU gives the quaternion
        ("altitude_m", float),
        ("ranges_m", float, 4),
        ("covariance", float, (3, 3)),  # of `value`, where it varies
    ]
)
UNMEASURED = 1e6
"""The variance of what a pose or a twist has room for, but nothing measures."""
KNOWN = tuple(SENSORS_FOR)
ESTIMATE = np.dtype(
    [
        ("pose", float, 7),
        ("twist", float, 6),
        ("altitude_m", float),
        ("known", float, len(KNOWN)),  # 1 for each that its sensors are giving
        ("variance", float, 6),  # of the position, and of the velocity in the world's axes
    ]
)


@cache
def beam_directions(dvl: Dvl) -> Array:
    """Front port, aft port, aft starboard and front starboard."""
    lean, corners = np.radians(dvl.beam_angle_deg), np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) / np.sqrt(2)
    return np.column_stack([np.sin(lean) * corners, np.full(4, -np.cos(lean))])


@cache
def four_beam_covariance(dvl: Dvl) -> Array:
    beams = beam_directions(dvl)
    shape = np.linalg.inv(beams.T @ beams)
    return dvl.variance("{}_m_s") * shape / shape[0, 0]


@dataclass(frozen=True)
class Sample:
    time_s: float
    """When it was taken."""


@dataclass(frozen=True)
class ImuSample(Sample):
    linear_acceleration_m_s2: Array
    angular_velocity_rad_s: Array
    quaternion_xyzw: Array | None


@dataclass(frozen=True)
class MagnetometerSample(Sample):
    magnetic_field_t: Array


@dataclass(frozen=True)
class PressureSample(Sample):
    pressure_pa: float
    depth_m: float


@dataclass(frozen=True)
class AltimeterSample(Sample):
    valid: bool
    altitude_m: float


@dataclass(frozen=True)
class DvlSample(Sample):
    valid: bool
    velocity_m_s: Array
    covariance: Array
    altitude_m: float
    ranges_m: Array
    water_velocity_m_s: Array


@dataclass(frozen=True)
class UsblSample(Sample):
    valid: bool
    position_m: Array
    covariance: Array


@dataclass(frozen=True)
class Ping(Sample):
    image: NDArray[np.uint8]
    """A row for each range bin, from zero out, and a column for each beam."""
    bearings_rad: Array
    """Of each beam, anticlockwise from the sonar's +x."""
    beam_rad: float
    """From one beam to the next."""
    ranges_m: Array
    """Of the strongest echo in each beam, or infinity."""
    max_range_m: float


@dataclass(frozen=True)
class ModelSample(Sample):
    """From a sensor of the user's own."""

    values: Array


ModelSamples = Mapping[tuple[int, str], ModelSample | None]
"""By the vehicle's index and the sensor's name."""


def read_sample(sensor: NavigationSensor, row: Row) -> Sample | None:
    sample = row.copy()
    time_s, valid, value = float(sample["time_s"]), bool(sample["valid"]), sample["value"]
    if np.isnan(time_s):
        return None
    match sensor:
        case Imu():
            return ImuSample(time_s, value, sample["second"], sample["pose"][3:] if sensor.orientation else None)
        case Magnetometer():
            return MagnetometerSample(time_s, value)
        case Pressure():
            return PressureSample(time_s, float(value[0]), float(value[1]))
        case Altimeter():
            return AltimeterSample(time_s, valid, float(sample["altitude_m"]))
        case Dvl():
            beams = float(sample["altitude_m"]), sample["ranges_m"], sample["second"]
            return DvlSample(time_s, valid, value, sample["covariance"], *beams)
        case Usbl():
            return UsblSample(time_s, valid, value, sample["covariance"])
