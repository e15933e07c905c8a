"""The tick loop: it owns the clock, latches outside input, gathers snapshots, and rewinds."""

import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any, Protocol

from rov_sim.bags.reader import manifest_message
from rov_sim.bags.takes import Take
from rov_sim.dive import Dive, director_for
from rov_sim.history import History
from rov_sim.runner import Runner
from rov_sim.session.broadcast import Diagnostics
from rov_sim.session.desk import Desk
from rov_sim.session.feeds import fixed_messages
from rov_sim.session.intake import Intake
from rov_sim.session.logbook import Logbook
from rov_sim.session.pacing import Pacer
from rov_sim.session.plan import Plan
from rov_sim.session.progress import Progress
from rov_sim.snapshot import SNAPSHOT_EVERY_S, Snapshot, snapshot_to_json
from rov_sim_core.errors import SimulationError
from rov_sim_core.latch import Controls, Latch
from rov_sim_core.link import Link, Topic
from rov_sim_core.signals import PlantState
from rov_sim_core.wire import edges, messages, topics
from rov_sim_training.delay import DelayLine
from rov_sim_training.director import Signals

Summary = dict[str, Any]
_HELD_POLL_S = 0.02

_log = logging.getLogger("rov_sim")


class Engine(Protocol):
    """The graph, wherever its components run."""

    @property
    def runner(self) -> Runner:
        """One that a rewind may use, to fly from a snapshot to the tick that is wanted."""

    def start(self) -> Signals: ...

    def run_tick(self, tick: int, latch: Latch) -> Signals:
        """The latch has just gone out on the link."""

    def snapshot(self, tick: int) -> Snapshot:
        """Of the tick that has just run."""

    def jump(self, epoch: int, snapshot: Snapshot, log_offset_ns: int) -> None:
        """Carry on from what `runner` has been brought to."""

    def idle(self) -> None:
        """Called while the clock stands still."""


