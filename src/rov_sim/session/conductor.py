"""The tick loop: it owns the clock, latches outside input, and gathers snapshots."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from rov_sim.bags.reader import manifest_message
from rov_sim.session.broadcast import Diagnostics
from rov_sim.session.feeds import fixed_messages
from rov_sim.session.intake import Intake
from rov_sim.session.logbook import Logbook
from rov_sim.session.pacing import Pacer
from rov_sim.session.plan import Plan
from rov_sim.session.progress import Progress
from rov_sim.snapshot import Snapshot, snapshot_to_json
from rov_sim_core.errors import SimulationError
from rov_sim_core.latch import Latch
from rov_sim_core.link import Link
from rov_sim_core.signals import PlantState
from rov_sim_core.wire import edges, messages, topics

SNAPSHOT_EVERY_S = 10.0
EPOCH = 0
"""A session is one epoch: nothing resets or rewinds it."""

Summary = dict[str, Any]
_log = logging.getLogger("rov_sim")


class Engine(Protocol):
    """The graph, wherever its components run."""

    def start(self) -> PlantState: ...

    def run_tick(self, tick: int, latch: Latch) -> PlantState:
        """The latch has just gone out on the link."""

    def snapshot(self, tick: int) -> Snapshot:
        """Of the tick that has just run."""


def conduct(plan: Plan, engine: Engine, link: Link, stopping: Callable[[], bool], progress: Progress) -> Summary:
    """Run the session to its end. A failure of the run is reported in the summary's `error`."""
    scenario, intake = plan.scenario, Intake(plan.scenario, plan.pilot, hurried=(plan.speed or 2) > 1)
    diagnostics, snapshot_every = Diagnostics(scenario, "conductor", link), scenario.ticks(SNAPSHOT_EVERY_S)

    def take_snapshot(tick: int) -> str:
        snapshot = engine.snapshot(tick)
        if link.wants(topics.SNAPSHOT):
            link.send(topics.SNAPSHOT, edges.encode_json(scenario.time_ns(tick), snapshot_to_json(snapshot)))
        return snapshot.state_digest

    link.send(topics.MANIFEST, manifest_message(scenario, plan.name, plan.seed))
    for topic, data in fixed_messages(scenario).items():
        link.send(topic, data)
    link.send(topics.CLOCK, messages.clock(0))
    logbook = Logbook(engine.start(), scenario.step_s)
    tick, late_ticks, digest, error, pacer = 0, 0, None, None, Pacer(plan.speed)
    try:
        digest, last = take_snapshot(0), stopping()
        _log.info("Running %s%s.", plan.name, "" if plan.ticks else "; Ctrl-C ends it")
        pacer = Pacer(plan.speed)
        while not last:
            time_ns = scenario.time_ns(tick + 1)
            late_ticks += pacer.wait_until(time_ns / 1e9) > scenario.step_s / (plan.speed or 1.0)
            last = tick + 1 == plan.ticks or stopping()
            latch = intake.latch(tick + 1, link.receive())
            if last or (tick + 1) % snapshot_every == 0:
                latch = replace(latch, snapshot=True)
            if link.wants(topics.LATCH):
                link.send(topics.LATCH, edges.encode_latch(time_ns, (EPOCH, tick + 1), latch))
            if link.wants(topics.CLOCK):
                link.send(topics.CLOCK, messages.clock(time_ns))
            logbook.note(engine.run_tick(tick + 1, latch))
            tick += 1
            diagnostics.warn(tick, latch.warnings)
            if diagnostics.due(tick):
                diagnostics.publish(tick, {})
                progress(time_ns / 1e9)
            if latch.snapshot:
                digest = take_snapshot(tick)
    except SimulationError as failure:
        digest, error = None, str(failure)
    sim_time_s = scenario.time_ns(tick) / 1e9
    summary = {
        "scenario": plan.name,
        "seed": plan.seed,
        "sim_time_s": sim_time_s,
        "real_time_factor": sim_time_s / pacer.elapsed_s,
        "ticks": tick,
        "late_ticks": late_ticks,
        "state_digest": digest,
        "vehicle": logbook.figures(),
        "error": error,
    }
    link.send(topics.SUMMARY, edges.encode_json(scenario.time_ns(tick + bool(error)), summary))
    return summary
