"""What each vehicle makes of its sensors. The autopilots see this, and nothing else.

Attitude is Mahony's complementary filter. Each world axis has a Kalman filter of position, velocity and
accelerometer offset. A vehicle starts out knowing where it was launched.
"""

import math
from collections.abc import Sequence

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.files.sensor import DOWNWARD
from rov_sim_core.kernels import kernel
from rov_sim_core.readings import KNOWN
from rov_sim_core.vectors import (
    ZERO,
    Vector,
    accumulate,
    add,
    add_scaled,
    apply,
    cross,
    direction_of,
    load,
    rotate,
    scale,
    store,
    subtract,
    turn_quaternion,
    unrotate,
)
from rov_sim_sensors.rays import Floor, floor_at
from rov_sim_sensors.records import ALTIMETER, DVL, IMU, MAGNETOMETER, PRESSURE, USBL

_ATTITUDE, _DEPTH, _ALTITUDE, _VELOCITY, _POSITION = range(len(KNOWN))
_UP = (0.0, 0.0, 1.0)
_GYROCOMPASS_GAIN, _GRAVITY_GAIN, _COMPASS_GAIN = 2.0, 0.1, 0.3
"""In 1/s. Gravity is trusted slowly, since thrust tilts it."""
_WANDER = (2e-5, 4e-4, 1e-5)
"""The variance gained in a second by position, velocity and offset, beyond what the IMU admits to."""
_STEADIER = 0.05
"""The share of the last two that is left with a gyrocompass, which lets far less of gravity leak in."""
_UNFELT = 0.1
"""That of velocity, with no IMU."""
_COASTS_S = 2.0
"""How long it goes on from its launch without a first sample."""
_GATE, _MOST_REFUSED = 16.0, 5
"""A fix four standard deviations out is refused, unless so many in a row have been."""

FILTER = np.dtype(
    [
        *((name, float) for name in ("ideal", "has_imu", "has_gyrocompass", "has_pressure", "has_dvl")),
        ("pose", float, 7),
        ("motion", float, (3, 3)),  # for each axis: position, velocity and offset
        ("covariance", float, (3, 3, 3)),
        *((name, float, 3) for name in ("spin", "spin_rate", "force", "gyro_bias")),
        *((name, float) for name in ("shake", "gauge_variance", "floor_m", "sounding_until_s", "refused")),
        ("known_until_s", float, len(KNOWN)),
    ]
)


def starting_filters(scenario: Scenario, instruments: Records) -> Records:
    filters = np.zeros(len(scenario.vehicles), FILTER)
    for index, (state, vehicle) in enumerate(zip(filters, scenario.vehicles, strict=True)):
        own = instruments[instruments["vehicle"] == index]
        state["ideal"], state["has_gyrocompass"] = len(own) == 0, own["oriented"].any()
        for name, kind in (("has_imu", IMU), ("has_pressure", PRESSURE), ("has_dvl", DVL)):
            state[name] = kind in own["kind"]
        twist = (*vehicle.velocity_m_s, *vehicle.angular_velocity_rad_s)
        launch(state, vehicle.start_pose.tolist(), twist, scenario.ocean.gravity_m_s2)
        state["covariance"] = [np.diag([start, 1e-4, 1e-3]) for start in (1e-3, 1e-3, 1.0)]
        state["known_until_s"] = -1.0
    return filters


def launch(state: Record, pose: Sequence[float], twist: Sequence[float], gravity_m_s2: float) -> None:
    """Tell a filter where its vehicle has been put."""
    rotation = frames.rotation_from_quaternion(pose[3:])
    state["pose"], state["spin"], state["force"] = pose, twist[3:], rotation[2] * gravity_m_s2
    state["motion"][:, :2] = np.column_stack([pose[:3], rotation @ twist[:3]])


@kernel
def _velocity(state: Record) -> Vector:
    return state.motion[0, 1], state.motion[1, 1], state.motion[2, 1]


@kernel
def _spin(state: Record) -> Vector:
    return subtract(load(state.spin, 0), load(state.gyro_bias, 0)) if state.has_imu else ZERO


@kernel
def _felt(state: Record, world: Record) -> Vector:
    """The acceleration, in the world's axes."""
    return add_scaled(rotate(state.pose, load(state.force, 0)), -world.gravity_m_s2, _UP)


