"""The simulator as a Python object."""

import logging
import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from rov_sim.catalog import DEFAULT_SCENARIO, load_dive
from rov_sim.command import Command, latch_for
from rov_sim.dive import Dive, director_for
from rov_sim.imaging import Imager, Shutters
from rov_sim.observation import Observation
from rov_sim.orders import for_the_latch, read_order
from rov_sim.runner import Runner
from rov_sim.snapshot import Snapshot
from rov_sim_core.errors import ScenarioError, SimulationError, suggest
from rov_sim_core.files.document import Reference
from rov_sim_core.latch import FaultOrder
from rov_sim_training.delay import DelayLine


class Simulation:
    """The same graph as the ROS nodes run, stepped by hand. Make one with `make`."""

    def __init__(self, scenario: Reference, seed: int) -> None:
        (self._scenario, exercise), self._seed = load_dive(scenario), checked_seed(seed)
        self._rules = exercise.rules if exercise else None
        for warning in (exercise or self._scenario).warnings():
            logging.getLogger("rov_sim").warning("%s", warning)
        self._indices = {body.name: index for index, body in enumerate(self._scenario.bodies)}
        self._dive: Dive | None = Dive(Runner(self._scenario, self._seed), director_for(self._scenario, self._rules))
        self._failure: SimulationError | None = None
        self._delay, self._orders = DelayLine(), tuple[FaultOrder, ...]()
        self._imager, self._shutters = Imager(self._scenario), Shutters(self._scenario)
        self._start(None)

    @property
    def step_s(self) -> float:
        """The time that one `step` takes."""
        return self._scenario.step_s

    def reset(self, seed: int | None = None) -> Observation:
        """Go back to the start, with a new seed if one is given."""
        self._seed = self._seed if seed is None else checked_seed(seed)
        self._open().runner.reset(self._seed)
        self._start(None)
        return self.observe()

    def step(self, command: Command | Mapping[str, Command] | None = None) -> Observation:
        """Advance one step, and observe the first vehicle.

        A single command goes to the first vehicle; a dict gives commands by vehicle name. A vehicle
        with no command has its sticks centered.
        """
        dive, vehicles = self._sound(), self._scenario.vehicles
        if isinstance(command, Mapping):
            latch = latch_for([(vehicles[self._index(name, len(vehicles))], one) for name, one in command.items()])
        else:
            latch = latch_for([] if command is None else [(vehicles[0], command)])
        if self._orders:
            latch, self._orders = replace(latch, orders=self._orders), ()
        self._delay, latch = self._delay.carry(dive.runner.tick + 1, latch, dive.director.board.delay_s, self.step_s)
        try:
            dive.step(latch)
        except SimulationError as failure:
            self._failure = failure
            raise
        self._shutters.note(dive.runner.tick, dive.runner.signals)
        return self.observe()

    def observe(self, name: str | None = None) -> Observation:
        """A vehicle or a loose object as it is now: the first vehicle, unless one is named."""
        dive, index = self._open(), 0 if name is None else self._index(name)
        pictures = self._imager, self._picture_seed, self._shutters.held
        return Observation(self._scenario, index, dive.runner.tick, dive.runner.signals, pictures, dive.director.score)

    def set_fault(self, type: str, **keys: Any) -> None:
        """From the next step, or as its trigger says. The keys are those of a fault in an exercise file."""
        self._order("set_fault", {"fault": {"type": type, **keys}})

    def clear_fault(self, type: str | None = None, target: str | None = None, vehicle: str | None = None) -> None:
        """Those that match, whether they are on or still waiting. With no type, all."""
        which = {"type": type, "target": target, "vehicle": vehicle}
        self._order("clear_fault", {"clear": which} if any(which.values()) else {"clear_all": True})

    def snapshot(self) -> Snapshot:
        pictures = self._picture_seed, self._shutters.held
        return replace(self._sound().snapshot(), _pictures=pictures, _in_transit=(self._delay, self._orders))

    def restore(self, snapshot: Snapshot) -> Observation:
        """Go back to `snapshot`. The same commands then give the same results, bit for bit."""
        if not isinstance(snapshot, Snapshot):
            raise ScenarioError(f"restore() takes what snapshot() returned, not {type(snapshot).__name__}.")
        self._start(snapshot)
        return self.observe()

    def close(self) -> None:
        self._dive = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self, snapshot: Snapshot | None) -> None:
        dive = self._open()
        dive.start(snapshot)
        self._failure, (self._picture_seed, held) = None, (snapshot and snapshot._pictures) or (self._seed, None)
        self._shutters.restart(dive.runner.tick, dive.runner.signals, held)
        self._delay, self._orders = (snapshot and snapshot._in_transit) or (DelayLine(), ())

    def _order(self, label: str, content: dict[str, Any]) -> None:
        self._open()
        self._orders += for_the_latch(read_order(content, label, self._scenario, self._rules))

    def _index(self, name: str, among: int | None = None) -> int:
        if name not in (names := list(self._indices)[:among]):
            raise ScenarioError(f"There is no vehicle called {name!r}. {suggest(name, names)}")
        return self._indices[name]

    def _open(self) -> Dive:
        if self._dive is None:
            raise SimulationError("This simulation is closed. Make another with rov_sim.make().")
        return self._dive

    def _sound(self) -> Dive:
        if self._failure:
            raise SimulationError(f"Call reset() or restore() first: {self._failure}")
        return self._open()


def make(scenario: Reference = DEFAULT_SCENARIO, *, seed: int = 0) -> Simulation:
    """A simulation at its start. `scenario` is a scenario or an exercise: a built-in's name, a path, or a dict."""
    return Simulation(scenario, seed)


def checked_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
        raise ScenarioError(f"The seed must be a whole number from 0 to 2^63 - 1, not {seed!r}.")
    return operator.index(seed)
