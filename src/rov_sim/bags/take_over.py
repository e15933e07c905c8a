"""The state at any moment of a bag: from the snapshot before it, and the inputs since."""

import math

from rov_sim.bags.reader import Bag
from rov_sim.bags.takes import take_holding
from rov_sim.engine.checks import inputs_fault
from rov_sim.engine.engine import Engine
from rov_sim.engine.orders import Pending
from rov_sim.engine.snapshot import SNAPSHOT_EVERY_S, Snapshot, snapshot_from_json
from rov_sim_core.errors import ScenarioError
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.wire import cdr, edges, topics

_WRITTEN_LATE_S = 5.0


def go_to(bag: Bag, engine: Engine, time_s: float, take: int | None = None) -> Snapshot:
    """Returns the snapshot that it started from. `take` counts from 1, and is the last if left out."""
    scenario, takes = bag.scenario, bag.takes
    if take is not None and not 1 <= take <= len(takes):
        raise ScenarioError(f"{bag.path} has no take {take}. Choose from 1 to {len(takes)}.")
    takes = takes[:take]
    tick = round(time_s / scenario.step_s) if math.isfinite(time_s) else -1
    if (epoch := take_holding(takes, tick)) is None:
        first_s, last_s = (scenario.time_ns(limit) / 1e9 for limit in (takes[0].first_tick, takes[-1].last_tick))
        earlier = " For what was rewound, add --take." if len(takes) > 1 else ""
        cause = bag.damage or f"{bag.path} has no time {time_s:g}"
        raise ScenarioError(f"{cause}. Choose from {first_s:g} to {last_s:g} s.{earlier}")
    time_ns = scenario.time_ns(tick)
    snapshot = None
    past_inputs: dict[int, Inputs] = {}
    span = (
        time_ns + takes[epoch].log_offset_ns + round(1e9 * gap_s) for gap_s in (-SNAPSHOT_EVERY_S - 1, _WRITTEN_LATE_S)
    )
    try:
        for topic, _, data in bag.between((topics.SNAPSHOT, topics.INPUTS), *span):
            if cdr.time_ns_of(topic, data) > time_ns:
                continue
            if topic == topics.INPUTS:
                (own, at), inputs = bag.decode_inputs(data)
                if own == epoch:
                    past_inputs[at] = inputs
            elif len((content := edges.decode_json(data)).get("takes", [None])) == epoch + 1:
                snapshot = content
        start = snapshot_from_json(snapshot or {}, scenario)
        engine.start(start)
        while engine.graph.tick < tick:
            inputs = past_inputs[engine.graph.tick + 1]
            if fault := inputs_fault(inputs, scenario, bag.exercise):
                raise ValueError(fault)
            engine.step(inputs)
    except (ValueError, KeyError, TypeError, IndexError, OverflowError):
        raise ScenarioError(f"{bag.path} is damaged just before {time_s:g} s. Choose another time.") from None
    return start


def ordered_at(bag: Bag, tick: int, take: int | None = None) -> Pending:
    """What was ordered at a tick that `go_to` has reached, for the next one to carry out."""
    flown = [
        (epoch, candidate)
        for epoch, candidate in enumerate(bag.takes[:take])
        if candidate.first_tick <= tick and candidate.was_flown
    ]
    if not flown:
        return Pending()
    epoch, holding = flown[-1]
    log_ns = bag.scenario.time_ns(tick + 1) + holding.log_offset_ns
    try:
        for _, _, data in bag.between((topics.INPUTS,), log_ns, log_ns + round(1e9 * _WRITTEN_LATE_S)):
            when, inputs = bag.decode_inputs(data)
            if when == (epoch, tick + 1):
                if fault := inputs_fault(inputs, bag.scenario, bag.exercise):
                    raise ValueError(fault)
                return Pending(inputs.orders, inputs.placements)
    except (ValueError, KeyError, TypeError, IndexError):
        time_s = bag.scenario.time_ns(tick) / 1e9
        raise ScenarioError(f"{bag.path} is damaged just after {time_s:g} s. Choose another time.") from None
    return Pending()
