"""Tells the outside what one component has done."""

import logging
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

from rov_sim.topics.feeds import feeds
from rov_sim_files.scenario import Scenario
from rov_sim_messages.layout import Signal
from rov_sim_messages.link import Link, Topic
from rov_sim_messages.readings import KNOWN
from rov_sim_messages.signals import (
    AUTOPILOTS,
    SATURATED_BELOW,
    SET_POINTS,
    PilotDemand,
    SensorState,
    ThrusterDemand,
)
from rov_sim_messages.vehicle_status import ArmMode, ControlStatus, NavigationStatus, PilotPanel
from rov_sim_messages.wire import messages, topics

_log = logging.getLogger("rov_sim")
_REPEAT_IN_LOG_S = 60.0
_MOST_WARNINGS, _MOST_LOGGED = 8, 100


class Diagnostics:
    """One node's status: once a second, and within 0.2 s of a change. Warnings also go to the log."""

    def __init__(self, scenario: Scenario, name: str, link: Link) -> None:
        self._scenario, self._name, self._link = scenario, name, link
        self._check_every, self._repeat_every = scenario.ticks(0.2), scenario.ticks(1.0)
        self._warnings: dict[str, None] = {}
        self._logged: dict[str, int] = {}
        self._sent: tuple[int, list[str], dict[str, str]] = (-self._repeat_every, [], {})

    def warn(self, tick: int, warnings: Iterable[str]) -> None:
        for text in warnings:
            if len(self._warnings) < _MOST_WARNINGS:
                self._warnings[text] = None
            quiet_since = tick - self._scenario.ticks(_REPEAT_IN_LOG_S)
            self._logged = {logged: when for logged, when in self._logged.items() if when > quiet_since}
            if text not in self._logged and len(self._logged) < _MOST_LOGGED:
                self._logged[text] = tick
                _log.warning("%s at %.2f s: %s.", self._name, tick * self._scenario.step_s, text.removesuffix("."))

    def due(self, tick: int) -> bool:
        return tick % self._check_every == 0

    def publish(self, tick: int, values: dict[str, str]) -> None:
        warnings = list(self._warnings)
        self._warnings.clear()
        sent_tick, sent_warnings, sent_values = self._sent
        has_changed = warnings != sent_warnings or values != sent_values
        if (has_changed or tick - sent_tick >= self._repeat_every) and self._link.wants(topics.DIAGNOSTICS):
            self._sent = (tick, warnings, values)
            time_ns = self._scenario.time_ns(tick)
            self._link.send(topics.DIAGNOSTICS, messages.diagnostics(time_ns, self._name, warnings, values))


class Broadcast:
    """Encodes a message only when it is due and someone would get it."""

    def __init__(self, scenario: Scenario, name: str, source: type[Signal], link: Link) -> None:
        self._scenario = scenario
        self._link = link
        self._feeds = feeds(scenario, source)
        self._name = name
        self._source = source
        self._diagnostics = Diagnostics(scenario, name, link)

    @property
    def topics(self) -> list[Topic]:
        return [topics.DIAGNOSTICS, *(feed.topic for feed in self._feeds)]

    def publish(self, tick: int, signals: Mapping[type, Any], first: bool = False) -> None:
        """`signals` has the component's output, and what it read. `first` marks the start of a take."""
        if first:
            self._diagnostics = Diagnostics(self._scenario, self._name, self._link)
        signal = signals[self._source]
        time_ns = self._scenario.time_ns(tick)
        for feed in self._feeds:
            if data := feed.message(tick, time_ns, signals, self._link.wants, first):
                self._link.send(feed.topic, data)
        self._diagnostics.warn(tick, signal.warnings)
        if first or self._diagnostics.due(tick):
            self._diagnostics.publish(tick, self._values(signal))

    def _values(self, signal: Signal) -> dict[str, str]:
        if isinstance(signal, PilotDemand):
            return dict(_pilot_panel(self._scenario, signal).encode())
        values: dict[str, str] = {}
        for index, vehicle in enumerate(self._scenario.vehicles):
            if isinstance(signal, SensorState):
                known = signal.estimates["known"][index]
                values |= NavigationStatus(tuple(compress(KNOWN, known))).encode(vehicle.name)
            elif isinstance(signal, ThrusterDemand):
                values |= _control_status(signal, index).encode(vehicle.name)
        return values


def _pilot_panel(scenario: Scenario, pilot: PilotDemand) -> PilotPanel:
    arms = scenario.vehicles[0].model.arms
    selected_arm = arms[int(pilot.selected_arm)].name if pilot.selected_arm >= 0 else ""
    modes: dict[str, ArmMode] = {}
    for arm, cartesian, frozen in zip(arms, pilot.cartesian, pilot.frozen, strict=True):
        modes[arm.name] = "frozen" if frozen else "cartesian" if cartesian else "joint"
    return PilotPanel(bool(pilot.armed), float(pilot.gain), selected_arm, modes)


def _control_status(demand: ThrusterDemand, vehicle: int) -> ControlStatus:
    delivered = float(demand.delivered[vehicle])
    return ControlStatus(
        autopilots=tuple(compress(AUTOPILOTS, demand.engaged[vehicle])),
        saturated=delivered < SATURATED_BELOW,
        delivered=delivered,
        set_points=dict(zip(SET_POINTS, demand.set_points[vehicle].tolist(), strict=True)),
    )
