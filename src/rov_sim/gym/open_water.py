"""Station keeping and path following, with no tether, far from the surface and the seabed."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rov_sim.catalog import LIBRARY
from rov_sim.command import Command
from rov_sim.gym.base import Info, RovEnv
from rov_sim.observation import Observation
from rov_sim.simulation import make
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_files.document import Reference
from rov_sim_files.vehicle import Vehicle

_STEP_S, _MARK_M = 0.02, np.array([0.0, 0.0, -30.0])
_EFFORT = 0.05
"""The cost of a step with every action at its limit."""


class _OpenWater(RovEnv):
    _FEATURES: int

    def __init__(
        self,
        vehicle: Reference = "bluerov2-heavy",
        actions: str = "pilot",
        randomize: bool | Mapping[str, float] = True,
        decision_s: float = 0.1,
        render_mode: str | None = None,
    ) -> None:
        model = LIBRARY.load(Vehicle, vehicle)
        super().__init__(model, _STEP_S, decision_s, randomize, render_mode)
        if actions not in ("pilot", "thrusters"):
            raise ScenarioError(f"actions cannot be {actions!r}. Choose from: pilot, thrusters.")
        if not model.thrusters:
            raise ScenarioError(f"{model.name} has no thrusters. Choose another vehicle.")
        # The observations are of the truth, so sensors would only cost time.
        self._model = model if render_mode else model.model_copy(update={"sensors": (), "lamps": ()})
        self._direct = actions == "thrusters"
        self._thrusters = len(model.thrusters)
        self._most_rad = np.radians([fin.max_deg for fin in model.fins])
        # In sea water, or in fresh if it is nearer neutral there.
        self._density = min(1025.0, 1000.0, key=lambda water: abs(water * model.total_volume_m3 - model.total_mass_kg))
        self._set_spaces(self._thrusters + len(model.fins) if self._direct else 6, self._FEATURES)

    def _launch(self, seed: int, offset_m: Array, yaw_deg: float) -> Info:
        model, drawn = self._randomization.vary(self._model, self.np_random)
        current = self._randomization.current(self.np_random)
        ocean = {"depth_m": 100, "density_kg_m3": self._density, "current_m_s": current.tolist()}
        vehicle = {"model": model, "position_m": (_MARK_M + offset_m).tolist(), "rpy_deg": [0, 0, yaw_deg]}
        self._simulation = make({"step_s": _STEP_S, "ocean": ocean, "vehicles": [vehicle]}, seed=seed)
        return drawn | {"current_m_s": current}

    def _command(self, action: Array) -> Command:
        if not self._direct:
            return Command(pilot=action)
        fins = action[self._thrusters :] * self._most_rad
        return Command(thrusters=action[: self._thrusters], fins=fins if len(fins) else None)


class StationKeeping(_OpenWater):
    """Come to a mark, face east, and stay there in a current."""

    _FEATURES, _LOST_M = 6, 10.0

    def _begin(self, seed: int) -> Info:
        return self._launch(seed, self.np_random.uniform(-1, 1, 3), self.np_random.uniform(-90, 90))

    def _features(self, seen: Observation) -> list[ArrayLike]:
        return [(_MARK_M - seen.truth.position_m) @ seen.dynamics.rotation, seen.dynamics.rotation[0]]

    def _judge(self, seen: Observation, action: Array) -> tuple[float, bool, Info]:
        distance_m = math.dist(seen.truth.position_m, _MARK_M)
        facing = (1 + seen.dynamics.rotation[0, 0]) / 2
        reward = math.exp(-distance_m) * (1 + facing) / 2 - _EFFORT * np.mean(action**2)
        return float(reward), distance_m > self._LOST_M, {"distance_m": distance_m}


class PathFollowing(_OpenWater):
    """Follow a smooth, random path of 40 hull lengths, or 20 m if that is more."""

    _FEATURES, _POINTS = 9, 400
    _NEAR, _FAR = 20, 60
    """Points ahead that it is shown."""

    def _begin(self, seed: int) -> Info:
        random = self.np_random
        along = np.linspace(0, 1, self._POINTS + 1)
        self._length_m = max(40 * self._model.size_m[0], 20.0)
        self._reached = 0
        waves = np.sin(np.pi * along[:, None] * [1, 2, 3])
        yaw, pitch = (waves @ random.uniform(-most, most, 3) for most in (0.5, 0.08))
        ways = np.column_stack([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)])
        self._path_m = _MARK_M + (np.cumsum(ways, axis=0) - ways[0]) * self._length_m / self._POINTS
        return self._launch(seed, random.uniform(-0.5, 0.5, 3), random.uniform(-30, 30))

    def _features(self, seen: Observation) -> list[ArrayLike]:
        shown = np.minimum(np.add(self._reached, (0, self._NEAR, self._FAR)), self._POINTS)
        return [((self._path_m[shown] - seen.truth.position_m) @ seen.dynamics.rotation).ravel()]

    def _judge(self, seen: Observation, action: Array) -> tuple[float, bool, Info]:
        """Ground that is covered again earns nothing."""
        gaps_m = np.linalg.norm(self._path_m[self._reached :][: self._FAR] - seen.truth.position_m, axis=1)
        gained = int(gaps_m.argmin())
        off_m = float(gaps_m.min())
        width_m = self._length_m / 40
        self._reached += gained
        speed_m_s = gained * self._length_m / self._POINTS / self._decision_s
        reward = speed_m_s * math.exp(-((off_m / width_m) ** 2)) - _EFFORT * np.mean(action**2)
        share = self._reached / self._POINTS
        return float(reward), share == 1 or off_m > 6 * width_m, {"distance_m": off_m, "share": share}
