"""Twist, and the torque and forces that it gives.

Torsion waves cross a line far faster than it moves, so the torque is the same all along it:
T = twist / sum(l / GJ). The twist is the angle between the two holders' frames, once the top one has
been carried down the line without turning about it. Coiling the line changes that angle too, so a
twisted line pushes itself towards a loop (Bergou et al. 2008, "Discrete elastic rods").
"""

import math

from rov_sim_core.arrays import Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, add, add_scaled, add_to_row, cross, dot, load, row, scale, store, subtract
from rov_sim_tether.forces import reach_of

_SHARPEST = 0.2
"""1 + cos of the sharpest joint whose force is taken in full. It grows without bound in a hairpin."""


@kernel
def frame_angle(line: Row, nodes: Rows) -> tuple[float, float]:
    """The angle between the holders' frames, and the line's torsional compliance."""
    a = row(line.axis, 0)
    across = row(line.reference, 0)
    compliance = 0.0
    for i in range(len(nodes)):
        b = load(nodes[i].along, 0) if i < len(nodes) - 1 else row(line.axis, 1)
        across = add_scaled(across, -dot(across, b), scale(1.0 / (1.0 + 1e-9 + dot(a, b)), add(a, b)))
        compliance += nodes[i].rest_m * nodes[i].twist_rad_n_m2 if i < len(nodes) - 1 else 0.0
        a = b
    reference = row(line.reference, 1)
    return math.atan2(dot(cross(across, reference), a), dot(across, reference)), compliance


@kernel
def update_twist(line: Row, nodes: Rows, step_s: float) -> None:
    """After a step: add the torque to the end moments, and leave its forces for the next step."""
    angle, compliance = frame_angle(line, nodes)
    turned = (angle - line.frame_angle_rad + math.pi) % (2.0 * math.pi) - math.pi
    line.frame_angle_rad = angle
    line.twist_rad = 0.0 if line.parted else line.twist_rad + turned
    torque = 0.0 if line.parted else (line.twist_rad + line.twist_damping_s * turned / step_s) / compliance
    line.torque_n_m, last = torque, len(nodes) - 1
    a = row(line.axis, 0)
    above = ZERO
    pushed = ZERO
    for i in range(last + 1):
        b = load(nodes[i].along, 0) if i < last else row(line.axis, 1)
        weight = torque / max(1.0 + dot(a, b), _SHARPEST)
        coil = scale(weight, cross(a, b))
        if i in (0, last):
            add_to_row(line.end_moment, min(i, 1), scale(weight if i == 0 else -weight, add(a, b)))
        if i > 0:
            push = scale(1.0 / reach_of(nodes[i - 1]), add(above, coil))
            store(nodes[i - 1].twist_force, 0, subtract(push, pushed))
            pushed = push
        a, above = b, coil
    store(nodes[last].twist_force, 0, scale(-1.0, pushed))
