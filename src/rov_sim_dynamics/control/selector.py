"""Which autopilots are engaged.

Depth and altitude exclude each other. Station keeping brings heading with it, and one of those two.
"""

import numpy as np

from rov_sim_core.arrays import Array, Mask, Row
from rov_sim_core.kernels import kernel
from rov_sim_core.records import KEPT, new_row
from rov_sim_files.scenario import Deployment, Scenario
from rov_sim_instruments.knowledge import AUTOPILOT_NEEDS, SENSORS_FOR, knowable, navigating
from rov_sim_messages.alarms import AUTOPILOT_DROPPED
from rov_sim_messages.readings import KNOWN
from rov_sim_messages.signals import AUTOPILOTS

HEADING, DEPTH, ATTITUDE, ALTITUDE, STATION = range(len(AUTOPILOTS))
ALARM_S = 4.0
_REFUSED, _DROPPED, _PARTLY_ABLE = range(3)
_NEEDS = tuple(KNOWN.index(AUTOPILOT_NEEDS[name]) for name in AUTOPILOTS)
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

SELECTOR = np.dtype(
    [
        ("able", np.int64, len(AUTOPILOTS)),
        ("levels_one_axis", np.int64),
        ("alarm_ticks", np.int64),
        ("first_samples_by", np.int64),  # a tick
        ("engaged", KEPT, len(AUTOPILOTS)),
        ("alarm_until", KEPT, (3, len(AUTOPILOTS))),  # the tick until which each is reported, for each outcome
        ("flying", np.int64, len(AUTOPILOTS)),  # on this tick. One that is on from the start waits for its first sample
    ]
)


class Alarms:
    """Why a vehicle's autopilots will not do as they are told, in words."""

    def __init__(self, vehicle: Deployment, controls: Mask) -> None:
        fitted = knowable(vehicle.model.sensors)
        self._name = vehicle.name
        needs = [AUTOPILOT_NEEDS[name] for name in AUTOPILOTS]
        self.lacking = [None if need in fitted else f"it needs {SENSORS_FOR[need]}" for need in needs]
        for index, (axes, enough, wanted) in _THRUSTERS.items():
            if not enough(controls[axes]):
                self.lacking[index] = f"it needs thrusters or fins that control {wanted}"
        self.level_only = None if controls[3:5].all() else "roll" if controls[3] else "pitch"

    def sounding(self, selector: Row, tick: int) -> list[str]:
        return [self._words(*place) for place in np.argwhere(tick < selector["alarm_until"]).tolist()]

    def _words(self, outcome: int, index: int) -> str:
        cause = self.lacking[index] or _LOST[KNOWN[_NEEDS[index]]]
        label = _LABELS[index]
        said = {
            _REFUSED: f"{label} cannot engage: {cause}",
            _DROPPED: AUTOPILOT_DROPPED.format(label, cause),
            _PARTLY_ABLE: f"{label} can hold only {self.level_only}",
        }
        return f"{self._name}: {said[outcome]}"


def selector_row(vehicle: Deployment, scenario: Scenario, alarms: Alarms) -> Row:
    selector = new_row(SELECTOR)
    selector["able"] = [cause is None for cause in alarms.lacking]
    selector["levels_one_axis"] = bool(alarms.level_only)
    selector["alarm_ticks"] = scenario.ticks(ALARM_S)
    latencies_s = [sensor.latency_s for sensor in navigating(vehicle.model.sensors)]
    selector["first_samples_by"] = scenario.ticks(max(latencies_s, default=0) + 1.0)
    for name in vehicle.autopilots:
        engage(selector, AUTOPILOTS.index(name), 0, np.zeros(len(KNOWN)))
    return selector


@kernel
def select(selector: Row, tick: int, toggles: Array, known: Array) -> bool:
    """Sets `flying`. Returns whether an alarm sounds."""
    for index in range(len(toggles)):
        if toggles[index] and selector.engaged[index]:
            selector.engaged[index] = 0.0
        elif toggles[index]:
            engage(selector, index, tick, known)
    sounds = False
    for index in range(len(selector.engaged)):
        sensed = known[_NEEDS[index]] != 0.0
        selector.flying[index] = selector.engaged[index] != 0.0 and sensed
        if selector.engaged[index] and not (sensed or is_starting(selector, tick)):
            selector.engaged[index] = 0.0
            selector.alarm_until[_DROPPED, index] = tick + selector.alarm_ticks
        for outcome in range(3):
            sounds |= tick < selector.alarm_until[outcome, index]
    return sounds


@kernel
def is_starting(selector: Row, tick: int) -> bool:
    return tick < selector.first_samples_by


@kernel
def engage(selector: Row, index: int, tick: int, known: Array) -> None:
    if _engage_alone(selector, index, tick, known) and index == STATION:
        if selector.able[HEADING]:
            _engage_alone(selector, HEADING, tick, known)
        if selector.able[DEPTH] and not selector.engaged[ALTITUDE]:
            _engage_alone(selector, DEPTH, tick, known)


@kernel
def _engage_alone(selector: Row, index: int, tick: int, known: Array) -> bool:
    if not (selector.able[index] and (known[_NEEDS[index]] != 0.0 or is_starting(selector, tick))):
        selector.alarm_until[_REFUSED, index] = tick + selector.alarm_ticks
        return False
    selector.engaged[index] = 1.0
    for outcome in range(3):
        selector.alarm_until[outcome, index] = 0.0
    if index == ATTITUDE and selector.levels_one_axis:
        selector.alarm_until[_PARTLY_ABLE, index] = tick + selector.alarm_ticks
    if index == DEPTH:
        selector.engaged[ALTITUDE] = 0.0
    if index == ALTITUDE:
        selector.engaged[DEPTH] = 0.0
    return True
