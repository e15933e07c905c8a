"""Any exercise, with its own score as the reward."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from rov_sim.catalog import load_exercise
from rov_sim.command import Command
from rov_sim.gym.base import Info, RovEnv
from rov_sim.observation import Observation
from rov_sim.simulation import Simulation
from rov_sim_core.arrays import Array
from rov_sim_files.document import Reference
from rov_sim_geometry.arms import stowed
from rov_sim_training.status import for_the_trainee


class ExerciseEnv(RovEnv):
    """The actions are a pilot's: six sticks, through the autopilots that are on; each joint's rate; and the winch."""

    def __init__(
        self,
        exercise: Reference = "hover",
        randomize: bool | Mapping[str, float] = True,
        decision_s: float = 0.1,
        render_mode: str | None = None,
    ) -> None:
        self._world, self._exercise = load_exercise(exercise, None)
        vehicle = self._world.vehicles[0]
        super().__init__(vehicle.model, self._world.step_s, decision_s, randomize, render_mode)
        self._joints = vehicle.model.joints
        self._winch = vehicle.tether and vehicle.tether.winch
        self._latches = bool(vehicle.tether and vehicle.tether.dock)
        actions = 6 + len(self._joints) + bool(self._winch) + self._latches
        self._set_spaces(actions, 10 + len(self._joints) + 3 * len(self._exercise.rules.objectives))

    def _begin(self, seed: int) -> Info:
        world, random = self._world, self.np_random
        model, drawn = self._randomization.vary(world.vehicles[0].model, random)
        current = world.ocean.current_m_s + self._randomization.current(random)
        vehicles = (world.vehicles[0].model_copy(update={"model": model}), *world.vehicles[1:])
        ocean = world.ocean.model_copy(update={"current_m_s": tuple(current.tolist())})
        varied = world.model_copy(update={"vehicles": vehicles, "ocean": ocean})
        self._simulation = Simulation(self._exercise.in_world(varied), seed)
        self._points = 0.0
        self._set_points = stowed(model)
        return drawn | {"current_m_s": current}

    def _command(self, action: Array) -> Command:
        rates, rest = np.split(action[6:], [len(self._joints)])
        for index, joint in enumerate(self._joints.values()):
            moved = self._set_points[index] + rates[index] * joint.max_rate * self._decision_s
            self._set_points[index] = min(max(moved, joint.limits[0]), joint.limits[1])
        return Command(
            pilot=action[:6],
            joints=dict(zip(self._joints, self._set_points.tolist(), strict=True)) if rates.any() else None,
            winch_m_s=rest[0] * self._winch.max_rate_m_s if self._winch else None,
            latch=bool(rest[-1] > 0) if self._latches and abs(rest[-1]) > 0.5 else None,
        )

    def _features(self, seen: Observation) -> list[ArrayLike]:
        """With what the console shows of the objectives: the first mark, and how far each has got."""
        objectives = for_the_trainee(self._simulation._open().director)["score"]["objectives"]
        rotation, position_m = seen.dynamics.rotation, seen.truth.position_m
        mark_m = next((objective["marks_m"][0] for objective in objectives if objective["marks_m"]), position_m)
        progress = [(task["status"] == "open", task["status"] == "done", task["gone"]) for task in objectives]
        start_m = self._world.vehicles[0].position_m
        tension_kn = seen.tether.tension_n / 1000 if seen.tether else 0.0
        own = [position_m - start_m, rotation[0], (mark_m - position_m) @ rotation, tension_kn]
        return [*own, list(seen.joints.values()), np.ravel(progress)]

    def _judge(self, seen: Observation, action: Array) -> tuple[float, bool, Info]:
        score = seen.score
        assert score
        reward = score.points - self._points
        self._points = score.points
        return float(reward), score.finished, {"passed": score.passed, "percent": score.percent}
