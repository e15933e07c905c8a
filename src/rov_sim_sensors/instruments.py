"""What each navigation sensor reads, and when its reading arrives."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import allocating_kernel, kernel
from rov_sim_core.sea import flow_at, head_at, surface_near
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
    invert,
    load,
    norm,
    rotate,
    row,
    scale,
    store,
    subtract,
    turn_quaternion,
    unrotate,
)
from rov_sim_geometry.world import WATER
from rov_sim_sensors.noise import normal, uniform
from rov_sim_sensors.rays import Floor, Tree, hit_site
from rov_sim_sensors.records import ALTIMETER, CHANNELS, DVL, IMU, MAGNETOMETER, PRESSURE

_GRAZING = 0.17
"""The cosine of the incidence, 80 degrees, beyond which too little of a beam comes back."""
_DRIFT, _WATER_TRACK, _DROPOUT, _OUTLIER = CHANNELS, 2 * CHANNELS, 3 * CHANNELS, 4 * CHANNELS
"""Where each use's draws start."""


@kernel
def sample_number(one: Record, tick: int, step_s: float) -> int:
    """Of the sample taken on this tick, or -1. As `Sensor.samples_by` counts them."""
    number = math.floor(tick * step_s * one.rate_hz + 1e-9)
    return number if tick >= 0 and number != math.floor((tick - 1) * step_s * one.rate_hz + 1e-9) else -1


@kernel
def _error(one: Record, number: int, channel: int, first_draw: int) -> float:
    return one.bias[channel] + one.drift[channel] + one.noise[channel] * normal(one.key, number, first_draw + channel)


@kernel
def _errors(one: Record, number: int, first: int) -> Vector:
    return _error(one, number, first, 0), _error(one, number, first + 1, 0), _error(one, number, first + 2, 0)


@kernel
def _feel_force(one: Record, world: Record, pose: Array, twist: Array, acceleration: Array) -> None:
    """Specific force at the mount: a + alpha x r + omega x (omega x r) - g."""
    lever, spin = load(one.position, 0), load(twist, 3)
    force = add(load(acceleration, 0), unrotate(pose, (0.0, 0.0, world.gravity_m_s2)))
    accumulate(one.force_sum, 0, add(force, add(cross(load(acceleration, 3), lever), cross(spin, cross(spin, lever)))))
    one.force_sum[3] += 1.0


@kernel
def _read_imu(one: Record, number: int, pose: Array, twist: Array, sample: Record) -> None:
    force = apply_transposed(one.rotation, scale(1.0 / one.force_sum[3], load(one.force_sum, 0)))
    store(sample.value, 0, add(force, _errors(one, number, 0)))
    store(sample.second, 0, add(apply_transposed(one.rotation, load(twist, 3)), _errors(one, number, 3)))
    for i in range(4):
        sample.pose[3 + i], one.force_sum[i] = pose[3 + i], 0.0
    turn_quaternion(sample.pose[3:], load(one.rotation_vector, 0))
    turn_quaternion(sample.pose[3:], _errors(one, number, 6))


@kernel
def _echo_m(one: Record, beam: int, pose: Array, place: Vector, site: Tree, floor: Floor) -> float:
    """Infinite if nothing comes back."""
    direction = rotate(pose, apply(one.rotation, row(one.beams, beam)))
    range_m, facing, found = hit_site(site, floor, place, direction, one.max_range_m)
    return range_m if found != WATER and abs(dot(facing, direction)) > _GRAZING else math.inf


@allocating_kernel
def _read_dvl(one: Record, number: int, velocity: Vector, flow: Vector, sample: Record) -> None:
    """Least squares over the beams that have an echo, of which it needs three. `ranges_m` holds the true ones."""
    gram, everything = np.zeros((3, 3)), np.zeros((3, 3))
    bottom = water = (0.0, 0.0, 0.0)
    good, height_m = 0, 0.0
    for beam in range(4):
        along = row(one.beams, beam)
        heard = one.min_range_m <= sample.ranges_m[beam] < math.inf
        heard = heard and uniform(one.key, number, _DROPOUT + beam) >= one.dropout
        sample.ranges_m[beam] = sample.ranges_m[beam] + _error(one, number, 4 + beam, 0) if heard else math.inf
        water = add_scaled(water, dot(subtract(velocity, flow), along) + _error(one, number, beam, _WATER_TRACK), along)
        for i in range(3):
            accumulate(everything[i], 0, scale(along[i], along))
            accumulate(gram[i], 0, scale(along[i] * heard, along))
        if heard:
            bottom = add_scaled(bottom, dot(velocity, along) + _error(one, number, beam, 0), along)
            good, height_m = good + 1, height_m - along[2] * sample.ranges_m[beam]
    invert(everything, sample.covariance)
    store(sample.second, 0, apply(sample.covariance, water))
    sample.valid = good >= 3
    if good >= 3:
        invert(gram, sample.covariance)
        store(sample.value, 0, apply(sample.covariance, bottom))
        sample.altitude_m = height_m / good
    for i in range(3):
        store(sample.covariance[i], 0, scale(one.variance[0] if good >= 3 else math.nan, row(sample.covariance, i)))


