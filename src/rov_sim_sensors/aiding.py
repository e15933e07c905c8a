"""What a gauge, a DVL, a USBL and an echo sounder tell the estimate, with their lever arms and latencies."""

import math

from rov_sim_core.arrays import Row
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import density_ratio_at
from rov_sim_core.vectors import (
    Vector,
    apply,
    apply_transposed,
    cross,
    dot,
    load,
    norm,
    row,
    scale,
    subtract,
)
from rov_sim_files.sensor import DOWNWARD
from rov_sim_sensors.attitude import weigh_spin
from rov_sim_sensors.budget import (
    ATTITUDE,
    DENSITY,
    FLOOR,
    POSITION,
    SWELL,
    VELOCITY,
    Budget,
    renew,
    weigh_sensor,
    weigh_turned,
)
from rov_sim_sensors.filter_state import (
    AXES,
    GATE,
    KNOWS_ALTITUDE,
    KNOWS_DEPTH,
    UP,
    levels_itself,
    velocity_of,
)
from rov_sim_sensors.latency import distance_gone, in_body_then, in_world, velocity_gained
from rov_sim_sensors.motion import PLACE, SPEED, correct, weigh_impulse
from rov_sim_sensors.records import ALTIMETER, GYROS

_MOST_REFUSED = 5
"""A fix beyond the gate is refused, unless so many in a row have been."""
_RELIEF_M = 0.01
"""The variance that a metre's travel adds to the seabed's height."""


@kernel
def _shift(state: Row, instrument: Row, sample: Row, since: Row, axis: int, world: Row) -> float:
    """From where the sensor was when it took the sample, to where the body's origin is now."""
    gone = distance_gone(state, since, axis, state.time_s - sample.time_s, world)
    return gone - in_world(state, since, load(instrument.position, 0))[axis]


@kernel
def _weigh_shift(state: Row, budget: Budget, instrument: Row, since: Row, axis: int) -> None:
    budget.weights[VELOCITY + axis] += instrument.latency_s
    weigh_turned(budget, in_world(state, since, load(instrument.position, 0)), scale(-1.0, AXES[axis]))


@kernel
def take_pressure(
    state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Row, sea: Row
) -> None:
    weight = world.density_kg_m3 * world.gravity_m_s2
    noise_variance = (instrument.noise[0] / weight) ** 2
    measured = _shift(state, instrument, sample, since, 2, world) - sample.value[1]
    weigh_sensor(budget, instrument, 0, -1.0 / weight)
    _weigh_shift(state, budget, instrument, since, 2)
    _weigh_sea(budget, sea, min(state.motion[2, 0], 0.0), 1.0 / instrument.rate_hz)
    correct(state, budget, imu, 2, PLACE, measured, noise_variance, noise_variance)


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


@kernel
def take_fix(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Row) -> bool:
    """Returns whether it was believed. It gives the depth only while no gauge does."""
    errors, distance = budget.covariance, 0.0
    for axis in range(2):
        miss = sample.value[axis] + _shift(state, instrument, sample, since, axis, world) - state.motion[axis, 0]
        doubt = max(errors[POSITION + axis, POSITION + axis], 0.0) + sample.covariance[axis, axis] + 1e-4
        distance += miss * miss / doubt
    state.refused = state.refused + 1.0 if distance > GATE else 0.0
    if 0.0 < state.refused <= _MOST_REFUSED:
        return False
    for axis in range(2 if state.time_s < state.known_until_s[KNOWS_DEPTH] else 3):
        measured = sample.value[axis] + _shift(state, instrument, sample, since, axis, world)
        stated = sample.covariance[axis, axis]
        if distance > GATE:  # it is the estimate that is wrong
            miss_squared = (measured - state.motion[axis, 0]) ** 2
            state.covariance[axis, PLACE, PLACE] += miss_squared
            errors[POSITION + axis, POSITION + axis] += miss_squared
        weigh_sensor(budget, instrument, axis, 1.0)
        _weigh_shift(state, budget, instrument, since, axis)
        noise_variance = max(stated - instrument.bias_size[axis] ** 2 - instrument.drift_size[axis] ** 2, 0.0)
        correct(state, budget, imu, axis, PLACE, measured, stated, noise_variance)
    return True


