"""Contact of nodes, and of the segments between them, with structures and hulls.

Before a step, whatever lies within reach gets a plane that separates it from the line as the line
then lies. The solve holds the line to its side of each plane with a stiff one-way spring. So no speed
carries a segment through a thin pipe, and the solve stays banded.
"""

import numpy as np

from rov_sim_core.arrays import Array, Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    ZERO,
    Vector,
    accumulate,
    add,
    add_scaled,
    cross,
    direction_of,
    dot,
    load,
    norm,
    scale,
    store,
    subtract,
)
from rov_sim_tether.banded import add_block, isotropic, plus_outer
from rov_sim_tether.forces import STICK_M, friction, is_held, seabed_force
from rov_sim_tether.obstacles import distance_to, nearest_along
from rov_sim_tether.rows import NO_BODY

CONTACT = np.dtype(
    [
        ("segment", np.int64),
        ("share", float),  # of the way along it
        ("structure", np.int64),
        ("body", np.int64),
        ("normal", float, 3),
        ("offset", float),  # the plane is normal . x = offset, at the end of the step
        ("advance_m", float),  # how far it moves in the step
        ("gap_m", float),  # at the start
        ("velocity", float, 3),
        ("stiffness_n_m", float),
        ("friction", float),
    ],
    align=True,
)

_CHUNK = 10
_HULL_CONTACTS_SHARED = 4.0
_DEEPEST_IN_HULL = 0.3


@kernel
def _bounds(nodes: Rows, start: int, stop: int, margin: float) -> tuple[Vector, Vector]:
    low = high = load(nodes[start].x_before, 0)
    for i in range(start + 1, stop + 1):
        x, y, z = load(nodes[i].x_before, 0)
        low = (min(low[0], x), min(low[1], y), min(low[2], z))
        high = (max(high[0], x), max(high[1], y), max(high[2], z))
    reach = margin + max(nodes[start].radius_m, nodes[stop].radius_m)
    return subtract(low, (reach, reach, reach)), add(high, (reach, reach, reach))


@kernel
def _overlaps(lower: Array, upper: Array, low: Vector, high: Vector) -> bool:
    ahead = lower[0] <= high[0] and lower[1] <= high[1] and lower[2] <= high[2]
    return ahead and upper[0] >= low[0] and upper[1] >= low[1] and upper[2] >= low[2]


@kernel
def find_contacts(
    line: Row, nodes: Rows, obstacles: Rows, tree: Rows, hulls: Rows, contacts: Rows, margin: float
) -> None:
    """List what the line could reach from `x_before` by moving `margin`."""
    line.contacts, last = 0, len(nodes) - 1
    for start in range(0, last if len(tree) else 0, _CHUNK):
        stop = min(start + _CHUNK, last)
        low, high = _bounds(nodes, start, stop, margin)
        at = 0
        while at < len(tree):
            branch = tree[at]
            near = _overlaps(branch.lower, branch.upper, low, high)
            if near and branch.obstacle >= 0:
                for i in range(start, stop):
                    _pair(line, nodes, i, i == last - 1, obstacles[branch.obstacle], contacts, margin)
            at = at + 1 if near else branch.skip
    for index in range(len(hulls)):
        _find_on_hull(line, nodes, hulls[index], contacts, margin)


@kernel
def _find_on_hull(line: Row, nodes: Rows, hull: Row, contacts: Rows, margin: float) -> None:
    first = 0
    last = len(nodes) - 1
    listed = line.contacts
    exempt = hull.exempt_m[0]
    while exempt > 0.0 and first < last:
        exempt, first = exempt - nodes[first].rest_m, first + 1
    exempt = hull.exempt_m[1]
    while exempt > 0.0 and last > first:
        exempt, last = exempt - nodes[last - 1].rest_m, last - 1
    reach = margin + line.step_s * (norm(load(hull.velocity, 0)) + norm(load(hull.spin, 0)) * norm(load(hull.half, 0)))
    for start in range(first, last, _CHUNK):
        stop = min(start + _CHUNK, last)
        low, high = _bounds(nodes, start, stop, reach)
        if _overlaps(hull.lower, hull.upper, low, high):
            for i in range(start, stop):
                _pair(line, nodes, i, i == last - 1, hull, contacts, reach)
    # A line that starts inside the hull, or is drawn in by its exempt end, would be thrown out with
    # energy from nowhere. The hull lets it be until it is out again.
    deepest = -_DEEPEST_IN_HULL * min(hull.half[0], hull.half[1], hull.half[2]) if hull.clear else 0.0
    hull.clear = 1
    for k in range(listed, line.contacts):
        hull.clear &= contacts[k].gap_m >= deepest
    line.contacts = line.contacts if hull.clear else listed


