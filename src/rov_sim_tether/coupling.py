"""A line's end on a vehicle that another node moves.

Swapping force and position between two solvers grows without bound. Here the line is told where
the attachment would go without it, and how far each newton of pull would move it:

    x_free = p + h v + h^2 (a + w W f_n) / 2        C = h^2 (1 - w) W / 2

W is the attachment's mobility and a its acceleration from everything else. The line is solved with
its end tied to x_free by the spring C^-1, which gives f_n+1, and the vehicle then feels
w f_n + (1 - w) f_n+1 throughout the step.

w = 1/2 would be the trapezoidal rule; 0.4 damps a little. When a stiff line goes slack within a
step, w f_n would go on pulling after the line has let go, and add energy. So w is cut until that
force does no more work than the line has stored.
"""

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    Vector,
    add,
    add_scaled,
    apply,
    cross,
    direction_of,
    dot,
    invert,
    load,
    norm,
    rotate,
    row,
    scale,
    set_row,
    unrotate,
)
from rov_sim_tether.stepping import advance

CARRIED_SHARE = 0.4


@kernel
def _response(mobility: Array, point: Vector, force: Vector) -> Vector:
    """The acceleration of a point of the body under a force there, all in the body frame."""
    moment = cross(point, force)
    linear = add(apply(mobility[:3, :3], force), apply(mobility[:3, 3:], moment))
    angular = add(apply(mobility[3:, :3], force), apply(mobility[3:, 3:], moment))
    return add(linear, cross(angular, point))


@kernel
def advance_with_body(
    line: Record,
    nodes: Records,
    step_s: float,
    attachment: Array,
    pose: Array,
    twist: Array,
    free_acceleration: Array,
    mobility: Array,
    applied: Array,
) -> tuple[int, float]:
    """Step the line with its last node on the body, and fill `applied` with the force for the body.

    Returns the pieces that `advance` took, and how far the vehicle's bounce on the line turns in
    one step, in radians, if the line has just snapped taut (otherwise 0).
    """
    point, spin = load(attachment, 0), load(twist, 3)
    velocity = add(load(twist, 0), cross(spin, point))
    acceleration = add(load(free_acceleration, 0), cross(load(free_acceleration, 3), point))
    acceleration = add(acceleration, cross(spin, cross(spin, point)))
    half_square = 0.5 * step_s * step_s
    drift = rotate(pose, add_scaled(scale(step_s, velocity), half_square, acceleration))

    give = nodes[0].diagonal  # h^2 W / 2 in the world frame; this block is free until the solve
    for i in range(3):
        unit = (1.0 if i == 0 else 0.0, 1.0 if i == 1 else 0.0, 1.0 if i == 2 else 0.0)
        set_row(give, i, scale(half_square, rotate(pose, _response(mobility, point, unrotate(pose, unit)))))
    before = row(line.end_force, 1)
    pulled = apply(give, before)
    work = dot(before, add_scaled(drift, CARRIED_SHARE, pulled))
    carried = CARRIED_SHARE if CARRIED_SHARE * work <= line.stored_j else line.stored_j / work
    attached = add(load(pose, 0), rotate(pose, point))
    set_row(line.target, 1, add_scaled(add(attached, drift), carried, pulled))
    invert(give, line.spring[1])
    for i in range(3):
        set_row(line.spring[1], i, scale(1.0 / (1.0 - carried), row(line.spring[1], i)))

    pieces = advance(line, nodes, step_s)
    after = row(line.end_force, 1)
    applied[0], applied[1], applied[2] = add_scaled(scale(carried, before), 1.0 - carried, after)

    along = unrotate(pose, direction_of(after))
    lightness, jump = dot(along, _response(mobility, point, along)), norm(after) - norm(before)
    if jump < 0.25 * norm(after) or jump * lightness * step_s < 0.02:
        return pieces, 0.0
    compliance = 0.0
    for i in range(len(nodes) - 1):
        compliance += 1.0 / nodes[i].stiffness_n_m
    return pieces, step_s * (lightness / compliance) ** 0.5


@kernel
def read_nodes(line: Record, nodes: Records, points: Array) -> bool:
    """Fill `points` with each node's position and tension. Returns whether all are finite."""
    total, last = 0.0, len(nodes) - 1
    for i in range(last + 1):
        set_row(points, i, load(nodes[i].x, 0))
        if i in (0, last):
            points[i, 3] = norm(row(line.end_force, min(i, 1)))
        else:
            points[i, 3] = 0.5 * (max(nodes[i - 1].tension_n, 0.0) + max(nodes[i].tension_n, 0.0))
        total += norm(load(nodes[i].x, 0))
    return total < 1e12
