"""Users' own force models and sensors.

They run beside the graph, in the one process that takes input in, and their forces go into each tick's inputs.
So both runners give the same bits, and a bag is verified or taken over without their code. No file
of ours can name one: code is run only when the user hands it over.
"""

import math
import os
import re
import runpy
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from rov_sim.engine.checks import push_fault
from rov_sim.observation import Observation
from rov_sim.user_code import Caller, place_of
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError, printable, suggest
from rov_sim_core.fields import LARGEST_NUMBER
from rov_sim_core.random_streams import random_stream
from rov_sim_files.payload import TAKEN_NAMES
from rov_sim_files.scenario import Scenario
from rov_sim_instruments.sensor import Sensor
from rov_sim_instruments.topics import JOINT_STATE
from rov_sim_messages.inputs import Demand, Inputs
from rov_sim_messages.link import Topic
from rov_sim_messages.readings import ModelSample, ModelSamples

MOST_VALUES = 10_000


@dataclass(frozen=True)
class ForceModel:
    """`function(observation)` gives N and N m about the origin, in the body frame, to act throughout the next step."""

    function: Callable[[Observation], ArrayLike]
    body: str | None = None
    """A vehicle or a loose object. The first vehicle, if left out."""


@dataclass(frozen=True)
class SensorModel:
    """`function(observation, random)` gives a number or several. `random` is a numpy generator from the run's seed."""

    name: str
    function: Callable[[Observation, np.random.Generator], ArrayLike]
    rate_hz: float = 10.0
    vehicle: str | None = None
    """The first, if left out."""


Given = Iterable[ForceModel | SensorModel] | str | os.PathLike[str]
Observe = Callable[[int], Observation]


class Hooks:
    def __init__(self, given: Given, scenario: Scenario, caller: Caller) -> None:
        self._scenario, self._caller = scenario, caller
        self._forces: list[tuple[int, ForceModel]] = []
        self._sensors: list[tuple[int, SensorModel, Sensor]] = []
        self.topics: dict[tuple[int, str], Topic] = {}
        hooks = _read(Path(given), caller) if isinstance(given, str | os.PathLike) else given
        for hook in hooks if isinstance(hooks, Iterable) else [hooks]:
            if not isinstance(hook, ForceModel | SensorModel) or not callable(hook.function):
                raise ScenarioError("A hook is a rov_sim.ForceModel(function) or rov_sim.SensorModel(name, function).")
            if isinstance(hook, ForceModel):
                self._forces.append((self._index(hook.body, len(scenario.bodies)), hook))
            else:
                self._add_sensor(self._index(hook.vehicle, len(scenario.vehicles)), hook)
        self.samples: ModelSamples = dict.fromkeys(self.topics)
        """Replaced, never changed."""

    def __bool__(self) -> bool:
        return bool(self._forces or self._sensors)

    def push(self, inputs: Inputs, observe: Observe) -> Inputs:
        """With the forces for the tick that follows. One that is refused is left out, with a warning."""
        if not self._forces:
            return inputs
        demands, warnings = list(inputs.demands), list(inputs.warnings)
        for index, hook in self._forces:
            body = self._scenario.bodies[index]
            wrench = _wrench(self._caller.call(hook.function, partial(hook.function, observe(index))))
            if fault := push_fault(wrench, body) if wrench else "it must give six finite numbers":
                warnings.append(printable(f"{place_of(hook.function)}: the hook's force is refused: {fault}"))
            else:
                demands.append(Demand(body.name, "external_wrench", wrench, once=True))
        return replace(inputs, demands=tuple(demands), warnings=tuple(warnings))

    def sense(self, tick: int, seed: int, observe: Observe, afresh: bool = False) -> ModelSamples:
        """Returns those that were taken on this tick: all, if it starts `afresh`."""
        fresh: dict[tuple[int, str], ModelSample | None] = {}
        for index, hook, timing in self._sensors:
            if afresh or timing.is_due(tick, self._scenario.step_s):
                random = random_stream(seed, f"hooks{self.topics[index, hook.name].name}/{tick}")
                values = self._caller.call(hook.function, partial(_reading, hook, observe(index), random))
                fresh[index, hook.name] = ModelSample(self._scenario.time_ns(tick) / 1e9, values)
        if fresh:
            self.samples = {**self.samples, **fresh}
        return fresh

    def _index(self, name: str | None, among: int) -> int:
        names = [body.name for body in self._scenario.bodies[:among]]
        if name is not None and name not in names:
            raise ScenarioError(f"A hook is on {name!r}, and there is none of that name. {suggest(name, names)}")
        return names.index(name) if name else 0

    def _add_sensor(self, index: int, hook: SensorModel) -> None:
        vehicle, most_hz = self._scenario.vehicles[index], 1 / self._scenario.step_s
        if not (isinstance(hook.name, str) and re.fullmatch(r"[a-z](_?[a-z0-9]){0,40}", hook.name)):
            raise ScenarioError(f"A sensor cannot be called {hook.name!r}. Use small letters, digits and _.")
        if (
            hook.name in (*TAKEN_NAMES, *(sensor.name for sensor in vehicle.model.sensors))
            or (index, hook.name) in self.topics
        ):
            raise ScenarioError(f"{vehicle.name} already has a sensor or a topic called {hook.name}. Choose another.")
        if not (isinstance(hook.rate_hz, int | float) and 0.001 <= hook.rate_hz <= math.nextafter(most_hz, math.inf)):
            raise ScenarioError(f"{hook.name}'s rate_hz must be from 0.001 to {most_hz:g}, which is one a tick.")
        self._sensors.append((index, hook, Sensor.model_construct(name=hook.name, rate_hz=hook.rate_hz)))
        self.topics[index, hook.name] = Topic(f"/{vehicle.name}/{hook.name}", JOINT_STATE)


def _wrench(given: ArrayLike) -> tuple[float, ...]:
    """Empty, unless it is six finite numbers."""
    try:
        values = np.array(given, dtype=float).ravel()
    except (TypeError, ValueError, OverflowError):
        return ()
    return tuple(values.tolist()) if len(values) == 6 and np.abs(values).max() <= LARGEST_NUMBER else ()


def _reading(hook: SensorModel, seen: Observation, random: np.random.Generator) -> Array:
    if (given := hook.function(seen, random)) is None:
        raise ValueError("it returned nothing")
    values = np.array(given, dtype=float).ravel()
    if len(values) > MOST_VALUES:
        raise ValueError(f"it gave more than {MOST_VALUES} numbers")
    return values


def _read(path: Path, caller: Caller) -> Iterable[ForceModel | SensorModel]:
    if not path.is_file():
        raise ScenarioError(f"There is no file of hooks at {path}.")
    names = caller.load(path, partial(runpy.run_path, str(path)))
    if "HOOKS" not in names:
        raise ScenarioError(f"{path} sets no HOOKS. Add a line such as: HOOKS = [rov_sim.ForceModel(my_function)]")
    return names["HOOKS"]
