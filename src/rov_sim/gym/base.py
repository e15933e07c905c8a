"""What the environments share: spaces, actions, the draw of each episode's conditions, and rendering."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from rov_sim.command import Command
from rov_sim.observation import Observation
from rov_sim.simulation import Simulation
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError, SimulationError
from rov_sim_core.fields import Block, NonNegative
from rov_sim_files.document import Source, checked
from rov_sim_files.imaging import Camera
from rov_sim_files.vehicle import Vehicle

Floats = NDArray[np.float32]
Info = dict[str, Any]
Share = Annotated[NonNegative, Field(le=0.9)]
_LARGEST = 1000.0


class Randomization(Block):
    """Each is drawn evenly, up to this much either way."""

    mass: Share = 0.1
    """Its volume goes with it."""
    buoyancy: Share = 0.005
    drag: Share = 0.3
    added_mass: Share = 0.3
    current_m_s: Annotated[NonNegative, Field(le=3)] = 0.2
    """In any level direction."""

    def current(self, random: np.random.Generator) -> Array:
        speed, way = random.uniform(0, self.current_m_s), random.uniform(0, math.tau)
        return speed * np.array([math.cos(way), math.sin(way), 0.0])

    def vary(self, model: Vehicle, random: np.random.Generator) -> tuple[Vehicle, Info]:
        factors = {key: 1 + random.uniform(-most, most) for key, most in self if key != "current_m_s"}
        scales = dict.fromkeys(("mass_kg", "inertia_kg_m2"), factors["mass"])
        scales |= dict.fromkeys(("linear_drag", "quadratic_drag", "speed_drag"), factors["drag"])
        scales |= {"volume_m3": factors["mass"] * factors["buoyancy"], "added_mass": factors["added_mass"]}
        varied = {key: _frozen(np.multiply(getattr(model, key), scale)) for key, scale in scales.items()}
        varied["thrusters"] = tuple(
            thruster.model_copy(update={"side_drag_s_m": thruster.side_drag_s_m * factors["drag"]})
            for thruster in model.thrusters
        )
        if model.derived:  # drag from geometry
            gains = tuple(gain * factors["drag"] for gain in model.derived.drag_gains)
            varied["derived"] = model.derived.model_copy(update={"drag_gains": gains})
        return model.model_copy(update=varied), factors


def _frozen(values: Array) -> Any:
    return tuple(map(tuple, values.tolist())) if values.ndim else float(values)


class RovEnv(gymnasium.Env[Floats, Floats], ABC):
    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 10}
    _simulation: Simulation

    def __init__(
        self,
        model: Vehicle,
        step_s: float,
        decision_s: float,
        randomize: bool | Mapping[str, float],
        render_mode: str | None,
    ) -> None:
        if not (isinstance(decision_s, int | float) and step_s <= decision_s <= 60):
            raise ScenarioError(f"decision_s must be from {step_s:g} to 60, not {decision_s!r}.")
        self._camera = next((sensor.name for sensor in model.sensors if isinstance(sensor, Camera)), None)
        if render_mode not in (None, "rgb_array") or (render_mode and not self._camera):
            raise ScenarioError("render_mode must be None, or rgb_array for a vehicle with a camera.")
        spreads = dict.fromkeys(Randomization.model_fields, 0) if randomize is False else randomize
        self._randomization = checked(Randomization, {} if spreads is True else spreads, Source("randomize"))
        self.render_mode = render_mode
        self._ticks = round(decision_s / step_s)
        self._decision_s = self._ticks * step_s
        self.metadata = self.metadata | {"render_fps": 1 / self._decision_s}
        self._seen: Observation | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        info = self._begin(int(self.np_random.integers(2**63 - 1)))
        self._seen = self._simulation.observe()
        return self._observation(self._seen), info

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        if self._seen is None:
            raise SimulationError("Call reset() before step().")
        try:
            sticks = np.asarray(action, dtype=float)
        except (TypeError, ValueError, OverflowError):
            sticks = np.zeros(0)
        if sticks.shape != self.action_space.shape or not np.isfinite(sticks).all():
            raise ScenarioError(f"An action is finite, of shape {self.action_space.shape}; not {str(action)[:80]}.")
        sticks = sticks.clip(-1.0, 1.0)
        command = self._command(sticks)
        for _ in range(self._ticks):
            self._seen = self._simulation.step(command)
        reward, terminated, info = self._judge(self._seen, sticks)
        return self._observation(self._seen), reward, terminated, False, info

    def render(self) -> Any:
        """What the first camera sees, or black until its first frame has come."""
        if not (self.render_mode and self._seen and self._camera):
            return None
        frame = self._seen.sensors[self._camera]
        return frame.rgb if frame else np.zeros((480, 640, 3), np.uint8)

    def _set_spaces(self, actions: int, features: int) -> None:
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (actions,), np.float32)
        self.observation_space = gymnasium.spaces.Box(-_LARGEST, _LARGEST, (features + 9,), np.float32)

    def _observation(self, seen: Observation) -> Floats:
        """Up in the body's axes, the velocity and the angular velocity, and then the task's own."""
        parts = [seen.dynamics.rotation[2], seen.truth.velocity_m_s, seen.truth.angular_velocity_rad_s]
        return np.hstack([*parts, *self._features(seen)]).clip(-_LARGEST, _LARGEST).astype(np.float32)

    @abstractmethod
    def _begin(self, seed: int) -> Info:
        """Set `_simulation` to a new episode's, and say what was drawn."""

    @abstractmethod
    def _command(self, action: Array) -> Command: ...

    @abstractmethod
    def _features(self, seen: Observation) -> list[ArrayLike]: ...

    @abstractmethod
    def _judge(self, seen: Observation, action: Array) -> tuple[float, bool, Info]:
        """The reward, whether the episode is over, and the info."""
