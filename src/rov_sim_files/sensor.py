"""Sensors in a vehicle file. Every error is a standard deviation, and zero unless it is given."""

import math
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rov_sim_core.fields import (
    ORIGIN,
    Block,
    FieldError,
    Fraction,
    NonNegative,
    Positive,
    TopicName,
    Vector,
)

DOWNWARD = 0.7
"""The cosine of about 45 degrees."""
Reach = Annotated[Positive, Field(le=12_000)]


class Mounted(Block):
    name: TopicName
    """Its name in topics and frames."""
    position_m: Vector = ORIGIN
    """In the body frame."""
    rpy_deg: Vector = ORIGIN
    """Its attitude."""

    @property
    def faces_down(self) -> bool:
        """Whether its -z is near enough to the hull's for an echo along it to give the altitude."""
        roll, pitch, _ = map(math.radians, self.rpy_deg)
        return math.cos(roll) * math.cos(pitch) > DOWNWARD


class Sensor(Mounted):
    """What every sensor has."""

    rate_hz: Annotated[Positive, Field(ge=0.001)] = 10.0
    """Samples a second: at most one a tick."""
    latency_s: Annotated[NonNegative, Field(le=10)] = 0.0
    """From a sample's stamp to its arrival, rounded up to whole ticks."""

    def samples_by(self, tick: int, step_s: float) -> int:
        """The number of the latest sample. The first, at tick 0, is number 0."""
        return math.floor(tick * step_s * self.rate_hz + 1e-9)

    def is_due(self, tick: int, step_s: float) -> bool:
        return tick >= 0 and self.samples_by(tick, step_s) != self.samples_by(tick - 1, step_s)

    def sampled_at(self, tick: int, step_s: float) -> int:
        """The tick of the latest sample, which is negative before the first."""
        return math.ceil((self.samples_by(tick, step_s) - 1e-9) / (step_s * self.rate_hz))

    def sampled_after(self, tick: int, step_s: float) -> int:
        """The tick of the next sample."""
        return max(math.ceil((self.samples_by(tick, step_s) + 1 - 1e-9) / (step_s * self.rate_hz)), tick + 1)

    def latency_ticks(self, step_s: float) -> int:
        return math.ceil(self.latency_s / step_s - 1e-9)


class Measuring(Sensor):
    drift_time_s: Positive = 300.0
    """The correlation time of its drifts."""

    def errors(self, pattern: str) -> tuple[float, float, float]:
        """Noise, bias and drift, for keys such as `gyro_{}_rad_s`."""
        noise, bias, drift = (getattr(self, pattern.format(kind)) for kind in ("noise", "bias", "drift"))
        return noise, bias, drift

    def variance(self, pattern: str) -> float:
        return sum(error**2 for error in self.errors(pattern))

    @model_validator(mode="after")
    def _check_reach(self) -> Self:
        least, most = getattr(self, "min_range_m", 0.0), getattr(self, "max_range_m", math.inf)
        if least >= most:
            raise FieldError(f"must be above min_range_m, which is {least:g}", "max_range_m")
        return self


class Imu(Measuring):
    """Accelerometers and gyros. At rest with z up, it reads +g on z."""

    type: Literal["imu"]
    """What it is."""
    accel_noise_m_s2: NonNegative = 0.0
    """Of each sample: the noise density times the square root of `rate_hz`."""
    accel_bias_m_s2: NonNegative = 0.0
    """Drawn once for each run."""
    accel_drift_m_s2: NonNegative = 0.0
    """Wanders over `drift_time_s`."""
    gyro_noise_rad_s: NonNegative = 0.0
    """Of each sample."""
    gyro_bias_rad_s: NonNegative = 0.0
    """Drawn once for each run."""
    gyro_drift_rad_s: NonNegative = 0.0
    """Wanders over `drift_time_s`."""
    orientation: bool = True
    """Whether it also gives attitude and heading, as a gyrocompass does."""
    orientation_noise_deg: NonNegative = 0.0
    """Of each sample, about each axis."""
    orientation_bias_deg: NonNegative = 0.0
    """Drawn once for each run."""
    orientation_drift_deg: NonNegative = 0.0
    """Wanders over `drift_time_s`."""


