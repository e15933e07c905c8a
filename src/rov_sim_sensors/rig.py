"""The pan-and-tilt units and the lamps' dimmers."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.imaging import Camera, Lamp
from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import Demand
from rov_sim_messages.signals import PilotDemand

_OFF_TO_FULL_S = 2.0


class Rig:
    """The pilot's controls work the first vehicle's lamps, and its first unit.

    Its arrays are replaced, never changed, so that signals can share them.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, cameras = scenario, scenario.fitted(Camera)
        self._units = [scenario.panning_rows(vehicle) for vehicle in range(len(scenario.vehicles))]
        self._lamps = scenario.fitted_slices(Lamp)
        self._start = scenario.start_pan_tilt_rad
        self._low, self._high, self._travel = np.zeros((3, len(cameras), 2))
        for index, (_, camera) in enumerate(cameras):
            if unit := camera.pan_tilt:
                self._low[index], self._high[index] = np.radians([unit.pan_deg, unit.tilt_deg]).T
                self._travel[index] = np.radians(unit.rate_deg_s) * scenario.step_s
        self.reset()

    def reset(self) -> None:
        self.pan_tilt = self.goal = self._start.copy()
        self.levels: Array = np.array([lamp.level for _, lamp in self._scenario.fitted(Lamp)], dtype=float)

    def take(self, demand: Demand, warnings: list[str]) -> None:
        vehicle = self._scenario.index_of(demand.vehicle)
        if demand.kind == "lamps":
            asked = self.levels.copy()
            asked[self._lamps[vehicle]] = demand.values
            self.levels = kept = asked.clip(0.0, 1.0)
        else:
            asked = self.goal.copy()
            asked[self._units[vehicle]] = np.reshape(demand.values, (-1, 2))
            self.goal = kept = asked.clip(self._low, self._high)
        if not np.allclose(kept, asked, atol=1e-6):
            warnings.append(f"{demand.vehicle}: {demand.kind} is asked to go past its range, and stops at the limit")

    def step(self, pilot: PilotDemand) -> None:
        if not (len(self.levels) or len(self.goal)):
            return
        if pilot.lamps.item():
            self.levels = self.levels.copy()
            self.levels[self._lamps[0]] += pilot.lamps * self._scenario.step_s / _OFF_TO_FULL_S
            self.levels.clip(0.0, 1.0, out=self.levels)
        if any(pilot.pan_tilt.tolist()) and self._units[0]:
            unit, self.goal = self._units[0][0], self.goal.copy()
            self.goal[unit] = self.pan_tilt[unit] + pilot.pan_tilt * self._travel[unit]
            self.goal.clip(self._low, self._high, out=self.goal)
        if self.goal is not self.pan_tilt:
            moved = self.goal.clip(self.pan_tilt - self._travel, self.pan_tilt + self._travel)
            self.pan_tilt = self.goal if np.array_equal(moved, self.goal) else moved
