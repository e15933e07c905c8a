"""The forces on a line's nodes, and their derivatives.

For trial velocities v, with x = x_hat + c v, each function adds its part of
r = F(x, v) - M (v - v_hat) / c to the nodes' `residual`, and its part of -dr/dv to their blocks.
"""

import math

from rov_sim_core.arrays import Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    Vector,
    accumulate,
    add_scaled,
    apply,
    dot,
    load,
    norm,
    row,
    scale,
    store,
    subtract,
)
from rov_sim_tether.banded import add_block, isotropic, load_block, plus, plus_outer, scaled, store_block, transposed
from rov_sim_tether.records import SEABED_STIFFNESS_PA_M

SLIP_SPEED_M_S = 0.01
"""Below this, friction acts as a stiff damper."""

SHORTEST_FOR_BENDING = 0.5
"""A slack segment can shrink. Below this share of its rest length, its direction counts for less."""


@kernel
def seabed_force(node: Record, seabed_z: float) -> tuple[float, float]:
    """The normal force, and its stiffness."""
    sunk = seabed_z + node.radius_m - node.x[2]
    stiffness = SEABED_STIFFNESS_PA_M * 2.0 * node.radius_m * node.span_m if sunk > 0.0 else 0.0
    return stiffness * sunk, stiffness


@kernel
def add_node_forces(line: Record, nodes: Records, c: float) -> None:
    """Inertia, weight, buoyancy, Morison's drag across and along, and the seabed. This one starts the sums."""
    current, per_c = load(line.current, 0), 1.0 / c
    for i in range(len(nodes)):
        node = nodes[i]
        v, tangent = load(node.v, 0), load(node.tangent, 0)
        wet, vertical = 1.0, 0.0
        extent = 2.0 * node.radius_m + abs(tangent[2]) * node.span_m
        if node.x[2] > -0.5 * extent:
            wet = max(0.5 - node.x[2] / extent, 0.0)
            vertical = c * node.buoyancy_n / extent if wet > 0.0 else 0.0

        flow = subtract(v, current)
        speed_along = dot(flow, tangent)
        across = add_scaled(flow, -speed_along, tangent)
        speed_across = math.sqrt(dot(across, across) + 1e-20)
        normal, tangential = wet * node.normal_drag * speed_across, wet * node.tangential_drag * abs(speed_along)
        change, added = subtract(v, load(node.v_hat, 0)), wet * node.added_kg * per_c
        inertia = node.mass_kg * per_c + added
        force = add_scaled(scale(-inertia, change), -normal, across)
        force = add_scaled(force, added * dot(change, tangent) - tangential * speed_along, tangent)
        block = plus_outer(isotropic(inertia + normal), 2.0 * tangential - normal - added, tangent, tangent)
        block = plus_outer(block, wet * node.normal_drag / speed_across, across, across)

        support, stiffness = seabed_force(node, line.seabed_z)
        sliding = 0.0
        if node.seabed_n > 0.0:
            sliding = line.friction * node.seabed_n / math.sqrt(v[0] * v[0] + v[1] * v[1] + SLIP_SPEED_M_S**2)
        lift = wet * node.buoyancy_n - node.weight_n + support
        store(node.residual, 0, (force[0] - sliding * v[0], force[1] - sliding * v[1], force[2] + lift))
        ground = (sliding, 0.0, 0.0), (0.0, sliding, 0.0), (0.0, 0.0, vertical + c * stiffness)
        store_block(node.diagonal, plus(block, ground))
        store_block(node.to_second, isotropic(0.0))


@kernel
def stretch(node: Record, following: Record) -> float:
    """Set the segment's direction, length and tension. Returns its axial stiffness.

    The elastic force is tension only. Internal damping also acts when slack: cutting it off there
    makes the snap of a light line far too high.
    """
    chord = subtract(load(following.x, 0), load(node.x, 0))
    length = node.length_m = norm(chord) + 1e-300
    along = scale(1.0 / length, chord)
    store(node.along, 0, along)
    stiffness = node.stiffness_n_m if length > node.rest_m else 0.0
    rate = dot(along, subtract(load(following.v, 0), load(node.v, 0)))
    node.tension_n = stiffness * (length - node.rest_m) + node.damping_n_s_m * rate
    return stiffness


