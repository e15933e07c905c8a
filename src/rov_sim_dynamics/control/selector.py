"""Which autopilots are engaged."""

import numpy as np

from rov_sim_core.arrays import Mask
from rov_sim_files.scenario import Deployment, Scenario
from rov_sim_files.sensor import AUTOPILOT_NEEDS, SENSORS_FOR, NavigationSensor, knowable
from rov_sim_messages.readings import KNOWN
from rov_sim_messages.signals import AUTOPILOTS

HEADING, DEPTH, ATTITUDE, ALTITUDE, STATION = range(len(AUTOPILOTS))
ALARM_S = 4.0
_NEEDS = [KNOWN.index(AUTOPILOT_NEEDS[name]) for name in AUTOPILOTS]
_LABELS = ("auto heading", "auto depth", "auto attitude", "auto altitude", "station keeping")
_THRUSTERS = {
    HEADING: ([5], all, "yaw"),
    DEPTH: ([2], all, "heave"),
    ATTITUDE: ([3, 4], any, "roll or pitch"),
    ALTITUDE: ([2], all, "heave"),
    STATION: ([0, 1], all, "both surge and sway"),
}
_LOST = {
    "attitude": "the IMU is silent",
    "depth": "the pressure sensor is silent",
    "altitude": "there is no echo from the seabed",
    "position": "there is no bottom lock or position fix",
}


class Selector:
    """Depth and altitude exclude each other. Station keeping brings heading with it, and one of those two."""

    def __init__(self, vehicle: Deployment, scenario: Scenario, controls: Mask) -> None:
        self._vehicle, self._alarm_ticks = vehicle, scenario.ticks(ALARM_S)
        fitted = knowable(vehicle.model.sensors)
        self._lacking = [
            None if need in fitted else f"it needs {SENSORS_FOR[need]}"
            for need in map(AUTOPILOT_NEEDS.get, AUTOPILOTS)
            if need
        ]
        for index, (axes, enough, wanted) in _THRUSTERS.items():
            if not enough(controls[axes]):
                self._lacking[index] = f"it needs thrusters or fins that control {wanted}"
        self._level_only = None if controls[3:5].all() else "roll" if controls[3] else "pitch"
        latest_s = max((one.latency_s for one in vehicle.model.sensors if isinstance(one, NavigationSensor)), default=0)
        self._first_samples_by = scenario.ticks(latest_s + 1.0)
        self.engaged = np.zeros(len(AUTOPILOTS))
        self.alarm_until = np.zeros((3, len(AUTOPILOTS)))
        """The tick until which each is reported as refused, as dropped, and as only partly able."""

    def reset(self) -> None:
        self.engaged[:] = self.alarm_until[:] = 0.0
        for name in self._vehicle.autopilots:
            self._engage(AUTOPILOTS.index(name), 0, [0.0] * len(KNOWN))

    def step(self, tick: int, toggles: list[float], known: list[float], warnings: list[str]) -> list[float]:
        """Returns those that are to fly. One that is on from the start waits for its sensor's first sample."""
        for index, pressed in enumerate(toggles):
            if pressed and self.engaged[index]:
                self.engaged[index] = 0.0
            elif pressed:
                self._engage(index, tick, known)
        flying = self.engaged.tolist()
        for index, on in enumerate(flying):
            if on and not known[_NEEDS[index]]:
                flying[index] = 0.0
                if not self.is_starting(tick):
                    self.engaged[index], self.alarm_until[1, index] = 0.0, tick + self._alarm_ticks
        if tick < max(self.alarm_until.ravel().tolist()):
            warnings += [self._alarm(*place) for place in np.argwhere(tick < self.alarm_until).tolist()]
        return flying

    def switch_on(self, index: int, tick: int, known: list[float]) -> None:
        if not self.engaged[index]:
            self._engage(index, tick, known)

    def is_idle(self, tick: int) -> bool:
        return not any(self.engaged.tolist()) and tick >= max(self.alarm_until.ravel().tolist())

    def is_starting(self, tick: int) -> bool:
        return tick < self._first_samples_by

    def _alarm(self, outcome: int, index: int) -> str:
        cause = self._lacking[index] or _LOST[KNOWN[_NEEDS[index]]]
        said = (f"cannot engage: {cause}", f"has dropped to manual: {cause}", f"can hold only {self._level_only}")
        return f"{self._vehicle.name}: {_LABELS[index]} {said[outcome]}"

    def _engage(self, index: int, tick: int, known: list[float]) -> None:
        if self._lacking[index] or not (known[_NEEDS[index]] or self.is_starting(tick)):
            self.alarm_until[0, index] = tick + self._alarm_ticks
            return
        self.engaged[index], self.alarm_until[:, index] = 1.0, 0.0
        if index == ATTITUDE and self._level_only:
            self.alarm_until[2, index] = tick + self._alarm_ticks
        if index in (DEPTH, ALTITUDE):
            self.engaged[DEPTH + ALTITUDE - index] = 0.0
        if index == STATION:
            for other in (HEADING,) if self.engaged[ALTITUDE] else (HEADING, DEPTH):
                if not self._lacking[other]:
                    self._engage(other, tick, known)
