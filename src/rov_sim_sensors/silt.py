"""Clouds of silt that the thrusters raise, and the current carries off.

The figures are chosen to look right, not measured. A jet's speed at a distance x is 7 sqrt(T / rho) / x,
and it spreads by about 11 degrees, so a level jet also reaches the seabed.
"""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.imaging import Camera
from rov_sim_files.scenario import Scenario
from rov_sim_files.sea_state import Sea
from rov_sim_messages.signals import SILT_COLUMNS, PlantState

MOST_CLOUDS = 12
EVERY_S = 0.2
_LIFTS_AT_M_S = 0.5
_RAISED = 0.25
"""Extinction gained in a second, in 1/m, for each m/s of wash beyond that."""
_THICKEST, _THINNEST = 3.0, 0.01
_SETTLES_S, _SPREADS_M_S, _RISES_M_S, _DRAGGED = 30.0, 0.04, 0.03, 0.6
_RADIUS, _EXTINCTION = 3, 4


class Silt:
    def __init__(self, scenario: Scenario, sea: Sea) -> None:
        self._ocean, self._sea, self._every = scenario.ocean, sea, scenario.ticks(EVERY_S)
        self._step_s, self._slices = scenario.step_s, scenario.thruster_slices
        self._stirred = scenario.site.floor == "sand" and scenario.ocean.silt > 0 and bool(scenario.fitted(Camera))
        self._thrusters = [
            np.reshape([(one.position_m, frames.unit(one.direction)) for one in vehicle.model.thrusters], (-1, 2, 3))
            for vehicle in scenario.vehicles
        ]
        self.clouds = np.zeros((0, len(SILT_COLUMNS)))
        """Replaced, never changed, so that signals can share it."""

    def step(self, tick: int, plant: PlantState) -> None:
        if not self._stirred or tick % self._every:
            return
        elapsed_s = self._every * self._step_s
        if len(self.clouds):
            self.clouds = self._drifted(tick * self._step_s, elapsed_s)
        for thrusters, own, pose in zip(self._thrusters, self._slices, plant.pose, strict=False):
            for place, radius_m, wash_m_s in self._scoured(thrusters, plant.thrust_n[own], pose):
                self._raise(place, radius_m, self._ocean.silt * _RAISED * min(wash_m_s, 2.0) * elapsed_s)

    def _drifted(self, time_s: float, elapsed_s: float) -> Array:
        clouds = self.clouds.copy()
        flow = self._sea.velocities(clouds[:, :3], time_s)
        clouds[:, :3] += elapsed_s * (_DRAGGED * flow + (0.0, 0.0, _RISES_M_S))
        clouds[:, _RADIUS] += elapsed_s * _SPREADS_M_S
        thinning = (self.clouds[:, _RADIUS] / clouds[:, _RADIUS]) ** 3
        clouds[:, _EXTINCTION] *= thinning * math.exp(-elapsed_s / _SETTLES_S)
        return clouds[clouds[:, _EXTINCTION] > _THINNEST]

    def _scoured(self, thrusters: Array, thrust_n: Array, pose: Array) -> list[tuple[Array, float, float]]:
        """Where each jet meets the seabed, its width there, and its speed beyond what lifts silt."""
        floor_m, strength = (
            self._ocean.terrain.height_at(pose),
            7 * np.sqrt(np.abs(thrust_n) / self._ocean.density_kg_m3),
        )
        if not len(strength) or pose[2] - floor_m > 2.0 + 1.2 * strength.max() / _LIFTS_AT_M_S:
            return []
        mouths, pushes = (thrusters @ frames.rotation_from_quaternion(pose[3:]).T).swapaxes(0, 1)
        mouths, jets = mouths + pose[:3], -np.sign(thrust_n)[:, None] * pushes
        reach_m = np.maximum(mouths[:, 2] - floor_m, 0.1) / np.maximum(0.2 - jets[:, 2], 1e-3)
        places, excess = mouths + reach_m[:, None] * jets, strength / reach_m - _LIFTS_AT_M_S
        radii_m = 0.25 * reach_m + 0.2 * strength
        places[:, 2] = floor_m + 0.4 * radii_m
        return [(places[i], float(radii_m[i]), float(excess[i])) for i in np.flatnonzero(excess > 0)]

    def _raise(self, place: Array, radius_m: float, extinction: float) -> None:
        """A jet that is inside a cloud already thickens it, and billows it out."""
        clouds = self.clouds.copy()
        inside = np.linalg.norm(clouds[:, :3] - place, axis=1) / clouds[:, _RADIUS]
        if len(clouds) and inside.min() < 1.0:
            cloud = clouds[inside.argmin()]
            gained = extinction * min(radius_m / cloud[_RADIUS], 1.0) ** 2
            cloud[_EXTINCTION] = min(cloud[_EXTINCTION] + gained, _THICKEST)
            cloud[[2, _RADIUS]] += gained * np.array([0.1, 0.25]) * radius_m
        else:
            keep = np.argsort(-clouds[:, _EXTINCTION] * clouds[:, _RADIUS], kind="stable")[: MOST_CLOUDS - 1]
            clouds = np.vstack([clouds[keep], [*place, radius_m, max(extinction, 2 * _THINNEST)]])
        self.clouds = clouds
