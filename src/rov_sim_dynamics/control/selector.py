"""Which autopilots are engaged."""

import numpy as np

from rov_sim_core.arrays import Mask
from rov_sim_core.files.scenario import Deployment, Scenario
from rov_sim_core.files.sensor import AUTOPILOT_NEEDS, SENSORS_FOR, knowable
from rov_sim_core.readings import KNOWN
from rov_sim_core.signals import AUTOPILOTS

HEADING, DEPTH, ATTITUDE, ALTITUDE, STATION = range(len(AUTOPILOTS))
ALARM_S = 4.0
_NEEDS = [KNOWN.index(AUTOPILOT_NEEDS[name]) for name in AUTOPILOTS]
_LABELS = ("auto heading", "auto depth", "auto attitude", "auto altitude", "station keeping")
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
        if not controls[:2].all():
            self._lacking[STATION] = "it needs thrusters that control both surge and sway"
        self.engaged = np.zeros(len(AUTOPILOTS))
        self.alarm_until = np.zeros((2, len(AUTOPILOTS)))
        """The tick until which each is reported as refused, and as dropped."""

    def reset(self) -> None:
        self.engaged[:] = self.alarm_until[:] = 0.0
        for name in self._vehicle.autopilots:
            self._engage(AUTOPILOTS.index(name), 0, [1.0] * len(KNOWN))

    def step(self, tick: int, toggles: list[float], known: list[float], warnings: list[str]) -> None:
        for index, pressed in enumerate(toggles):
            if pressed and self.engaged[index]:
                self.engaged[index] = 0.0
            elif pressed:
                self._engage(index, tick, known)
        for index, on in enumerate(self.engaged.tolist()):
            if on and not known[_NEEDS[index]]:
                self.engaged[index], self.alarm_until[1, index] = 0.0, tick + self._alarm_ticks
        for outcome, untils in zip(("cannot engage", "has dropped to manual"), self.alarm_until.tolist(), strict=True):
            for index in (index for index, until in enumerate(untils) if tick < until) if tick < max(untils) else ():
                cause = self._lacking[index] or _LOST[KNOWN[_NEEDS[index]]]
                warnings.append(f"{self._vehicle.name}: {_LABELS[index]} {outcome}: {cause}")

    def _engage(self, index: int, tick: int, known: list[float]) -> None:
        if self._lacking[index] or not known[_NEEDS[index]]:
            self.alarm_until[0, index] = tick + self._alarm_ticks
            return
        self.engaged[index], self.alarm_until[:, index] = 1.0, 0.0
        if index in (DEPTH, ALTITUDE):
            self.engaged[DEPTH + ALTITUDE - index] = 0.0
        if index == STATION:
            for other in (HEADING,) if self.engaged[ALTITUDE] else (HEADING, DEPTH):
                if not self._lacking[other]:
                    self._engage(other, tick, known)
