"""The graph with its director: what Python, verification and rewinding all step."""

from dataclasses import replace

import numpy as np

from rov_sim.engine.runner import Runner
from rov_sim.engine.snapshot import Snapshot
from rov_sim_core.arrays import Array
from rov_sim_files.fields import triple
from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import Inputs
from rov_sim_training.director import Director
from rov_sim_training.exercise import Rules

_SKIN_M = 0.15
"""A point that is looked at may lie this far under a surface."""


def director_for(scenario: Scenario, rules: Rules | None, demo: bool = False) -> Director:
    if not (rules and rules.needs_sight):
        return Director(scenario, rules, lambda eye, point: True, demo)
    from rov_sim_core.floor import floor_of
    from rov_sim_geometry.world import WATER, structure_pieces
    from rov_sim_sensors.rays import hit_site, tree_of

    site, floor = tree_of(structure_pieces(scenario)), floor_of(scenario.ocean.terrain)

    def clear_view(eye: Array, point: Array) -> bool:
        range_m = float(np.linalg.norm(point - eye)) + 1e-9
        return hit_site(site, floor, triple(eye), triple((point - eye) / range_m), range_m - _SKIN_M)[2] == WATER

    clear_view(np.zeros(3), np.ones(3))  # loads the kernel before the clock starts
    return Director(scenario, rules, clear_view, demo)


class Dive:
    def __init__(self, runner: Runner, director: Director) -> None:
        self.runner, self.director = runner, director

    def start(self, snapshot: Snapshot | None = None) -> None:
        """From where the runner is, or from a snapshot."""
        if snapshot:
            self.runner.restore(snapshot)
        self.director.start(self.runner.tick, self.runner.signals, snapshot._training if snapshot else None)

    def step(self, inputs: Inputs) -> None:
        self.runner.step(self.director.before(inputs))
        self.director.after(self.runner.tick, self.runner.signals)

    def snapshot(self) -> Snapshot:
        return replace(self.runner.snapshot(), _training=self.director.save())
