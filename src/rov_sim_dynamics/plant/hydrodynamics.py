"""The hydrodynamics component."""

import logging
import math
from itertools import compress

import mujoco
import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, alone
from rov_sim_core.errors import DivergenceError
from rov_sim_core.kernels import bound
from rov_sim_core.limits import LONGEST_SUBSTEP_S
from rov_sim_dynamics.plant.contacts import Contacts
from rov_sim_dynamics.plant.damage import Damage
from rov_sim_dynamics.plant.delay import ThrusterDelay
from rov_sim_dynamics.plant.docking import move_as_one
from rov_sim_dynamics.plant.grips import Grips
from rov_sim_dynamics.plant.lift import surface_records
from rov_sim_dynamics.plant.link_inertia import lighten_along_links
from rov_sim_dynamics.plant.multibody import build_model, part_name, pose_arms
from rov_sim_dynamics.plant.overlaps import mend_contacts, take_back_gain
from rov_sim_dynamics.plant.readout import begin_tick, read_hulls
from rov_sim_dynamics.plant.records import hull_records, link_records
from rov_sim_dynamics.plant.substep import apply_water
from rov_sim_dynamics.plant.top_speed import HELD_BACK
from rov_sim_dynamics.plant.valves import Valves
from rov_sim_dynamics.thrusters import thruster_records
from rov_sim_files.scenario import Scenario
from rov_sim_files.sea_state import Sea
from rov_sim_messages.component import Signals_, State
from rov_sim_messages.inputs import Demand, Inputs, Placement
from rov_sim_messages.signals import FORCES, TOUCHING_PARTS, JointSetPoints, PlantState, TetherState, ThrusterDemand

_GRIPPER = TOUCHING_PARTS.index("gripper")
_NOT_CONTACT = [kind != "contact" for kind in FORCES]
_POSE = [0, 1, 2, 4, 5, 6, 3]
_STILL_SEA = ("current", "current_rate", "shear", "density_ratio")
_OVERFLOWS = int(mujoco.mjtWarning.mjWARN_CONTACTFULL), int(mujoco.mjtWarning.mjWARN_CNSTRFULL)
_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_Driving = tuple[Array, Array, Array, Array]
"""What thrusters and fins are asked for, and the joints' set points and rates."""

if mujoco.get_mju_user_warning() is None:  # by default it writes a log file into the working folder
    mujoco.set_mju_user_warning(logging.getLogger("rov_sim").debug)


