"""The tether component."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.component import Inputs, State
from rov_sim_core.errors import DivergenceError
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.signals import PlantState, TetherState
from rov_sim_tether.coupling import advance_with_body, read_nodes
from rov_sim_tether.line import Line

MOST_BOUNCE_A_STEP_RAD = 0.5
"""Beyond this, a snap's peak tension comes out more than about a tenth low."""


class Tethers:
    """Every line in the world."""

    def __init__(self, scenario: Scenario) -> None:
        self._step_s, self._names = scenario.step_s, [vehicle.name for vehicle in scenario.vehicles]
        self._points = np.zeros((len(scenario.vehicles), 3))
        self._lines: dict[int, Line] = {}
        for index, vehicle in enumerate(scenario.vehicles):
            if tether := vehicle.tether:
                self._points[index] = tether.attachment_m
                self._lines[index] = Line(tether, scenario.ocean, tether.top_m, vehicle.to_world(tether.attachment_m))
        self._lengths = np.array([line.length_m for line in self._lines.values()])
        self._counts = np.array([len(line.nodes) for line in self._lines.values()], dtype=float)
        self._start = self.save()

    def reset(self, rng: np.random.Generator) -> TetherState:
        force, warnings = np.zeros_like(self._points), []
        for index, line in self._lines.items():
            # A trial step against an immovable body compiles the kernels before the clock starts.
            pose = np.array([*(line.targets[1] - self._points[index]), 0, 0, 0, 1.0])
            self._advance(index, pose, np.zeros(6), np.zeros(6), 1e-6 * np.eye(6), force[index])
            if not line.settled:
                warnings.append(f"{self._names[index]}: its tether starts near equilibrium, not in it")
        self.restore(self._start)
        for index, line in self._lines.items():
            force[index] = line.end_force_n[1]
        return self._output(0, force, warnings)

    def step(self, tick: int, inputs: Inputs) -> TetherState:
        plant: PlantState = inputs[PlantState]
        force, warnings = np.zeros_like(self._points), []
        for index in self._lines:
            body = plant.pose[index], plant.twist[index], plant.free_acceleration[index], plant.mobility[index]
            pieces, bounce_rad = self._advance(index, *body, force[index])
            if not pieces:
                warnings.append(f"{self._names[index]}: the tether's solve did not converge; its tension may be wrong")
            if bounce_rad > MOST_BOUNCE_A_STEP_RAD:
                warnings.append(
                    f"{self._names[index]}: the tether snapped taut faster than the step resolves, so its peak "
                    "tension reads low. Shorten step_s to measure it"
                )
        return self._output(tick, force, warnings)

    def save(self) -> State:
        state = State({})
        for index, line in self._lines.items():
            own = line.save()
            state.physical.update({f"{self._names[index]}/{key}": values for key, values in own.physical.items()})
            state.cache.update({f"{self._names[index]}/{key}": values for key, values in own.cache.items()})
        return state

    def restore(self, state: State) -> None:
        for index, line in self._lines.items():
            prefix = f"{self._names[index]}/"
            physical, cache = (
                {key.removeprefix(prefix): values for key, values in part.items() if key.startswith(prefix)}
                for part in (state.physical, state.cache)
            )
            line.restore(State(physical, cache))

    def _advance(
        self, index: int, pose: Array, twist: Array, free_acceleration: Array, mobility: Array, force: Array
    ) -> tuple[int, float]:
        line = self._lines[index]
        solver = line.record, line.nodes, self._step_s
        return advance_with_body(*solver, self._points[index], pose, twist, free_acceleration, mobility, force)

    def _output(self, tick: int, force: Array, warnings: list[str]) -> TetherState:
        nodes, tension, first = np.empty((int(self._counts.sum()), 4)), np.empty((len(self._lines), 2)), 0
        for row, (index, line) in enumerate(self._lines.items()):
            points = nodes[first : first + len(line.nodes)]
            if not read_nodes(line.record, line.nodes, points):
                raise DivergenceError("tether", tick * self._step_s, f"{self._names[index]}'s line is no longer finite")
            tension[row], first = (points[0, 3], points[-1, 3]), first + len(points)
        return TetherState(force, self._points, tension, self._lengths, self._counts, nodes, warnings=tuple(warnings))