class Conductor:
    def __init__(self, plan: Plan, engine: Engine, link: Link) -> None:
        self._plan, self._scenario, self._engine, self._link = plan, plan.scenario, engine, link
        self._intake = Intake(plan.scenario, plan.pilot, hurried=(plan.speed or 2) > 1)
        self._director = director_for(plan.scenario, plan.exercise, plan.demo)
        self._diagnostics = Diagnostics(plan.scenario, "conductor", link)
        self._tick, self._snapshot_every = plan.first_tick, plan.scenario.ticks(SNAPSHOT_EVERY_S)
        self._takes = [Take(self._tick, self._tick, -plan.scenario.time_ns(self._tick))]
        self._delay, self._ticks_run, self._late_ticks = DelayLine(), 0, 0
        self._digest: str | None = None

    def run(self, stopping: Callable[[], bool], progress: Progress) -> Summary:
        """To the session's end. A failure of the run is reported in the summary's `error`."""
        plan, link, error = self._plan, self._link, None
        link.send(
            topics.MANIFEST,
            manifest_message(plan.scenario, plan.name, plan.seed, plan.exercise, plan.trainee, plan.flown_by),
        )
        for topic, data in fixed_messages(plan.scenario).items():
            link.send(topic, data)
        link.send(topics.CLOCK, messages.clock(self._time_ns))
        signals = self._engine.start()
        self._director.start(self._tick, signals, plan.snapshot._training if plan.snapshot else None)
        self._desk, self._logbook = Desk(plan, self._director, link), Logbook(signals[PlantState], plan.scenario.step_s)
        self._pacer = Pacer(plan.speed)
        try:
            with closing(History(self._record(self._gather()))) as self._history:
                _log.info("Running %s%s.", plan.name, "" if plan.ticks or plan.exercise else "; Ctrl-C ends it")
                self._pacer = Pacer(plan.speed)
                self._fly(stopping, progress)
        except SimulationError as failure:
            self._digest, error = None, str(failure)
        self._desk.set_hold(None)
        summary = self._summary() | {"error": error}
        link.send(topics.SUMMARY, edges.encode_json(plan.scenario.time_ns(self._tick + bool(error)), summary))
        return summary

    @property
    def _time_ns(self) -> int:
        return self._scenario.time_ns(self._tick)

    def _fly(self, stopping: Callable[[], bool], progress: Progress) -> None:
        plan, desk, director, last = self._plan, self._desk, self._director, stopping()
        desk.span = self._tick, self._tick
        desk.publish(at_once=True)
        while not last:
            if desk.hold or desk.rewind_to is not None:
                self._stand_still(stopping)
            late_s = self._pacer.wait_until((self._ticks_run + 1) * plan.scenario.step_s)
            arrived, was_finished = desk.take(self._link.receive()), director.finished
            last = stopping() or desk.ended
            if (desk.hold or desk.rewind_to is not None) and not last:
                continue
            if last and self._tick < self._history.last_tick:  # to look back and then end must not wipe the rest out
                self._rewind(self._history.last_tick)
            last |= self._tick + 1 == plan.ticks or (was_finished and not plan.attended)
            self._late_ticks += late_s > plan.scenario.step_s / (plan.speed or 1.0)
            self._run_tick(arrived, last)
            if self._diagnostics.due(self._tick):
                self._diagnostics.publish(self._tick, {})
                progress(self._time_ns / 1e9)
            if director.finished and not was_finished and plan.attended:
                _log.info("%s. Esc or Ctrl-C ends the session.", director.journal.events[-1].text)
                desk.set_hold("finished")

    def _run_tick(self, arrived: list[tuple[Topic, bytes]], last: bool) -> None:
        tick, link, director = self._tick + 1, self._link, self._director
        latch, time_ns = self._intake.latch(tick, arrived), self._scenario.time_ns(tick)
        if controls := director.controls or (self._tick == self._plan.first_tick > 0 and self._released()):
            latch = replace(latch, controls=latch.controls or controls)
        self._delay, latch = self._delay.carry(tick, latch, director.board.delay_s, self._scenario.step_s)
        orders, snapshot = self._desk.fault_orders(), last or tick % self._snapshot_every == 0
        if orders or snapshot:
            latch = replace(latch, orders=orders, snapshot=snapshot)
        if tick <= self._history.last_tick:
            self._desk.forget_after(director.now.time_s)
        self._history.note(tick, latch, self._delay)
        latch = director.before(latch)
        if link.wants(topics.LATCH):
            link.send(topics.LATCH, edges.encode_latch(time_ns, (len(self._takes) - 1, tick), latch))
        if link.wants(topics.CLOCK):
            link.send(topics.CLOCK, messages.clock(time_ns))
        signals = self._engine.run_tick(tick, latch)
        self._tick = self._takes[-1].last_tick = tick
        self._ticks_run += 1
        director.after(tick, signals)
        self._logbook.note(signals[PlantState])
        self._diagnostics.warn(tick, latch.warnings)
        if snapshot:
            self._history.keep(self._record(self._gather()))
        self._desk.span = self._history.first_tick, tick
        self._desk.publish()

    def _released(self) -> Controls | None:
        """A bag's scripted pilot may have been holding the sticks when it was taken over."""
        return None if self._plan.demo else self._intake.held_controls(self._tick)

    def _stand_still(self, stopping: Callable[[], bool]) -> None:
        desk, began = self._desk, time.monotonic()
        while desk.rewind_to is not None or (desk.hold and not (desk.ended or stopping())):
            if desk.rewind_to is not None:
                self._rewind(desk.rewind_to)
            self._engine.idle()
            desk.publish()
            time.sleep(_HELD_POLL_S)
            desk.watch_controls(self._intake.latch(self._tick + 1, desk.take(self._link.receive())).joy)
        self._pacer.leave_out(time.monotonic() - began)

    def _rewind(self, tick: int) -> None:
        began, dive = time.monotonic(), Dive(self._engine.runner, self._director)
        self._delay = self._history.go_to(tick, dive)
        offset_ns = (
            self._takes[-1].log_offset_ns + self._scenario.time_ns(self._tick + 1) - self._scenario.time_ns(tick)
        )
        self._takes.append(Take(tick, tick, offset_ns))
        self._tick, snapshot = tick, dive.snapshot()
        self._engine.jump(len(self._takes) - 1, snapshot, offset_ns)
        self._link.send(topics.CLOCK, messages.clock(self._time_ns))
        self._record(snapshot)
        self._diagnostics = Diagnostics(self._scenario, "conductor", self._link)
        self._desk.after_rewind()
        _log.info("Rewound to %g s in %.2f s.", self._time_ns / 1e9, time.monotonic() - began)

    def _gather(self) -> Snapshot:
        return replace(self._engine.snapshot(self._tick), _training=self._director.save())

    def _record(self, snapshot: Snapshot) -> Snapshot:
        if self._link.wants(topics.SNAPSHOT):
            content = snapshot_to_json(snapshot) | {"takes": list(map(asdict, self._takes))}
            self._link.send(topics.SNAPSHOT, edges.encode_json(self._time_ns, content))
        self._digest = snapshot.state_digest
        return snapshot

    def _summary(self) -> Summary:
        plan, score = self._plan, self._director.score
        return {
            "scenario": plan.name,
            "seed": plan.seed,
            "sim_time_s": self._time_ns / 1e9,
            "real_time_factor": self._ticks_run * plan.scenario.step_s / self._pacer.elapsed_s,
            "ticks": self._ticks_run,
            "late_ticks": self._late_ticks,
            "state_digest": self._digest,
            "vehicle": self._logbook.figures(),
            "takes": list(map(asdict, self._takes)),
            "trainee": plan.trainee,
            "score": asdict(score) if score else None,
        }
