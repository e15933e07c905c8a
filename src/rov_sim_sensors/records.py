"""The navigation sensors, as the kernels read them."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Row, Rows
from rov_sim_core.records import KEPT
from rov_sim_files.scenario import Scenario
from rov_sim_files.sensor import Altimeter, Dvl, Imu, Magnetometer, NavigationSensor, Pressure, Usbl
from rov_sim_messages.readings import beam_directions
from rov_sim_sensors.budget import FIRST_OF_SENSORS

IMU, MAGNETOMETER, PRESSURE, ALTIMETER, DVL, USBL = range(6)
_KINDS = (Imu, Magnetometer, Pressure, Altimeter, Dvl, Usbl)
CHANNELS = 9
"""An IMU's are its accelerometers, gyros and orientation. A DVL's are each beam's speed, then each beam's range."""
ACCELEROMETERS, GYROS, ORIENTATION = range(0, CHANNELS, 3)
_LASTING_CHANNELS = {IMU: 9, MAGNETOMETER: 3, PRESSURE: 1, ALTIMETER: 0, DVL: 4, USBL: 3}
"""How many have their bias and drift in the error budget."""

INSTRUMENT = np.dtype(
    [
        *((name, np.int64) for name in ("kind", "vehicle", "delay_ticks", "queue_start", "queue_length", "oriented")),
        *((name, float) for name in ("rate_hz", "patience_s", "drift_kept", "min_range_m", "max_range_m", "dropout")),
        *((name, float) for name in ("noise_per_range", "outliers", "outlier_m", "latency_s")),
        *((name, np.int64) for name in ("first_error", "lasting_channels")),
        ("position", float, 3),
        ("rotation", float, (3, 3)),
        ("rotation_vector", float, 3),
        ("beams", float, (5, 3)),
        *((name, float, CHANNELS) for name in ("noise", "bias_size", "drift_size", "variance")),
        # Its state.
        ("key", KEPT),
        ("bias", KEPT, CHANNELS),
        ("drift", KEPT, CHANNELS),
        ("force_sum", KEPT, 4),  # since the last sample; then the number of ticks
        ("gram", float, (2, 3, 3)),  # working space
    ],
    align=True,
)

SURROUNDINGS = np.dtype(
    [
        *((name, float) for name in ("step_s", "gravity_m_s2", "density_kg_m3", "air_pressure_pa")),
        ("magnetic_field_t", float, 3),
        ("usbl_head_m", float, 3),
    ],
    align=True,
)


def surroundings_record(scenario: Scenario) -> Row:
    record = np.zeros(1, SURROUNDINGS)[0]
    for name in SURROUNDINGS.names or ():
        record[name] = getattr(scenario if name in ("step_s", "usbl_head_m") else scenario.ocean, name)
    return record


def instrument_records(scenario: Scenario) -> Rows:
    fitted: list[tuple[int, NavigationSensor]] = scenario.fitted(NavigationSensor)
    records, queued = np.zeros(len(fitted), INSTRUMENT), 0
    next_error = [FIRST_OF_SENSORS] * len(scenario.vehicles)
    for record, (vehicle, sensor) in zip(records, fitted, strict=True):
        record["kind"], record["vehicle"], record["rate_hz"] = _KINDS.index(type(sensor)), vehicle, sensor.rate_hz
        record["delay_ticks"], record["queue_start"] = sensor.latency_ticks(scenario.step_s), queued
        record["queue_length"] = math.ceil(record["delay_ticks"] * scenario.step_s * sensor.rate_hz) + 2
        queued += record["queue_length"]
        record["latency_s"] = record["delay_ticks"] * scenario.step_s
        record["first_error"], record["lasting_channels"] = next_error[vehicle], _LASTING_CHANNELS[record["kind"]]
        next_error[vehicle] += 2 * record["lasting_channels"]
        record["patience_s"] = max(1.0, 5 / sensor.rate_hz)
        record["drift_kept"] = math.exp(-1 / sensor.rate_hz / sensor.drift_time_s)
        record["position"], record["rotation"] = sensor.position_m, frames.rotation_from_rpy_deg(sensor.rpy_deg)
        record["rotation_vector"] = frames.rotation_vector(frames.quaternion_from_rpy_deg(sensor.rpy_deg))
        record["oriented"] = isinstance(sensor, Imu) and sensor.orientation
        for name in ("min_range_m", "max_range_m", "dropout", "noise_per_range", "outliers", "outlier_m"):
            record[name] = getattr(sensor, name, 0.0)
        errors, own = np.zeros((CHANNELS, 3)), _errors(sensor)
        errors[: len(own)] = own
        record["noise"], record["bias_size"], record["drift_size"] = errors.T
        record["variance"] = (errors**2).sum(axis=1)
        if isinstance(sensor, Dvl):
            record["beams"][:4] = beam_directions(sensor)
        elif isinstance(sensor, Altimeter):
            lean, around = math.radians(sensor.beam_deg / 2), np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
            record["beams"] = [(0, 0, -1), *np.column_stack([math.sin(lean) * around, [-math.cos(lean)] * 4])]
    return records


def _errors(sensor: NavigationSensor) -> Array:
    """Noise, bias and drift, for each channel."""
    match sensor:
        case Imu():
            turn = np.radians(sensor.errors("orientation_{}_deg"))
            return np.repeat([sensor.errors("accel_{}_m_s2"), sensor.errors("gyro_{}_rad_s"), turn], 3, axis=0)
        case Dvl():
            beams = beam_directions(sensor)
            along_beam = np.multiply(sensor.errors("{}_m_s"), np.linalg.norm(beams[:, 0]))
            return np.repeat([along_beam, sensor.errors("{}_m")], 4, axis=0)
        case Magnetometer():
            return np.array([sensor.errors("{}_t")] * 3)
        case Pressure():
            return np.array([sensor.errors("{}_pa")])
        case Altimeter() | Usbl():
            return np.array([sensor.errors("{}_m")] * 3)
