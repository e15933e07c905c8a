"""The water's part of a MuJoCo step, run between `mj_step1` and `mj_step2`.

MuJoCo gives a free joint's linear velocity in the world and its angular velocity in the body.
T = blockdiag(R', I) takes that to the body frame.

MuJoCo moves positions with the new velocity. Its positions are therefore kept half a substep ahead
of its velocities, which makes the scheme leapfrog, and second order, at no cost. `readout` takes
the half step back.
"""

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    ZERO,
    Vector,
    accumulate,
    add,
    add_scaled,
    apply,
    apply_transposed,
    cross,
    load,
    row,
    scale,
    store,
    subtract,
    turn,
)
from rov_sim_dynamics.plant.fossen import advance_velocity, multiply
from rov_sim_dynamics.plant.lift import add_lift
from rov_sim_dynamics.plant.links import add_link_load, set_link_mass
from rov_sim_dynamics.plant.loads import add_hull_loads, add_thrust
from rov_sim_dynamics.plant.readout import is_wild
from rov_sim_dynamics.plant.top_speed import hold_to_top_speed
from rov_sim_dynamics.plant.wetting import add_buoyancy, add_patch_drag, sample_sea


@kernel
def apply_water(
    hulls: Records,
    cells: Array,
    patches: Array,
    patch_areas: Array,
    seas: Records,
    clock_s: Array,
    links: Records,
    thrusters: Records,
    demand: Array,
    rotor: Array,
    thrust_n: Array,
    surfaces: Records,
    fin_demand: Array,
    fin_angle: Array,
    step_s: float,
    mass_entries: Array,
    qvel: Array,
    xpos: Array,
    xipos: Array,
    rotations: Array,
    cvel: Array,
    subtree_com: Array,
    controls: Array,
    qfrc_bias: Array,
    qfrc_applied: Array,
    xfrc_applied: Array,
    masses: Array,
    inertias: Array,
    subtree_masses: Array,
) -> int:
    """Add each hull's added mass to MuJoCo's mass matrix, and set the forces on hulls and links.

    Returns the index of a hull that is about to diverge, or -1. MuJoCo must not step it: it can crash.
    `clock_s` holds the time of the substep's middle, and is moved on to the next. So are the joints' set points.
    """
    sea, time_s = seas[0], clock_s[0]
    clock_s[0] += step_s
    for i in range(0, len(controls), 2):
        controls[i] += step_s * controls[i + 1]
    for index in range(len(hulls)):
        hull = hulls[index]
        rotation, origin = rotations[hull.body], row(xpos, hull.body)
        sample_sea(hull, sea, rotation, origin, time_s)
        velocity, spin = load(qvel, hull.dof), load(qvel, hull.dof + 3)
        relative = apply_transposed(rotation, subtract(velocity, load(hull.current, 0)))
        store(hull.before, 0, turn(scale(0.5 * step_s, spin), relative))
        store(hull.before, 3, spin)

        for i in range(6):
            hull.load[i] = 0.0
        for i in range(hull.links[0], hull.links[1]):
            body = links[i].body
            center, link_spin = row(xipos, body), load(cvel[body], 0)
            moving = add(load(cvel[body], 3), cross(link_spin, subtract(center, row(subtree_com, hull.body))))
            axis = apply(rotations[body], load(links[i].direction, 0))
            force, torque, wet = add_link_load(
                hull, links[i], sea, rotation, origin, center, axis, moving, link_spin, time_s, step_s
            )
            set_link_mass(hull, links[i], wet, masses, inertias, subtree_masses)
            store(xfrc_applied[body], 0, ZERO if hull.driven else force)
            store(xfrc_applied[body], 3, ZERO if hull.driven else torque)
        for i in range(6):
            hull.link_load[i] = 0.0 if hull.driven else hull.load[i]
        add_hull_loads(hull, rotation)
        add_buoyancy(hull, cells, rotation, step_s)
        if hull.patches[1] > hull.patches[0]:
            add_patch_drag(hull, patches, patch_areas)
        add_thrust(hull, thrusters, demand, rotor, thrust_n, step_s)
        add_lift(hull, surfaces, fin_demand, fin_angle, step_s)

        _read_rigid_mass(hull, mass_entries, rotation)
        _add_arm_reaction(hull, qfrc_bias, rotation)
        _write_total_mass(hull, mass_entries, rotation)
        if hull.driven:
            _follow_acceleration(hull, rotation, relative, step_s)
        else:
            advance_velocity(hull, step_s)
        hold_to_top_speed(hull, thrust_n)
        if is_wild(load(hull.after, 0), load(hull.after, 3), step_s):
            return index

        # Hand MuJoCo the force that makes this change of velocity, in place of its own Coriolis
        # terms. Contacts and arm reactions then act on top of it, against the whole mass.
        new_spin = load(hull.after, 3)
        new_relative = turn(ZERO if hull.driven else scale(0.5 * step_s, new_spin), load(hull.after, 0))
        store(hull.middle, 0, scale(1.0 / step_s, subtract(new_relative, relative)))
        store(hull.middle, 3, scale(1.0 / step_s, subtract(new_spin, spin)))
        multiply(hull.total_mass, hull.middle, hull.momentum)
        force = apply(rotation, subtract(load(hull.momentum, 0), load(hull.link_load, 0)))
        moment = subtract(load(hull.momentum, 3), load(hull.link_load, 3))
        store(qfrc_applied, hull.dof, add(force, load(qfrc_bias, hull.dof)))
        store(qfrc_applied, hull.dof + 3, add(moment, load(qfrc_bias, hull.dof + 3)))
    return -1


