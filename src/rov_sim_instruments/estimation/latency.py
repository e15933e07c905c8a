"""What the IMU has felt since each sample that is still on its way, so that a late one can be brought up to now.

It is summed in the axes that the body had at the sample's stamp (pre-integration), so it stays true however the
estimate is corrected meanwhile. There is a record for each place in the sensors' queue.
"""

from typing import NamedTuple

import numpy as np

from rov_sim_core.arrays import Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.records import KEPT
from rov_sim_core.vectors import ZERO, Vector, accumulate, load, rotate, scale, store, turn_quaternion, unrotate
from rov_sim_instruments.surroundings import Surroundings

SINCE = np.dtype(
    [
        ("elapsed_s", KEPT),
        ("pose", KEPT, 7),  # only its quaternion: the body's axes now, in those at the stamp
        ("spin", KEPT, 3),  # at the stamp
        ("impulse", KEPT, 3),  # the integral of the specific force
        ("moment", KEPT, 3),  # that of the specific force times the time since the stamp
    ]
)


class Increment(NamedTuple):
    """What the IMU adds to the attitude and the velocity, in the body's axes, for the last `duration_s`."""

    turn: Vector
    impulse: Vector
    duration_s: float


def nothing_since(samples: int) -> Rows:
    records = np.zeros(samples, SINCE)
    records["pose"][:, 6] = 1.0
    return records


@kernel
def begin(since: Row, spin: Vector) -> None:
    since.elapsed_s = 0.0
    since.pose.fill(0.0)
    since.pose[6] = 1.0
    store(since.spin, 0, spin)
    store(since.impulse, 0, ZERO)
    store(since.moment, 0, ZERO)


@kernel
def add_to_waiting(waiting: Rows, instruments: Rows, vehicle: int, increment: Increment, step_s: float) -> None:
    """For all of a vehicle's samples. `step_s` is the time that has passed since the last call."""
    for index in range(len(instruments)):
        instrument = instruments[index]
        if instrument.vehicle == vehicle and instrument.delay_ticks > 0:
            for place in range(instrument.queue_start, instrument.queue_start + instrument.queue_length):
                waiting[place].elapsed_s += step_s
                _add(waiting[place], increment)


@kernel
def _add(since: Row, increment: Increment) -> None:
    """Only the part that came after the stamp."""
    after_s = min(since.elapsed_s, increment.duration_s)
    if after_s > 0.0:
        share = after_s / increment.duration_s
        turn_quaternion(since.pose[3:], scale(share, increment.turn))
        impulse = rotate(since.pose, scale(share, increment.impulse))
        accumulate(since.impulse, 0, impulse)
        accumulate(since.moment, 0, scale(since.elapsed_s - 0.5 * after_s, impulse))


@kernel
def in_world(state: Row, since: Row, vector: Vector) -> Vector:
    """From the body's axes at the stamp."""
    return rotate(state.pose, unrotate(since.pose, vector))


@kernel
def in_body_then(state: Row, since: Row, vector: Vector) -> Vector:
    return rotate(since.pose, unrotate(state.pose, vector))


@kernel
def velocity_gained(state: Row, since: Row, axis: int, world: Surroundings) -> float:
    """The integral of a, along one of the world's axes."""
    felt = in_world(state, since, load(since.impulse, 0))[axis]
    return float(felt - _force_at_rest(state, axis, world) * since.elapsed_s)


@kernel
def distance_gone(state: Row, since: Row, axis: int, age_s: float, world: Surroundings) -> float:
    """The velocity now times the age, less the integral of t a."""
    felt = in_world(state, since, load(since.moment, 0))[axis]
    return float(state.motion[axis, 1] * age_s - felt + 0.5 * _force_at_rest(state, axis, world) * since.elapsed_s**2)


@kernel
def _force_at_rest(state: Row, axis: int, world: Surroundings) -> float:
    """Gravity, and the accelerometers' offset."""
    return float(state.motion[axis, 2] + (world.gravity_m_s2 if axis == 2 else 0.0))
