"""Mends MuJoCo's contacts, so that one can stop a body but never throw it.

A contact is a spring, which parts two things at 40 m/s for each metre that they overlap, and many times faster
out of a wedge. Nothing paid for that energy: the overlap came of a step's travel, or of how a body was placed.
"""

import mujoco
import numpy as np
from numpy.typing import NDArray

from rov_sim_core.terrain import Terrain

_SLIGHT_M = 5e-5
"""An overlap that holds no energy to speak of. A body that lies on the seabed makes a fiftieth of it."""
_DEEPEST_FELT_M = 0.01
_LEVEL = 1e-3
"""A normal that rises less than this is the face's."""


def mend_contacts(model: mujoco.MjModel, data: mujoco.MjData, terrain: Terrain) -> bool:
    """After `mj_step1`, when there are contacts. Returns whether `take_back_gain` must follow `mj_step2`."""
    contacts = data.contact
    deepest_m = -contacts.dist.min()
    if deepest_m < _SLIGHT_M:
        return False
    false = false_contacts(model, data, terrain)
    if deepest_m > _DEEPEST_FELT_M or false.any():
        contacts.exclude[false] = 1
        contacts.dist[:] = np.maximum(contacts.dist, -_DEEPEST_FELT_M)
        mujoco.mj_makeConstraint(model, data)
        mujoco.mj_island(model, data)
        mujoco.mj_projectConstraint(model, data)
        mujoco.mj_referenceConstraint(model, data)
    return True


def take_back_gain(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """After `mj_step2`: bodies stay where the contacts have moved them, but keep no energy from them.

    The contacts' force f has changed the velocity by dv = h M^-1 f, to v, and the energy by h f . (v - dv / 2).
    Where that is a gain, so much of dv is taken back that f . v = 0, or all.
    Each island of touching bodies is on its own.
    """
    pushes, force, change = data.efc_force.copy(), np.zeros(model.nv), np.zeros(model.nv)
    pushes[: data.ne + data.nf + data.nl] = 0.0  # welds, friction in joints, and stops
    mujoco.mj_mulJacTVec(model, data, force, pushes)
    mujoco.mj_solveM(model, data, change[None], model.opt.timestep * force[None])
    for island in range(data.nisland):
        own = data.dof_island == island
        power_w, added_w = force[own] @ data.qvel[own], force[own] @ change[own]
        if power_w > added_w / 2 > 0:
            share = min(power_w / added_w, 1.0)
            data.qvel[own] -= share * change[own]
            data.qacc[own] -= share * change[own] / model.opt.timestep
            data.qfrc_constraint[own] -= share * force[own]


def false_contacts(model: mujoco.MjModel, data: mujoco.MjData, terrain: Terrain) -> NDArray[np.bool_]:
    """Which contacts with the seabed's relief to ignore.

    To a body that touches the relief's upright face, MuJoCo gives that contact, and also one with the plane of
    the top, however far above that is. The second is known by its point on the body, which is in the water, or
    is much nearer to the face than to that plane.
    """
    contacts = data.contact
    if not (model.nhfield and data.ncon):
        return np.zeros(data.ncon, dtype=bool)
    on_relief = model.geom_type[contacts.geom[:, 0]] == mujoco.mjtGeom.mjGEOM_HFIELD
    on_face: NDArray[np.bool_] = on_relief & (np.abs(contacts.frame[:, 2]) < _LEVEL)
    if not on_face.any():
        return on_face
    on_body = contacts.pos + contacts.frame[:, :3] * contacts.dist[:, None] / 2
    normals, offsets_m = terrain.nearest_plane(on_body)
    buried_m = offsets_m - (normals * on_body).sum(axis=1)
    beside_face = on_relief & ~on_face & np.isin(contacts.geom[:, 1], contacts.geom[on_face, 1])
    return np.asarray(beside_face & (-contacts.dist > 2 * np.maximum(buried_m, _SLIGHT_M)))
