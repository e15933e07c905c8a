"""The faults that act on sensors, cameras and lamps."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Record
from rov_sim_files.imaging import Camera, ImagingSensor, Lamp
from rov_sim_files.scenario import Scenario
from rov_sim_files.sensor import Altimeter, Dvl, Imu, Magnetometer, NavigationSensor, Pressure, Usbl
from rov_sim_messages.inputs import ActiveFault
from rov_sim_messages.readings import SAMPLE, as_records

_UP = (0.0, 0.0, 1.0)


class SensorFaults:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._lamps = scenario, scenario.fitted(Lamp)
        self._imaging: list[tuple[int, ImagingSensor]] = scenario.fitted(ImagingSensor)
        fitted: list[tuple[int, NavigationSensor]] = scenario.fitted(NavigationSensor)
        self._sensors: dict[tuple[str | None, str | None], tuple[int, NavigationSensor]] = {
            (scenario.vehicles[owner].name, one.name): (row, one) for row, (owner, one) in enumerate(fitted)
        }

    def corrupt(self, faults: tuple[ActiveFault, ...], before: Array, latest: Array) -> None:
        """Change the samples that have just arrived. `before` holds those that they replaced."""
        samples = as_records(latest, SAMPLE)
        for active in sorted(faults, key=lambda one: one.fault.type != "sensor_drift"):  # a frozen one drifts no more
            fault = active.fault
            if not fault.type.startswith("sensor_") or (fault.vehicle, fault.target) not in self._sensors:
                continue
            row, sensor = self._sensors[fault.vehicle, fault.target]
            sample, time_s = samples[row], float(samples[row]["time_s"])
            if sample["fresh"] != 1:
                continue
            if fault.type == "sensor_drift":
                self._drift(sensor, sample, fault.rate, max(time_s - active.since_s, 0.0))
            elif fault.type == "sensor_dropout":
                latest[row], sample["fresh"] = before[row], 0.0
            elif not math.isnan(before[row, 0]):
                latest[row], sample["fresh"], sample["time_s"] = before[row], 1.0, time_s

    def lit(self, faults: tuple[ActiveFault, ...], dead: Array) -> list[bool]:
        """For each lamp, whether it works."""
        return [not (dead[owner] or self._hit(faults, "lights_lost", owner, one.name)) for owner, one in self._lamps]

    def blind(self, faults: tuple[ActiveFault, ...], dead: Array) -> Array:
        """For each camera and sonar, 1 if it gives no picture."""
        lost = [
            dead[owner]
            or self._hit(faults, "sensor_dropout", owner, one.name)
            or (isinstance(one, Camera) and self._hit(faults, "video_lost", owner, one.name))
            for owner, one in self._imaging
        ]
        return np.array(lost, dtype=float)

    def _hit(self, faults: tuple[ActiveFault, ...], kind: str, owner: int, name: str) -> bool:
        vehicle = self._scenario.vehicles[owner].name
        return any(
            (one.fault.type, one.fault.vehicle) == (kind, vehicle) and one.fault.target in (None, name)
            for one in faults
        )

    def _drift(self, sensor: NavigationSensor, sample: Record, rate: float, elapsed_s: float) -> None:
        """A positive rate makes it read further to starboard, deeper, higher off the seabed, faster or further east."""
        ocean, error = self._scenario.ocean, rate * elapsed_s
        match sensor:
            case Imu():
                sample["second"] -= math.radians(rate) * frames.rotation_from_rpy_deg(sensor.rpy_deg)[2]
                sample["pose"][3:] = frames.compose(
                    frames.quaternion_about(_UP, -math.radians(error)), sample["pose"][3:]
                )
            case Magnetometer():
                mount = frames.rotation_from_rpy_deg(sensor.rpy_deg)
                sample["value"] = mount.T @ frames.rotation_from_rpy_deg([0, 0, error]) @ mount @ sample["value"]
            case Pressure():
                sample["value"][:2] += error * ocean.density_kg_m3 * ocean.gravity_m_s2, error
            case Altimeter():
                sample["altitude_m"] += error
            case Dvl():
                sample["value"][0] += rate
            case Usbl():
                sample["value"][0] += error