class Magnetometer(Measuring):
    """It reads `ocean.magnetic_field_t`."""

    type: Literal["magnetometer"]
    """What it is."""
    noise_t: NonNegative = 0.0
    """Of each sample, on each axis."""
    bias_t: NonNegative = 0.0
    """Drawn once for each run."""
    drift_t: NonNegative = 0.0
    """Wanders over `drift_time_s`."""


class Pressure(Measuring):
    """Absolute pressure, with that of the waves, and the depth that follows from it."""

    type: Literal["pressure"]
    """What it is."""
    noise_pa: NonNegative = 0.0
    """Of each sample."""
    bias_pa: NonNegative = 0.0
    """Drawn once for each run."""
    drift_pa: NonNegative = 0.0
    """Wanders over `drift_time_s`."""


class Ranging(Measuring):
    min_range_m: NonNegative = 0.05
    """The least that it measures."""
    max_range_m: Reach = 50.0
    """The most."""
    noise_m: NonNegative = 0.0
    """Of each range."""
    bias_m: NonNegative = 0.0
    """Drawn once for each run."""
    drift_m: NonNegative = 0.0
    """Wanders over `drift_time_s`."""


class Altimeter(Ranging):
    """An echo sounder that looks along its own -z, and gives the nearest echo in its cone."""

    type: Literal["altimeter"]
    """What it is."""
    beam_deg: Annotated[NonNegative, Field(le=60)] = 6.0
    """The cone's whole angle."""
    dropout: Fraction = 0.0
    """The share of pings that get no echo."""


class Dvl(Ranging):
    """A Doppler log whose four beams lean out from its own -z, towards its corners. Its limits are slant ranges."""

    type: Literal["dvl"]
    """What it is."""
    beam_angle_deg: Annotated[Positive, Field(ge=5, le=60)] = 30.0
    """Of each beam from -z."""
    noise_m_s: NonNegative = 0.0
    """Of each sample's x and y, with all four beams."""
    bias_m_s: NonNegative = 0.0
    """Drawn once for each run."""
    drift_m_s: NonNegative = 0.0
    """Wanders over `drift_time_s`."""
    dropout: Fraction = 0.0
    """The share of pings on which any one beam gets no echo."""


class Usbl(Measuring):
    """A beacon, whose position is fixed from the scenario's `usbl_head_m`. The seabed and structures hide it."""

    type: Literal["usbl"]
    """What it is."""
    rate_hz: Annotated[Positive, Field(ge=0.001)] = 1.0
    """Fixes a second."""
    max_range_m: Reach = 4000.0
    """From the head."""
    noise_m: NonNegative = 0.0
    """Of each fix, on each axis."""
    noise_per_range: Annotated[NonNegative, Field(le=1)] = 0.0
    """Added to that, as a share of the slant range."""
    bias_m: NonNegative = 0.0
    """Drawn once for each run."""
    drift_m: NonNegative = 0.0
    """Wanders over `drift_time_s`."""
    outliers: Fraction = 0.0
    """The share of fixes that are wild. Their covariance does not say so."""
    outlier_m: NonNegative = 10.0
    """How wild, on each axis."""
    dropout: Fraction = 0.0
    """The share of fixes that never come."""


NavigationSensor = Imu | Magnetometer | Pressure | Altimeter | Dvl | Usbl

SENSORS_FOR = {
    "attitude": "an imu",
    "depth": "a pressure sensor",
    "altitude": "an altimeter or a dvl that looks down",
    "velocity": "a dvl",
    "position": "an imu, and a dvl or a usbl",
}
"""What a vehicle can know of itself, and what that takes."""
AUTOPILOT_NEEDS = {
    "heading": "attitude",
    "depth": "depth",
    "attitude": "attitude",
    "altitude": "altitude",
    "station": "position",
}


def knowable(sensors: Iterable[Sensor]) -> set[str]:
    """With no navigation sensor at all, a vehicle flies on ground truth, and so knows everything."""
    fitted = [sensor for sensor in sensors if isinstance(sensor, NavigationSensor)]
    has = set(map(type, fitted))
    known = {
        "attitude": Imu in has,
        "depth": Pressure in has,
        "altitude": any(isinstance(sensor, Altimeter | Dvl) and sensor.faces_down for sensor in fitted),
        "velocity": Dvl in has,
        "position": Imu in has and bool(has & {Dvl, Usbl}),
    }
    return {name for name, there in known.items() if there or not has}
