"""How a vehicle hangs in still water, fully submerged, with its arms stowed."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.ocean import Ocean
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import link_frames, link_poses, stowed

LEAD_KG_M3, FOAM_KG_M3 = 11_340.0, 200.0
HEELS_DEG = np.arange(-180, 181, 5)


@dataclass(frozen=True)
class Trim:
    weight_n: float
    buoyancy_n: float
    center_of_gravity_m: Array
    center_of_buoyancy_m: Array

    @classmethod
    def of(cls, vehicle: Vehicle, ocean: Ocean) -> "Trim":
        links = link_frames(vehicle)
        poses = link_poses(links, stowed(vehicle), np.zeros(3), np.eye(3))
        centers = [poses[link.name][0] + poses[link.name][1] @ link.link.center for link in links]
        masses = np.array([vehicle.mass_kg, *(link.share * link.link.mass_kg for link in links)])
        volumes = np.array([vehicle.volume_m3, *(link.share * link.link.volume_m3 for link in links)])
        return cls(
            float(masses.sum()) * ocean.gravity_m_s2,
            float(volumes.sum()) * ocean.density_kg_m3 * ocean.gravity_m_s2,
            masses @ [vehicle.center_of_gravity_m, *centers] / masses.sum(),
            volumes @ [vehicle.center_of_buoyancy_m, *centers] / (volumes.sum() or math.inf),
        )

    @property
    def couple_n_m(self) -> Array:
        """Tilted so that `up` is upwards, it feels the moment couple x up about its center of gravity."""
        return self.buoyancy_n * (self.center_of_buoyancy_m - self.center_of_gravity_m)

    def righting_n_m(self, axis: int) -> Array:
        """At each of `HEELS_DEG` from level, in roll (0) or pitch (1). Positive turns it to smaller angles."""
        ups = [frames.rotation_from_rpy_deg(heel * np.eye(3)[axis])[2] for heel in HEELS_DEG]
        return -np.cross(self.couple_n_m, ups)[:, axis]

    def figures(self, ocean: Ocean) -> dict[str, Any]:
        x, y, z = self.couple_n_m.round(9) + 0.0
        stiffness = float(np.linalg.norm(self.couple_n_m))
        resting = {
            "roll": math.degrees(math.atan2(y, z)),
            "pitch": math.degrees(math.atan2(-x, math.hypot(y, z))) + 0.0,
        }
        return {
            "net_buoyancy_n": self.buoyancy_n - self.weight_n,
            "center_of_gravity_m": self.center_of_gravity_m.tolist(),
            "center_of_buoyancy_m": self.center_of_buoyancy_m.tolist(),
            "ballast": self._ballast(ocean),
            "resting_attitude_deg": resting if stiffness > 1e-9 else None,
            "righting_moment_n_m_per_deg": stiffness * math.pi / 180,
            "greatest_righting_moment_n_m": stiffness,
        }

    def _ballast(self, ocean: Ocean) -> dict[str, Any] | None:
        """The lead or foam that makes it neutral, and the place in plan at which that also makes it level."""
        net_n, gravity = self.buoyancy_n - self.weight_n, ocean.gravity_m_s2
        if abs(net_n) <= 1e-9 * self.weight_n:
            return None
        material, density = ("lead", LEAD_KG_M3) if net_n > 0 else ("foam", FOAM_KG_M3)
        volume_m3 = net_n / gravity / (density - ocean.density_kg_m3)
        place = (self.buoyancy_n * self.center_of_buoyancy_m - self.weight_n * self.center_of_gravity_m) / net_n
        sizes = {"density_kg_m3": density, "mass_kg": volume_m3 * density, "volume_m3": volume_m3}
        return {"material": material, **sizes, "x_m": float(place[0]), "y_m": float(place[1])}
