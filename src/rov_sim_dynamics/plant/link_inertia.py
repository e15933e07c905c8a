"""A link carries far less water along its axis than across it, and a MuJoCo body has one mass for every direction.

So the body has the mass across it, and the excess m is taken back along its axis e, as the force m (e . a) e. With
a = J qacc + a_bias, the first part leaves the mass matrix, as m J' e e' J, and the second is applied.
"""

from rov_sim_core.arrays import Array, Row, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import (
    Vector,
    accumulate,
    add,
    apply,
    apply_transposed,
    cross,
    dot,
    load,
    row,
    scale,
    subtract,
)
from rov_sim_dynamics.plant.mujoco_memory import Multibody


@kernel
def _at_point(motion: Array, lever: Vector) -> Vector:
    """MuJoCo gives a motion as its angular part, and then its linear part at the vehicle's center of mass."""
    return add(load(motion, 3), cross(load(motion, 0), lever))


@kernel
def _along(motion: Array, axis: Vector, about: Vector) -> float:
    return dot(axis, load(motion, 3)) + dot(about, load(motion, 0))


@kernel
def lighten_along_links(hulls: Rows, links: Rows, multibody: Multibody, slopes: Array) -> None:
    """Run it after `apply_water`. `slopes` is working space, for e' J.

    A row of MuJoCo's sparse mass matrix lists the degrees of freedom from the hull's out to its own.
    """
    for index in range(len(hulls)):
        hull = hulls[index]
        for i in range(hull.links[0], hull.links[0] if hull.driven else hull.links[1]):
            link, body = links[i], links[i].body
            axis = apply(multibody.rotations[body], load(link.direction, 0))
            lever = subtract(row(multibody.xipos, body), row(multibody.subtree_com, hull.body))
            about = cross(lever, axis)  # so that e . (v + w x lever) = e . v + about . w
            bias = dot(axis, cross(load(multibody.cvel[body], 0), _at_point(multibody.cvel[body], lever)))
            first = multibody.M_rowadr[link.last_dof]
            for k in range(multibody.M_rownnz[link.last_dof]):
                dof = multibody.M_colind[first + k]
                slopes[k] = _along(multibody.cdof[dof], axis, about)
                bias += multibody.qvel[dof] * _along(multibody.cdof_dot[dof], axis, about)
                entries, weight = multibody.M[multibody.M_rowadr[dof] :], link.excess_kg * slopes[k]
                for j in range(k + 1):
                    entries[j] -= weight * slopes[j]
            accumulate(multibody.xfrc_applied[body], 0, scale(link.excess_kg * bias, axis))
            from_origin = subtract(row(multibody.xipos, body), row(multibody.xpos, hull.body))
            _lighten_hull(hull, link.excess_kg, multibody.rotations[hull.body], axis, from_origin)


@kernel
def _lighten_hull(hull: Row, excess_kg: float, rotation: Array, axis: Vector, lever: Vector) -> None:
    """The same for the mass with the arms locked, against which the tether is solved."""
    slopes = apply_transposed(rotation, axis) + apply_transposed(rotation, cross(lever, axis))  # six, end to end
    for i in range(6):
        weight = excess_kg * slopes[i]
        for j in range(6):
            hull.total_mass[i, j] -= weight * slopes[j]
