"""Fossen's equations for one hull over one substep, in the body frame.

    M nu_r' + C(nu_r) nu_r + D(nu_r) nu_r = tau

M holds the rigid body, the locked arms and the added mass. In a steady, uniform current the rigid
terms may use the relative velocity nu_r too, so that drifting with the water changes nothing. A
current that varies is held through the substep, and its rate of change enters tau.
"""

from rov_sim_core.arrays import Array, Record
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector, accumulate, add, cross, load, scale, solve_in_place
from rov_sim_dynamics.plant.records import ADDED_MASS, DRAG

_MOST_ITERATIONS = 12
_TOLERANCE = 1e-9


@kernel
def multiply(matrix: Array, values: Array, product: Array) -> None:
    for i in range(6):
        total = 0.0
        for j in range(6):
            total += matrix[i, j] * values[j]
        product[i] = total


@kernel
def coriolis(mass: Array, velocity: Array, momentum: Array) -> tuple[Vector, Vector]:
    """-C(nu) nu by Kirchhoff's equations. `momentum` is working space."""
    multiply(mass, velocity, momentum)
    linear, angular = load(velocity, 0), load(velocity, 3)
    moment = add(cross(angular, load(momentum, 3)), cross(linear, load(momentum, 0)))
    return scale(-1.0, cross(angular, load(momentum, 0))), scale(-1.0, moment)


@kernel
def advance_velocity(hull: Record, step_s: float) -> None:
    """Find `hull.after` from `hull.before` and `hull.load`.

    The Coriolis terms are taken at the midpoint velocity, where they do no work: taken explicitly,
    they double a light hull's energy in a minute. Drag is implicit at a point theta through the
    step, which is the midpoint unless the drag is stiff enough to reverse a velocity there.
    """
    before, after, middle, change = hull.before, hull.after, hull.middle, hull.momentum
    for i in range(6):
        after[i] = before[i]
    theta = 0.5
    for _ in range(_MOST_ITERATIONS):
        stiffness = 0.0
        for j in range(6):
            middle[j] = 0.5 * (before[j] + after[j])
            speed = abs(before[j] + theta * (after[j] - before[j]))
            for i in range(6):
                hull.drag[i, j] = hull.linear_drag[i, j] + hull.quadratic_drag[i, j] * speed
            stiffness = max(stiffness, step_s * hull.drag[j, j] / hull.total_mass[j, j])
        if stiffness > 0.5:
            theta = max(theta, 1.0 if stiffness > 1.0 else stiffness)
        force, moment = coriolis(hull.total_mass, middle, change)
        multiply(hull.drag, before, change)
        for i in range(6):
            change[i] = hull.load[i] - change[i]
            for j in range(6):
                hull.system[i, j] = hull.total_mass[i, j] / step_s + theta * hull.drag[i, j]
        accumulate(change, 0, force)
        accumulate(change, 3, moment)
        solve_in_place(hull.system, change)
        moved = 0.0
        for i in range(6):
            moved = max(moved, abs(before[i] + change[i] - after[i]))
            after[i] = before[i] + change[i]
        if moved < _TOLERANCE:
            break
    for i in range(6):
        for j in range(6):
            hull.forces[DRAG, i] -= hull.drag[i, j] * (before[j] + theta * change[j])
    force, moment = coriolis(hull.added_mass, middle, change)
    accumulate(hull.forces[ADDED_MASS], 0, force)
    accumulate(hull.forces[ADDED_MASS], 3, moment)
