"""The messages of sensors, cameras and sonars."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rov_sim_core.arrays import Array
from rov_sim_messages.readings import UNMEASURED
from rov_sim_messages.wire import topics
from rov_sim_messages.wire.cdr import encode, header, message
from rov_sim_messages.wire.messages import WORLD_FRAME, pose, quaternion_of, vector
from rov_sim_messages.wire.templates import from_template

_ULTRASOUND = 0
_IDENTITY, _ANGULAR = np.eye(3).ravel(), np.diag([0.0, 0, 0, 1, 1, 1])
_UNTURNED, _UNKNOWN = np.array([0.0, 0, 0, 1]), np.array([-1.0, *[0.0] * 8])
_ENCODINGS = {"uint8": "mono8", "uint16": "mono16", "float32": "32FC1"}


def _diagonal(variance: float) -> Array:
    return variance * _IDENTITY


def six_by_six(linear: ArrayLike, angular: float = UNMEASURED) -> Array:
    """`linear` is a 3 x 3 covariance, and `angular` the variance about each axis."""
    covariance = _ANGULAR * angular
    covariance[:3, :3] = linear
    return covariance.ravel()


def imu(time_ns: int, frame: str, quaternion: Array | None, spin: Array, force: Array, variances: Array) -> bytes:
    """The variances are in the order of the values. With no orientation, its covariance starts with -1 (REP-145)."""
    of_turn, of_spin, of_force = variances[:, None] * _IDENTITY
    turn = (_UNTURNED, _UNKNOWN) if quaternion is None else (quaternion, of_turn)
    return _imu(time_ns, frame, *turn, spin, of_spin, force, of_force)


@from_template
def _imu(time_ns: int, frame: str, *parts: Array) -> bytes:
    turn, of_turn, spin, of_spin, force, of_force = parts
    fields = quaternion_of(turn), of_turn, vector(spin), of_spin, vector(force), of_force
    return encode("sensor_msgs/msg/Imu", header(time_ns, frame), *fields)


def magnetic_field(time_ns: int, frame: str, field_t: Array, variance: float) -> bytes:
    return encode("sensor_msgs/msg/MagneticField", header(time_ns, frame), vector(field_t), _diagonal(variance))


def fluid_pressure(time_ns: int, frame: str, pressure_pa: float, variance: float) -> bytes:
    return encode("sensor_msgs/msg/FluidPressure", header(time_ns, frame), pressure_pa, variance)


def position(time_ns: int, position_m: ArrayLike, covariance: ArrayLike) -> bytes:
    return _position(time_ns, np.asarray(position_m, float), six_by_six(covariance))


@from_template
def _position(time_ns: int, position_m: Array, covariance: Array) -> bytes:
    placed = message("geometry_msgs/msg/PoseWithCovariance", pose(position_m, _UNTURNED), covariance)
    return encode(topics.POSE, header(time_ns, WORLD_FRAME), placed)


def velocity(time_ns: int, frame: str, velocity_m_s: Array, covariance: Array) -> bytes:
    return _velocity(time_ns, frame, velocity_m_s, six_by_six(covariance))


@from_template
def _velocity(time_ns: int, frame: str, velocity_m_s: Array, covariance: Array) -> bytes:
    twist = message("geometry_msgs/msg/Twist", vector(velocity_m_s), vector((0, 0, 0)))
    moving = message("geometry_msgs/msg/TwistWithCovariance", twist, covariance)
    return encode(topics.TWIST, header(time_ns, frame), moving)


def echo_range(
    time_ns: int, frame: str, range_m: float, variance: float, limits_m: tuple[float, float], beam_rad: float = 0.0
) -> bytes:
    return encode(topics.RANGE, header(time_ns, frame), _ULTRASOUND, beam_rad, *limits_m, range_m, variance)


def image(time_ns: int, frame: str, pixels: NDArray[Any]) -> bytes:
    height, width = pixels.shape[:2]
    encoding = "rgb8" if pixels.ndim == 3 else _ENCODINGS[pixels.dtype.name]
    data = np.ascontiguousarray(pixels).view(np.uint8).ravel()
    return encode(topics.IMAGE, header(time_ns, frame), height, width, encoding, 0, data.size // height, data)


def compressed_image(time_ns: int, frame: str, image_format: str, content: bytes) -> bytes:
    return encode(topics.COMPRESSED, header(time_ns, frame), image_format, np.frombuffer(content, np.uint8))


def camera_info(time_ns: int, frame: str, size_px: tuple[int, int], matrix: Array) -> bytes:
    return encode(
        "sensor_msgs/msg/CameraInfo",
        *(header(time_ns, frame), size_px[1], size_px[0], "plumb_bob", np.zeros(5)),
        *(matrix.ravel(), np.eye(3).ravel(), np.column_stack([matrix, np.zeros(3)]).ravel(), 0, 0),
        message("sensor_msgs/msg/RegionOfInterest", 0, 0, 0, 0, False),
    )


def scan(
    time_ns: int,
    frame: str,
    bearings_rad: tuple[float, float],
    period_s: float,
    limits_m: tuple[float, float],
    ranges_m: Array,
    intensities: Array,
) -> bytes:
    """`bearings_rad` is that of the first beam, and the step to the next."""
    first, step = bearings_rad
    return encode(
        "sensor_msgs/msg/LaserScan",
        *(header(time_ns, frame), first, first + step * (len(ranges_m) - 1), step, 0.0, period_s, *limits_m),
        *(ranges_m.astype(np.float32), intensities.astype(np.float32)),
    )
