"""How each kind of sensor drifts."""

import math

from rov_sim_core.arrays import Row
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import accumulate, load, row, scale, store, turn, turn_quaternion, unrotate
from rov_sim_sensors.records import ALTIMETER, DVL, IMU, MAGNETOMETER, PRESSURE, USBL


@kernel
def drift(instrument: Row, sample: Row, world: Row, rate: float, elapsed_s: float) -> None:
    """A positive rate makes it read further to starboard, deeper, higher off the seabed, faster or further east."""
    error, up = rate * elapsed_s, row(instrument.rotation, 2)
    if instrument.kind == IMU:
        accumulate(sample.second, 0, scale(-math.radians(rate), up))
        turn_quaternion(sample.pose[3:], unrotate(sample.pose, (0.0, 0.0, -math.radians(error))))
    elif instrument.kind == MAGNETOMETER:
        store(sample.value, 0, turn(scale(math.radians(error), up), load(sample.value, 0)))
    elif instrument.kind == PRESSURE:
        sample.value[0] += error * world.density_kg_m3 * world.gravity_m_s2
        sample.value[1] += error
    elif instrument.kind == ALTIMETER:
        sample.altitude_m += error
    elif instrument.kind == DVL:
        sample.value[0] += rate
    elif instrument.kind == USBL:
        sample.value[0] += error
