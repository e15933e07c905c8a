"""HoloOcean's sensors: our noise-free readings in its frames and shapes, with the noise that its options describe."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rov_sim.holoocean import axes, options
from rov_sim.holoocean.config import SensorConfig
from rov_sim.holoocean.hulls import Hull
from rov_sim.observation import Observation
from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.fields import FieldError

Cast = Callable[[Array, Array, float], float]
"""From a point along a direction, both in our world: the range of what is hit, or else the most that is given."""


class SensorFrame:
    """A sensor's own frame in HoloOcean's world, on one tick."""

    def __init__(
        self, seen: Observation, offset_m: Array, turn: Array, random: np.random.Generator, cast: Cast
    ) -> None:
        self.seen, self.random, self._cast = seen, random, cast
        body = seen.dynamics
        self._lever = axes.TO_NWU @ body.rotation @ offset_m
        self.position_m = axes.TO_NWU @ body.position_m + self._lever
        self.rotation = axes.TO_NWU @ body.rotation @ turn
        self.spin = axes.TO_NWU @ body.angular_velocity_rad_s
        self.spin_rate = axes.TO_NWU @ body.angular_acceleration_rad_s2

    @cached_property
    def velocity_m_s(self) -> Array:
        return axes.TO_NWU @ self.seen.dynamics.velocity_m_s + frames.cross_matrix(self.spin) @ self._lever

    @property
    def acceleration_m_s2(self) -> Array:
        swing = frames.cross_matrix(self.spin_rate) + np.linalg.matrix_power(frames.cross_matrix(self.spin), 2)
        return axes.TO_NWU @ self.seen.dynamics.acceleration_m_s2 + swing @ self._lever

    def noise(self, shape: Array) -> Array:
        return shape @ self.random.standard_normal(len(shape))

    def ranges_m(self, directions: Array, most_m: float) -> Array:
        origin = axes.TO_ENU @ self.position_m
        return np.array([self._cast(origin, way, most_m) for way in directions @ (axes.TO_ENU @ self.rotation).T])


class Sensor:
    OPTIONS: type[options.NoOptions] = options.NoOptions

    def __init__(self, config: SensorConfig, settings: Any, hull: Hull, own_name: str) -> None:
        """`own_name` is that of our sensor behind it, if it needs one. Raises `FieldError`."""
        self.settings, self.own_name = settings, own_name
        place_m, rpy_deg = hull.socket(config.socket)
        socket = frames.rotation_from_rpy_deg(rpy_deg)
        self.offset_m = place_m + socket @ config.location
        self.turn = socket @ frames.rotation_from_rpy_deg(config.rotation)
        self.start()

    def start(self) -> None:
        """At each reset."""

    def fitting(self) -> dict[str, Any]:
        """The keys of our sensor behind it, but for its name, place and rate."""
        return {}

    def read(self, now: SensorFrame) -> ArrayLike | None:
        """None if it has nothing to give."""
        raise NotImplementedError


class Pose(Sensor):
    def read(self, now: SensorFrame) -> Array:
        return np.block([[now.rotation, now.position_m[:, None]], [np.eye(4)[3]]])


class Orientation(Sensor):
    def read(self, now: SensorFrame) -> Array:
        return now.rotation


class Rotation(Sensor):
    def read(self, now: SensorFrame) -> Array:
        return axes.rpy_deg(now.rotation)


class Velocity(Sensor):
    def read(self, now: SensorFrame) -> Array:
        return now.velocity_m_s


class Collision(Sensor):
    def read(self, now: SensorFrame) -> NDArray[np.bool_]:
        return np.array([np.abs(now.seen.forces["contact"]).max() > 1e-3])


class Dynamics(Sensor):
    OPTIONS = options.Dynamics

    def start(self) -> None:
        if self.settings.UseCOM:
            self.offset_m = np.zeros(3)
            self.turn = np.eye(3)

    def read(self, now: SensorFrame) -> Array:
        attitude = axes.rpy_deg(now.rotation) if self.settings.UseRPY else frames.quaternion_from_rotation(now.rotation)
        return np.concatenate(
            [now.acceleration_m_s2, now.velocity_m_s, now.position_m, now.spin_rate, now.spin, attitude]
        )


class Location(Sensor):
    OPTIONS: type[options.NoOptions] = options.Noisy

    def start(self) -> None:
        self._noise = self.settings.noise("", 3)

    def read(self, now: SensorFrame) -> Array | None:
        return now.position_m + now.noise(self._noise)


class Gps(Location):
    OPTIONS = options.Gps

    def start(self) -> None:
        self._noise = self.settings.noise("", 3)
        self._reach = self.settings.noise("Depth", 1)

    def read(self, now: SensorFrame) -> Array | None:
        return super().read(now) if -now.position_m[2] < self.settings.Depth + now.noise(self._reach)[0] else None


class Magnetometer(Location):
    OPTIONS = options.Magnetometer

    def read(self, now: SensorFrame) -> Array:
        return now.rotation.T @ self.settings.MagneticVector + now.noise(self._noise)


class Depth(Sensor):
    OPTIONS = options.Noisy

    def start(self) -> None:
        self._noise = self.settings.noise("", 1)

    def read(self, now: SensorFrame) -> Array:
        return now.position_m[2:] + now.noise(self._noise)


class Imu(Sensor):
    OPTIONS = options.Imu

    def start(self) -> None:
        self._noises = [self.settings.noise(prefix, 3) for prefix in ("Accel", "AngVel", "AccelBias", "AngVelBias")]
        self._bias = np.zeros((2, 3))

    def fitting(self) -> dict[str, Any]:
        return {"type": "imu"}

    def read(self, now: SensorFrame) -> Array:
        sample = now.seen.sensors[self.own_name]
        errors = np.array([now.noise(shape) for shape in self._noises])
        self._bias = self._bias + errors[2:]
        measured = np.array([sample.linear_acceleration_m_s2, sample.angular_velocity_rad_s]) + errors[:2] + self._bias
        return np.vstack([measured, self._bias]) if self.settings.ReturnBias else measured


class Dvl(Sensor):
    OPTIONS = options.Dvl

    def start(self) -> None:
        self._beams = _cone(4, self.settings.Elevation - 90.0)
        self._mix = np.linalg.pinv(self._beams)
        self._speed_noise = self.settings.noise("Vel", 4)
        self._range_noise = self.settings.noise("Range", 4)

    def read(self, now: SensorFrame) -> Array:
        velocity = now.rotation.T @ now.velocity_m_s + self._mix @ now.noise(self._speed_noise)
        if not self.settings.ReturnRange:
            return velocity
        return np.append(velocity, now.ranges_m(self._beams, self.settings.MaxRange) + now.noise(self._range_noise))


class RangeFinder(Sensor):
    OPTIONS = options.RangeFinder

    def read(self, now: SensorFrame) -> Array:
        most_m = self.settings.LaserMaxDistance
        ranges_m = now.ranges_m(_cone(self.settings.LaserCount, self.settings.LaserAngle), most_m)
        return np.where(ranges_m < most_m, ranges_m, -1.0)


class Camera(Sensor):
    OPTIONS = options.Camera

    def fitting(self) -> dict[str, Any]:
        size_px = [self.settings.CaptureWidth, self.settings.CaptureHeight]
        return {"type": "camera", "size_px": size_px, "horizontal_fov_deg": self.settings.FovAngle}

    def read(self, now: SensorFrame) -> NDArray[np.uint8]:
        """Blue first, as its examples hand it to OpenCV."""
        rgb = now.seen.sensors[self.own_name].rgb
        return np.dstack([rgb[..., ::-1], np.full(rgb.shape[:2], 255, np.uint8)])


class ImagingSonar(Sensor):
    OPTIONS = options.Sonar

    def start(self) -> None:
        own = self.settings
        if own.MultiPath:
            raise FieldError("rov-sim does not support MultiPath. Remove it", "MultiPath")
        if own.RangeMin >= own.RangeMax:
            raise FieldError("must be above RangeMin", "RangeMax")
        self._bins = min(max(round(own.RangeBins * own.RangeMax / (own.RangeMax - own.RangeMin)), 16), 2048)
        centers_m = own.RangeMin + (np.arange(own.RangeBins) + 0.5) * (own.RangeMax - own.RangeMin) / own.RangeBins
        self._rows = (centers_m / own.RangeMax * self._bins).astype(int)

    def fitting(self) -> dict[str, Any]:
        own = self.settings
        fan = {"horizontal_fov_deg": own.Azimuth, "vertical_fov_deg": own.Elevation, "beams": own.AzimuthBins}
        reach = {"min_range_m": own.RangeMin, "max_range_m": own.RangeMax, "range_bins": self._bins}
        return {"type": "imaging_sonar", **fan, **reach}

    def read(self, now: SensorFrame) -> Array:
        image = now.seen.sensors[self.own_name].image[self._rows] / 255
        image *= 1 + now.random.normal(0.0, self.settings.MultSigma, image.shape)
        return (image + now.random.rayleigh(self.settings.AddSigma, image.shape)).clip(0.0, 1.0)


def _cone(count: int, elevation_deg: float) -> Array:
    """From straight ahead, round to port."""
    around = np.arange(count) * 2 * np.pi / count
    up = np.radians(elevation_deg)
    return np.column_stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.full(count, np.sin(up))])


SENSORS: dict[str, type[Sensor]] = {
    "CameraSensor": Camera,
    "CollisionSensor": Collision,
    "DepthSensor": Depth,
    "DVLSensor": Dvl,
    "DynamicsSensor": Dynamics,
    "GPSSensor": Gps,
    "ImagingSonar": ImagingSonar,
    "IMUSensor": Imu,
    "LocationSensor": Location,
    "MagnetometerSensor": Magnetometer,
    "OrientationSensor": Orientation,
    "PoseSensor": Pose,
    "RangeFinderSensor": RangeFinder,
    "RGBCamera": Camera,
    "RotationSensor": Rotation,
    "VelocitySensor": Velocity,
}
