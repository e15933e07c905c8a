"""The estimate's attitude: the gyros carry it, and a gyrocompass, or else gravity and a magnetometer, correct it."""

import math

from rov_sim_core.arrays import Array, Row
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    Vector,
    accumulate,
    add,
    add_scaled,
    apply,
    apply_transposed,
    cross,
    direction_of,
    dot,
    load,
    norm,
    rotate,
    row,
    scale,
    store,
    subtract,
    turn,
    turn_quaternion,
    unrotate,
)
from rov_sim_sensors.budget import (
    ATTITUDE,
    GYRO_BIAS,
    POSITION,
    VELOCITY,
    Budget,
    renew,
    shared_with_sensor,
    take_step,
    variance_of,
    weigh_triad,
    weigh_turned,
)
from rov_sim_sensors.filter_state import AXES, GATE, UNKNOWN_M_S, UP, spin_of
from rov_sim_sensors.latency import Increment, in_world
from rov_sim_sensors.records import ACCELEROMETERS, GYROS, ORIENTATION

_GYROCOMPASS_GAIN = 2.0
"""In 1/s."""
_ROUGHLY_LEVEL_RAD = 0.1
"""The error of a tilt that is taken from one sample of the accelerometers."""


@kernel
def weigh_spin(budget: Budget, imu: Row, axis: int, weight: float) -> None:
    """Count the error of the rate about one of the body's axes."""
    weigh_triad(budget, imu, GYROS, scale(weight, row(imu.rotation, axis)))
    budget.weights[GYRO_BIAS + axis] -= weight


@kernel
def _turn(state: Row, rotation_vector: Vector) -> None:
    """The last specific force is mostly gravity, so it keeps its direction in the world."""
    turn_quaternion(state.pose[3:], rotation_vector)
    store(state.force, 0, turn(scale(-1.0, rotation_vector), load(state.force, 0)))


@kernel
def turn_on(state: Row, budget: Budget, imu: Row, step_s: float) -> None:
    _turn(state, scale(step_s, spin_of(state)))
    for axis in range(3):
        weigh_spin(budget, imu, axis, step_s)
        store(budget.gain, ATTITUDE, rotate(state.pose, AXES[axis]))
        take_step(budget, variance_of(budget, step_s * imu.noise[GYROS] ** 2 / imu.rate_hz))


@kernel
def take_imu(state: Row, budget: Budget, instrument: Row, sample: Row, time_s: float) -> Increment:
    """Returns what the last sample missed, while it stood in for this one."""
    spin, lever = apply(instrument.rotation, load(sample.second, 0)), load(instrument.position, 0)
    quickening = subtract(spin, load(state.spin, 0))
    held_s = min(time_s - state.imu_time_s, 1.0 / instrument.rate_hz) if sample.time_s > 0.0 else 0.0
    missed_turn = scale(0.5 * held_s, quickening)  # the trapezoidal rule
    _turn(state, missed_turn)
    swing = add(cross(spin, cross(spin, lever)), cross(scale(instrument.rate_hz, quickening), lever))
    store(state.spin, 0, spin)
    store(state.spin_rate, 0, scale(0.5, add_scaled(load(state.spin_rate, 0), instrument.rate_hz, quickening)))
    force = subtract(apply(instrument.rotation, load(sample.value, 0)), swing)
    if state.has_gyrocompass:  # whose attitude is of now, and not of when the sample was taken
        force = turn(scale(sample.time_s - time_s, spin), force)
    missed = scale(held_s, subtract(force, load(state.force, 0)))
    _catch_up(state, budget, rotate(state.pose, missed), held_s)
    store(state.force, 0, force)
    state.shake, state.imu_time_s = instrument.noise[ACCELEROMETERS] ** 2 / instrument.rate_hz, time_s
    if instrument.oriented:
        _follow_gyrocompass(state, budget, instrument, sample, time_s - sample.time_s)
    return Increment(missed_turn, missed, held_s)


@kernel
def _catch_up(state: Row, budget: Budget, missed: Vector, held_s: float) -> None:
    """An accelerometer gives the mean since its last sample, so a jolt may have come at any time in between."""
    for axis in range(3):
        state.motion[axis, 0] += 0.5 * held_s * missed[axis]
        state.motion[axis, 1] += missed[axis]
        budget.covariance[POSITION + axis, POSITION + axis] += (held_s * missed[axis]) ** 2 / 12.0


