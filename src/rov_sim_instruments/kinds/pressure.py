"""A pressure gauge, which gives the depth."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rov_sim_core.arrays import Array, Row
from rov_sim_core.fields import NonNegative
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import density_ratio_at, head_at
from rov_sim_instruments.estimation.aiding import shift_to_now, weigh_shift
from rov_sim_instruments.estimation.budget import DENSITY, SWELL, Budget, renew, weigh_sensor
from rov_sim_instruments.estimation.filter_state import KNOWS_DEPTH
from rov_sim_instruments.estimation.motion import PLACE, correct
from rov_sim_instruments.instrument import Channels, Instrument, Kernels, Sample
from rov_sim_instruments.noise import channel_error
from rov_sim_instruments.surroundings import Body, Surroundings, place_of
from rov_sim_instruments.topics import FLUID_PRESSURE, POSE, UNMEASURED, SensorTopic, Water, position_numbers


@dataclass(frozen=True)
class PressureSample(Sample):
    pressure_pa: float
    depth_m: float


class Pressure(Instrument):
    """Absolute pressure, with that of the waves, and the depth that follows from it."""

    type: Literal["pressure"]
    """What it is."""
    noise_pa: NonNegative = 0.0
    """Of each sample."""
    bias_pa: NonNegative = 0.0
    """Drawn once for each run."""
    drift_pa: NonNegative = 0.0
    """Wanders over `drift_time_s`."""

    PARAMETERS = {}
    DRIFT_KEY = "rate_m_s"
    LASTING_CHANNELS = 1
    CASTS_RAYS = False

    @staticmethod
    def kernels() -> Kernels:
        return Kernels(read=_read, drift=_drift, aid=_aid)

    def channels(self) -> Channels:
        return [self.errors("{}_pa")]

    def tells(self) -> set[str]:
        return {"depth"}

    def sample(self, time_s: float, row: Row) -> PressureSample:
        return PressureSample(time_s, float(row["value"][0]), float(row["value"][1]))

    def _pressure(self, row: Row, water: Water) -> Array:
        return np.array([row["value"][0], self.variance("{}_pa")])

    def _pose(self, row: Row, water: Water) -> Array | None:
        if not row["valid"]:
            return None
        variance = self.variance("{}_pa") / (water.density_kg_m3 * water.gravity_m_s2) ** 2
        return position_numbers(np.array([0, 0, -row["value"][1]]), np.diag([UNMEASURED, UNMEASURED, variance]))

    TOPICS = {
        "pressure": SensorTopic("{}", FLUID_PRESSURE, _pressure),
        "pose": SensorTopic("{}/pose", POSE, _pose, frame=None, name_of_first="depth/pose"),
    }


@kernel
def _read(instrument: Row, number: int, body: Body, world: Surroundings, sample: Row) -> None:
    weight = world.density_kg_m3 * world.gravity_m_s2
    head_m = head_at(world.sea, place_of(instrument, body), sample.time_s)
    gauge_pa = weight * head_m + channel_error(instrument, number, 0, 0)
    sample.value[0] = world.air_pressure_pa + gauge_pa
    sample.value[1] = gauge_pa / weight
    sample.valid = weight > 0.0


@kernel
def _drift(instrument: Row, sample: Row, world: Surroundings, rate: float, elapsed_s: float) -> None:
    """It reads deeper."""
    error_m = rate * elapsed_s
    sample.value[0] += error_m * world.density_kg_m3 * world.gravity_m_s2
    sample.value[1] += error_m


@kernel
def _aid(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Surroundings) -> None:
    weight = world.density_kg_m3 * world.gravity_m_s2
    noise_variance = (instrument.noise[0] / weight) ** 2
    measured = shift_to_now(state, instrument, sample, since, 2, world) - sample.value[1]
    weigh_sensor(budget, instrument, 0, -1.0 / weight)
    weigh_shift(state, budget, instrument, since, 2)
    _weigh_sea(budget, world.sea, min(state.motion[2, 0], 0.0), 1.0 / instrument.rate_hz)
    correct(state, budget, imu, 2, PLACE, measured, noise_variance, noise_variance)
    state.known_until_s[KNOWS_DEPTH] = state.time_s + instrument.patience_s


@kernel
def _weigh_sea(budget: Budget, sea: Row, z: float, elapsed_s: float) -> None:
    """A gauge takes waves, and water of another density, for depth. The sea state says by how much, but not when."""
    variance = rate_variance = 0.0
    for i in range(sea.waves):
        k, echo = sea.wavenumber[i], sea.echo[i]
        above = max(z, -sea.floor_m)
        felt_m = sea.amplitude_m[i] * (math.exp(k * above) + math.exp(-k * (above + 2.0 * sea.floor_m))) / (1.0 + echo)
        variance += 0.5 * felt_m**2
        rate_variance += 0.5 * (felt_m * sea.omega[i]) ** 2
    if variance > 0.0:
        kept = math.exp(-elapsed_s * math.sqrt(rate_variance / variance))
        renew(budget.covariance, SWELL, kept, 1.0 - kept * kept)
        budget.weights[SWELL] = math.sqrt(variance)
    slices = 8 if sea.layers > 1 else 1
    for i in range(slices):
        budget.weights[DENSITY] += z * (density_ratio_at(sea, z * (i + 0.5) / slices) - 1.0) / slices