@kernel
def _follow_acceleration(hull: Record, rotation: Array, relative: Vector, step_s: float) -> None:
    """`after` is left in the axes that the body has now."""
    store(hull.after, 0, add_scaled(relative, step_s, apply_transposed(rotation, load(hull.acceleration, 0))))
    store(
        hull.after, 3, add_scaled(load(hull.before, 3), step_s, apply_transposed(rotation, load(hull.acceleration, 3)))
    )


@kernel
def _read_rigid_mass(hull: Record, mass_entries: Array, rotation: Array) -> None:
    """total_mass = T M T', from the packed lower triangle of the free joint's block."""
    mass, entry = hull.total_mass, hull.mass_entry
    for i in range(6):
        for j in range(i + 1):
            mass[i, j] = mass[j, i] = mass_entries[entry]
            entry += 1
    for i in range(3, 6):  # the linear block is m I in any frame
        x, y, z = apply_transposed(rotation, row(mass, i))
        mass[i, 0], mass[i, 1], mass[i, 2] = x, y, z
        mass[0, i], mass[1, i], mass[2, i] = x, y, z


@kernel
def _add_arm_reaction(hull: Record, qfrc_bias: Array, rotation: Array) -> None:
    """What MuJoCo's bias holds beyond a rigid body's terms comes from moving joints, and is a load."""
    spin = load(hull.before, 3)
    store(hull.middle, 0, (0.0, 0.0, 0.0))
    store(hull.middle, 3, spin)
    multiply(hull.total_mass, hull.middle, hull.momentum)
    force, moment = apply_transposed(rotation, load(qfrc_bias, hull.dof)), load(qfrc_bias, hull.dof + 3)
    accumulate(hull.load, 0, subtract(cross(spin, load(hull.momentum, 0)), force))
    accumulate(hull.load, 3, subtract(cross(spin, load(hull.momentum, 3)), moment))


@kernel
def _write_total_mass(hull: Record, mass_entries: Array, rotation: Array) -> None:
    """total_mass += M_A, and M += T' M_A T."""
    half = hull.system  # M_A T
    for i in range(6):
        store(half[i], 0, apply(rotation, row(hull.added_mass, i)))
        for j in range(6):
            hull.total_mass[i, j] += hull.added_mass[i, j]
            if j >= 3:
                half[i, j] = hull.added_mass[i, j]
    entry = hull.mass_entry
    for i in range(6):
        for j in range(i + 1):
            if i < 3:
                mass_entries[entry] += rotation[i, 0] * half[0, j] + rotation[i, 1] * half[1, j]
                mass_entries[entry] += rotation[i, 2] * half[2, j]
            else:
                mass_entries[entry] += half[i, j]
            entry += 1
