"""Many short open-loop runs of one vehicle, for fitting: the plant's own loads and step, without MuJoCo.

The arms are locked at stow, nothing collides, the current is steady, and drag is only that of the matrices.
"""

import mujoco
import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_core.kernels import kernel, threaded_kernel
from rov_sim_core.vectors import (
    add,
    add_scaled,
    apply,
    cross,
    load,
    rotate,
    row,
    scale,
    set_row,
    store,
    subtract,
    turn_quaternion,
    unrotate,
)
from rov_sim_dynamics.plant.fossen import advance_velocity
from rov_sim_dynamics.plant.lift import add_lift, surface_records
from rov_sim_dynamics.plant.links import add_link_load
from rov_sim_dynamics.plant.loads import add_hull_loads, add_thrust
from rov_sim_dynamics.plant.multibody import build_model, pose_arms
from rov_sim_dynamics.plant.readout import is_wild
from rov_sim_dynamics.plant.records import hull_records, link_records
from rov_sim_dynamics.plant.wetting import add_buoyancy, sample_sea
from rov_sim_dynamics.thrusters import thruster_records
from rov_sim_files.scenario import Scenario
from rov_sim_files.sea_state import Sea
from rov_sim_files.vehicle import Vehicle


class Rollout:
    def __init__(self, scenario: Scenario) -> None:
        """Of its only vehicle, which must start level and facing east."""
        self._scenario, self._sea = scenario, Sea(scenario.ocean)
        model = self._model = build_model(scenario, scenario.step_s)
        data, self._links = mujoco.MjData(model), link_records(scenario, model)
        pose_arms(scenario, model, data, np.array([joint.stow for joint in scenario.joints]))
        mujoco.mj_forward(model, data)
        hull = hull_records(scenario, model)[0][0]
        rows, columns = np.tril_indices(6)
        self._rigid_mass, bodies = np.zeros((6, 6)), self._links["body"]
        self._rigid_mass[rows, columns] = self._rigid_mass[columns, rows] = data.M[hull["mass_entry"] :][: len(rows)]
        axes = np.einsum("nij,nj->ni", data.xmat[bodies].reshape(-1, 3, 3), self._links["direction"])
        self._rods = np.hstack([data.xipos[bodies] - data.xpos[hull["body"]], axes])
        along = np.hstack([axes, np.cross(self._rods[:, :3], axes)])
        self._rigid_mass -= along.T * (1 - self._links["axial_share"]) * self._links["added_kg"] @ along

    def fly(
        self,
        vehicle: Vehicle,
        starts: Array,
        firsts: NDArray[np.int64],
        commands: Array,
        step_s: float,
        every: int,
        samples: int,
    ) -> Array:
        """The twist of each run at each of its samples, which are `every` steps apart.

        `vehicle` may differ from the scenario's in all but its mass, its shape and its arms. `starts` are poses
        and twists. `commands` has a row for each step, of the demands and then the fins; each run starts at its own
        row in `firsts`, with the lags brought up to it. Other threads run meanwhile.
        """
        scenario = self._scenario
        scenario = scenario.model_copy(
            update={"vehicles": (scenario.vehicles[0].model_copy(update={"model": vehicle}),)}
        )
        hulls, cells, _, _ = hull_records(scenario, self._model)
        thrusters = thruster_records(vehicle.thrusters, scenario.ocean.density_kg_m3)
        parts = (self._links, self._rods, thrusters, surface_records(scenario, hulls), self._rigid_mass)
        twists, lead = np.empty((len(starts), samples, 6)), int(8 * vehicle.longest_lag_s / step_s) + 1
        _fly(
            hulls[0],
            cells,
            self._sea.record,
            *parts,
            starts,
            firsts,
            commands,
            step_s,
            every,
            lead,
            twists,
        )
        return twists


@threaded_kernel
def _fly(
    hull: Record,
    cells: Array,
    sea: Record,
    links: Records,
    rods: Array,
    thrusters: Records,
    surfaces: Records,
    rigid_mass: Array,
    starts: Array,
    firsts: NDArray[np.int64],
    commands: Array,
    step_s: float,
    every: int,
    lead: int,
    twists: Array,
) -> None:
    """Half a step of the pose, the whole step of the velocity under the loads there, and the other half."""
    count, current = len(thrusters), load(hull.current, 0)
    lagged, thrust_n, pose, rotation = np.zeros(commands.shape[1]), np.zeros(count), np.zeros(7), np.zeros((3, 3))
    for run in range(len(starts)):
        lagged[:] = 0.0
        for at in range(max(firsts[run] - lead, 0), firsts[run]):
            add_thrust(hull, thrusters, commands[at], lagged, thrust_n, step_s)
            add_lift(hull, surfaces, commands[at, count:], lagged[count:], step_s)
        for i in range(7):
            pose[i] = starts[run, i]
        store(hull.after, 0, subtract(load(starts[run], 7), unrotate(pose, current)))
        store(hull.after, 3, load(starts[run], 10))
        hull.wet = 1.0
        for step in range(twists.shape[1] * every):
            for i in range(6):
                hull.before[i], hull.load[i] = hull.after[i], 0.0
            _drift(pose, hull.before, current, step_s / 2)
            set_row(rotation, 0, unrotate(pose, (1.0, 0.0, 0.0)))
            set_row(rotation, 1, unrotate(pose, (0.0, 1.0, 0.0)))
            set_row(rotation, 2, unrotate(pose, (0.0, 0.0, 1.0)))
            origin, spin, asked = load(pose, 0), apply(rotation, load(hull.before, 3)), commands[firsts[run] + step]
            sample_sea(hull, sea, rotation, origin, 0.0)
            for i in range(len(links)):
                lever, axis = apply(rotation, row(rods, i)), apply(rotation, load(rods[i], 3))
                moving = add(add(apply(rotation, load(hull.before, 0)), current), cross(spin, lever))
                add_link_load(
                    hull, links[i], sea, rotation, origin, add(origin, lever), axis, moving, spin, 0.0, step_s
                )
            add_hull_loads(hull, rotation)
            add_buoyancy(hull, cells, rotation, step_s)
            add_thrust(hull, thrusters, asked, lagged, thrust_n, step_s)
            add_lift(hull, surfaces, asked[count:], lagged[count:], step_s)
            for i in range(6):
                for j in range(6):
                    hull.total_mass[i, j] = rigid_mass[i, j] + hull.added_mass[i, j]
            advance_velocity(hull, step_s)
            if is_wild(load(hull.after, 0), load(hull.after, 3), step_s):  # it is held, so that its error stays finite
                for i in range(6):
                    hull.after[i] = hull.before[i]
            _drift(pose, hull.after, current, step_s / 2)
            if (step + 1) % every == 0:
                store(twists[run, step // every], 0, add(load(hull.after, 0), unrotate(pose, current)))
                store(twists[run, step // every], 3, load(hull.after, 3))


@kernel
def _drift(pose: Array, relative: Array, current: tuple[float, float, float], step_s: float) -> None:
    store(pose, 0, add_scaled(load(pose, 0), step_s, add(rotate(pose, load(relative, 0)), current)))
    turn_quaternion(pose[3:], scale(step_s, load(relative, 3)))
