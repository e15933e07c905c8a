"""What a gauge, a DVL, a USBL and an echo sounder tell the estimate, with their lever arms and latencies."""

import math

from rov_sim_core.arrays import Record
from rov_sim_core.files.sensor import DOWNWARD
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import density_ratio_at
from rov_sim_core.vectors import (
    Vector,
    add_scaled,
    apply,
    apply_transposed,
    cross,
    dot,
    load,
    norm,
    rotate,
    row,
    scale,
    subtract,
    unrotate,
)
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
    acceleration_of,
    levels_itself,
    spin_of,
    velocity_of,
)
from rov_sim_sensors.motion import PLACE, SPEED, correct, weigh_acceleration
from rov_sim_sensors.records import ALTIMETER, GYROS

_MOST_REFUSED = 5
"""A fix beyond the gate is refused, unless so many in a row have been."""
_RELIEF_M = 0.01
"""The variance that a metre's travel adds to the seabed's height."""


@kernel
def _shift(state: Record, one: Record, age_s: float) -> Vector:
    """From where the sensor was when it took the sample, to where the body's origin is now."""
    lever = load(one.position, 0)
    lever_then = add_scaled(lever, -age_s, cross(spin_of(state), lever))
    return subtract(scale(age_s, velocity_of(state)), rotate(state.pose, lever_then))


@kernel
def _weigh_shift(state: Record, budget: Budget, one: Record, axis: int, age_s: float) -> None:
    budget.weights[VELOCITY + axis] += age_s
    weigh_turned(budget, rotate(state.pose, load(one.position, 0)), scale(-1.0, AXES[axis]))


@kernel
def take_pressure(
    state: Record, budget: Budget, imu: Record, one: Record, sample: Record, age_s: float, world: Record, sea: Record
) -> None:
    weight = world.density_kg_m3 * world.gravity_m_s2
    noise_variance, measured = (one.noise[0] / weight) ** 2, _shift(state, one, age_s)[2] - sample.value[1]
    weigh_sensor(budget, one, 0, -1.0 / weight)
    _weigh_shift(state, budget, one, 2, age_s)
    _weigh_sea(budget, sea, min(state.motion[2, 0], 0.0), 1.0 / one.rate_hz)
    correct(state, budget, imu, 2, PLACE, measured, noise_variance, noise_variance)


@kernel
def _weigh_sea(budget: Budget, sea: Record, z: float, elapsed_s: float) -> None:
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
def take_fix(state: Record, budget: Budget, imu: Record, one: Record, sample: Record, age_s: float) -> bool:
    """Returns whether it was believed. It gives the depth only while no gauge does."""
    shift, errors, distance = _shift(state, one, age_s), budget.covariance, 0.0
    for axis in range(2):
        miss = sample.value[axis] + shift[axis] - state.motion[axis, 0]
        doubt = max(errors[POSITION + axis, POSITION + axis], 0.0) + sample.covariance[axis, axis] + 1e-4
        distance += miss * miss / doubt
    state.refused = state.refused + 1.0 if distance > GATE else 0.0
    if 0.0 < state.refused <= _MOST_REFUSED:
        return False
    for axis in range(2 if state.time_s < state.known_until_s[KNOWS_DEPTH] else 3):
        measured, stated = sample.value[axis] + shift[axis], sample.covariance[axis, axis]
        if distance > GATE:  # it is the estimate that is wrong
            miss_squared = (measured - state.motion[axis, 0]) ** 2
            state.covariance[axis, PLACE, PLACE] += miss_squared
            errors[POSITION + axis, POSITION + axis] += miss_squared
        weigh_sensor(budget, one, axis, 1.0)
        _weigh_shift(state, budget, one, axis, age_s)
        noise_variance = max(stated - one.bias_size[axis] ** 2 - one.drift_size[axis] ** 2, 0.0)
        correct(state, budget, imu, axis, PLACE, measured, stated, noise_variance)
    return True


