"""Small scenarios for tests."""

import math
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML
from scipy.spatial.transform import Rotation

import rov_sim
from rov_sim.catalog import LIBRARY
from rov_sim_files.cable import Cable
from rov_sim_files.vehicle import Vehicle

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
RHO, G = 1025.0, 9.81
START = np.array([0.0, 0.0, -500.0])
NO_WATER = {"added_mass": [0] * 6, "quadratic_drag": [0] * 6}
BOX = {"size_m": [0.5, 0.4, 0.3], "mass_kg": 20.5, "volume_m3": 0.02, "inertia_kg_m2": [0.4, 0.5, 0.6]}
"""Neutral, and with no key for the water."""
SMOOTH_LINE = {"normal_drag": 0, "tangential_drag": 0, "normal_added_mass": 0}


def hull(mass_kg=10.0, **keys):
    """Neutrally buoyant, with no drag, added mass or righting moment unless given."""
    return {"mass_kg": mass_kg, "volume_m3": mass_kg / RHO, "inertia_kg_m2": [0.4, 0.5, 0.6]} | NO_WATER | keys


def section(length_m, wet_weight_n_m=0.0, diameter_m=0.02, **keys):
    """With no drag or added mass unless given."""
    mass = RHO * math.pi * diameter_m**2 / 4 + wet_weight_n_m / G
    line = {"length_m": length_m, "diameter_m": diameter_m, "mass_kg_m": mass, "axial_stiffness_n": 5e5}
    return line | SMOOTH_LINE | keys


def scenario(model, step_s=0.02, ocean=None, site=None, **deployment):
    """In deep, open water."""
    vehicle = {"model": model, "position_m": START.tolist()} | deployment
    return {"step_s": step_s, "ocean": {"depth_m": 1000} | (ocean or {}), "site": site or {}, "vehicles": [vehicle]}


def cable(sections, start, end, ocean=None, **keys):
    """Each end is its mapping, or just its position."""
    ends = {name: at if isinstance(at, dict) else {"position_m": at} for name, at in (("start", start), ("end", end))}
    return LIBRARY.load(Cable, {"sections": sections, "ocean": {"depth_m": 1000} | (ocean or {})} | ends | keys)


def simulation(model, **keys):
    return rov_sim.make(scenario(model, **keys))


def fly(sim, duration_s, **command):
    """Every observation of holding one command."""
    held = rov_sim.Command(**command)
    return [sim.step(held) for _ in range(round(duration_s / sim.step_s))]


def twist(observation):
    return np.concatenate([observation.truth.velocity_m_s, observation.truth.angular_velocity_rad_s])


def attitude(observation):
    return Rotation.from_quat(observation.truth.quaternion_xyzw)


def rpy_deg(observation):
    return attitude(observation).as_euler("xyz", degrees=True)


FROM_GEOMETRY = {"added_mass": "from_geometry", "quadratic_drag": "from_geometry"}


def vehicle(*parts, **keys):
    """Parts are numbered unless they are named, and neutral unless they have a mass or a density.

    It has no drag or added mass unless given.
    """
    usual = [{} if {"mass_kg", "density_kg_m3"} & set(part) else {"density_kg_m3": RHO} for part in parts]
    named = [{"name": f"part {index}"} | usual[index] | part for index, part in enumerate(parts)]
    return {"parts": named} | NO_WATER | keys


def written(path, content, kind="vehicle"):
    YAML(typ="safe").dump({"schema_version": 1, "kind": kind} | content, path)
    return str(path)


def loaded(model):
    return LIBRARY.load(Vehicle, model)


def held_at(model, velocity_m_s=(0, 0, 0), angular_velocity_rad_s=(0, 0, 0), **keys):
    """The loads on it at the start, before it has had time to slow down."""
    heavy = model | {"mass_kg": 1e9, "inertia_kg_m2": [1e9] * 3}
    world = scenario(heavy, 0.001, velocity_m_s=velocity_m_s, angular_velocity_rad_s=angular_velocity_rad_s, **keys)
    return rov_sim.make(world).observe().forces
