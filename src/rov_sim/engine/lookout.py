"""Makes observations from each tick's signals, for Python, hooks and the socket alike."""

from typing import Any

from rov_sim.hooks import Hooks
from rov_sim.imaging import Imager, Shutters
from rov_sim.observation import Observation
from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.readings import ModelSamples
from rov_sim_training.director import Director


class Lookout:
    def __init__(self, scenario: Scenario, director: Director, hooks: Hooks) -> None:
        self._scenario, self._director, self._hooks = scenario, director, hooks
        self._imager, self._shutters = Imager(scenario), Shutters(scenario)

    def start(self, seed: int, saved: tuple[Any, ...] | None = None) -> ModelSamples:
        """Once the director has started: afresh, or from what `save` gave. Returns the hooks' new samples."""
        now = self._director.now
        self._seed, held, self._hooks.samples = saved or (seed, None, dict.fromkeys(self._hooks.topics))
        self._shutters.restart(now.tick, now.signals, held)
        return {} if saved else self._hooks.sense(now.tick, seed, self.observe, afresh=True)

    def before(self, inputs: Inputs) -> Inputs:
        return self._hooks.push(inputs, self.observe)

    def after(self) -> ModelSamples:
        """Once the director has seen the tick. Returns the hooks' new samples."""
        now = self._director.now
        self._shutters.note(now.tick, now.signals)
        return self._hooks.sense(now.tick, self._seed, self.observe)

    def observe(self, index: int) -> Observation:
        now, pictures = self._director.now, (self._imager, self._seed, self._shutters.held)
        return Observation(
            self._scenario, index, now.tick, now.signals, pictures, self._director.score, self._hooks.samples
        )

    def save(self) -> tuple[Any, ...]:
        return self._seed, self._shutters.held, self._hooks.samples