@kernel
def _predict(state: Record, axis: int, acceleration: float, step_s: float) -> None:
    motion, spread = state.motion[axis], state.covariance[axis]
    change = (acceleration - motion[2]) * step_s * state.has_imu
    motion[0] += (motion[1] + 0.5 * change) * step_s
    motion[1] += change
    for i in range(3):
        spread[0, i] += step_s * spread[1, i]
        spread[1, i] -= step_s * state.has_imu * spread[2, i]
    for i in range(3):
        spread[i, 0] += step_s * spread[i, 1]
        spread[i, 1] -= step_s * state.has_imu * spread[i, 2]
    for i in range(3):
        spread[i, i] += step_s * _WANDER[i] * (_STEADIER if i > 0 and state.has_gyrocompass else 1.0)
    spread[1, 1] += step_s * (state.shake if state.has_imu else _UNFELT)


@kernel
def _correct(state: Record, axis: int, which: int, measured: float, variance: float) -> None:
    motion, spread = state.motion[axis], state.covariance[axis]
    shared, surprise = load(spread[which], 0), measured - motion[which]
    total = shared[which] + max(variance, 1e-6)
    accumulate(motion, 0, scale(surprise / total, shared))
    for i in range(3):
        accumulate(spread[i], 0, scale(-shared[i] / total, shared))


@kernel
def _align(state: Record, error: Vector, gain: float, rate_hz: float) -> None:
    """Critically damped, with the gyros' bias as its integral."""
    gain = min(gain, 0.5 * rate_hz)
    turn_quaternion(state.pose[3:], scale(gain / rate_hz, error))
    accumulate(state.gyro_bias, 0, scale(-0.25 * gain * gain / rate_hz, error))


@kernel
def _take_imu(state: Record, one: Record, sample: Record, age_s: float, step_s: float) -> None:
    spin, lever = apply(one.rotation, load(sample.second, 0)), load(one.position, 0)
    quickening = subtract(spin, load(state.spin, 0))
    turn_quaternion(state.pose[3:], scale(0.5 * step_s * (sample.time_s > 0.0), quickening))  # the trapezoidal rule
    swing = add(cross(spin, cross(spin, lever)), cross(scale(one.rate_hz, quickening), lever))
    force = subtract(apply(one.rotation, load(sample.value, 0)), swing)
    store(state.spin, 0, spin)
    store(state.spin_rate, 0, scale(0.5, add_scaled(load(state.spin_rate, 0), one.rate_hz, quickening)))
    store(state.force, 0, force)
    state.shake = one.noise[0] ** 2 / one.rate_hz
    if one.oriented:
        error = scale(age_s, spin)
        for axis in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), _UP):
            seen = apply(one.rotation, unrotate(sample.pose, axis))
            error = add_scaled(error, 0.5, cross(seen, unrotate(state.pose, axis)))
        _align(state, error, _GYROCOMPASS_GAIN, one.rate_hz)
    elif not state.has_gyrocompass:
        turning = cross(spin, unrotate(state.pose, _velocity(state)))
        error = cross(direction_of(subtract(force, turning)), unrotate(state.pose, _UP))
        _align(state, error, _GRAVITY_GAIN, one.rate_hz)


@kernel
def _take_compass(state: Record, one: Record, sample: Record, age_s: float, earth: Array) -> None:
    field = apply(one.rotation, load(sample.value, 0))
    field = rotate(state.pose, add_scaled(field, -age_s, cross(load(state.spin, 0), field)))
    error = math.atan2(field[0] * earth[1] - field[1] * earth[0], field[0] * earth[0] + field[1] * earth[1])
    _align(state, scale(error, unrotate(state.pose, _UP)), _COMPASS_GAIN, one.rate_hz)


@kernel
def _take_fix(state: Record, sample: Record, shift: Vector) -> bool:
    distance = 0.0
    for axis in range(2):
        miss = sample.value[axis] + shift[axis] - state.motion[axis, 0]
        distance += miss * miss / (state.covariance[axis, 0, 0] + sample.covariance[axis, axis] + 1e-4)
    state.refused = state.refused + 1.0 if distance > _GATE else 0.0
    if 0.0 < state.refused <= _MOST_REFUSED:
        return False
    for axis in range(2 if state.has_pressure else 3):
        state.covariance[axis, 0, 0] *= max(distance / _GATE, 1.0)
        _correct(state, axis, 0, sample.value[axis] + shift[axis], sample.covariance[axis, axis])
    return True