@kernel
def _read_usbl(one: Record, number: int, place: Vector, head: Vector, site: Tree, floor: Floor, sample: Record) -> None:
    range_m = norm(subtract(head, place))
    hidden = hit_site(site, floor, place, direction_of(subtract(head, place)), range_m)[2] != WATER
    sample.valid = not hidden and range_m <= one.max_range_m and uniform(one.key, number, _DROPOUT) >= one.dropout
    wild_m = one.outlier_m if uniform(one.key, number, _DROPOUT + 1) < one.outliers else 0.0
    noise_m = one.noise[0] + one.noise_per_range * range_m
    for axis in range(3 if sample.valid else 0):
        error_m = noise_m * normal(one.key, number, axis) + wild_m * normal(one.key, number, _OUTLIER + axis)
        sample.value[axis] = place[axis] + one.bias[axis] + one.drift[axis] + error_m
        store(sample.covariance[axis], 0, (0.0, 0.0, 0.0))
        sample.covariance[axis, axis] = noise_m**2 + one.bias_size[0] ** 2 + one.drift_size[0] ** 2


@kernel
def _read(
    one: Record,
    number: int,
    world: Record,
    sea: Record,
    site: Tree,
    floor: Floor,
    pose: Array,
    twist: Array,
    sample: Record,
) -> None:
    lever, time_s = load(one.position, 0), sample.time_s
    place = add(load(pose, 0), rotate(pose, lever))
    if one.kind == IMU:
        _read_imu(one, number, pose, twist, sample)
    elif one.kind == MAGNETOMETER:
        field = apply_transposed(one.rotation, unrotate(pose, load(world.magnetic_field_t, 0)))
        store(sample.value, 0, add(field, _errors(one, number, 0)))
    elif one.kind == PRESSURE:
        weight = world.density_kg_m3 * world.gravity_m_s2
        gauge_pa = weight * head_at(sea, place, time_s) + _error(one, number, 0, 0)
        sample.value[0], sample.value[1] = world.air_pressure_pa + gauge_pa, gauge_pa / weight
        sample.valid = weight > 0.0
    elif place[2] > surface_near(sea, place, 0.0, time_s):  # sound does not carry from the air
        sample.valid = 0.0
    elif one.kind == ALTIMETER:
        range_m = math.inf
        for beam in range(5 if uniform(one.key, number, _DROPOUT) >= one.dropout else 0):
            range_m = min(range_m, _echo_m(one, beam, pose, place, site, floor))
        sample.valid = one.min_range_m <= range_m < math.inf
        sample.altitude_m = range_m + _error(one, number, 0, 0) if range_m >= one.min_range_m else -math.inf
    elif one.kind == DVL:
        for beam in range(4):
            sample.ranges_m[beam] = _echo_m(one, beam, pose, place, site, floor)
        velocity = apply_transposed(one.rotation, add(load(twist, 0), cross(load(twist, 3), lever)))
        flow = apply_transposed(one.rotation, unrotate(pose, flow_at(sea, place, time_s)[0]))
        _read_dvl(one, number, velocity, flow, sample)
    else:
        _read_usbl(one, number, place, load(world.usbl_head_m, 0), site, floor, sample)


@kernel
def take_samples(
    instruments: Records,
    queue: Records,
    queue_rows: Array,
    latest_rows: Array,
    worlds: Records,
    seas: Records,
    site: Tree,
    floor: Floor,
    tick: int,
    pose: Array,
    twist: Array,
    acceleration: Array,
    dead: Array,
) -> None:
    """Put what is due into the queue, and move what has waited long enough into `latest_rows`.

    `queue_rows` is `queue` as plain numbers, of which the second is `fresh`.
    """
    world, sea = worlds[0], seas[0]
    for index in range(len(instruments)):
        one = instruments[index]
        body, number = one.vehicle, sample_number(one, tick, world.step_s)
        if one.kind == IMU:
            _feel_force(one, world, pose[body], twist[body], acceleration[body])
        if number >= 0:
            slot = one.queue_start + number % one.queue_length
            queue_rows[slot].fill(math.nan)
            sample, renewed = queue[slot], math.sqrt(1.0 - one.drift_kept**2)
            sample.time_s, sample.fresh, sample.valid, sample.altitude_m = tick * world.step_s, 1.0, 1.0, math.inf
            for i in range(CHANNELS):
                if one.drift_size[i] > 0.0:  # a first-order Gauss-Markov process
                    kick = renewed * one.drift_size[i] * normal(one.key, number, _DRIFT + i)
                    one.drift[i] = one.drift_kept * one.drift[i] + kick
            _read(one, number, world, sea, site, floor, pose[body], twist[body], sample)
        arriving = -1 if dead[body] else sample_number(one, tick - one.delay_ticks, world.step_s)
        latest_rows[index, 1] = 0.0
        for i in range(latest_rows.shape[1] if arriving >= 0 else 0):
            latest_rows[index, i] = queue_rows[one.queue_start + arriving % one.queue_length, i]
