"""Implicit time steps: BDF2, solved by Newton's method."""

from rov_sim_core.arrays import Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import add_scaled, direction_of, load, row, scale, set_row, store, subtract
from rov_sim_tether.banded import solve
from rov_sim_tether.forces import (
    add_bending,
    add_end_springs,
    add_node_forces,
    add_segment_forces,
    end_force,
    seabed_force,
    stretch,
)

TOLERANCE_M_S = 1e-3
MOST_ITERATIONS = 30
MOST_PIECES = 256


@kernel
def newton(line: Record, nodes: Records, c: float, tolerance: float) -> int:
    """Solve for `v` and `x`, starting from `v`. Returns the iterations taken, or 0 if it did not converge.

    One linearised solve is not enough: it overstretches every segment that turns.
    """
    count = len(nodes)
    for i in range(count):
        store(nodes[i].x, 0, add_scaled(load(nodes[i].x_hat, 0), c, load(nodes[i].v, 0)))
    for i in range(count):  # drag and added mass keep these directions through the solve
        chord = subtract(load(nodes[min(i + 1, count - 1)].x, 0), load(nodes[max(i - 1, 0)].x, 0))
        store(nodes[i].tangent, 0, direction_of(chord))
    for iteration in range(1, MOST_ITERATIONS + 1):
        add_node_forces(line, nodes, c)
        add_segment_forces(nodes, c)
        add_bending(nodes, c)
        add_end_springs(line, nodes, c)
        largest = solve(nodes)
        for i in range(count):
            v = add_scaled(load(nodes[i].v, 0), 1.0, load(nodes[i].residual, 0))
            store(nodes[i].v, 0, v)
            store(nodes[i].x, 0, add_scaled(load(nodes[i].x_hat, 0), c, v))
        if largest < tolerance:
            return iteration
    return 0


@kernel
def measure(line: Record, nodes: Records) -> None:
    """Tensions, end forces, seabed forces and stored energy, from the nodes as they are."""
    line.stored_j = 0.0
    for i in range(len(nodes)):
        node = nodes[i]
        node.seabed_n = seabed_force(node, line.seabed_z)[0]
        if i < len(nodes) - 1:
            line.stored_j += 0.5 * stretch(node, nodes[i + 1]) * (node.length_m - node.rest_m) ** 2
    for end in range(2):
        set_row(line.end_force, end, end_force(line, nodes, end))


@kernel
def advance(line: Record, nodes: Records, step_s: float) -> int:
    """One step towards `line.target`. Returns the pieces that it was cut into, or 0 if none converged."""
    for i in range(len(nodes)):
        node = nodes[i]
        x, v, v_before = load(node.x, 0), load(node.v, 0), load(node.v_before, 0)
        store(node.x_hat, 0, add_scaled(x, 1.0 / 3.0, subtract(x, load(node.x_before, 0))))
        store(node.v_hat, 0, add_scaled(v, 1.0 / 3.0, subtract(v, v_before)))
        store(node.x_before, 0, x)
        store(node.v_before, 0, v)
        store(node.v, 0, subtract(scale(2.0, v), v_before))
    pieces = 1
    converged = newton(line, nodes, 2.0 * step_s / 3.0, TOLERANCE_M_S) > 0
    while not converged and pieces < MOST_PIECES:
        pieces *= 4
        converged = _advance_in_pieces(line, nodes, step_s, pieces)
    measure(line, nodes)
    return pieces if converged else 0


@kernel
def _advance_in_pieces(line: Record, nodes: Records, step_s: float, pieces: int) -> bool:
    """The same step again by backward Euler, with the targets moving steadily from where the ends were."""
    for i in range(len(nodes)):
        store(nodes[i].x, 0, load(nodes[i].x_before, 0))
        store(nodes[i].v, 0, load(nodes[i].v_before, 0))
    goals = (row(line.target, 0), row(line.target, 1))
    starts = (load(nodes[0].x, 0), load(nodes[len(nodes) - 1].x, 0))
    converged = True
    for piece in range(1, pieces + 1):
        for end in range(2):
            set_row(line.target, end, add_scaled(starts[end], piece / pieces, subtract(goals[end], starts[end])))
        for i in range(len(nodes)):
            store(nodes[i].x_hat, 0, load(nodes[i].x, 0))
            store(nodes[i].v_hat, 0, load(nodes[i].v, 0))
        if newton(line, nodes, step_s / pieces, TOLERANCE_M_S) == 0:
            converged = False
            if pieces < MOST_PIECES:
                break
    for end in range(2):
        set_row(line.target, end, goals[end])
    return converged