@kernel
def take_velocity(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Row) -> None:
    lever = load(instrument.position, 0)
    body = subtract(apply(instrument.rotation, load(sample.value, 0)), cross(load(since.spin, 0), lever))
    for axis in range(3):  # each correction may turn the attitude, so the next starts from the body's axes
        velocity, along = in_world(state, since, body), in_body_then(state, since, AXES[axis])
        measured = velocity[axis] + velocity_gained(state, since, axis, world)
        noise_variance = _weigh_beams(budget, instrument, sample, apply_transposed(instrument.rotation, along))
        weigh_turned(budget, velocity, AXES[axis])
        weigh_impulse(state, budget, imu, axis, in_world(state, since, load(since.impulse, 0)), since.elapsed_s)
        if state.has_imu:
            swing = cross(along, lever)
            for i in range(3):
                weigh_spin(budget, imu, i, swing[i])
            noise_variance += dot(swing, swing) * imu.noise[GYROS] ** 2 + since.elapsed_s * state.shake
            _doubt(state, budget, instrument, axis, measured - state.motion[axis, 1], noise_variance, world)
        correct(state, budget, imu, axis, SPEED, measured, sample.covariance[0, 0], noise_variance)


@kernel
def _weigh_beams(budget: Budget, instrument: Row, sample: Row, along: Vector) -> float:
    """Count each beam's part in the velocity `along` a direction of the DVL's own. Returns their noise's variance."""
    noise_variance = 0.0
    for beam in range(4):
        if instrument.variance[beam] > 0.0 and sample.ranges_m[beam] < math.inf:
            weight = dot(along, apply(sample.covariance, row(instrument.beams, beam))) / instrument.variance[beam]
            weigh_sensor(budget, instrument, beam, weight)
            noise_variance += (weight * instrument.noise[beam]) ** 2
    return noise_variance


@kernel
def _doubt(
    state: Row, budget: Budget, instrument: Row, axis: int, surprise: float, noise_variance: float, world: Row
) -> None:
    """What the stated errors cannot explain is a knock, or a second of tilt. It must not pass for the gyros' bias.

    A knock may have come at any time since the sample before, and has been moving the position since.
    """
    at, tilt = VELOCITY + axis, ATTITUDE + 1 - axis
    unexplained = max(surprise**2 / GATE - budget.covariance[at, at] - noise_variance, 0.0)
    unseen_s = 1.0 / instrument.rate_hz + instrument.latency_s
    budget.covariance[POSITION + axis, POSITION + axis] += GATE * unexplained * unseen_s**2 / 3.0
    if axis < 2 and levels_itself(state):
        budget.covariance[at, at] += unexplained
        budget.covariance[tilt, tilt] += unexplained / max(world.gravity_m_s2, 1.0) ** 2


@kernel
def take_echo(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, world: Row) -> None:
    """An altimeter's, or else a DVL's. With no gauge, it gives the depth over a seabed that is taken to be level."""
    time_s, until = state.time_s, state.known_until_s
    up = apply_transposed(instrument.rotation, in_body_then(state, since, UP) if state.has_imu else UP)
    if min(up[2], instrument.rotation[2, 2]) <= DOWNWARD:
        return
    height_m = (
        _height_by_cone(instrument, sample, up)
        if instrument.kind == ALTIMETER
        else _height_by_beams(instrument, sample, up)
    )
    altitude_m = _shift(state, instrument, sample, since, 2, world) + height_m
    variance = instrument.variance[0 if instrument.kind == ALTIMETER else 4]
    if time_s >= until[KNOWS_ALTITUDE]:
        state.floor_m = state.motion[2, 0] - altitude_m
        renew(budget.covariance, FLOOR, 0.0, budget.covariance[POSITION + 2, POSITION + 2] + variance)
    elif state.has_pressure:
        state.floor_m += 0.5 * (state.motion[2, 0] - altitude_m - state.floor_m)
    else:
        budget.covariance[FLOOR, FLOOR] += _RELIEF_M * norm(velocity_of(state)) / instrument.rate_hz
        budget.weights[FLOOR] = 1.0
        correct(state, budget, imu, 2, PLACE, state.floor_m + altitude_m, variance + 1e-4, variance)
    until[KNOWS_ALTITUDE] = time_s + instrument.patience_s
    state.sounding_until_s = until[KNOWS_ALTITUDE] if instrument.kind == ALTIMETER else -1.0


@kernel
def _height_by_cone(instrument: Row, sample: Row, up: Vector) -> float:
    """The nearest echo from a level seabed is along the steepest ray. `up` is in the sensor's axes."""
    steepest = 0.0
    for beam in range(len(instrument.beams)):
        steepest = max(steepest, -dot(row(instrument.beams, beam), up))
    return float(steepest * sample.altitude_m)


@kernel
def _height_by_beams(instrument: Row, sample: Row, up: Vector) -> float:
    """The mean drop of those with an echo. A slanting one counts for less, as an error of tilt moves it further."""
    total_m = total_weight = 0.0
    for beam in range(4):
        if sample.ranges_m[beam] < math.inf:
            downward = -dot(row(instrument.beams, beam), up)
            weight = downward**2
            total_m += weight * downward * sample.ranges_m[beam]
            total_weight += weight
    return total_m / total_weight