@kernel
def _pair(line: Row, nodes: Rows, i: int, final: bool, obstacle: Row, contacts: Rows, margin: float) -> None:
    """The segment's first node, its nearest point if that lies between the nodes, and its other node if `final`."""
    node = nodes[i]
    low, high = _bounds(nodes, i, i + 1, margin)
    if not _overlaps(obstacle.lower, obstacle.upper, low, high):
        return
    start = load(node.x_before, 0)
    chord = subtract(load(nodes[i + 1].x_before, 0), start)
    between = 0.0 if node.parted else nearest_along(obstacle, start, chord)
    for candidate in range(3):
        share = 0.0 if candidate == 0 else between if candidate == 1 else 1.0
        if (candidate == 1 and not 1e-3 < share < 1.0 - 1e-3) or (candidate == 2 and not final):
            continue
        if candidate != 1 and obstacle.body == NO_BODY and is_held(line, nodes, i + candidate // 2):
            continue  # an end that is made fast to a structure is not pushed off it
        point = add_scaled(start, share, chord)
        distance, normal = distance_to(obstacle, point)
        if distance - node.radius_m > margin:
            continue
        if line.contacts == len(contacts):
            line.crowded = 1
            return
        if candidate == 1:
            normal = direction_of(add_scaled(normal, -dot(normal, chord) / dot(chord, chord), chord))
        contact = contacts[line.contacts]
        lever = subtract(point, load(obstacle.center, 0))
        line.contacts += 1
        velocity = add(load(obstacle.velocity, 0), cross(load(obstacle.spin, 0), lever))
        contact.segment, contact.share, contact.friction = i, share, obstacle.friction
        contact.structure, contact.body = obstacle.structure, obstacle.body
        contact.gap_m = distance - node.radius_m
        contact.advance_m = line.step_s * dot(normal, velocity)
        contact.offset = dot(normal, point) - contact.gap_m + contact.advance_m
        # Stiff enough that a line at a tenth's strain sinks in by less than its own radius.
        stiffness = 0.2 * node.axial_n / node.radius_m
        contact.stiffness_n_m = min(stiffness, obstacle.stiffness_limit_n_m / _HULL_CONTACTS_SHARED)
        store(contact.normal, 0, normal)
        store(contact.velocity, 0, velocity)


@kernel
def _pressing(line: Row, nodes: Rows, contact: Row) -> tuple[float, Vector]:
    """The normal force, and where it acts."""
    start = load(nodes[contact.segment].x, 0)
    point = add_scaled(start, contact.share, subtract(load(nodes[contact.segment + 1].x, 0), start))
    depth = contact.offset - line.lag * contact.advance_m - dot(load(contact.normal, 0), point)
    return contact.stiffness_n_m * max(depth, 0.0), point


@kernel
def add_contact_forces(line: Row, nodes: Rows, contacts: Rows, c: float) -> None:
    for k in range(line.contacts):
        contact = contacts[k]
        force = _pressing(line, nodes, contact)[0]
        if force > 0.0:
            node = nodes[contact.segment]
            following = nodes[contact.segment + 1]
            normal = load(contact.normal, 0)
            near, far, weight = 1.0 - contact.share, contact.share, c * contact.stiffness_n_m
            accumulate(node.residual, 0, scale(near * force, normal))
            accumulate(following.residual, 0, scale(far * force, normal))
            add_block(node.diagonal, plus_outer(isotropic(0.0), weight * near * near, normal, normal))
            add_block(following.diagonal, plus_outer(isotropic(0.0), weight * far * far, normal, normal))
            add_block(node.to_next, plus_outer(isotropic(0.0), weight * near * far, normal, normal))


@kernel
def _push_hull(hull: Row, point: Vector, force: Vector) -> None:
    accumulate(hull.wrench, 0, force)
    accumulate(hull.wrench, 3, cross(subtract(point, load(hull.center, 0)), force))


@kernel
def settle_contacts(line: Row, nodes: Rows, hulls: Rows, contacts: Rows) -> None:
    """After a step: give each hull its share, and set the limits of friction for the next."""
    for index in range(len(hulls)):
        store(hulls[index].wrench, 0, ZERO)
        store(hulls[index].wrench, 3, ZERO)
    for i in range(len(nodes)):
        node = nodes[i]
        if node.grip_n > 0.0:
            rubbing = friction(node, line.whole_step_s)[0]
            store(node.stuck_m, 0, scale(-STICK_M / node.grip_n, rubbing))
            if node.grip_body != NO_BODY:
                _push_hull(hulls[node.grip_body], load(node.x, 0), scale(-1.0, rubbing))
        grip = line.friction * seabed_force(line, nodes, i)[0]
        if grip > 0.0 or node.grip_n > 0.0:
            node.grip_n, node.grip_body = grip, NO_BODY
            store(node.grip_normal, 0, load(node.floor_normal, 0) if grip > 0.0 else ZERO)
            store(node.grip_velocity, 0, ZERO)
    for k in range(line.contacts):
        contact = contacts[k]
        force, point = _pressing(line, nodes, contact)
        normal = load(contact.normal, 0)
        if contact.body != NO_BODY:
            _push_hull(hulls[contact.body], point, scale(-force, normal))
        for side in range(2):
            node = nodes[contact.segment + side]
            grip = contact.friction * force * abs(1.0 - side - contact.share)
            if grip > node.grip_n:  # a node rubs on whatever presses it most
                node.grip_body = contact.body
                store(node.grip_velocity, 0, load(contact.velocity, 0))
            if grip > 0.0:
                store(
                    node.grip_normal,
                    0,
                    direction_of(add_scaled(scale(grip, normal), node.grip_n, load(node.grip_normal, 0))),
                )
                node.grip_n += grip
