"""The thruster allocation component."""

import numpy as np

from rov_sim_core.arrays import Array, Record
from rov_sim_core.component import Inputs, State
from rov_sim_core.files.scenario import Deployment, Scenario
from rov_sim_core.latch import STALE_AFTER_S, Demand, Latch
from rov_sim_core.readings import ESTIMATE, KNOWN, as_records
from rov_sim_core.signals import AXES, SATURATED_BELOW, PilotDemand, SensorState, ThrusterDemand
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.control.autopilots import Autopilots
from rov_sim_dynamics.control.selector import STATION, Selector
from rov_sim_dynamics.thrusters import demands_for, thruster_records

_BY_PRIORITY = ("thrusters", "wrench", "velocity", "pilot")
_TOPICS = {"thrusters": "thrusters/cmd", "wrench": "cmd_wrench", "velocity": "cmd_vel", "pilot": "pilot"}
_CENTERED = np.zeros(6)


class _Helm:
    """Decides who flies one vehicle, and turns their demand into one for each thruster."""

    def __init__(self, vehicle: Deployment, scenario: Scenario) -> None:
        self._vehicle = vehicle
        self._thrusters = thruster_records(vehicle.model.thrusters, scenario.ocean.density_kg_m3)
        self._allocator = Allocator(self._thrusters)
        self._uncontrolled = np.flatnonzero(~self._allocator.controls).tolist()
        self.autopilots = Autopilots(vehicle.model, self._allocator, scenario.step_s, scenario.ocean.density_kg_m3)
        self._stale_ticks = scenario.ticks(STALE_AFTER_S)
        self._commands = {kind: np.zeros(len(self._thrusters) if kind == "thrusters" else 6) for kind in _BY_PRIORITY}
        self._expires = np.zeros(len(_BY_PRIORITY))  # the first tick on which each command no longer holds
        self._watched = np.zeros(len(_BY_PRIORITY))
        self.selector = Selector(vehicle, scenario, self._allocator.controls)
        self.delivered = np.ones(1)
        self.arrays = {
            "engaged": self.selector.engaged,
            "alarm_until": self.selector.alarm_until,
            "delivered": self.delivered,
            "command_expires": self._expires,
            "command_watched": self._watched,
            **self.autopilots.arrays,
            **{f"command_{kind}": values for kind, values in self._commands.items()},
        }
        demands_for(self._thrusters, np.zeros(len(self._thrusters)), np.zeros(len(self._thrusters)))  # compiles it

    def reset(self) -> None:
        for values in self.arrays.values():
            values[:] = 0.0
        self.autopilots.release()
        self.delivered[0] = 1.0
        self.selector.reset()

    def take(self, tick: int, demand: Demand, warnings: list[str]) -> None:
        slot = _BY_PRIORITY.index(demand.kind)
        self._commands[demand.kind][:] = demand.values
        if demand.kind in ("pilot", "thrusters") and max(map(abs, demand.values), default=0.0) > 1:
            warnings.append(
                f"{self._vehicle.name}: {_TOPICS[demand.kind]} runs from -1 to 1; values beyond are clipped"
            )
            self._commands[demand.kind].clip(-1.0, 1.0, out=self._commands[demand.kind])
        self._expires[slot] = tick + (1 if demand.once else self._stale_ticks)
        self._watched[slot] = not demand.once

    def steer(self, tick: int, pilot: PilotDemand | None, estimate: Record, demand: Array, warnings: list[str]) -> None:
        name, kind, known = self._vehicle.name, None, estimate["known"].tolist()
        sticks, steps = (pilot.axes, complex(*pilot.step.tolist())) if pilot else (_CENTERED, 0j)
        engaged = self.selector.step(tick, pilot.toggles.tolist() if pilot else [], known, warnings)
        saturated = self.delivered[0] < SATURATED_BELOW
        if steps and not engaged[STATION]:
            warnings.append(f"{name}: step moves need station keeping on")
        for slot, expires in enumerate(self._expires.tolist()):
            if tick < expires:
                kind = kind or _BY_PRIORITY[slot]
            elif tick == expires and self._watched[slot]:
                warnings.append(f"{name}: no {_TOPICS[_BY_PRIORITY[slot]]} for {STALE_AFTER_S} s, so it is dropped")
        if kind is None or (sticks is not _CENTERED and sticks.any()):
            kind, asked = "pilot", sticks
        else:
            asked = self._commands[kind]
        if kind != "pilot":
            self.autopilots.release()
        if kind != "velocity":
            self.autopilots.velocity_integral.fill(0.0)
        if kind == "thrusters":
            demand[:], self.delivered[0] = asked, 1.0
            return
        if missing := [AXES[axis] for axis in self._uncontrolled if asked[axis] != 0]:
            warnings.append(f"{name}: its thrusters cannot control {' or '.join(missing)}")
        if kind == "pilot":
            wrench = self.autopilots.fly(asked, steps, engaged, estimate, saturated)
        elif kind == "velocity":
            wrench = self.autopilots.follow_velocity(asked, estimate, saturated)
            if not (known[KNOWN.index("velocity")] or self.selector.is_starting(tick)):
                warnings.append(f"{name}: no DVL has bottom lock, so cmd_vel's surge and sway are open loop")
        else:
            wrench = asked
        thrust_n, share = self._allocator.allocate(wrench)
        demands_for(self._thrusters, thrust_n, demand)
        self.delivered[0] = share
        if share < SATURATED_BELOW:
            warnings.append(f"{name}: thrusters saturated; the wrench keeps its direction but is scaled down")


class ThrusterAllocation:
    """Priority goes to `thrusters/cmd`, `cmd_wrench`, `cmd_vel`, then the sticks; a deflected stick beats them all."""

    def __init__(self, scenario: Scenario) -> None:
        self._helms = {vehicle.name: _Helm(vehicle, scenario) for vehicle in scenario.vehicles}
        self._slices = scenario.thruster_slices

    def reset(self, seed: int) -> ThrusterDemand:
        for helm in self._helms.values():
            helm.reset()
        return self._output(np.zeros(self._slices[-1].stop), [])

    def step(self, tick: int, inputs: Inputs) -> ThrusterDemand:
        pilot: PilotDemand = inputs[PilotDemand]
        estimates = as_records(inputs[SensorState].estimates, ESTIMATE)
        demand, warnings = np.empty(self._slices[-1].stop), list[str]()
        for command in inputs[Latch].demands:
            if command.kind in _BY_PRIORITY:
                self._helms[command.vehicle].take(tick, command, warnings)
        for index, helm in enumerate(self._helms.values()):
            helm.steer(tick, None if index else pilot, estimates[index], demand[self._slices[index]], warnings)
        return self._output(demand, warnings)

    def save(self) -> State:
        return State({key: values.copy() for key, values in self._arrays().items()})

    def restore(self, state: State) -> None:
        for key, values in self._arrays().items():
            values[:] = state.physical[key]

    def _arrays(self) -> dict[str, Array]:
        return {f"{name}/{key}": values for name, helm in self._helms.items() for key, values in helm.arrays.items()}

    def _output(self, demand: Array, warnings: list[str]) -> ThrusterDemand:
        helms = self._helms.values()
        delivered = np.array([helm.delivered[0] for helm in helms])
        engaged = np.array([helm.selector.engaged for helm in helms])
        set_points = np.array([helm.autopilots.set_points for helm in helms])
        return ThrusterDemand(demand, delivered, engaged, set_points, warnings=tuple(warnings))