@kernel
def take_velocity(
    state: Record, budget: Budget, imu: Record, one: Record, sample: Record, age_s: float, world: Record
) -> None:
    lever, spin = load(one.position, 0), add_scaled(spin_of(state), -age_s, load(state.spin_rate, 0))
    body = subtract(apply(one.rotation, load(sample.value, 0)), cross(spin, lever))
    body = add_scaled(body, -age_s, cross(spin, body))
    for axis in range(3):  # each correction may turn the attitude, so the next starts from the body's axes
        velocity, along = rotate(state.pose, body), unrotate(state.pose, AXES[axis])
        since = age_s * state.has_imu * (acceleration_of(state, world)[axis] - state.motion[axis, 2])
        noise_variance = _weigh_beams(budget, one, sample, apply_transposed(one.rotation, along))
        weigh_turned(budget, velocity, AXES[axis])
        weigh_acceleration(state, budget, imu, axis, age_s)
        if state.has_imu:
            swing = cross(along, lever)
            for i in range(3):
                weigh_spin(budget, imu, i, swing[i])
            noise_variance += dot(swing, swing) * imu.noise[GYROS] ** 2 * _spin_noise_gain(imu, age_s)
            noise_variance += age_s**2 * state.shake * imu.rate_hz
        if axis < 2 and levels_itself(state):
            _doubt(budget, axis, velocity[axis] + since - state.motion[axis, 1], noise_variance, world)
        correct(state, budget, imu, axis, SPEED, velocity[axis] + since, sample.covariance[0, 0], noise_variance)


@kernel
def _spin_noise_gain(imu: Record, age_s: float) -> float:
    """The variance of a rate that is taken back by `age_s` along its own smoothed slope, over a sample's."""
    samples = age_s * imu.rate_hz
    return float(1.0 - samples + samples**2 / 3.0)


@kernel
def _weigh_beams(budget: Budget, one: Record, sample: Record, along: Vector) -> float:
    """Count each beam's part in the velocity `along` a direction of the DVL's own. Returns their noise's variance."""
    noise_variance = 0.0
    for beam in range(4):
        if one.variance[beam] > 0.0 and sample.ranges_m[beam] < math.inf:
            weight = dot(along, apply(sample.covariance, row(one.beams, beam))) / one.variance[beam]
            weigh_sensor(budget, one, beam, weight)
            noise_variance += (weight * one.noise[beam]) ** 2
    return noise_variance


@kernel
def _doubt(budget: Budget, axis: int, surprise: float, noise_variance: float, world: Record) -> None:
    """What the stated errors cannot explain is a knock, or a second of tilt. It must not pass for the gyros' bias."""
    at, tilt = VELOCITY + axis, ATTITUDE + 1 - axis
    unexplained = surprise**2 / GATE - budget.covariance[at, at] - noise_variance
    if unexplained > 0.0:
        budget.covariance[at, at] += unexplained
        budget.covariance[tilt, tilt] += unexplained / max(world.gravity_m_s2, 1.0) ** 2


@kernel
def take_echo(state: Record, budget: Budget, imu: Record, one: Record, sample: Record, time_s: float) -> None:
    """An altimeter's, or else a DVL's. With no gauge, it gives the depth over a seabed that is taken to be level."""
    downward, until = rotate(state.pose, apply(one.rotation, UP))[2], state.known_until_s
    if min(downward, one.rotation[2, 2]) <= DOWNWARD:
        return
    altitude_m = _shift(state, one, time_s - sample.time_s)[2] + sample.altitude_m * downward
    variance = one.variance[0 if one.kind == ALTIMETER else 4]
    if time_s >= until[KNOWS_ALTITUDE]:
        state.floor_m = state.motion[2, 0] - altitude_m
        renew(budget.covariance, FLOOR, 0.0, budget.covariance[POSITION + 2, POSITION + 2] + variance)
    elif state.has_pressure:
        state.floor_m += 0.5 * (state.motion[2, 0] - altitude_m - state.floor_m)
    else:
        budget.covariance[FLOOR, FLOOR] += _RELIEF_M * norm(velocity_of(state)) / one.rate_hz
        budget.weights[FLOOR] = 1.0
        correct(state, budget, imu, 2, PLACE, state.floor_m + altitude_m, variance + 1e-4, variance)
    until[KNOWS_ALTITUDE] = time_s + one.patience_s
    state.sounding_until_s = until[KNOWS_ALTITUDE] if one.kind == ALTIMETER else -1.0