@kernel
def _take(state: Record, one: Record, sample: Record, world: Record, time_s: float) -> None:
    age_s, until_s, until = time_s - sample.time_s, time_s + one.patience_s, state.known_until_s
    lever = load(one.position, 0)
    # From where the sensor was when it took the sample, to where the body's origin is now.
    shift = subtract(scale(age_s, _velocity(state)), rotate(state.pose, lever))
    if one.kind == IMU:
        _take_imu(state, one, sample, age_s, world.step_s)
        until[_ATTITUDE] = until_s
    elif one.kind == MAGNETOMETER and state.has_imu and not state.has_gyrocompass:
        _take_compass(state, one, sample, age_s, world.magnetic_field_t)
    elif one.kind == PRESSURE:  # no filter can average its bias and drift away, so they are only reported
        weight = world.density_kg_m3 * world.gravity_m_s2
        _correct(state, 2, 0, shift[2] - sample.value[1], (one.noise[0] / weight) ** 2)
        state.gauge_variance = (one.variance[0] - one.noise[0] ** 2) / weight**2
        until[_DEPTH] = until_s
    elif one.kind == USBL and _take_fix(state, sample, shift) and state.has_imu and not state.has_dvl:
        until[_POSITION] = until_s
    elif one.kind == DVL:
        spin = add_scaled(_spin(state), -age_s, load(state.spin_rate, 0))
        body = subtract(apply(one.rotation, load(sample.value, 0)), cross(spin, lever))
        velocity = rotate(state.pose, add_scaled(body, -age_s, cross(spin, body)))
        felt = _felt(state, world)
        for axis in range(3):
            since = age_s * state.has_imu * (felt[axis] - state.motion[axis, 2])
            _correct(state, axis, 1, velocity[axis] + since, sample.covariance[0, 0])
        until[_VELOCITY] = until_s
        until[_POSITION] = until_s if state.has_imu else -1.0
    downward = rotate(state.pose, apply(one.rotation, _UP))[2]
    sounds = one.kind == ALTIMETER or (one.kind == DVL and time_s > state.sounding_until_s)
    if sounds and min(downward, one.rotation[2, 2]) > DOWNWARD:
        altitude_m = shift[2] + sample.altitude_m * downward
        if state.has_pressure or time_s >= until[_ALTITUDE]:
            share = 0.5 if time_s < until[_ALTITUDE] else 1.0
            state.floor_m += share * (state.motion[2, 0] - altitude_m - state.floor_m)
        else:
            _correct(state, 2, 0, state.floor_m + altitude_m, one.variance[0 if one.kind == ALTIMETER else 4] + 1e-4)
        until[_ALTITUDE] = until_s
        state.sounding_until_s = until_s if one.kind == ALTIMETER else -1.0


@kernel
def estimate(
    filters: Records,
    instruments: Records,
    samples: Records,
    worlds: Records,
    floor: Floor,
    estimates: Records,
    tick: int,
    pose: Array,
    twist: Array,
) -> None:
    """`pose` and `twist` are for vehicles that have no navigation sensors."""
    world = worlds[0]
    step_s, time_s = world.step_s if tick > 0 else 0.0, tick * world.step_s
    for vehicle in range(len(filters)):
        state, result = filters[vehicle], estimates[vehicle]
        if state.ideal:
            for i in range(7):
                result.pose[i], result.twist[i % 6] = pose[vehicle, i], twist[vehicle, i % 6]
            result.altitude_m = pose[vehicle, 2] - floor_at(floor, load(pose[vehicle], 0))[0]
            result.known.fill(1.0)
            continue
        until = state.known_until_s
        if time_s > max(until[_ATTITUDE], _COASTS_S):
            store(state.spin, 0, load(state.gyro_bias, 0))
        turn_quaternion(state.pose[3:], scale(step_s, _spin(state)))
        felt = _felt(state, world)
        for axis in range(3):
            aided_until_s = max(until[_VELOCITY], until[_POSITION], max(until[_DEPTH], until[_ALTITUDE]) * (axis == 2))
            aided = time_s < max(aided_until_s, _COASTS_S)
            if not aided:  # accelerometers alone would run away within seconds
                state.motion[axis, 1] *= 1.0 - step_s
                state.covariance[axis, 1, 1] = 0.25
                for i in (0, 2):
                    state.covariance[axis, 1, i] = state.covariance[axis, i, 1] = 0.0
                state.covariance[axis, 0, 0] += step_s
            _predict(state, axis, felt[axis] if aided else state.motion[axis, 2], step_s)
        for index in range(len(instruments)):
            if instruments[index].vehicle == vehicle and samples[index].fresh and samples[index].valid:
                _take(state, instruments[index], samples[index], world, time_s)
        store(state.pose, 0, (state.motion[0, 0], state.motion[1, 0], state.motion[2, 0]))
        for i in range(7):
            result.pose[i] = state.pose[i]
        store(result.twist, 0, unrotate(state.pose, _velocity(state)))
        store(result.twist, 3, _spin(state))
        result.altitude_m = state.pose[2] - state.floor_m
        for i in range(len(until)):
            result.known[i] = time_s < until[i]
        for i in range(6):
            result.variance[i] = state.covariance[i % 3, i // 3, i // 3]
        result.variance[2] += state.gauge_variance
