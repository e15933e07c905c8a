"""Bending, from the energy EI |t_b - t_a|^2 / 2l at each joint, with its Gauss-Newton stiffness.

t_a and t_b are the unit tangents either side, so any rotation of the whole leaves it unchanged. At a
clamped end, the holder's axis stands for the missing tangent.
"""

from rov_sim_core.arrays import Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, add, load, row, scale, store, subtract
from rov_sim_tether.banded import add_block, add_residual, isotropic, plus, plus_outer, scaled, store_block
from rov_sim_tether.forces import reach_of
from rov_sim_tether.fused import add_scaled, dot
from rov_sim_tether.prefetch import AHEAD, prefetch_row, prefetch_segment
from rov_sim_tether.rows import MASS

_SLIGHT = 0.02


@kernel
def tangent_of(node: Row) -> tuple[Vector, float, float]:
    """t = chord / reach, with dt/dchord = (I - q t t') / reach. Returns t, q and 1 / reach."""
    per_reach = 1.0 / reach_of(node)
    share = node.length_m * per_reach
    return scale(share, load(node.along, 0)), 1.0 if share > 1.0 - 1e-12 else 0.0, per_reach


@kernel
def damped_bend(node: Row, a: Vector, b: Vector, step_s: float) -> Vector:
    """b - a, plus the damping time times its rate. The rate along the line is rigid turning, and is left out."""
    bend = subtract(b, a)
    if node.bending_damping_s == 0.0:
        return bend
    store(node.bend, 0, bend)
    change = subtract(bend, load(node.bend_before, 0))
    mean = add(a, b)
    change = add_scaled(change, -dot(change, mean) / (dot(mean, mean) + 1e-12), mean)
    return add_scaled(bend, node.bending_damping_s / step_s, change)


@kernel
def is_stiff(line: Row, nodes: Rows, c: float) -> bool:
    """Whether Newton's method needs the derivatives of bending.

    The shortest wave has a stiffness of 16 EI / l^3. Where that is slight beside inertia, as with long
    segments, the iteration comes to the same solution without them, and the band is narrower.
    """
    for i in range(len(nodes)):
        node = nodes[i]
        rest_m = min(nodes[max(i - 1, 0)].rest_m, nodes[i].rest_m)
        stiffness = 16.0 * c * c * node.bending_n_m * (line.step_s + node.bending_damping_s)
        if stiffness > _SLIGHT * node.lumped[MASS] * rest_m * rest_m * line.step_s:
            return True
    return False


@kernel
def add_bending(line: Row, nodes: Rows, c: float, stiff: bool) -> None:
    """The forces; and if `stiff`, the part of their derivatives that lies between segments."""
    last, per_step = len(nodes) - 1, 1.0 / line.step_s
    b = row(line.axis, 0)
    q_b = 1.0
    per_b = 0.0
    for i in range(last + 1):
        prefetch_row(nodes, i + AHEAD)
        prefetch_segment(nodes, i + AHEAD)
        node, a, q_a, per_a = nodes[i], b, q_b, per_b
        b, q_b, per_b = tangent_of(node) if i < last else (row(line.axis, 1), 1.0, 0.0)
        k = node.bending_n_m
        if stiff:
            store_block(node.to_second, isotropic(0.0))
        if k == 0.0:
            continue
        bend = damped_bend(node, a, b, line.step_s)
        on_first = scale(-k * per_a, add_scaled(bend, -q_a * dot(a, bend), a))
        on_last = scale(-k * per_b, add_scaled(bend, -q_b * dot(b, bend), b))
        add_residual(nodes[max(i - 1, 0)].residual, 1.0, on_first)
        add_residual(node.residual, -1.0, add(on_first, on_last))
        add_residual(nodes[min(i + 1, last)].residual, 1.0, on_last)
        if stiff and 0 < i < last:
            weight = c * k * per_a * per_b * (1.0 + node.bending_damping_s * per_step)
            skew = add_scaled(a, -q_b * dot(a, b), b)
            shared = plus_outer(isotropic(weight), -weight * q_b, b, b)
            mixed = plus_outer(shared, -weight * q_a, a, skew)
            add_block(nodes[i - 1].to_next, scaled(-1.0, mixed))
            store_block(nodes[i - 1].to_second, mixed)
            add_block(node.diagonal, plus(mixed, plus_outer(shared, -weight * q_a, skew, a)))
            add_block(node.to_next, scaled(-1.0, mixed))
