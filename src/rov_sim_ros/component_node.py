"""The one node class that hosts any component."""

import gc
from threading import Event
from typing import Any

from rov_sim.engine.graph import GRAPH, WRITER_OF, Stage
from rov_sim.engine.snapshot import Part, Snapshot, snapshot_from_json
from rov_sim.planning.plan import Plan
from rov_sim.topics.broadcast import Broadcast
from rov_sim_core.errors import RovSimError, SimulationError
from rov_sim_messages.component import Component
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.link import Topic
from rov_sim_messages.wire import edges, topics
from rov_sim_ros.coordination import ORDERS
from rov_sim_ros.dds_link import DdsLink
from rov_sim_ros.follower import Follower

EDGE_DEPTH = 8
_SERVE_EVERY_TICKS = 10


class _FinishedError(Exception):
    pass


class _RewoundError(Exception):
    pass


class ComponentNode:
    """Runs tick n once it holds the session's inputs and the signals that it reads for exactly that tick."""

    def __init__(self, stage: Stage, plan: Plan, link: DdsLink, stop: Event) -> None:
        self._stage, self._plan, self._link, self._follower = stage, plan, link, Follower(stage.name, link, stop)
        self._edge, self._broadcast = topics.edge(stage.name), Broadcast(plan.scenario, stage.name, stage.writes, link)
        self._epoch = self._tick = 0
        # Each input's class, topic and age in ticks. The last to arrive is awaited first, to wake once a tick.
        self._sources: list[tuple[type, Topic, int]] = [
            *((signal, topics.edge(WRITER_OF[signal].name), 0) for signal in stage.reads),
            (Inputs, topics.INPUTS, 0),
            *((signal, topics.edge(WRITER_OF[signal].name), 1) for signal in stage.reads_previous),
        ]
        link.advertise([self._edge], EDGE_DEPTH)
        link.advertise(self._broadcast.topics)
        link.subscribe([topic for _, topic, _ in self._sources], EDGE_DEPTH, polled=False)

    def run(self) -> None:
        try:
            self._run_ticks()
        except _FinishedError:
            pass
        except RovSimError as error:
            self._follower.report_failure(error)
        self._follower.wait_until(lambda: False, or_told="finish")
        self._follower.report("done", sent=self._link.sent)
        self._follower.wait_until(lambda: False, or_told="close")

    def _run_ticks(self) -> None:
        stage, follower = self._stage, self._follower
        component = stage.build(self._plan.scenario)
        signals: dict[type, Any] = {stage.writes: component.reset(self._plan.seed)}
        if self._plan.snapshot:
            signals = self._restore(component, self._plan.snapshot)
        gc.freeze()
        follower.wait_until(self._connected, or_told="finish")
        follower.report("ready")
        follower.wait_until(lambda: False, or_told="go")
        if stage.steps_at_zero and not self._plan.snapshot:
            signals = {kind: self._await(kind, topic, 0) for kind, topic, _ in self._sources if kind is not Inputs}
            signals[stage.writes] = component.step(0, signals | {Inputs: Inputs()})
        first = snapshot = True
        while True:
            self._link.send(self._edge, edges.encode_signal((self._epoch, self._tick), signals[stage.writes]))
            self._broadcast.publish(self._tick, signals, first)
            if snapshot:
                follower.report("state", tick=self._tick, part=Part.of(component, signals[stage.writes]).to_json())
            if self._tick % _SERVE_EVERY_TICKS == 0 and follower.told("finish"):
                return
            try:
                signals = {kind: self._await(kind, topic, self._tick + 1 - age) for kind, topic, age in self._sources}
            except _RewoundError:
                signals, first, snapshot = self._rewind(component), True, False
                continue
            self._tick += 1
            signals[stage.writes], first, snapshot = (
                component.step(self._tick, signals),
                False,
                signals[Inputs].snapshot,
            )

    def _restore(self, component: Component, snapshot: Snapshot) -> dict[type, Any]:
        component.restore(snapshot._parts[self._stage.name].state)
        self._tick = snapshot._tick
        return {stage.writes: snapshot._parts[stage.name].signal(stage.writes) for stage in GRAPH}

    def _rewind(self, component: Component) -> dict[type, Any]:
        follower, order = self._follower, self._follower.orders.pop("rewind").details
        signals = self._restore(component, snapshot_from_json(order["snapshot"], self._plan.scenario))
        self._epoch = order["epoch"]
        follower.report("halted", epoch=self._epoch, sent=self._link.sent)
        follower.wait_until(lambda: "finish" in follower.orders, or_told="resume")
        if follower.orders.pop("resume", None) is None:
            raise _FinishedError
        return signals

    def _connected(self) -> bool:
        recorded = self._broadcast.topics if self._plan.bag else []
        return all(map(self._link.listeners, recorded)) and all(
            self._link.speakers(topic) for _, topic, _ in self._sources
        )

    def _await(self, kind: type, topic: Topic, tick: int) -> Any:
        woken = False
        while True:
            data = self._link.take(topic)
            if data is None:
                if woken:
                    self._follower.heartbeat()
                    if self._follower.told("finish"):
                        raise _FinishedError
                order = self._follower.orders.get("rewind")
                if order and order.details["after_tick"] == self._tick:
                    raise _RewoundError
                self._link.wait([topic, ORDERS], 0.25)
                woken = True
                continue
            when, value = edges.decode_inputs(data) if topic is topics.INPUTS else edges.decode_signal(kind, data)
            if when == (self._epoch, tick):
                return value
            if when > (self._epoch, tick):
                raise SimulationError(f"{self._stage.name} never got {topic.name} for tick {tick}.")
