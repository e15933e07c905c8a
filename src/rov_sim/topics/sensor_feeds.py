"""The topics of the sensors component."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from rov_sim.topics.feed import Feed
from rov_sim_core.arrays import Array
from rov_sim_files.imaging import Camera, ImagingSensor, Lamp
from rov_sim_files.scenario import Scenario
from rov_sim_files.sensor import Altimeter, Dvl, Imu, Magnetometer, NavigationSensor, Pressure, Usbl
from rov_sim_messages.readings import (
    KNOWN,
    UNMEASURED,
    beam_directions,
    four_beam_covariance,
)
from rov_sim_messages.signals import SILT_COLUMNS, SensorState
from rov_sim_messages.wire import edges, messages, sensor_messages, topics
from rov_sim_messages.wire.messages import WORLD_FRAME
from rov_sim_messages.world_state import blind_sensors

_SLOW_S = 0.2


def sensor_feeds(scenario: Scenario) -> Iterator[Feed]:
    names, display = topics.vehicle_topics(scenario), scenario.ticks(1 / scenario.topics.display_hz)
    fitted: list[tuple[int, NavigationSensor]] = scenario.fitted(NavigationSensor)
    for row, (vehicle, sensor) in enumerate(fitted):
        for key, topic in names[vehicle].sensors[sensor.name].items():
            frame = scenario.frame(scenario.vehicles[vehicle], sensor.name)
            encode = partial(_reading, scenario, row, sensor, key, frame)
            yield Feed(topic, SensorState, 1, encode, is_due=partial(_is_fresh, row))
    for index, (deployment, own) in enumerate(zip(scenario.vehicles, names, strict=True)):
        model, frame = deployment.model, scenario.frame(deployment)
        if index == 0 or model.thrusters or any(vehicle == index for vehicle, _ in fitted):
            yield Feed(own.estimate, SensorState, display, partial(_estimate, index, frame))
            yield Feed(own.altitude, SensorState, scenario.ticks(_SLOW_S), partial(_altitude, index, frame))
        if model.lamps:
            lamps = tuple(lamp.name for lamp in model.lamps), scenario.fitted_slices(Lamp)[index]
            yield Feed(own.lamps_state, SensorState, scenario.ticks(_SLOW_S), partial(_lamps, *lamps))
        if model.panning_cameras:
            axes = tuple(f"{camera.name}_{axis}" for camera in model.panning_cameras for axis in ("pan", "tilt"))
            yield Feed(own.pan_tilt_state, SensorState, display, partial(_pan_tilt, axes, scenario.panning_rows(index)))
    if scenario.fitted(Camera):
        yield Feed(topics.SILT, SensorState, scenario.ticks(_SLOW_S), _silt)
    if scenario.fitted(ImagingSensor):
        yield Feed(topics.OPTICS, SensorState, scenario.ticks(_SLOW_S), partial(_optics, scenario))


def _is_fresh(row: int, state: SensorState) -> bool:
    return bool(state.samples["fresh"][row])


def _reading(
    scenario: Scenario, row: int, sensor: NavigationSensor, key: str, name: str, _: int, state: SensorState
) -> bytes | None:
    """Stamped with the time of the sample, not of its arrival."""
    sample = state.samples[row]
    time_ns, frame = scenario.time_ns(round(sample["time_s"] / scenario.step_s)), f"{name}_link"
    value, second = sample["value"], sample["second"]
    match sensor, key:
        case Imu(), _:
            quaternion = sample["pose"][3:] if sensor.orientation else None
            return sensor_messages.imu(time_ns, frame, quaternion, second, value, _imu_variances(sensor))
        case Magnetometer(), _:
            return sensor_messages.magnetic_field(time_ns, frame, value, sensor.variance("{}_t"))
        case Pressure(), "pressure":
            return sensor_messages.fluid_pressure(time_ns, frame, float(value[0]), sensor.variance("{}_pa"))
        case Pressure(), _ if sample["valid"]:
            variance = sensor.variance("{}_pa") / (scenario.ocean.density_kg_m3 * scenario.ocean.gravity_m_s2) ** 2
            return sensor_messages.position(time_ns, (0, 0, -value[1]), np.diag([UNMEASURED, UNMEASURED, variance]))
        case Altimeter(), _:
            echo = float(sample["altitude_m"]), sensor.variance("{}_m"), (sensor.min_range_m, sensor.max_range_m)
            return sensor_messages.echo_range(time_ns, f"{name}_down", *echo, math.radians(sensor.beam_deg))
        case Dvl(), "twist" if sample["valid"]:
            return sensor_messages.velocity(time_ns, frame, value, sample["covariance"])
        case Dvl(), "water_twist" if np.isfinite(second[0]):
            return sensor_messages.velocity(time_ns, frame, second, four_beam_covariance(sensor))
        case Dvl(), "altitude":
            down, beams = math.cos(math.radians(sensor.beam_angle_deg)), max(np.isfinite(sample["ranges_m"]).sum(), 1)
            echo = float(sample["altitude_m"]), sensor.variance("{}_m") * down**2 / beams, (0.0, sensor.max_range_m)
            return sensor_messages.echo_range(time_ns, f"{name}_down", *echo)
        case Dvl(), "beams":
            beams = np.flatnonzero(np.isfinite(ranges_m := sample["ranges_m"]))
            points = np.column_stack([beam_directions(sensor)[beams] * ranges_m[beams, None], ranges_m[beams], beams])
            return messages.cloud(time_ns, frame, ("x", "y", "z", "range", "beam"), points)
        case Usbl(), _ if sample["valid"]:
            return sensor_messages.position(time_ns, value, sample["covariance"])
    return None


@lru_cache(maxsize=256)
def _imu_variances(imu: Imu) -> Array:
    turn = math.radians(1) ** 2 * imu.variance("orientation_{}_deg")
    return np.array([turn, imu.variance("gyro_{}_rad_s"), imu.variance("accel_{}_m_s2")])


def _estimate(vehicle: int, frame: str, time_ns: int, state: SensorState) -> bytes:
    estimate = state.estimates[vehicle]
    covariances = list(state.covariances[vehicle].reshape(2, 36))
    return messages.odometry(time_ns, frame, estimate["pose"], estimate["twist"], covariances)


def _altitude(vehicle: int, frame: str, time_ns: int, state: SensorState) -> bytes:
    estimate = state.estimates[vehicle]
    altitude_m = float(estimate["altitude_m"]) if estimate["known"][KNOWN.index("altitude")] else math.inf
    return sensor_messages.echo_range(time_ns, f"{frame}_down", altitude_m, 0.0, (0.0, 12_000.0))


def _lamps(names: tuple[str, ...], own: slice, time_ns: int, state: SensorState) -> bytes:
    return messages.joint_state(time_ns, names, state.lamps[own], np.zeros(0), np.zeros(0))


def _pan_tilt(names: tuple[str, ...], rows: list[int], time_ns: int, state: SensorState) -> bytes:
    return messages.joint_state(time_ns, names, state.pan_tilt[rows].ravel(), np.zeros(0), np.zeros(0))


def _silt(time_ns: int, state: SensorState) -> bytes:
    return messages.cloud(time_ns, WORLD_FRAME, SILT_COLUMNS, state.silt)


def _optics(scenario: Scenario, time_ns: int, state: SensorState) -> bytes:
    blind = sorted([scenario.vehicles[owner].name, name] for owner, name in blind_sensors(scenario, state.blind))
    return edges.encode_json(time_ns, {"blind": blind, "visibility_m": float(state.visibility_m) or None})
