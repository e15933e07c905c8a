"""What `make` returns."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rov_sim.control.pacing import Pacer
from rov_sim.holoocean import agents, axes
from rov_sim.holoocean.config import Config, UnsupportedError
from rov_sim.holoocean.sensors import SensorFrame
from rov_sim.holoocean.world import World
from rov_sim.simulation import Simulation, checked_seed, make
from rov_sim_core.errors import ScenarioError, suggest

State = dict[str, Any]
_FOR_THE_VIEWPORT = (
    *("draw_arrow", "draw_box", "draw_debug_vector_field", "draw_line", "draw_point"),
    *("move_viewport", "set_render_quality", "should_render_viewport"),
)


class HoloOceanEnvironment:
    _current_of: str
    _current: list[float] | None

    def __init__(self, config: Config, seed: int) -> None:
        self._config, self._world = config, World(config)
        self._random = np.random.default_rng(checked_seed(seed))
        self._varies = any(any(agent.location_randomization + agent.rotation_randomization) for agent in config.agents)
        self._simulation: Simulation = make(self._world.scenario(self._random))
        self.agents: dict[str, Any] = {}
        for agent in config.agents:
            name = agent.agent_name
            kind = getattr(agents, agent.agent_type)
            senses_dynamics = any(sensor.sensor_type == "DynamicsSensor" for sensor in agent.sensors)
            self.agents[name] = kind(name, self._world.bodies[name], lambda: self._simulation, senses_dynamics)
        self._main = self.agents[config.main_agent or config.agents[0].agent_name]
        self._frames_per_sec = config.frames_per_sec
        self._start()

    @property
    def action_space(self) -> agents.ActionSpace:
        """The main agent's."""
        return self._main.action_space

    def reset(self) -> State:
        if self._varies:
            self._simulation = make(self._world.scenario(self._random))
        self._simulation.reset()
        self._start()
        return self._state()

    def step(self, action: ArrayLike, ticks: int = 1, publish: bool = True) -> State:
        _check_ticks(ticks)
        self._main.act(action)
        return self.tick(ticks)

    def act(self, agent_name: str, action: ArrayLike) -> None:
        self._agent(agent_name).act(action)

    def tick(self, num_ticks: int = 1, publish: bool = True, tick_clock: bool = True) -> State:
        """With one agent, its sensors by name; with several, those by agent. `t` is the time."""
        if not tick_clock:
            raise UnsupportedError("tick_clock=False")
        _check_ticks(num_ticks)
        for _ in range(num_ticks):
            for _ in range(self._world.steps_a_tick):
                self._simulation.step({agent._body: agent._command() for agent in self.agents.values()})
            self._ticks += 1
            self._pacer.wait_until(self._ticks)
        return self._state()

    def set_control_scheme(self, agent_name: str, control_scheme: int | str) -> None:
        self._agent(agent_name).set_control_scheme(control_scheme)

    def set_frames_per_sec(self, frames_per_sec: float) -> None:
        """True is real time, and False as fast as it can."""
        if not (isinstance(frames_per_sec, int | float) and frames_per_sec >= 0):
            raise ScenarioError(f"frames_per_sec must be True, False or a number above 0, not {frames_per_sec!r}.")
        self._frames_per_sec = frames_per_sec
        rate_hz = self._config.ticks_per_sec if frames_per_sec is True else frames_per_sec
        self._pacer.restart(rate_hz or None, self._ticks)

    def set_ocean_currents(self, agent_name: str, velocity: ArrayLike) -> None:
        """There is one sea, which comes to its new current at 0.05 m/s^2."""
        current = (axes.TO_ENU @ axes.numbers(velocity, 3, "velocity")).tolist()
        if self._current_of != self._agent(agent_name).name and self._current not in (None, current):
            raise UnsupportedError("set_ocean_currents with another current for each agent", "Give them all the same.")
        if current != self._current:
            self._simulation.set_current(current)
            self._current_of, self._current = agent_name, current

    def close(self) -> None:
        self._simulation.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getattr__(self, name: str) -> Any:
        if name in _FOR_THE_VIEWPORT:
            return lambda *arguments, **keys: None
        raise UnsupportedError(f"env.{name}")

    def _start(self) -> None:
        self._ticks = 0
        self._pacer = Pacer(None)
        self._current_of, self._current = "", None
        self.set_frames_per_sec(self._frames_per_sec)
        for agent in self._config.agents:
            self.set_control_scheme(agent.agent_name, agent.control_scheme)
            for _, _, sensor in self._world.sensors[agent.agent_name]:
                sensor.start()

    def _agent(self, name: str) -> Any:
        if name not in self.agents:
            raise ScenarioError(f"There is no agent called {name!r}. {suggest(name, self.agents)}")
        return self.agents[name]

    def _state(self) -> State:
        state = {name: self._readings(name) for name in self.agents}
        return (state if len(state) > 1 else state[self._main.name]) | {"t": self._ticks / self._config.ticks_per_sec}

    def _readings(self, agent_name: str) -> State:
        seen = self._simulation.observe(self._world.bodies[agent_name])
        readings = {}
        cast = partial(self._world.cast, self._simulation, self._world.bodies[agent_name])
        for name, every, sensor in self._world.sensors[agent_name]:
            if self._ticks % every == 0:
                given = sensor.read(SensorFrame(seen, sensor.offset_m, sensor.turn, self._random, cast))
                if given is not None:
                    values = np.asarray(given)
                    readings[name] = values.astype(np.float32) if values.dtype == float else values
        return readings


def _check_ticks(ticks: int) -> None:
    if not hasattr(ticks, "__index__") or ticks < 1:
        raise ScenarioError(f"The number of ticks must be a whole number from 1, not {ticks!r}.")


def __getattr__(name: str) -> Any:
    raise UnsupportedError(f"environments.{name}")
