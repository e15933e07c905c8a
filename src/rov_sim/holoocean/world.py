"""From HoloOcean's scenario to one of ours."""

import logging
import math
import re
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rov_sim.catalog import load_scenario
from rov_sim.holoocean import agents, axes, hulls
from rov_sim.holoocean.config import SOURCE, AgentConfig, Config
from rov_sim.holoocean.packagemanager import WORLDS
from rov_sim.holoocean.sensors import SENSORS, Sensor
from rov_sim.simulation import Simulation
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError, suggest
from rov_sim_core.fields import FieldError, below, refuse_unknown, triple
from rov_sim_core.floor import Floor, floor_of
from rov_sim_core.rays import Tree, hit_site, hit_tree
from rov_sim_files.document import Source, checked
from rov_sim_files.scenario import RESERVED_NAMES
from rov_sim_geometry.ray_tree import tree_of
from rov_sim_geometry.world import body_pieces, structure_pieces

_LONGEST_STEP_S = 0.02
_LEAST_DEPTH_M, _CLEAR_M = 30.0, 20.0
"""The seabed is at least this deep, and this far below every agent."""


class Fitted(NamedTuple):
    name: str
    every: int
    """Ticks from one sample to the next."""
    sensor: Sensor


class World:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.steps_a_tick = math.ceil(1 / config.ticks_per_sec / _LONGEST_STEP_S - 1e-9)
        names = [agent.agent_name for agent in config.agents]
        usable = all(re.fullmatch(r"[A-Za-z]\w{0,49}", name, re.ASCII) and name not in RESERVED_NAMES for name in names)
        self.bodies = {name: name if usable else f"agent{index}" for index, name in enumerate(names)}
        self.sensors: dict[str, list[Fitted]] = {}
        """By agent."""
        try:
            self._place = self._surroundings()
            for index, agent in enumerate(config.agents):
                with below("agents", index):
                    self.sensors[agent.agent_name] = self._sensors_of(agent, index)
        except FieldError as error:
            raise ScenarioError(SOURCE.describe(error.place, str(error))) from None

    def scenario(self, random: np.random.Generator) -> dict[str, Any]:
        step_s = 1 / self._config.ticks_per_sec / self.steps_a_tick
        vehicles = [self._vehicle(agent, random) for agent in self._config.agents]
        return self._place | {"step_s": step_s, "vehicles": vehicles}

    def cast(self, simulation: Simulation, own_body: str, origin: Array, direction: Array, most_m: float) -> float:
        """The range to the seabed, a structure or another agent."""
        site, floor, trees = self._solids
        range_m = hit_site(site, floor, triple(origin), triple(direction), float(most_m))[0]
        for body in trees.keys() - {own_body}:
            other = simulation.observe(body).dynamics
            start = (origin - other.position_m) @ other.rotation
            way = direction @ other.rotation
            range_m = hit_tree(trees[body], triple(start), triple(way), range_m)[0]
        return float(range_m)

    @cached_property
    def _solids(self) -> tuple[Tree, Floor, dict[str, Tree]]:
        scenario = load_scenario(self.scenario(np.random.default_rng(0)))
        pieces = body_pieces(scenario) if len(self.bodies) > 1 else []
        trees = {body: tree_of([piece]) for body, piece in zip(self.bodies.values(), pieces, strict=False)}
        return tree_of(structure_pieces(scenario)), floor_of(scenario.ocean.terrain), trees

    def _surroundings(self) -> dict[str, Any]:
        config = self._config
        if config.package_name == "rov_sim":
            ours = load_scenario(config.world)
            return {"ocean": ours.ocean, "site": ours.site}
        if config.world not in WORLDS:
            advice = f'{suggest(config.world, WORLDS)} Or name a rov-sim scenario, with "package_name": "rov_sim"'
            raise FieldError(f"rov-sim does not support the world {config.world!r}. {advice}", "world")
        lowest_m = max(abs(agent.location_randomization[2]) - agent.location[2] for agent in config.agents)
        depth_m = max(lowest_m + _CLEAR_M, _LEAST_DEPTH_M)
        logging.getLogger("rov_sim").info("%s is open water here, over a flat seabed at %g m.", config.world, depth_m)
        return {"ocean": {"depth_m": depth_m, "density_kg_m3": hulls.DENSITY_KG_M3}}

    def _sensors_of(self, agent: AgentConfig, index: int) -> list[Fitted]:
        _refuse_other(agent.agent_type, agents.__all__, "agent_type")
        hull = getattr(agents, agent.agent_type)._hull
        rate_hz = self._config.ticks_per_sec
        fitted = []
        for row, config in enumerate(agent.sensors):
            with below("sensors", row):
                _refuse_other(config.sensor_type, list(SENSORS), "sensor_type")
                refuse_unknown(config.socket or None, hull.sockets, "socket", "socket")
                if config.Hz and config.Hz > rate_hz:
                    raise FieldError(f"must not be above ticks_per_sec, which is {rate_hz:g}", "Hz")
                kind = SENSORS[config.sensor_type]
                source = Source(f"{SOURCE.label}: agents[{index}].sensors[{row}].configuration")
                settings = checked(kind.OPTIONS, config.configuration or {}, source)
                with below("configuration"):
                    sensor = kind(config, settings, hull, f"s{row}")
                fitted.append(Fitted(config.name, round(rate_hz / (config.Hz or rate_hz)), sensor))
        return fitted

    def _vehicle(self, agent: AgentConfig, random: np.random.Generator) -> dict[str, Any]:
        location = agent.location + random.uniform(-1, 1, 3) * agent.location_randomization
        rotation = agent.rotation + random.uniform(-1, 1, 3) * agent.rotation_randomization
        fitted = []
        for _, _, sensor in self.sensors[agent.agent_name]:
            if keys := sensor.fitting():
                mount = {"position_m": sensor.offset_m.tolist(), "rpy_deg": axes.rpy_deg(sensor.turn).tolist()}
                fitted.append(keys | {"name": sensor.own_name, "rate_hz": self._config.ticks_per_sec} | mount)
        return {
            "name": self.bodies[agent.agent_name],
            "model": getattr(agents, agent.agent_type)._hull.model | {"sensors": fitted},
            "position_m": (axes.TO_ENU @ location).tolist(),
            "rpy_deg": axes.enu_rpy_deg(rotation),
        }


def _refuse_other(name: str, supported: list[str], key: str) -> None:
    if name not in supported:
        raise FieldError(f"rov-sim does not support {name}. Choose from: {', '.join(supported)}", key)
