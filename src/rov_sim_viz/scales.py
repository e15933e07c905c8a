"""How tension and thrust are shown, alike in the viewer and in RViz."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.scenario import Deployment
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.hull import duct_radius

THRUST_COLOR = (0.35, 0.95, 1.0)
_TENSION_COLORS = np.array(
    [[0.2, 0.85, 0.5], [0.75, 0.95, 0.25], [1.0, 0.8, 0.15], [1.0, 0.45, 0.1], [1.0, 0.12, 0.15]]
)


def full_tension_n(deployment: Deployment) -> float:
    """The top of the colour scale: the working load, or else a round figure near what the vehicle can pull."""
    vehicle = deployment.model
    sections = deployment.tether.sections if deployment.tether else ()
    if loads := [section.working_load_n for section in sections if section.working_load_n]:
        return min(loads)
    pull_n = 90 * vehicle.mass_kg**0.5 if vehicle.mass_kg > 500 else 8 * vehicle.mass_kg
    decade = 10 ** math.floor(math.log10(pull_n))
    return float(round(pull_n / decade) * decade)


def tension_colors(share: Array) -> Array:
    """Green when slack and red at full scale. The square root spreads out the low tensions of most flying."""
    place = np.sqrt(np.clip(share, 0, 1))
    stops = np.linspace(0, 1, len(_TENSION_COLORS))
    return np.column_stack([np.interp(place, stops, channel) for channel in _TENSION_COLORS.T])


def thrust_arrows(vehicle: Vehicle, rotor: Array) -> list[tuple[Array, Array]]:
    """For each thruster, its arrow's foot and its vector in the body frame: the way it pushes the vehicle."""
    arrows = []
    for thruster, level in zip(vehicle.thrusters, rotor, strict=True):
        push = frames.unit(thruster.direction) * math.copysign(1.0, level)
        foot = thruster.position_m + push * duct_radius(vehicle, thruster) * 0.6
        arrows.append((foot, push * abs(level) * 0.7 * max(vehicle.size_m)))
    return arrows
