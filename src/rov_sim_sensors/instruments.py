"""What each navigation sensor reads, and when its reading arrives."""

import math

from rov_sim_core.arrays import Array, Row
from rov_sim_core.floor import Floor
from rov_sim_core.kernels import kernel
from rov_sim_core.rays import WATER, Tree, hit_site
from rov_sim_core.sea import flow_at, head_at, seek, surface_near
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
from rov_sim_messages.component import QUIET, Reads
from rov_sim_messages.signals import SensorState
from rov_sim_sensors.declaration import Parameters, State
from rov_sim_sensors.faults import drift
from rov_sim_sensors.noise import normal, uniform
from rov_sim_sensors.records import ALTIMETER, CHANNELS, DVL, IMU, MAGNETOMETER, PRESSURE

_GRAZING = 0.17
"""The cosine of the incidence, 80 degrees, beyond which too little of a beam comes back."""
_DRIFT, _WATER_TRACK, _DROPOUT, _OUTLIER = CHANNELS, 2 * CHANNELS, 3 * CHANNELS, 4 * CHANNELS
"""Where each use's draws start."""


@kernel
def sample_number(instrument: Row, tick: int, step_s: float) -> int:
    """Of the sample taken on this tick, or -1. As `Sensor.samples_by` counts them."""
    number = math.floor(tick * step_s * instrument.rate_hz + 1e-9)
    return number if tick >= 0 and number != math.floor((tick - 1) * step_s * instrument.rate_hz + 1e-9) else -1


@kernel
def _error(instrument: Row, number: int, channel: int, first_draw: int) -> float:
    return (
        instrument.bias[channel]
        + instrument.drift[channel]
        + instrument.noise[channel] * normal(instrument.key, number, first_draw + channel)
    )


@kernel
def _errors(instrument: Row, number: int, first: int) -> Vector:
    return (
        _error(instrument, number, first, 0),
        _error(instrument, number, first + 1, 0),
        _error(instrument, number, first + 2, 0),
    )


@kernel
def _feel_force(instrument: Row, world: Row, pose: Array, twist: Array, acceleration: Array) -> None:
    """Specific force at the mount: a + alpha x r + omega x (omega x r) - g."""
    lever, spin = load(instrument.position, 0), load(twist, 3)
    force = add(load(acceleration, 0), unrotate(pose, (0.0, 0.0, world.gravity_m_s2)))
    accumulate(
        instrument.force_sum, 0, add(force, add(cross(load(acceleration, 3), lever), cross(spin, cross(spin, lever))))
    )
    instrument.force_sum[3] += 1.0


@kernel
def _read_imu(instrument: Row, number: int, pose: Array, twist: Array, sample: Row) -> None:
    force = apply_transposed(instrument.rotation, scale(1.0 / instrument.force_sum[3], load(instrument.force_sum, 0)))
    store(sample.value, 0, add(force, _errors(instrument, number, 0)))
    store(sample.second, 0, add(apply_transposed(instrument.rotation, load(twist, 3)), _errors(instrument, number, 3)))
    for i in range(4):
        sample.pose[3 + i], instrument.force_sum[i] = pose[3 + i], 0.0
    turn_quaternion(sample.pose[3:], load(instrument.rotation_vector, 0))
    turn_quaternion(sample.pose[3:], _errors(instrument, number, 6))


@kernel
def _echo_m(instrument: Row, beam: int, pose: Array, place: Vector, site: Tree, floor: Floor) -> float:
    """Infinite if nothing comes back."""
    direction = rotate(pose, apply(instrument.rotation, row(instrument.beams, beam)))
    range_m, facing, found = hit_site(site, floor, place, direction, instrument.max_range_m)
    return range_m if found != WATER and abs(dot(facing, direction)) > _GRAZING else math.inf


@kernel
def _read_dvl(instrument: Row, number: int, velocity: Vector, flow: Vector, sample: Row) -> None:
    """Least squares over the beams that have an echo, of which it needs three. `ranges_m` holds the true ones."""
    instrument.gram.fill(0.0)
    gram, everything = instrument.gram[0], instrument.gram[1]
    bottom = water = (0.0, 0.0, 0.0)
    good, height_m = 0, 0.0
    for beam in range(4):
        along = row(instrument.beams, beam)
        heard = instrument.min_range_m <= sample.ranges_m[beam] < math.inf
        heard = heard and uniform(instrument.key, number, _DROPOUT + beam) >= instrument.dropout
        sample.ranges_m[beam] = sample.ranges_m[beam] + _error(instrument, number, 4 + beam, 0) if heard else math.inf
        water = add_scaled(
            water, dot(subtract(velocity, flow), along) + _error(instrument, number, beam, _WATER_TRACK), along
        )
        for i in range(3):
            accumulate(everything[i], 0, scale(along[i], along))
            accumulate(gram[i], 0, scale(along[i] * heard, along))
        if heard:
            bottom = add_scaled(bottom, dot(velocity, along) + _error(instrument, number, beam, 0), along)
            good, height_m = good + 1, height_m - along[2] * sample.ranges_m[beam]
    invert(everything, sample.covariance)
    store(sample.second, 0, apply(sample.covariance, water))
    sample.valid = good >= 3
    if good >= 3:
        invert(gram, sample.covariance)
        store(sample.value, 0, apply(sample.covariance, bottom))
        sample.altitude_m = height_m / good
    for i in range(3):
        store(
            sample.covariance[i], 0, scale(instrument.variance[0] if good >= 3 else math.nan, row(sample.covariance, i))
        )


