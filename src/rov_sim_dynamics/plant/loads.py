"""The loads that do not depend on the hull's acceleration: thrust, weight, buoyancy, links, tether.

Each is added to `hull.load`, a body-frame wrench about the origin, and to its own kind in
`hull.forces`.
"""

import math

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    ZERO,
    Vector,
    accumulate,
    add,
    add_scaled,
    apply_transposed,
    cross,
    dot,
    load,
    norm,
    row,
    scale,
    store,
    subtract,
)
from rov_sim_dynamics.plant.records import BUOYANCY, DRAG, EXTERNAL, TETHER, THRUST, WEIGHT
from rov_sim_dynamics.thrusters import rotor_target, thrust_and_torque

_GAUSS_POINT = 0.5 / math.sqrt(3.0)


@kernel
def add_load(hull: Record, kind: int, force: Vector, point: Vector, torque: Vector) -> None:
    moment = add(cross(point, force), torque)
    accumulate(hull.load, 0, force)
    accumulate(hull.load, 3, moment)
    accumulate(hull.forces[kind], 0, force)
    accumulate(hull.forces[kind], 3, moment)


@kernel
def wet_share(center_z: float, extent_m: float) -> float:
    """How much of something of this height lies under the surface."""
    return min(max(0.5 - center_z / extent_m, 0.0), 1.0)


@kernel
def add_hull_loads(hull: Record, rotation: Array, origin_z: float) -> None:
    """Weight and buoyancy at their own centers, the tether's pull, and the user's wrench."""
    up = row(rotation, 2)
    height = abs(up[0]) * hull.size[0] + abs(up[1]) * hull.size[1] + abs(up[2]) * hull.size[2]
    lift = hull.buoyancy_n * wet_share(origin_z, height)
    add_load(hull, WEIGHT, scale(-hull.weight_n, up), load(hull.center_of_gravity, 0), ZERO)
    add_load(hull, BUOYANCY, scale(lift, up), load(hull.center_of_buoyancy, 0), ZERO)
    add_load(hull, EXTERNAL, load(hull.external, 0), ZERO, load(hull.external, 3))
    pull, point = apply_transposed(rotation, load(hull.tether_force, 0)), load(hull.tether_point, 0)
    moment = apply_transposed(rotation, load(hull.tether_moment, 0))
    add_load(hull, TETHER, pull, point, moment)
    store(hull.tether_wrench, 0, pull)
    store(hull.tether_wrench, 3, add(cross(point, pull), moment))


@kernel
def add_thrust(
    hull: Record,
    thrusters: Records,
    demand: Array,
    rotor: Array,
    thrust_n: Array,
    rotation: Array,
    origin_z: float,
    step_s: float,
) -> None:
    """Advance each rotor's lag exactly, and apply the thrust of its mean over the substep."""
    velocity, spin = load(hull.before, 0), load(hull.before, 3)
    for i in range(hull.thrusters[0], hull.thrusters[1]):
        thruster = thrusters[i]
        target = mean = rotor_target(thruster, demand[i])
        if thruster.lag_s > 0.0:
            closed = -math.expm1(-step_s / thruster.lag_s)
            mean += (rotor[i] - target) * closed * thruster.lag_s / step_s
            gap = (rotor[i] - target) * (1.0 - closed)
            rotor[i] = target + (gap if abs(gap) > 1e-12 else 0.0)
        else:
            rotor[i] = target
        position, direction = load(thruster.position, 0), load(thruster.direction, 0)
        thrust, torque = thrust_and_torque(thruster, mean, dot(add(velocity, cross(spin, position)), direction))
        wet = wet_share(origin_z + dot(row(rotation, 2), position), 0.2 * hull.size[2])
        thrust_n[i] = wet * thrust
        add_load(hull, THRUST, scale(wet * thrust, direction), position, scale(wet * torque, direction))


@kernel
def add_link_load(
    hull: Record,
    link: Record,
    rotation: Array,
    center: Vector,
    center_z: float,
    axis: Vector,
    relative: Vector,
    spin: Vector,
    step_s: float,
) -> tuple[Vector, Vector]:
    """Weight, buoyancy and Morison's cross-flow drag on a rod.

    Arguments are in world axes: `center` is measured from the hull's origin, and `relative` is the
    center's velocity through the water. Returns the world force, and the torque about the center.
    """
    wet = wet_share(center_z, 2.0 * link.radius_m + abs(axis[2]) * link.length_m)
    drag, torque = ZERO, ZERO
    for side in (-_GAUSS_POINT, _GAUSS_POINT):
        lever = scale(side * link.length_m, axis)
        flow = add(relative, cross(spin, lever))
        across = add_scaled(flow, -dot(flow, axis), axis)
        damping = min(wet * link.drag_factor * norm(across), link.mass_kg / step_s)  # never reverses the flow
        force = scale(-0.5 * damping, across)
        drag, torque = add(drag, force), add(torque, cross(lever, force))
    point, up, lift = apply_transposed(rotation, center), row(rotation, 2), wet * link.buoyancy_n
    add_load(hull, WEIGHT, scale(-link.weight_n, up), point, ZERO)
    add_load(hull, BUOYANCY, scale(lift, up), point, ZERO)
    add_load(hull, DRAG, apply_transposed(rotation, drag), point, apply_transposed(rotation, torque))
    return subtract(drag, (0.0, 0.0, link.weight_n - lift)), torque
