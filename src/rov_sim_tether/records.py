"""A line, laid out for the kernels."""

import math

import numpy as np

from rov_sim_core.arrays import Records
from rov_sim_core.files.ocean import Ocean
from rov_sim_core.files.tether import LineMakeUp

SEABED_STIFFNESS_PA_M = 3e6

NODE = np.dtype(
    [
        # State.
        ("x", float, 3),
        ("v", float, 3),
        ("x_before", float, 3),
        ("v_before", float, 3),
        ("seabed_n", float),  # the normal force at the last step, which limits friction in this one
        # The node's own share of the line: half of each segment beside it.
        ("span_m", float),
        ("mass_kg", float),
        ("added_kg", float),
        ("weight_n", float),
        ("buoyancy_n", float),
        ("normal_drag", float),  # rho C_d d l / 2
        ("tangential_drag", float),  # rho C_t pi d l / 2
        ("radius_m", float),
        ("bending_n_m", float),  # EI / l
        # The segment to the next node.
        ("rest_m", float),
        ("stiffness_n_m", float),
        ("damping_n_s_m", float),
        ("tension_n", float),
        # Working space. An implicit step solves M (v - v_hat) / c = F(x_hat + c v, v).
        ("x_hat", float, 3),
        ("v_hat", float, 3),
        ("tangent", float, 3),
        ("along", float, 3),  # the segment's unit vector
        ("length_m", float),
        ("diagonal", float, (3, 3)),
        ("to_next", float, (3, 3)),
        ("to_second", float, (3, 3)),
        ("residual", float, 3),
    ],
    align=True,
)

LINE = np.dtype(
    [
        ("current", float, 3),
        ("seabed_z", float),
        ("friction", float),
        # Each end is tied to a target by a spring: very stiff if it is held, or a body's compliance.
        ("target", float, (2, 3)),
        ("spring", float, (2, 3, 3)),
        ("end_force", float, (2, 3)),  # on what holds it
        ("stored_j", float),
    ],
    align=True,
)


def node_records(make_up: LineMakeUp, ocean: Ocean) -> Records:
    nodes = np.zeros(make_up.segments + 1, NODE)
    density, gravity, first = ocean.density_kg_m3, ocean.gravity_m_s2, 0
    flexibility = np.zeros(len(nodes))
    for section, count in zip(make_up.sections, _segments_by_section(make_up), strict=True):
        length, diameter = section.length_m / count, section.diameter_m
        displaced = density * math.pi * diameter**2 / 4
        per_metre = {
            "span_m": 1.0,
            "mass_kg": section.mass_kg_m,
            "added_kg": section.normal_added_mass * displaced,
            "weight_n": section.mass_kg_m * gravity,
            "buoyancy_n": displaced * gravity,
            "normal_drag": density * section.normal_drag * diameter / 2,
            "tangential_drag": density * section.tangential_drag * math.pi * diameter / 2,
        }
        for side in (slice(first, first + count), slice(first + 1, first + count + 1)):
            for key, value in per_metre.items():
                nodes[key][side] += value * length / 2
            nodes["radius_m"][side] = np.maximum(nodes["radius_m"][side], diameter / 2)
            bending = section.bending_stiffness_n_m2
            flexibility[side] += length / 2 / bending if bending else np.inf
        segments = nodes[first : first + count]
        segments["rest_m"], segments["stiffness_n_m"] = length, section.axial_stiffness_n / length
        # The default damps the shortest wave that the segments can carry at 0.8 of critical.
        default = 0.8 * length * math.sqrt(section.axial_stiffness_n * section.mass_kg_m)
        segments["damping_n_s_m"] = (
            default if section.axial_damping_n_s is None else section.axial_damping_n_s
        ) / length
        first += count
    nodes["bending_n_m"][1:-1] = 1 / flexibility[1:-1]
    return nodes


def _segments_by_section(make_up: LineMakeUp) -> list[int]:
    """One each, then each further one to the section whose segments are longest."""
    lengths = np.array([section.length_m for section in make_up.sections])
    counts = 1 + np.floor((make_up.segments - len(lengths)) * lengths / lengths.sum()).astype(int)
    while counts.sum() < make_up.segments:
        counts[np.argmax(lengths / counts)] += 1
    return [int(count) for count in counts]