class Hydrodynamics:
    """Every vehicle with its thrusters and arms, and every loose object, among the site's structures."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._step_s = scenario, scenario.step_s
        self._names = [body.name for body in scenario.bodies]
        least_substeps = 2 if scenario.tethered else 1  # for a tether's pull to change through the tick
        self._substeps = max(math.ceil(scenario.step_s / LONGEST_SUBSTEP_S - 1e-9), least_substeps)
        self._substep_s = scenario.step_s / self._substeps
        model = self._model = build_model(scenario, self._substep_s)
        data = self._data = mujoco.MjData(model)
        self._hulls, *surfaces = hull_records(scenario, model)
        self._sea, self._clock_s = Sea(scenario.ocean), np.zeros(1)
        self._masses = {"mass": model.body_mass, "inertia": model.body_inertia, "subtree_mass": model.body_subtreemass}
        self._built_masses = {key: values.copy() for key, values in self._masses.items()}
        fitted = [thruster for vehicle in scenario.vehicles for thruster in vehicle.model.thrusters]
        thrusters = thruster_records(fitted, scenario.ocean.density_kg_m3)
        self._damage, self._valves = Damage(scenario, self._hulls, thrusters), Valves(scenario, model)
        self._contacts, self._grips = Contacts(scenario, model, self._substeps), Grips(scenario, model, data)
        self._still_sea = {key: self._hulls[key].copy() for key in _STILL_SEA}
        self._demand, self._rotor, self._thrust_n = np.zeros((3, len(thrusters)))
        self._fin_demand, self._fin_angle = np.zeros((2, scenario.fin_slices[-1].stop))
        self._driven: list[int] = []
        self._overflows = [data.warning[kind] for kind in _OVERFLOWS]
        self._delay, self._held_back = ThrusterDelay(scenario), self._hulls["held_back"]
        self._constraint_sum = np.zeros(model.nv)
        self._no_wrench = np.zeros((len(self._hulls), 6))
        joints = [
            model.joint(part_name(vehicle, name)) for vehicle in scenario.vehicles for name in vehicle.model.joints
        ]
        self._joint_qpos = np.array([joint.qposadr[0] for joint in joints], dtype=int)
        self._joint_dof = np.array([joint.dofadr[0] for joint in joints], dtype=int)
        self._docks = {
            index: model.equality(part_name(vehicle, "dock")).id
            for index, vehicle in enumerate(scenario.vehicles)
            if vehicle.tether and vehicle.tether.dock
        }
        tethers = enumerate(vehicle.tether for vehicle in scenario.vehicles)
        self._carriers = {
            index: scenario.index_of(tether.top_on) for index, tether in tethers if tether and tether.top_on
        }
        self._set_point, self._constraint, self._effort = data.ctrl[0::2], data.qfrc_constraint, data.actuator_force
        count = len(self._hulls)
        self._shapes = [(count, *shape) for shape in ((7,), (6,), (6,), (len(FORCES), 6), (6,), (6, 6))]
        self._shapes += [self._joint_dof.shape] * 2
        held = self._hulls, self._demand, self._fin_demand, data.ctrl, self._constraint_sum
        self._begin_tick = bound(begin_tick, *held, then=(*[self._no_wrench] * 5, *[self._demand] * 4, 0.0, 1))
        state = data.qpos, data.qvel, data.qacc, self._constraint_sum, self._joint_qpos, self._joint_dof
        self._read_hulls = bound(
            read_hulls, self._hulls, self._substep_s, *state, then=(1, *map(np.empty, self._shapes))
        )
        links = link_records(scenario, model)
        self._lighten_links = bound(
            lighten_along_links,
            *(self._hulls, links, np.zeros(model.nv), model.M_rowadr, model.M_rownnz, model.M_colind, data.M),
            *(data.xpos, data.xipos, data.xmat.reshape(-1, 3, 3), data.subtree_com),
            *(data.qvel, data.cvel, data.cdof, data.cdof_dot, data.xfrc_applied),
        )
        self._apply_water = bound(
            apply_water,
            *(self._hulls, *surfaces, alone(self._sea.record), self._clock_s),
            *(links, thrusters),
            *(self._demand, self._rotor, self._thrust_n),
            *(surface_records(scenario, self._hulls), self._fin_demand, self._fin_angle, self._substep_s),
            *(data.M, data.qvel, data.xpos, data.xipos, data.xmat.reshape(-1, 3, 3), data.cvel, data.subtree_com),
            *(data.ctrl, data.qfrc_bias, data.qfrc_applied, data.xfrc_applied, *self._masses.values()),
        )

    def reset(self, seed: int) -> PlantState:
        model, data = self._model, self._data
        self._forget()
        self._grips.reset()
        pose_arms(self._scenario, model, data, np.array([joint.stow for joint in self._scenario.joints]))
        self._sea.reseed(seed)
        self._set_masses(self._built_masses)
        self._demand[:] = self._rotor[:] = self._fin_demand[:] = self._fin_angle[:] = 0.0
        for hull, vehicle in zip(self._hulls, self._scenario.bodies, strict=True):
            rotation, spin = frames.rotation_from_rpy_deg(vehicle.rpy_deg), vehicle.angular_velocity_rad_s
            hull["start_velocity"] = [*(rotation @ vehicle.velocity_m_s), *spin]
            data.qvel[hull["dof"] : hull["dof"] + 6] = hull["start_velocity"]
        mujoco.mj_integratePos(model, data.qpos, data.qvel, self._substep_s / 2)
        nothing, stowed = np.zeros((len(self._hulls), 3)), data.qpos[self._joint_qpos]
        asked = self._demand, self._fin_demand, stowed, np.zeros(len(stowed))
        self._begin_tick(nothing, nothing, nothing, self._no_wrench, self._no_wrench, *asked, 0.0, 1)
        self._clock_s[0], self._hulls["wet"] = 0.0, 1.0
        mujoco.mj_step1(model, data)
        if (wild := self._apply_water()) >= 0:  # for the loads, mass matrix and acceleration at time zero
            raise self._runaway(0, wild, self._hulls["after"][wild])
        for hull, body in zip(self._hulls, self._scenario.bodies, strict=True):
            current = hull["current"] @ frames.rotation_from_rpy_deg(body.rpy_deg)
            hull["start_relative"] = [*(body.velocity_m_s - current), *body.angular_velocity_rad_s]
        start = self._whole_state()
        self._lighten_links()
        mujoco.mj_factorM(model, data)
        mujoco.mj_step2(model, data)
        mujoco.mj_setState(model, data, start, _WHOLE_STATE)
        return self._read(tick=0, substeps=1)

    def step(self, tick: int, signals: Signals_) -> PlantState:
        model, data = self._model, self._data
        tether: TetherState = signals[TetherState]
        joints: JointSetPoints = signals[JointSetPoints]
        inputs: Inputs = signals[Inputs]
        asked: ThrusterDemand = signals[ThrusterDemand]
        for placement in inputs.placements:
            self._put(placement)
        self._damage.follow(inputs.faults)
        demand, wrench = self._damage.demands(self._delay.passed(asked.demand), self._demand), self._no_wrench
        if inputs.demands or self._driven:
            wrench = self._external_wrench(inputs)
            self._drive(inputs.demands)
        self._sea.shift(inputs.current_shift, start_s := (tick - 1) * self._step_s)
        if self._sea.varies:
            self._sea.seek(start_s)
            self._clock_s[0] = start_s + self._substep_s / 2
        driving = demand, asked.fins, joints.position, joints.rate
        if 1.0 in tether.dead.tolist():
            driving = self._without_power(tether.dead, driving)
        ahead_s = self._step_s + self._substep_s / 2
        pull = tether.force_n, tether.point_m, tether.moment_n_m, tether.lead
        self._begin_tick(*pull, wrench, *driving, ahead_s, self._substeps)
        for index, weld in self._docks.items():
            half_yaw = tether.dock_yaw_rad[index] / 2
            data.eq_active[weld], model.eq_data[weld, 6:10] = (
                tether.latched[index],
                (math.cos(half_yaw), 0, 0, math.sin(half_yaw)),
            )
        try:
            for _ in range(self._substeps):
                mujoco.mj_step1(model, data)
                overlapping = data.ncon and mend_contacts(model, data, self._scenario.ocean.terrain)
                if (wild := self._apply_water()) >= 0:
                    raise self._runaway(tick, wild, self._hulls["after"][wild])
                self._lighten_links()
                mujoco.mj_factorM(model, data)
                mujoco.mj_step2(model, data)
                if overlapping:
                    take_back_gain(model, data)
                if data.nefc:
                    self._constraint_sum += self._constraint
                    if data.ncon:
                        self._contacts.note(data)
        except mujoco.FatalError as error:
            raise self._divergence(tick, f"the multibody solver failed ({' '.join(str(error).split())})") from None
        return self._read(tick, self._substeps)

    def save(self) -> State:
        model, data = self._model, self._data
        positions = data.qpos.copy()
        mujoco.mj_integratePos(model, positions, data.qvel, -self._substep_s / 2)
        poses = positions[self._hulls["qpos"][:, None] + _POSE]
        physical = {
            "pose": poses,
            "world_velocity_body_spin": self._hulls["start_velocity"].copy(),
            "joint_position": positions[self._joint_qpos],
            "joint_velocity": data.qvel[self._joint_dof],
            "servo_integral": data.act.copy(),
            "rotor": self._rotor.copy(),
            "thruster_demand": self._demand.copy(),
            "valve_angle": positions[self._valves.qpos],
            "fin_angle": self._fin_angle.copy(),
            "delayed_demands": self._delay.on_the_way.copy(),
        }
        cache = {"mujoco": self._whole_state(), "relative_velocity": self._hulls["start_relative"].copy()}
        cache |= {key: values.copy() for key, values in self._masses.items()}
        cache |= {"sea_seed": self._sea.seed_words, "wet": self._hulls["wet"].copy()}
        grips = self._grips.save()
        return State(physical | grips.physical, cache | grips.cache)

    def restore(self, state: State) -> None:
        self._forget()
        if len(state.cache["mujoco"]) == mujoco.mj_stateSize(self._model, _WHOLE_STATE):
            mujoco.mj_setState(self._model, self._data, state.cache["mujoco"], _WHOLE_STATE)
        else:
            self._place(state.physical)
        self._grips.restore(state)
        self._hulls["start_velocity"] = state.physical["world_velocity_body_spin"]
        self._hulls["start_relative"] = state.cache["relative_velocity"]
        self._rotor[:], self._demand[:] = state.physical["rotor"], state.physical["thruster_demand"]
        self._fin_angle[:], self._delay.on_the_way[:] = state.physical["fin_angle"], state.physical["delayed_demands"]
        self._sea.restore(state.cache.get("sea_seed"))
        self._set_masses(self._built_masses | state.cache)
        self._hulls["wet"] = state.cache.get("wet", 1.0)

    def _forget(self) -> None:
        """Undo what earlier ticks have left behind."""
        mujoco.mj_resetData(self._model, self._data)
        self._damage.follow(())
        self._drive(())
        self._contacts.take()
        self._delay.on_the_way.fill(0.0)
        for key, values in self._still_sea.items():
            self._hulls[key] = values

    def _place(self, physical: dict[str, Array]) -> None:
        """From the physical state alone, for a snapshot whose multibody model was laid out otherwise."""
        model, data = self._model, self._data
        pose_arms(self._scenario, model, data, physical["joint_position"], physical["joint_velocity"])
        data.qpos[self._hulls["qpos"][:, None] + _POSE] = physical["pose"]
        data.qvel[self._hulls["dof"][:, None] + np.arange(6)] = physical["world_velocity_body_spin"]
        data.qpos[self._valves.qpos], data.act[:] = physical["valve_angle"], physical["servo_integral"]
        self._set_point[:] = physical["joint_position"]
        mujoco.mj_integratePos(model, data.qpos, data.qvel, self._substep_s / 2)

    def _set_masses(self, saved: dict[str, Array]) -> None:
        """Links change theirs as they leave the water."""
        for key, values in self._masses.items():
            values[:] = saved[key]

    def _whole_state(self) -> Array:
        state = np.empty(mujoco.mj_stateSize(self._model, _WHOLE_STATE))
        mujoco.mj_getState(self._model, self._data, state, _WHOLE_STATE)
        return state

    def _without_power(self, dead: Array, driving: _Driving) -> _Driving:
        """A dead vehicle's thrusters run down, and its arms and fins lock where they are."""
        demand, angle, position, rate = (values.copy() for values in driving)
        for index in np.flatnonzero(dead):
            own, fins = self._scenario.joint_slices[index], self._scenario.fin_slices[index]
            demand[self._scenario.thruster_slices[index]], angle[fins] = 0.0, self._fin_angle[fins]
            position[own], rate[own] = self._set_point[own], 0.0
        return demand, angle, position, rate

    def _external_wrench(self, inputs: Inputs) -> Array:
        wrench = self._no_wrench
        for demand in inputs.demands:
            if demand.kind == "external_wrench":
                wrench = wrench.copy()
                wrench[self._names.index(demand.vehicle)] += demand.values
        return wrench

    def _drive(self, demands: tuple[Demand, ...]) -> None:
        """A hull that is given its acceleration feels only what it touches."""
        given = {self._names.index(one.vehicle): one.values for one in demands if one.kind == "acceleration"}
        if given or self._driven:
            self._hulls["driven"], self._driven = 0, list(given)
            for index, values in given.items():
                self._hulls["driven"][index], self._hulls["acceleration"][index] = 1, values

    def _put(self, placement: Placement) -> None:
        model, data, hull = self._model, self._data, self._hulls[self._names.index(placement.body)]
        rotation, twist = frames.rotation_from_quaternion(placement.pose[3:]), np.array(placement.twist)
        hull["start_velocity"], hull["wet"] = [*(rotation @ twist[:3]), *twist[3:]], 1.0  # so that it does not slam
        hull["start_relative"] = [*(twist[:3] - hull["current"] @ rotation), *twist[3:]]
        mujoco.mj_integratePos(model, data.qpos, data.qvel, -self._substep_s / 2)
        data.qpos[hull["qpos"] + np.array(_POSE)] = placement.pose
        data.qvel[hull["dof"] : hull["dof"] + 6] = hull["start_velocity"]
        mujoco.mj_integratePos(model, data.qpos, data.qvel, self._substep_s / 2)

    def _read(self, tick: int, substeps: int) -> PlantState:
        data, read = self._data, tuple(map(np.empty, self._shapes))
        pose, twist, acceleration, forces, free_acceleration, mobility, positions, rates = read
        if (diverged := self._read_hulls(substeps, *read)) >= 0:
            raise self._runaway(tick, diverged, twist[diverged])
        for index, weld in self._docks.items():
            if data.eq_active[weld]:
                move_as_one(self._hulls, (self._carriers[index], index), pose, mobility, free_acceleration)
        for index in self._driven:
            forces[index, _NOT_CONTACT] = 0.0
        contacts = self._contacts.take()
        if data.ncon and any(warning.number for warning in self._overflows):  # it would go on without some contacts
            raise self._divergence(tick, "there are more contacts than the multibody solver has room for")
        self._grips.update(len(contacts) > 0 and _GRIPPER in contacts[:, 1])
        return PlantState(
            *(pose, twist, acceleration, forces, free_acceleration, mobility),
            *(positions, rates, self._effort.copy(), self._rotor.copy(), self._thrust_n.copy()),
            *(contacts, self._grips.rows.copy(), self._valves.read(data), self._fin_angle.copy()),
            warnings=tuple(f"{name}: {HELD_BACK}" for name in compress(self._names, self._held_back.tolist())),
        )

    def _runaway(self, tick: int, index: int, twist: Array) -> DivergenceError:
        speed, spin = math.hypot(*twist[:3]), math.hypot(*twist[3:])
        return self._divergence(tick, f"{self._names[index]} reached {speed:.3g} m/s and {spin:.3g} rad/s")

    def _divergence(self, tick: int, cause: str) -> DivergenceError:
        return DivergenceError("hydrodynamics", tick * self._scenario.step_s, cause)
