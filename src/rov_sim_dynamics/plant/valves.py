"""Each valve's angle, and the torque that its stem carries."""

import mujoco
import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_dynamics.plant.multibody import part_name
from rov_sim_files.scenario import Scenario

_FRICTION, _STOP = mujoco.mjtConstraint.mjCNSTR_FRICTION_DOF, mujoco.mjtConstraint.mjCNSTR_LIMIT_JOINT


class Valves:
    def __init__(self, scenario: Scenario, model: mujoco.MjModel) -> None:
        stems = [model.joint(part_name(valve, "stem")) for valve in scenario.valves]
        self._ids = [(stem.id, int(stem.dofadr[0]), float(stem.range.mean())) for stem in stems]
        self.qpos = np.array([stem.qposadr[0] for stem in stems], dtype=int)

    def read(self, data: mujoco.MjData) -> Array:
        rows = np.zeros((len(self._ids), 2))
        if not self._ids:
            return rows
        for row, angle, (joint, dof, middle) in zip(rows, data.qpos[self.qpos], self._ids, strict=True):
            kinds, ids, force = data.efc_type, data.efc_id, data.efc_force
            friction, stop = force[(kinds == _FRICTION) & (ids == dof)], force[(kinds == _STOP) & (ids == joint)]
            row[:] = angle, stop.sum() * np.sign(angle - middle) - friction.sum()
        return rows