@kernel
def _read_usbl(
    instrument: Row, number: int, place: Vector, head: Vector, site: Tree, floor: Floor, sample: Row
) -> None:
    range_m = norm(subtract(head, place))
    hidden = hit_site(site, floor, place, direction_of(subtract(head, place)), range_m)[2] != WATER
    sample.valid = (
        not hidden
        and range_m <= instrument.max_range_m
        and uniform(instrument.key, number, _DROPOUT) >= instrument.dropout
    )
    wild_m = instrument.outlier_m if uniform(instrument.key, number, _DROPOUT + 1) < instrument.outliers else 0.0
    noise_m = instrument.noise[0] + instrument.noise_per_range * range_m
    for axis in range(3 if sample.valid else 0):
        error_m = noise_m * normal(instrument.key, number, axis) + wild_m * normal(
            instrument.key, number, _OUTLIER + axis
        )
        sample.value[axis] = place[axis] + instrument.bias[axis] + instrument.drift[axis] + error_m
        store(sample.covariance[axis], 0, (0.0, 0.0, 0.0))
        sample.covariance[axis, axis] = noise_m**2 + instrument.bias_size[0] ** 2 + instrument.drift_size[0] ** 2


@kernel
def _read(
    instrument: Row,
    number: int,
    world: Row,
    sea: Row,
    site: Tree,
    floor: Floor,
    pose: Array,
    twist: Array,
    sample: Row,
) -> None:
    lever, time_s = load(instrument.position, 0), sample.time_s
    place = add(load(pose, 0), rotate(pose, lever))
    if instrument.kind == IMU:
        _read_imu(instrument, number, pose, twist, sample)
    elif instrument.kind == MAGNETOMETER:
        field = apply_transposed(instrument.rotation, unrotate(pose, load(world.magnetic_field_t, 0)))
        store(sample.value, 0, add(field, _errors(instrument, number, 0)))
    elif instrument.kind == PRESSURE:
        weight = world.density_kg_m3 * world.gravity_m_s2
        gauge_pa = weight * head_at(sea, place, time_s) + _error(instrument, number, 0, 0)
        sample.value[0], sample.value[1] = world.air_pressure_pa + gauge_pa, gauge_pa / weight
        sample.valid = weight > 0.0
    elif place[2] > surface_near(sea, place, 0.0, time_s):  # sound does not carry from the air
        sample.valid = 0.0
    elif instrument.kind == ALTIMETER:
        range_m = math.inf
        for beam in range(5 if uniform(instrument.key, number, _DROPOUT) >= instrument.dropout else 0):
            range_m = min(range_m, _echo_m(instrument, beam, pose, place, site, floor))
        sample.valid = instrument.min_range_m <= range_m < math.inf
        sample.altitude_m = (
            range_m + _error(instrument, number, 0, 0) if range_m >= instrument.min_range_m else -math.inf
        )
    elif instrument.kind == DVL:
        for beam in range(4):
            sample.ranges_m[beam] = _echo_m(instrument, beam, pose, place, site, floor)
        velocity = apply_transposed(instrument.rotation, add(load(twist, 0), cross(load(twist, 3), lever)))
        flow = apply_transposed(instrument.rotation, unrotate(pose, flow_at(sea, place, time_s)[0]))
        _read_dvl(instrument, number, velocity, flow, sample)
    else:
        _read_usbl(instrument, number, place, load(world.usbl_head_m, 0), site, floor, sample)


@kernel
def take_samples(parameters: Parameters, state: State, reads: Reads, output: SensorState) -> int:
    """Put what is due into the queue, and give out what has waited long enough."""
    world, sea, plant, tick = parameters.world, parameters.flow.sea, reads.plant, reads.tick
    if sea.varies:
        seek(parameters.flow, tick * world.step_s)
    for index in range(len(state.instruments)):
        instrument = state.instruments[index]
        body, number = instrument.vehicle, sample_number(instrument, tick, world.step_s)
        if instrument.kind == IMU:
            _feel_force(instrument, world, plant.pose[body], plant.twist[body], plant.acceleration[body])
        if number >= 0:
            slot = instrument.queue_start + number % instrument.queue_length
            state.queue[slot].fill(math.nan)
            sample, renewed = parameters.queued_samples[slot], math.sqrt(1.0 - instrument.drift_kept**2)
            sample.time_s, sample.fresh, sample.valid, sample.altitude_m = tick * world.step_s, 1.0, 1.0, math.inf
            for i in range(CHANNELS):
                if instrument.drift_size[i] > 0.0:  # a first-order Gauss-Markov process
                    kick = renewed * instrument.drift_size[i] * normal(instrument.key, number, _DRIFT + i)
                    instrument.drift[i] = instrument.drift_kept * instrument.drift[i] + kick
            _read(
                instrument,
                number,
                world,
                sea,
                parameters.site,
                parameters.floor,
                plant.pose[body],
                plant.twist[body],
                sample,
            )
        arriving = sample_number(instrument, tick - instrument.delay_ticks, world.step_s)
        output.samples[index].fresh = 0.0
        if arriving >= 0 and not (reads.tether.dead[body] or reads.impaired.sensor_silent[index]):
            sample = parameters.queued_samples[instrument.queue_start + arriving % instrument.queue_length]
            _give_out(instrument, index, sample, world, reads, output)
    return QUIET


@kernel
def _give_out(instrument: Row, index: int, sample: Row, world: Row, reads: Reads, output: SensorState) -> None:
    given = output.samples[index]
    if reads.impaired.sensor_frozen[index] and not math.isnan(given.time_s):
        given.time_s, given.fresh = sample.time_s, sample.fresh
        return
    output.samples[index] = sample
    rate, since_s = reads.impaired.sensor_drift[index, 0], reads.impaired.sensor_drift[index, 1]
    if rate and given.fresh:
        drift(instrument, given, world, rate, max(given.time_s - since_s, 0.0))
