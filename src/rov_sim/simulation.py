"""The simulator as a Python object."""

import logging
import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Self

from rov_sim.catalog import DEFAULT_SCENARIO, load_scenario
from rov_sim.command import Command, latch_for
from rov_sim.imaging import Imager, Shutters
from rov_sim.observation import Observation
from rov_sim.runner import Runner
from rov_sim.snapshot import Snapshot
from rov_sim_core.errors import ScenarioError, SimulationError, suggest
from rov_sim_core.files.document import Reference


class Simulation:
    """The same graph as the ROS nodes run, stepped by hand. Make one with `make`."""

    def __init__(self, scenario: Reference, seed: int) -> None:
        self._scenario, self._seed = load_scenario(scenario), checked_seed(seed)
        for warning in self._scenario.warnings():
            logging.getLogger("rov_sim").warning("%s", warning)
        self._indices = {body.name: index for index, body in enumerate(self._scenario.bodies)}
        self._runner: Runner | None = Runner(self._scenario, self._seed)
        self._failure: SimulationError | None = None
        self._imager, self._shutters = Imager(self._scenario), Shutters(self._scenario)
        self._picture_seed = self._seed
        self._shutters.restart(0, self._runner.signals)

    @property
    def step_s(self) -> float:
        """The time that one `step` takes."""
        return self._scenario.step_s

    def reset(self, seed: int | None = None) -> Observation:
        """Go back to the start, with a new seed if one is given."""
        self._seed = self._seed if seed is None else checked_seed(seed)
        self._open().reset(self._seed)
        self._failure, self._picture_seed = None, self._seed
        self._shutters.restart(0, self._open().signals)
        return self.observe()

    def step(self, command: Command | Mapping[str, Command] | None = None) -> Observation:
        """Advance one step, and observe the first vehicle.

        A single command goes to the first vehicle; a dict gives commands by vehicle name. A vehicle
        with no command has its sticks centered.
        """
        runner, vehicles = self._sound(), self._scenario.vehicles
        if isinstance(command, Mapping):
            latch = latch_for([(vehicles[self._index(name, len(vehicles))], one) for name, one in command.items()])
        else:
            latch = latch_for([] if command is None else [(vehicles[0], command)])
        try:
            runner.step(latch)
        except SimulationError as failure:
            self._failure = failure
            raise
        self._shutters.note(runner.tick, runner.signals)
        return self.observe()

    def observe(self, name: str | None = None) -> Observation:
        """A vehicle or a loose object as it is now: the first vehicle, unless one is named."""
        runner, index = self._open(), 0 if name is None else self._index(name)
        pictures = self._imager, self._picture_seed, self._shutters.held
        return Observation(self._scenario, index, runner.tick, runner.signals, pictures)

    def snapshot(self) -> Snapshot:
        return replace(self._sound().snapshot(), _pictures=(self._picture_seed, self._shutters.held))

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go back to `snapshot`. The same commands then give the same results, bit for bit."""
        if not isinstance(snapshot, Snapshot):
            raise ScenarioError(f"restore() takes what snapshot() returned, not {type(snapshot).__name__}.")
        self._open().restore(snapshot)
        self._failure, (self._picture_seed, held) = None, snapshot._pictures or (self._seed, None)
        self._shutters.restart(snapshot._tick, self._open().signals, held)
        return self.observe()

    def close(self) -> None:
        self._runner = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _index(self, name: str, among: int | None = None) -> int:
        if name not in (names := list(self._indices)[:among]):
            raise ScenarioError(f"There is no vehicle called {name!r}. {suggest(name, names)}")
        return self._indices[name]

    def _open(self) -> Runner:
        if self._runner is None:
            raise SimulationError("This simulation is closed. Make another with rov_sim.make().")
        return self._runner

    def _sound(self) -> Runner:
        if self._failure:
            raise SimulationError(f"Call reset() or restore() first: {self._failure}")
        return self._open()


def make(scenario: Reference = DEFAULT_SCENARIO, *, seed: int = 0) -> Simulation:
    """A simulation at its start. `scenario` is a built-in's name, a path, or a dict with a file's keys."""
    return Simulation(scenario, seed)


def checked_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
        raise ScenarioError(f"The seed must be a whole number from 0 to 2^63 - 1, not {seed!r}.")
    return operator.index(seed)