@kernel
def _follow_gyrocompass(state: Row, budget: Budget, instrument: Row, sample: Row, age_s: float) -> None:
    """Mahony's complementary filter, critically damped, with the gyros' bias as its integral."""
    error = scale(age_s, load(state.spin, 0))
    for axis in AXES:
        seen = apply(instrument.rotation, unrotate(sample.pose, axis))
        error = add_scaled(error, 0.5, cross(seen, unrotate(state.pose, axis)))
    gain = min(_GYROCOMPASS_GAIN, 0.5 * instrument.rate_hz)
    share, bias_share = gain / instrument.rate_hz, -0.25 * gain * gain / instrument.rate_hz
    turn_quaternion(state.pose[3:], scale(share, error))
    accumulate(state.gyro_bias, 0, scale(bias_share, error))
    for i in range(3):
        about = rotate(state.pose, AXES[i])
        store(budget.weights, ATTITUDE, scale(-1.0, about))
        weigh_triad(budget, instrument, ORIENTATION, row(instrument.rotation, i))
        store(budget.gain, ATTITUDE, scale(share, about))
        budget.gain[GYRO_BIAS + i] = bias_share
        take_step(budget, variance_of(budget, instrument.noise[ORIENTATION] ** 2))


@kernel
def best_gains(budget: Budget, imu: Row, variance: float) -> tuple[Vector, Vector]:
    """Kalman's, for the attitude and the gyros' bias, from the surprise that `variance_of` last took."""
    with_gyros = (
        shared_with_sensor(budget, imu, GYROS),
        shared_with_sensor(budget, imu, GYROS + 1),
        shared_with_sensor(budget, imu, GYROS + 2),
    )
    with_spin = subtract(apply(imu.rotation, with_gyros), load(budget.shared, GYRO_BIAS))
    return scale(-1.0 / variance, load(budget.shared, ATTITUDE)), scale(1.0 / variance, with_spin)


@kernel
def correct_attitude(state: Row, budget: Budget, of_attitude: Vector, of_bias: Vector, surprise: float) -> None:
    """With these gains, which it leaves in the budget."""
    store(budget.gain, ATTITUDE, of_attitude)
    store(budget.gain, GYRO_BIAS, of_bias)
    turn_quaternion(state.pose[3:], unrotate(state.pose, scale(surprise, of_attitude)))
    accumulate(state.gyro_bias, 0, scale(surprise, of_bias))


@kernel
def take_compass(state: Row, budget: Budget, imu: Row, instrument: Row, sample: Row, since: Row, earth: Array) -> None:
    """It corrects the heading alone, so that a disturbed field cannot tilt the vehicle."""
    level_squared = earth[0] ** 2 + earth[1] ** 2
    if level_squared == 0.0:
        return
    field = in_world(state, since, apply(instrument.rotation, load(sample.value, 0)))
    surprise = math.atan2(field[0] * earth[1] - field[1] * earth[0], field[0] * earth[0] + field[1] * earth[1])
    across = scale(1.0 / level_squared, cross(load(earth, 0), UP))
    weigh_turned(budget, load(earth, 0), across)
    weigh_triad(budget, instrument, 0, apply_transposed(instrument.rotation, unrotate(state.pose, across)))
    noise_variance = instrument.noise[0] ** 2 / level_squared + 1e-10
    unexplained = surprise**2 / GATE - variance_of(budget, noise_variance)
    budget.covariance[ATTITUDE + 2, ATTITUDE + 2] += max(unexplained, 0.0)
    variance = variance_of(budget, noise_variance)
    of_attitude, of_bias = best_gains(budget, imu, variance)
    up = unrotate(state.pose, UP)
    correct_attitude(state, budget, scale(of_attitude[2], UP), scale(dot(of_bias, up), up), surprise)
    take_step(budget, variance)


@kernel
def level_afresh(state: Row, budget: Budget) -> None:
    """Start again from gravity, as after the IMU has been silent or wrong."""
    felt, up = direction_of(load(state.force, 0)), unrotate(state.pose, UP)
    about = cross(felt, up)
    turn_quaternion(state.pose[3:], scale(math.atan2(norm(about), dot(felt, up)), direction_of(about)))
    for axis in range(2):
        state.motion[axis, 1] = 0.0
        renew(budget.covariance, ATTITUDE + axis, 0.0, _ROUGHLY_LEVEL_RAD**2)
        renew(budget.covariance, VELOCITY + axis, 0.0, UNKNOWN_M_S**2)
