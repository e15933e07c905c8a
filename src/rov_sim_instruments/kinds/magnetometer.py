"""A magnetometer, which gives the heading where no gyrocompass does."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rov_sim_core.arrays import Array, Row
from rov_sim_core.fields import NonNegative, Place
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import add, apply, apply_transposed, cross, dot, load, row, scale, store, turn, unrotate
from rov_sim_instruments.estimation.attitude import best_gains, correct_attitude
from rov_sim_instruments.estimation.budget import ATTITUDE, Budget, take_step, variance_of, weigh_triad, weigh_turned
from rov_sim_instruments.estimation.filter_state import GATE, UP, levels_itself
from rov_sim_instruments.estimation.latency import in_world
from rov_sim_instruments.instrument import Channels, Instrument, Kernels, Sample
from rov_sim_instruments.noise import triad_errors
from rov_sim_instruments.surroundings import Body, Surroundings
from rov_sim_instruments.topics import SensorTopic, Water, diagonal


@dataclass(frozen=True)
class MagnetometerSample(Sample):
    magnetic_field_t: Array


class Magnetometer(Instrument):
    """It reads `ocean.magnetic_field_t`."""

    type: Literal["magnetometer"]
    """What it is."""
    noise_t: NonNegative = 0.0
    """Of each sample, on each axis."""
    bias_t: NonNegative = 0.0
    """Drawn once for each run."""
    drift_t: NonNegative = 0.0
    """Wanders over `drift_time_s`."""

    PARAMETERS = {}
    DRIFT_KEY = "rate_deg_s"
    LASTING_CHANNELS = 3
    CASTS_RAYS = False

    @staticmethod
    def kernels() -> Kernels:
        return Kernels(read=_read, drift=_drift, aid=_aid)

    def channels(self) -> Channels:
        return 3 * [self.errors("{}_t")]

    def tells(self) -> set[str]:
        return set()

    def doubts(self) -> Iterator[tuple[Place, str]]:
        if self.variance("{}_t") > 1e-10:
            yield (), "its errors swamp the Earth's field, which is about 5e-5 T. Check their unit"

    def sample(self, time_s: float, row: Row) -> MagnetometerSample:
        return MagnetometerSample(time_s, row["value"])

    def _field(self, row: Row, water: Water) -> Array:
        return np.concatenate([row["value"], diagonal(self.variance("{}_t"))])

    TOPICS = {"field": SensorTopic("imu/{}", "sensor_msgs/msg/MagneticField", _field)}


@kernel
def _read(instrument: Row, number: int, body: Body, world: Surroundings, sample: Row) -> None:
    field = apply_transposed(instrument.rotation, unrotate(body.pose, world.magnetic_field_t))
    store(sample.value, 0, add(field, triad_errors(instrument, number, 0)))


@kernel
def _drift(instrument: Row, sample: Row, world: Surroundings, rate: float, elapsed_s: float) -> None:
    """Its heading goes to starboard."""
    turned = scale(math.radians(rate * elapsed_s), row(instrument.rotation, 2))
    store(sample.value, 0, turn(turned, load(sample.value, 0)))


@kernel
def _aid(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Surroundings) -> None:
    """It corrects the heading alone, so that a disturbed field cannot tilt the vehicle."""
    earth = world.magnetic_field_t
    level_squared = earth[0] ** 2 + earth[1] ** 2
    if level_squared == 0.0 or not levels_itself(state):
        return
    field = in_world(state, since, apply(instrument.rotation, load(sample.value, 0)))
    surprise = math.atan2(field[0] * earth[1] - field[1] * earth[0], field[0] * earth[0] + field[1] * earth[1])
    across = scale(1.0 / level_squared, cross(earth, UP))
    weigh_turned(budget, earth, across)
    weigh_triad(budget, instrument, 0, apply_transposed(instrument.rotation, unrotate(state.pose, across)))
    noise_variance = instrument.noise[0] ** 2 / level_squared + 1e-10
    unexplained = surprise**2 / GATE - variance_of(budget, noise_variance)
    budget.covariance[ATTITUDE + 2, ATTITUDE + 2] += max(unexplained, 0.0)
    variance = variance_of(budget, noise_variance)
    of_attitude, of_bias = best_gains(budget, imu, variance)
    up = unrotate(state.pose, UP)
    correct_attitude(state, budget, scale(of_attitude[2], UP), scale(dot(of_bias, up), up), surprise)
    take_step(budget, variance)
