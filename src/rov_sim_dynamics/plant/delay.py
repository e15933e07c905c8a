"""The dead time from a demand to its thruster."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.scenario import Scenario


class ThrusterDelay:
    """A delay that is no whole number of ticks gives the mean over the tick of the delayed demand."""

    def __init__(self, scenario: Scenario) -> None:
        delays_s = [vehicle.model.thruster_delay_s for vehicle in scenario.vehicles for _ in vehicle.model.thrusters]
        ticks = np.round(np.array(delays_s) / scenario.step_s, 9)
        self._whole, self._share, self._columns = ticks.astype(int), ticks % 1, np.arange(len(ticks))
        self.on_the_way = np.zeros((math.floor(max(ticks)) + 2 if ticks.any() else 0, len(ticks)))
        """The latest demands, newest first. Empty if no vehicle has a delay."""

    def passed(self, demand: Array) -> Array:
        line = self.on_the_way
        if not len(line):
            return demand
        line[1:], line[0] = line[:-1].copy(), demand
        return (1 - self._share) * line[self._whole, self._columns] + self._share * line[self._whole + 1, self._columns]
