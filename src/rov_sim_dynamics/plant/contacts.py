"""What touches what, how hard and how fast."""

import mujoco
import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_core.kernels import kernel
from rov_sim_dynamics.plant.multibody import part_name
from rov_sim_files.scenario import Scenario
from rov_sim_geometry.arms import ArmChain, link_frames
from rov_sim_geometry.world import FIRST_STRUCTURE, SEABED, first_body_id
from rov_sim_messages.signals import CONTACT_COLUMNS, TOUCHING_PARTS

MOST_ROWS = 256
_NO_ROWS = np.zeros((0, len(CONTACT_COLUMNS)))


def owner_ids(scenario: Scenario, model: mujoco.MjModel) -> Indices:
    """The object id of each geom."""
    fixed = {one.name: number for number, one in enumerate(scenario.site.structures, FIRST_STRUCTURE)}
    moving = {body.name: number for number, body in enumerate(scenario.bodies, first_body_id(scenario))}
    geoms = [(model.geom(geom).name.partition("\n")[0], model.geom_bodyid[geom]) for geom in range(model.ngeom)]
    return np.array([moving[name] if body else fixed.get(name, SEABED) for name, body in geoms], dtype=np.int64)


class Contacts:
    """Gathers a tick's contacts into one row for each body, part of it, and thing touched."""

    def __init__(self, scenario: Scenario, model: mujoco.MjModel, substeps: int) -> None:
        part_of_body = np.zeros(model.nbody, dtype=np.int64)
        for vehicle in scenario.vehicles:
            jaws = {link.name for arm in vehicle.model.arms for link in ArmChain(vehicle.model, arm).fingers}
            for link in link_frames(vehicle.model):
                part = "gripper" if link.name in jaws else "arm"
                part_of_body[model.body(part_name(vehicle, link.name)).id] = TOUCHING_PARTS.index(part)
        self._rows, self._count = np.zeros((MOST_ROWS, len(CONTACT_COLUMNS))), 0
        self._fixed = (owner_ids(scenario, model), part_of_body[model.geom_bodyid], first_body_id(scenario), substeps)
        self._gather(np.zeros((0, 2), np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0))  # compiles it

    def note(self, data: mujoco.MjData) -> None:
        """After a substep. Its velocities are those from before the contacts' impulse."""
        contact = data.contact
        self._gather(contact.geom.astype(np.int64), contact.efc_address.astype(np.int64), data.efc_vel, data.efc_force)

    def take(self) -> Array:
        """The rows since the last call."""
        rows, self._count = self._rows[: self._count].copy() if self._count else _NO_ROWS, 0
        return rows

    def _gather(self, geoms: Indices, rows: Indices, velocity: Array, force: Array) -> None:
        self._count = _gather(geoms, rows, velocity, force, *self._fixed, self._rows, self._count)


@kernel
def _gather(
    geoms: Indices,
    normal_rows: Indices,
    velocity: Array,
    force: Array,
    owners: Indices,
    parts: Indices,
    first_body: int,
    substeps: int,
    table: Array,
    count: int,
) -> int:
    for contact in range(len(normal_rows)):
        normal = normal_rows[contact]
        for side in range(2 if normal >= 0 and force[normal] > 0.0 else 0):
            own, other = geoms[contact, side], owners[geoms[contact, 1 - side]]
            if owners[own] < first_body or owners[own] == other:
                continue
            body, at = owners[own] - first_body, 0
            while at < count and not (table[at, 0] == body and table[at, 1] == parts[own] and table[at, 2] == other):
                at += 1
            if at == len(table):
                continue
            if at == count:
                table[at, 0], table[at, 1], table[at, 2], table[at, 3], table[at, 4] = body, parts[own], other, 0.0, 0.0
                count += 1
            table[at, 3] += force[normal] / substeps
            table[at, 4] = max(table[at, 4], -velocity[normal])
    return count
