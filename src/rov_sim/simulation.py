"""The simulator as a Python object."""

import gc
import logging
import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from numpy.typing import ArrayLike

from rov_sim.catalog import DEFAULT_SCENARIO, load_dive
from rov_sim.command import Command, inputs_of
from rov_sim.engine.dive import Dive, director_for
from rov_sim.engine.lookout import Lookout
from rov_sim.engine.orders import fault_orders, read_order
from rov_sim.engine.placing import Placer
from rov_sim.engine.runner import Runner
from rov_sim.engine.snapshot import Snapshot
from rov_sim.hooks import Given, Hooks
from rov_sim.observation import Observation
from rov_sim.user_code import Caller
from rov_sim_core.errors import ScenarioError, SimulationError, suggest
from rov_sim_files.document import Reference
from rov_sim_messages.inputs import FaultOrder, Placement
from rov_sim_training.delay import DelayLine
from rov_sim_training.exercise import Exercise


class Simulation:
    """The same graph as the ROS nodes run, stepped by hand. Make one with `make`."""

    def __init__(self, scenario: Reference | Exercise, seed: int, hooks: Given = ()) -> None:
        (self._scenario, exercise), self._seed = load_dive(scenario), checked_seed(seed)
        self._rules = exercise.rules if exercise else None
        for warning in (exercise or self._scenario).warnings():
            logging.getLogger("rov_sim").warning("%s", warning)
        self._indices = {body.name: index for index, body in enumerate(self._scenario.bodies)}
        director = director_for(self._scenario, self._rules)
        self._lookout = Lookout(self._scenario, director, Hooks(hooks, self._scenario, Caller("hook")))
        self._dive: Dive | None = Dive(Runner(self._scenario, self._seed), director)
        self._failure: SimulationError | None = None
        self._delay, self._orders = DelayLine(), tuple[FaultOrder, ...]()
        self._placer, self._placements = Placer(self._scenario), tuple[Placement, ...]()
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
        dive = self._sound()
        inputs = self._lookout.before(inputs_of(command, self._scenario))
        if inputs.warnings:  # a session drops a hook's force and goes on
            raise ScenarioError(f"{inputs.warnings[0]}.")
        if self._orders or self._placements:
            inputs = replace(inputs, orders=self._orders, placements=self._placements)
            self._orders, self._placements = (), ()
        self._delay, inputs = self._delay.carry(dive.runner.tick + 1, inputs, dive.director.board.delay_s, self.step_s)
        try:
            dive.step(inputs)
        except SimulationError as failure:
            self._failure = failure
            raise
        self._lookout.after()
        return self.observe()

    def observe(self, name: str | None = None) -> Observation:
        """A vehicle or a loose object as it is now: the first vehicle, unless one is named."""
        self._open()
        return self._lookout.observe(0 if name is None else self._index(name))

    def set_pose(self, name: str | None = None, **keys: Any) -> None:
        """Put the first vehicle, or what is named, somewhere else as the next step starts.

        The keys are `position_m` and `rpy_deg`, which are kept if left out, and `velocity_m_s` and
        `angular_velocity_rad_s`, which are zero.
        """
        if not isinstance(name, str | None):
            raise ScenarioError("set_pose() takes a name first. Give a position as position_m=[...].")
        asked = read_order({"set_pose": {"name": name, **keys}}, "set_pose", self._scenario, self._rules).set_pose
        assert asked
        self._placements += (self._placer.placement(asked, self._open().runner.signals, self._placements),)

    def set_current(self, current_m_s: ArrayLike) -> None:
        """East, north and up, in place of the scenario's. The water comes to it at 0.05 m/s^2."""
        self._order("set_current", {"current_m_s": current_m_s})

    def set_fault(self, type: str, **keys: Any) -> None:
        """From the next step, or as its trigger says. The keys are those of a fault in an exercise file."""
        self._order("set_fault", {"fault": {"type": type, **keys}})

    def clear_fault(self, type: str | None = None, target: str | None = None, vehicle: str | None = None) -> None:
        """Those that match, whether they are on or still waiting. With no type, all but changes to the sea."""
        which = {"type": type, "target": target, "vehicle": vehicle}
        self._order("clear_fault", {"clear": which} if any(which.values()) else {"clear_all": True})

    def snapshot(self) -> Snapshot:
        in_transit = self._delay, self._orders, self._placements
        return replace(self._sound().snapshot(), _seen=self._lookout.save(), _in_transit=in_transit)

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
        self._failure = None
        self._lookout.start(self._seed, snapshot._seen if snapshot else None)
        self._delay, self._orders, self._placements = (snapshot and snapshot._in_transit) or (DelayLine(), (), ())

    def _order(self, label: str, content: dict[str, Any]) -> None:
        board = self._open().director.board
        self._orders += fault_orders(read_order(content, label, self._scenario, self._rules), board, self._orders)

    def _index(self, name: str) -> int:
        if name not in self._indices:
            raise ScenarioError(f"There is no vehicle called {name!r}. {suggest(name, self._indices)}")
        return self._indices[name]

    def _open(self) -> Dive:
        if self._dive is None:
            raise SimulationError("This simulation is closed. Make another with rov_sim.make().")
        return self._dive

    def _sound(self) -> Dive:
        if self._failure:
            raise SimulationError(f"Call reset() or restore() first: {self._failure}")
        return self._open()


def make(scenario: Reference = DEFAULT_SCENARIO, *, seed: int = 0, hooks: Given = ()) -> Simulation:
    """A simulation at its start. `scenario` is a scenario or an exercise: a built-in's name, a path, or a dict.

    `hooks` are force models and sensors of your own, or the path of a Python file that lists them as `HOOKS`.
    """
    collecting = gc.isenabled()
    gc.disable()  # a first call loads libraries, and the collector would sweep their objects again and again
    try:
        return Simulation(scenario, seed, hooks)
    finally:
        if collecting:
            gc.enable()


def checked_seed(seed: int) -> int:
    if not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
        raise ScenarioError(f"The seed must be a whole number from 0 to 2^63 - 1, not {seed!r}.")
    return operator.index(seed)
