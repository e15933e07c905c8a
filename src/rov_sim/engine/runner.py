"""The in-process runner: it calls the components in order."""

from typing import Any

from rov_sim.engine.graph import GRAPH
from rov_sim.engine.snapshot import Part, Snapshot, fingerprint
from rov_sim_core.errors import ScenarioError
from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import Inputs


class Runner:
    def __init__(self, scenario: Scenario, seed: int) -> None:
        # The plant is built first: that a vehicle is inside something says more than that its tether is.
        self._components = [(stage, stage.build(scenario)) for stage in reversed(GRAPH)][::-1]
        self._fingerprint = fingerprint(scenario)
        self.signals: dict[type, Any] = {}
        """The latest of each. A component that runs before a signal's writer sees the tick before's."""
        self.epoch, self.tick = -1, 0
        self.reset(seed)

    def reset(self, seed: int) -> None:
        self.epoch, self.tick = self.epoch + 1, 0
        self.signals = {stage.writes: component.reset(seed) for stage, component in self._components}
        for stage, component in self._components:
            if stage.steps_at_zero:
                self.signals[stage.writes] = component.step(0, self.signals | {Inputs: Inputs()})
        self._start = self.snapshot()

    def step(self, inputs: Inputs) -> None:
        tick, signals = self.tick + 1, self.signals | {Inputs: inputs}
        for stage, component in self._components:
            signals[stage.writes] = component.step(tick, signals)
        self.tick, self.signals = tick, signals

    def snapshot(self) -> Snapshot:
        parts = {stage.name: Part.of(component, self.signals[stage.writes]) for stage, component in self._components}
        return Snapshot(self._fingerprint, self.tick, parts)

    def restore(self, snapshot: Snapshot) -> None:
        if snapshot._scenario != self._fingerprint:
            raise ScenarioError("This snapshot was taken in a different scenario. Restore it in the one it came from.")
        parts = {name: snapshot._parts[name].over(start) for name, start in self._start._parts.items()}
        for stage, component in self._components:
            component.restore(parts[stage.name].state)
        self.signals = {stage.writes: parts[stage.name].signal(stage.writes) for stage in GRAPH}
        self.epoch, self.tick = self.epoch + 1, snapshot._tick
