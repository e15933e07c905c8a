"""The water's loads on an arm's link."""

from rov_sim_core.arrays import Array, Record
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import density_ratio_at, flow_at, surface_near
from rov_sim_core.vectors import (
    ZERO,
    Vector,
    add,
    add_scaled,
    apply_transposed,
    cross,
    dot,
    norm,
    scale,
    subtract,
)
from rov_sim_dynamics.plant.loads import GAUSS_POINT, add_load, wet_share
from rov_sim_dynamics.plant.records import BUOYANCY, DRAG, WEIGHT


@kernel
def add_link_load(
    hull: Record,
    link: Record,
    sea: Record,
    rotation: Array,
    origin: Vector,
    center: Vector,
    axis: Vector,
    velocity: Vector,
    spin: Vector,
    time_s: float,
    step_s: float,
) -> tuple[Vector, Vector, float]:
    """Weight, buoyancy, and Morison's inertia and drag, across a rod and along it.

    `rotation` and `origin` are the hull's, and the vectors are in the world. Returns the force, the
    torque about the center, and the share that is wet.
    """
    extent = 2.0 * link.radius_m + abs(axis[2]) * link.length_m
    wet = wet_share(center[2] - surface_near(sea, center, extent, time_s), extent)
    current, rate = flow_at(sea, center, time_s)
    drag, torque = ZERO, ZERO
    for side in (-GAUSS_POINT, GAUSS_POINT):
        lever = scale(side * link.length_m, axis)
        flow = add(subtract(velocity, current), cross(spin, lever))
        across = add_scaled(flow, -dot(flow, axis), axis)
        damping = min(wet * link.drag_factor * norm(across), link.mass_kg / step_s)  # never reverses the flow
        force = scale(-0.5 * damping, across)
        drag, torque = add(drag, force), add(torque, cross(lever, force))
    along = dot(subtract(velocity, current), axis)
    drag = add_scaled(drag, -min(wet * link.axial_drag_factor * abs(along), link.mass_kg / step_s) * along, axis)
    lift = (0.0, 0.0, link.displaced_kg * hull.gravity * density_ratio_at(sea, center[2]))
    inertia = scale(link.displaced_kg + link.added_kg, rate)
    inertia = add_scaled(inertia, -(1.0 - link.axial_share) * link.added_kg * dot(rate, axis), axis)
    pressure = scale(wet, add(lift, inertia))
    point, weight = apply_transposed(rotation, subtract(center, origin)), (0.0, 0.0, -link.mass_kg * hull.gravity)
    add_load(hull, WEIGHT, apply_transposed(rotation, weight), point, ZERO)
    add_load(hull, BUOYANCY, apply_transposed(rotation, pressure), point, ZERO)
    add_load(hull, DRAG, apply_transposed(rotation, drag), point, apply_transposed(rotation, torque))
    return add(add(drag, weight), pressure), torque, wet


@kernel
def set_link_mass(
    hull: Record, link: Record, wet: float, masses: Array, inertias: Array, subtree_masses: Array
) -> None:
    """A link's added mass is part of its mass in MuJoCo's model, from the next substep on."""
    link.excess_kg = (1.0 - link.axial_share) * (masses[link.body] - link.mass_kg)
    mass = link.mass_kg + wet * link.added_kg
    if mass != masses[link.body]:
        subtree_masses[hull.body] += mass - masses[link.body]
        masses[link.body] = mass
        for i in range(3):
            inertias[link.body, i] = mass * link.gyration_m2[i]