@kernel
def add_segment_forces(nodes: Records, c: float) -> None:
    """Tension, and the part of the bending stiffness that lies within one segment."""
    for i in range(len(nodes) - 1):
        node, following = nodes[i], nodes[i + 1]
        axial = c * stretch(node, following) + node.damping_n_s_m
        along, reach = load(node.along, 0), _bending_reach(node)
        bending = c * (node.bending_n_m + following.bending_n_m) / (reach * reach)
        sideways = c * max(node.tension_n, 0.0) / reach + bending
        if reach > node.length_m:
            axial += bending
        block = plus_outer(isotropic(sideways), axial - sideways, along, along)
        add_block(node.diagonal, block)
        add_block(following.diagonal, block)
        store_block(node.to_next, scaled(-1.0, block))
        accumulate(node.residual, 0, scale(node.tension_n, along))
        accumulate(following.residual, 0, scale(-node.tension_n, along))
    store_block(nodes[len(nodes) - 1].to_next, isotropic(0.0))


@kernel
def _bending_reach(node: Record) -> float:
    return max(node.length_m, SHORTEST_FOR_BENDING * node.rest_m)


@kernel
def _bending_direction(node: Record) -> tuple[Vector, float, float]:
    """t = chord / reach, with dt/dchord = (I - q t t') / reach. Returns t, q and 1 / reach."""
    reach = _bending_reach(node)
    return scale(node.length_m / reach, load(node.along, 0)), 0.0 if reach > node.length_m else 1.0, 1.0 / reach


@kernel
def add_bending(nodes: Records, c: float) -> None:
    """From the energy EI |t_b - t_a|^2 / 2l at each joint, with its Gauss-Newton stiffness."""
    b, q_b, per_b = _bending_direction(nodes[0])
    for i in range(1, len(nodes) - 1):
        a, q_a, per_a = b, q_b, per_b
        b, q_b, per_b = _bending_direction(nodes[i])
        k = nodes[i].bending_n_m
        if k == 0.0:
            continue
        bend = subtract(b, a)
        on_first = scale(-k * per_a, add_scaled(bend, -q_a * dot(a, bend), a))
        on_last = scale(-k * per_b, add_scaled(bend, -q_b * dot(b, bend), b))
        accumulate(nodes[i - 1].residual, 0, on_first)
        accumulate(nodes[i].residual, 0, scale(-1.0, add_scaled(on_first, 1.0, on_last)))
        accumulate(nodes[i + 1].residual, 0, on_last)
        weight = c * k * per_a * per_b
        mixed = plus_outer(isotropic(weight), -weight * q_a, a, add_scaled(a, -q_b * dot(a, b), b))
        mixed = plus_outer(mixed, -weight * q_b, b, b)
        add_block(nodes[i - 1].to_next, scaled(-1.0, mixed))
        store_block(nodes[i - 1].to_second, mixed)
        add_block(nodes[i].diagonal, plus(mixed, transposed(mixed)))
        add_block(nodes[i].to_next, scaled(-1.0, mixed))


@kernel
def end_force(line: Record, nodes: Records, end: int) -> Vector:
    """The force on what holds end 0 or 1. It includes the end node's own weight, drag and inertia."""
    return apply(line.spring[end], subtract(load(nodes[end * (len(nodes) - 1)].x, 0), row(line.target, end)))


@kernel
def add_end_springs(line: Record, nodes: Records, c: float) -> None:
    for end in range(2):
        i, spring = end * (len(nodes) - 1), line.spring[end]
        accumulate(nodes[i].residual, 0, scale(-1.0, end_force(line, nodes, end)))
        add_block(nodes[i].diagonal, scaled(c, load_block(spring)))
