"""Mends MuJoCo's contacts, so that one can stop a body but never throw it.

A contact is a spring, which parts two things at 40 m/s for each metre that they overlap, and many times faster
out of a wedge. Nothing paid for that energy: the overlap came of a step's travel, or of how a body was placed.
"""

import mujoco

from rov_sim_core.arrays import Array, Row
from rov_sim_core.floor import Floor, floor_of, nearest_plane
from rov_sim_core.kernels import kernel
from rov_sim_core.terrain import Terrain
from rov_sim_core.vectors import add_scaled, dot, load
from rov_sim_dynamics.plant.mujoco_memory import (
    Multibody,
    by_constraint,
    contacts_of,
    ints_at,
    mj_island,
    mj_jacobian_transposed_times,
    mj_make_constraint,
    mj_project_constraint,
    mj_reference_constraint,
    mj_solve_mass,
)

_RELIEF = int(mujoco.mjtGeom.mjGEOM_HFIELD)
_SLIGHT_M = 5e-5
"""An overlap that holds no energy to speak of. A body that lies on the seabed makes a fiftieth of it."""
_DEEPEST_FELT_M = 0.01
_LEVEL = 1e-3
"""A normal that rises less than this is the face's."""


def true_contacts(model: mujoco.MjModel, data: mujoco.MjData, terrain: Terrain) -> list[mujoco.MjContact]:
    """For Python, after `mj_fwdPosition`."""
    if not (model.nhfield and data.ncon):
        return list(data.contact)
    multibody = Multibody(model, data)
    floor = floor_of(terrain)
    return [contact for index, contact in enumerate(data.contact) if not _is_false(multibody, floor, index)]


@kernel
def mend_contacts(multibody: Multibody, floor: Floor) -> bool:
    """After `mj_step1`. Returns whether `take_back_gain` must follow `mj_step2`."""
    contacts, deepest_m = contacts_of(multibody), 0.0
    for index in range(len(contacts)):
        deepest_m = max(deepest_m, -contacts[index].dist)
    if deepest_m < _SLIGHT_M:
        return False
    changed = deepest_m > _DEEPEST_FELT_M
    for index in range(len(contacts)):
        if _is_false(multibody, floor, index):
            contacts[index].exclude, changed = 1, True
        contacts[index].dist = max(contacts[index].dist, -_DEEPEST_FELT_M)
    if changed:
        mj_make_constraint(multibody.model, multibody.data)
        mj_island(multibody.model, multibody.data)
        mj_project_constraint(multibody.model, multibody.data)
        mj_reference_constraint(multibody.model, multibody.data)
    return True


@kernel
def take_back_gain(multibody: Multibody, step_s: float, working: Array) -> None:
    """After `mj_step2`: bodies stay where the contacts have moved them, but keep no energy from them.

    The contacts' force f has changed the velocity by dv = h M^-1 f, to v, and the energy by h f . (v - dv / 2).
    Where that is a gain, so much of dv is taken back that f . v = 0, or all.
    Each island of touching bodies is on its own.
    """
    header, force, acceleration = multibody.header, working[0], working[1]
    _find_contact_force(multibody, force)
    mj_solve_mass(multibody.model, multibody.data, acceleration.ctypes.data, force.ctypes.data, 1)
    islands = ints_at(multibody, header.dof_island, len(force))
    for island in range(header.nisland):
        power_w, added_w = 0.0, 0.0
        for dof in range(len(force)):
            if islands[dof] == island:
                power_w += force[dof] * multibody.qvel[dof]
                added_w += force[dof] * step_s * acceleration[dof]
        if not power_w > added_w / 2 > 0:
            continue
        share = min(power_w / added_w, 1.0)
        for dof in range(len(force)):
            if islands[dof] == island:
                multibody.qvel[dof] -= share * step_s * acceleration[dof]
                multibody.qacc[dof] -= share * acceleration[dof]
                multibody.qfrc_constraint[dof] -= share * force[dof]


@kernel
def _find_contact_force(multibody: Multibody, force: Array) -> None:
    """On each degree of freedom. The rows of welds, of friction in joints and of stops come first, and are left out."""
    header = multibody.header
    pushes = by_constraint(multibody, header.efc_force)
    masked = by_constraint(multibody, header.efc_aref)
    for i in range(len(pushes)):  # the step is over, so MuJoCo has done with its reference accelerations
        masked[i] = pushes[i] if i >= header.ne + header.nf + header.nl else 0.0
    force.fill(0.0)
    mj_jacobian_transposed_times(multibody.model, multibody.data, force.ctypes.data, masked.ctypes.data)


@kernel
def _is_false(multibody: Multibody, floor: Floor, index: int) -> bool:
    """Whether a contact with the seabed's relief is to be ignored.

    To a body that touches the relief's upright face, MuJoCo gives that contact, and also one with the plane of
    the top, however far above that is. The second is known by its point on the body, which is in the water, or
    is much nearer to the face than to that plane.
    """
    contacts = contacts_of(multibody)
    contact = contacts[index]
    if multibody.geom_type[contact.geom[0]] != _RELIEF or _is_on_face(multibody, contact):
        return False
    for other in range(len(contacts)):
        if contacts[other].geom[1] == contact.geom[1] and _is_on_face(multibody, contacts[other]):
            on_body = add_scaled(load(contact.pos, 0), contact.dist / 2, load(contact.frame, 0))
            normal, offset_m = nearest_plane(floor, on_body)
            return -contact.dist > 2 * max(offset_m - dot(normal, on_body), _SLIGHT_M)
    return False


@kernel
def _is_on_face(multibody: Multibody, contact: Row) -> bool:
    return multibody.geom_type[contact.geom[0]] == _RELIEF and abs(contact.frame[2]) < _LEVEL
