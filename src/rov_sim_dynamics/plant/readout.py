"""The start and end of a tick: taking in what is held, and reading out the ground truth."""

import math

from rov_sim_core.arrays import Array, Indices, Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    Vector,
    add_scaled,
    cross,
    dot,
    invert,
    load,
    norm,
    row,
    scale,
    store,
    subtract,
    unrotate,
)
from rov_sim_dynamics.plant.records import ADDED_MASS, CONTACT

MOST_SPEED_M_S = 1000.0
MOST_TURN_A_SUBSTEP_RAD = 1.5


@kernel
def is_wild(velocity: Vector, spin: Vector, step_s: float) -> bool:
    return not (norm(velocity) < MOST_SPEED_M_S and norm(spin) * step_s < MOST_TURN_A_SUBSTEP_RAD)


@kernel
def begin_tick(
    hulls: Records,
    demand: Array,
    fin_demand: Array,
    controls: Array,
    constraint_sum: Array,
    tether_force: Array,
    tether_point: Array,
    tether_moment: Array,
    tether_lead: Array,
    external: Array,
    new_demand: Array,
    new_fin_demand: Array,
    set_point: Array,
    set_rate: Array,
    ahead_s: float,
    substeps: int,
) -> None:
    """Set the first five from the rest. MuJoCo's `controls` pair each joint's set point with its rate.

    `set_point` is where that is to be `ahead_s` from now. The tether's wrench falls evenly from substep to
    substep, by as much as gives it the same lead as it had in the tether's own pieces.
    """
    fall = 6.0 * substeps / (substeps * substeps - 1) if substeps > 1 else 0.0
    constraint_sum.fill(0.0)
    for i in range(len(demand)):
        demand[i] = new_demand[i]
    for i in range(len(fin_demand)):
        fin_demand[i] = new_fin_demand[i]
    for i in range(len(set_point)):
        controls[2 * i], controls[2 * i + 1] = set_point[i] - ahead_s * set_rate[i], set_rate[i]
    for index in range(len(hulls)):
        hull = hulls[index]
        store(hull.tether_force, 0, row(tether_force, index))
        store(hull.tether_point, 0, row(tether_point, index))
        store(hull.tether_moment, 0, row(tether_moment, index))
        for i in range(6):
            hull.external[i], hull.tether_fall[i] = external[index, i], fall * tether_lead[index, i]
            hull.tether_extra[i] = 0.5 * (substeps - 1) * hull.tether_fall[i]
            for kind in range(len(hull.forces)):
                hull.forces[kind, i] = 0.0


@kernel
def read_hulls(
    hulls: Records,
    step_s: float,
    qpos: Array,
    qvel: Array,
    qacc: Array,
    constraint_sum: Array,
    joint_qpos: Indices,
    joint_dof: Indices,
    substeps: int,
    pose: Array,
    twist: Array,
    acceleration: Array,
    forces: Array,
    free_acceleration: Array,
    mobility: Array,
    joint_position: Array,
    joint_velocity: Array,
) -> int:
    """Fill the last eight arrays, as `PlantState` has them. Returns the index of a hull that has diverged, or -1."""
    tick_s, diverged = substeps * step_s, -1
    for i in range(len(joint_dof)):
        joint_velocity[i] = qvel[joint_dof[i]]
        joint_position[i] = qpos[joint_qpos[i]] - 0.5 * step_s * joint_velocity[i]
    for index in range(len(hulls)):
        hull, now = hulls[index], pose[index]
        velocity, spin = load(qvel, hull.dof), load(qvel, hull.dof + 3)
        if is_wild(velocity, spin, 0.0):  # a blow can leave any finite spin, which the next substep holds back
            diverged = index
        _pose_half_a_substep_back(hull, qpos, qvel, step_s, now)
        store(twist[index], 0, unrotate(now, velocity))
        store(twist[index], 3, spin)
        store(
            acceleration[index], 0, scale(1 / tick_s, unrotate(now, subtract(velocity, load(hull.start_velocity, 0))))
        )
        store(acceleration[index], 3, scale(1 / tick_s, subtract(spin, load(hull.start_velocity, 3))))

        store(hull.forces[CONTACT], 0, unrotate(now, load(constraint_sum, hull.dof)))
        store(hull.forces[CONTACT], 3, load(constraint_sum, hull.dof + 3))
        store(hull.after, 0, unrotate(now, subtract(velocity, load(hull.current, 0))))
        store(hull.after, 3, spin)
        invert(hull.total_mass, mobility[index])
        store(free_acceleration[index], 0, unrotate(now, load(qacc, hull.dof)))
        store(free_acceleration[index], 3, load(qacc, hull.dof + 3))
        for i in range(6):
            for kind in range(len(hull.forces)):
                forces[index, kind, i] = hull.forces[kind, i] / substeps
            for j in range(6):
                forces[index, ADDED_MASS, i] -= (
                    hull.added_mass[i, j] * (hull.after[j] - hull.start_relative[j]) / tick_s
                )
                free_acceleration[index, i] -= mobility[index, i, j] * hull.tether_wrench[j]
        for i in range(6):
            hull.start_velocity[i], hull.start_relative[i] = qvel[hull.dof + i], hull.after[i]
    return diverged


@kernel
def _pose_half_a_substep_back(hull: Record, qpos: Array, qvel: Array, step_s: float, pose: Array) -> None:
    store(pose, 0, add_scaled(load(qpos, hull.qpos), -0.5 * step_s, load(qvel, hull.dof)))
    spin = load(qvel, hull.dof + 3)
    half_angle = 0.25 * step_s * norm(spin)
    back, back_w = scale(-math.sin(half_angle) / (norm(spin) + 1e-300), spin), math.cos(half_angle)
    ahead, ahead_w = load(qpos, hull.qpos + 4), qpos[hull.qpos + 3]
    store(pose, 3, add_scaled(add_scaled(cross(ahead, back), ahead_w, back), back_w, ahead))
    pose[6] = ahead_w * back_w - dot(ahead, back)
