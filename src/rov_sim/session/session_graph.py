"""A session's graph, as the engine steps it: each tick's inputs and time go out on the link first."""

from typing import Protocol

from rov_sim.bags.takes import Take
from rov_sim.engine.runner import Runner
from rov_sim.engine.snapshot import Snapshot
from rov_sim.planning.plan import Plan
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.link import Link
from rov_sim_messages.tick_signals import Signals
from rov_sim_messages.wire import edges, messages, topics


class GraphHost(Protocol):
    """The graph, wherever its components run."""

    @property
    def runner(self) -> Runner:
        """One that a rewind may use, to fly from a snapshot to the tick that is wanted."""

    def start(self) -> Signals: ...

    def run_tick(self, tick: int, inputs: Inputs) -> Signals:
        """The inputs have just gone out on the link."""

    def snapshot(self, tick: int) -> Snapshot:
        """Of the tick that has just run."""

    def jump(self, epoch: int, snapshot: Snapshot, log_offset_ns: int) -> None:
        """Carry on from what `runner` has been brought to."""

    def idle(self) -> None:
        """Called while the clock stands still."""


class SessionGraph:
    def __init__(self, plan: Plan, host: GraphHost, link: Link) -> None:
        self._scenario, self._host, self._link = plan.scenario, host, link
        self.seed, self.tick = plan.seed, plan.first_tick
        self.takes = [Take(self.tick, self.tick, -self.time_ns)]

    @property
    def time_ns(self) -> int:
        return self._scenario.time_ns(self.tick)

    def start(self) -> None:
        """At the plan's first tick."""
        self._link.send(topics.CLOCK, messages.clock(self.time_ns))
        self.signals = self._host.start()

    def step(self, inputs: Inputs) -> None:
        link, tick = self._link, self.tick + 1
        time_ns = self._scenario.time_ns(tick)
        if link.wants(topics.INPUTS):
            link.send(topics.INPUTS, edges.encode_inputs(time_ns, (len(self.takes) - 1, tick), inputs))
        if link.wants(topics.CLOCK):
            link.send(topics.CLOCK, messages.clock(time_ns))
        self.signals = self._host.run_tick(tick, inputs)
        self.tick = self.takes[-1].last_tick = tick

    def snapshot(self) -> Snapshot:
        return self._host.snapshot(self.tick)

    def restore(self, snapshot: Snapshot) -> None:
        """Begins a new take, from the snapshot that the host's runner has been brought to."""
        gone_back_ns = self._scenario.time_ns(self.tick + 1) - self._scenario.time_ns(snapshot._tick)
        self.tick, self.signals = snapshot._tick, self._host.runner.signals
        self.takes.append(Take(self.tick, self.tick, self.takes[-1].log_offset_ns + gone_back_ns))
        self._host.jump(len(self.takes) - 1, snapshot, self.takes[-1].log_offset_ns)
        self._link.send(topics.CLOCK, messages.clock(self.time_ns))
