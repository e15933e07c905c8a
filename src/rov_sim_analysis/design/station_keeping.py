"""The strongest current in which a vehicle holds its place with its tether out."""

import math
from dataclasses import dataclass

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Rows
from rov_sim_core.fields import triple
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.thrusters import thrust_and_torque
from rov_sim_files.ocean import Ocean
from rov_sim_files.site import Site
from rov_sim_files.tether import Tether
from rov_sim_files.vehicle import Vehicle
from rov_sim_messages.signals import SATURATED_BELOW
from rov_sim_tether.line import Holder, Line
from rov_sim_tether.obstacles import Surroundings

STRONGEST_M_S = 8.0


@dataclass(frozen=True)
class Station:
    tether: Tether
    top_m: Array
    position_m: Array
    """Of the vehicle, which is level and faces east."""
    ocean: Ocean


def usual_station(vehicle: Vehicle, ocean: Ocean, depth_m: float, length_m: float, diameter_m: float | None) -> Station:
    """Straight below the top of a neutral tether, which leaves the middle of the hull's top."""
    diameter_m = diameter_m or (0.0076 if vehicle.total_mass_kg < 200 else 0.03)
    area_m2 = math.pi * diameter_m**2 / 4
    section = {"length_m": length_m, "diameter_m": diameter_m, "mass_kg_m": ocean.density_kg_m3 * area_m2}
    section |= {"axial_stiffness_n": 2e9 * area_m2, "normal_drag": 1.2, "tangential_drag": 0.01}
    attachment = np.add(vehicle.center_m, [0, 0, vehicle.size_m[2] / 2])
    tether = Tether.model_validate(
        {"top_m": [0, 0, 0], "attachment_m": attachment, "segments": 50, "sections": [section]}
    )
    water = ocean.model_copy(update={"depth_m": min(depth_m + length_m, 12_000)})
    return Station(tether, np.zeros(3), np.array([0.0, 0.0, -depth_m]) - attachment, water)


def strongest_current(
    station: Station, thrusters: Rows, drag: tuple[Array, Array], net_buoyancy_n: float, axis: int
) -> float:
    """Uniform, against the body's x (0) or y (1).

    The thrusters must balance the forces and the yaw moment. Roll and pitch are left to the righting moment.
    """
    heading = np.eye(3)[axis]

    def holds(speed: float) -> bool:
        pull = _tether_pull(station, -speed * heading)
        load = drag[0] * speed + drag[1] * speed**2 + [*pull, *np.cross(station.tether.attachment_m, pull)]
        load[2] += net_buoyancy_n
        load[3:5] = 0.0
        moving = thrusters.copy()
        for own, record in zip(moving, thrusters, strict=True):  # a propeller loses thrust in a current
            ahead, astern = (
                thrust_and_torque(record, sense, speed * record["direction"][axis])[0] for sense in (1.0, -1.0)
            )
            own["forward_n"], own["reverse_n"] = max(ahead, 1e-6), max(-astern, 0.0)
        allocator = Allocator(moving)
        return bool(allocator.controls[axis]) and allocator.allocate(-load)[1] >= SATURATED_BELOW

    if not holds(0.0):
        return 0.0
    weak, strong = 0.0, STRONGEST_M_S
    for _ in range(11):
        middle = (weak + strong) / 2
        weak, strong = (middle, strong) if holds(middle) else (weak, middle)
    return weak


def _tether_pull(station: Station, current_m_s: Array) -> Array:
    tether, given = station.tether, station.ocean
    ocean = Ocean(
        depth_m=given.depth_m,
        density_kg_m3=given.density_kg_m3,
        gravity_m_s2=given.gravity_m_s2,
        current_m_s=triple(current_m_s),
    )
    end = station.position_m + tether.attachment_m
    chord = frames.unit(end - station.top_m + [0, 0, -1e-9])
    holders = [Holder(station.top_m, chord), Holder(end, -chord)]
    line = Line(
        tether.model_copy(update={"route_m": ()}),
        ocean,
        Surroundings(Site(), ocean.terrain),
        holders,
        tether.paid_out_m,
    )
    return line.end_force_n[1].copy()
