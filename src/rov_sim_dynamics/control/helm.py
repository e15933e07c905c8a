"""Who flies one vehicle, and what that asks of its thrusters and fins."""

import math
from itertools import compress

import numpy as np

from rov_sim_core.arrays import Array, Record, Records
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.control.autopilots import Autopilots
from rov_sim_dynamics.control.fin_pilot import FinPilot
from rov_sim_dynamics.control.loops import HEAVE, YAW
from rov_sim_dynamics.control.open_loop import with_losses
from rov_sim_dynamics.control.selector import DEPTH, HEADING, STATION, Selector
from rov_sim_dynamics.thrusters import demands_for, thruster_records
from rov_sim_files.scenario import Deployment, Scenario
from rov_sim_messages.inputs import STALE_AFTER_S, Demand
from rov_sim_messages.readings import KNOWN
from rov_sim_messages.signals import AUTOPILOTS, AXES, SATURATED_BELOW, PilotDemand

_BY_PRIORITY = ("thrusters", "wrench", "velocity", "pilot")
_TOPICS = {"thrusters": "thrusters/cmd", "wrench": "cmd_wrench", "velocity": "cmd_vel", "pilot": "cmd_pilot"}
_GOALS, _GOAL_LOOPS = ("heading", "depth"), ((HEADING, YAW), (DEPTH, HEAVE))
_SPOOL_UP_S = 2.0
"""After arming, what is asked of it comes in over this time."""
_CENTERED = np.zeros(6)
_BITS = [1 << index for index in range(len(AUTOPILOTS))]


class Helm:
    """Decides who flies one vehicle, and turns their demand into one for each thruster."""

    def __init__(self, vehicle: Deployment, scenario: Scenario) -> None:
        self._vehicle = vehicle
        self._thrusters = thruster_records(vehicle.model.thrusters, scenario.ocean.density_kg_m3)
        self._allocator = Allocator(self._thrusters)
        self._fin_pilot = FinPilot(vehicle.model, self._allocator.controls, scenario.step_s)
        self._uncontrolled = np.flatnonzero(~(self._allocator.controls | self._fin_pilot.turns)).tolist()
        self._unpushed = np.flatnonzero(~self._allocator.controls).tolist()
        self._allocates = "thruster_allocation" not in scenario.external
        self.autopilots = Autopilots(vehicle.model, self._allocator, scenario.step_s, scenario.ocean)
        self._stale_ticks = scenario.ticks(STALE_AFTER_S)
        self._commands = {kind: np.zeros(len(self._thrusters) if kind == "thrusters" else 6) for kind in _BY_PRIORITY}
        self._expires = np.zeros(len(_BY_PRIORITY))  # the first tick on which each command no longer holds
        self._watched = np.zeros(len(_BY_PRIORITY))
        self.selector = Selector(vehicle, scenario, self._allocator.controls | self._fin_pilot.holds)
        self.delivered, self.wrench = np.ones(1), _CENTERED
        self.fins, self._fin_command = np.zeros((2, len(vehicle.model.fins)))
        self._fins_expire, self.let_go_until, self._spooled_at = np.zeros((3, 1))
        self._spool_ticks = scenario.ticks(_SPOOL_UP_S)
        self._goals, self._driven = np.full(len(_GOALS), np.nan), False
        """Set points that wait for their autopilot."""
        self.arrays = {
            "engaged": self.selector.engaged,
            "alarm_until": self.selector.alarm_until,
            "delivered": self.delivered,
            "command_expires": self._expires,
            "command_watched": self._watched,
            "let_go_until": self.let_go_until,
            "spooled_at": self._spooled_at,
            "goals": self._goals,
            "fins/command": self._fin_command,
            "fins/expire": self._fins_expire,
            **{f"fins/{key}": values for key, values in self._fin_pilot.arrays.items()},
            **self.autopilots.arrays,
            **{f"command_{kind}": values for kind, values in self._commands.items()},
        }
        with_losses(np.zeros(6), np.zeros(6), self._thrusters, self._allocator)  # compiles it, and `demands_for`

    @property
    def set_points(self) -> list[float]:
        """As `SET_POINTS` lists them."""
        east, north, up, yaw, altitude = self.autopilots.set_points
        if len(self.fins):
            holds, own = self._fin_pilot.holds, self._fin_pilot.set_point.tolist()
            yaw = own[YAW] if holds[YAW] else yaw
            if holds[HEAVE]:
                up, altitude = (own[HEAVE], math.nan) if self.selector.engaged[DEPTH] else (math.nan, own[HEAVE])
        return [east, north, up, yaw, altitude]

    def reset(self) -> None:
        for values in self.arrays.values():
            values[:] = 0.0
        self.autopilots.release()
        self._fin_pilot.release()
        self.delivered[0], self.wrench, self.fins[:], self._goals[:] = 1.0, _CENTERED, 0.0, np.nan
        self.selector.reset()

    def take(self, tick: int, demand: Demand, warnings: list[str]) -> None:
        if demand.kind in _BY_PRIORITY:
            self._take_drive(tick, demand, warnings)
        elif demand.kind == "acceleration":
            self._driven = True
        elif demand.kind == "fins":
            self._fin_command[:] = np.clip(demand.values, -self._fin_pilot.most_rad, self._fin_pilot.most_rad)
            if (self._fin_command != demand.values).any():
                warnings.append(f"{self._vehicle.name}: a fin is asked to go past its max_deg. Fins take radians")
            self._fins_expire[0] = tick + (1 if demand.once else self._stale_ticks)
        elif demand.kind in _GOALS:
            goal = math.radians(90 - demand.values[0]) if demand.kind == "heading" else -demand.values[0]
            self._goals[_GOALS.index(demand.kind)] = goal

    def _take_drive(self, tick: int, demand: Demand, warnings: list[str]) -> None:
        slot = _BY_PRIORITY.index(demand.kind)
        self._commands[demand.kind][:] = demand.values
        if demand.kind in ("pilot", "thrusters") and max(map(abs, demand.values), default=0.0) > 1:
            source = demand.kind if demand.once else _TOPICS[demand.kind]
            warnings.append(f"{self._vehicle.name}: {source} runs from -1 to 1; values beyond are clipped")
            self._commands[demand.kind].clip(-1.0, 1.0, out=self._commands[demand.kind])
        self._expires[slot] = tick + (1 if demand.once else self._stale_ticks)
        self._watched[slot] = not demand.once

    def is_idle(self, tick: int) -> bool:
        """Whether later ticks will be as this one was, for as long as the sticks stand and no command comes."""
        waits_until = max(*self._expires.tolist(), self._fins_expire.item(), self.let_go_until.item())
        waits_until = max(waits_until, self._spooled_at.item())
        return tick > waits_until and not len(self.fins) and self.selector.is_idle(tick) and self.delivered.item() == 1

    def steer(self, tick: int, pilot: PilotDemand | None, sensed: Records, demand: Array, warnings: list[str]) -> None:
        """`sensed` holds its estimate alone."""
        name, estimate = self._vehicle.name, sensed[0]
        known = estimate["known"].tolist()
        sticks, steps = (pilot.axes, complex(*pilot.step.tolist())) if pilot else (_CENTERED, 0j)
        if tick <= self.let_go_until.item() or self._driven:
            self.autopilots.release()
            self._fin_pilot.release()
        if pilot and not pilot.armed:
            self._stand_down(tick, pilot, known, demand, warnings)
            return
        engaged = self._engaged(tick, pilot.toggles.tolist() if pilot else [], known, warnings)
        if steps and not engaged[STATION]:
            warnings.append(f"{name}: step moves need station keeping on")
        kind, asked = self._in_command(tick, sticks, warnings)
        if tick < self._spooled_at.item():
            asked = asked * (1 - (self._spooled_at.item() - tick) / self._spool_ticks)
        if kind != "pilot":
            self.autopilots.release()
        if kind != "velocity":
            self.autopilots.release_velocity()
        if len(self.fins):
            self._turn_fins(tick, kind, asked, sticks, engaged, estimate)
            if self._fin_pilot.is_adrift(estimate) and not self.selector.is_starting(tick):
                warnings.append(f"{name}: it has too little way on for its fins to hold a heading or a depth")
        if kind == "thrusters":
            demand[:], self.delivered[0], self.wrench = asked, 1.0, _CENTERED
            return
        lacking = self._unpushed if kind == "wrench" else self._uncontrolled  # fins take no wrench
        if lacking and (missing := [AXES[axis] for axis in lacking if asked[axis] != 0]):
            warnings.append(f"{name}: its thrusters cannot control {' or '.join(missing)}")
        saturated = self.delivered.item() < SATURATED_BELOW
        if kind == "pilot":
            self.wrench = np.empty(6)
            self.autopilots.fly(asked, steps, sum(compress(_BITS, engaged)), sensed, saturated, self.wrench)
        elif kind == "velocity":
            self.wrench = self._follow_velocity(tick, asked, sensed, saturated, warnings)
        else:
            self.wrench = asked
        if not self._allocates:
            demand[:] = self._commands["thrusters"] * (tick < self._expires[0])
            return
        thrust_n, share = self._allocator.allocate(self.wrench)
        demands_for(self._thrusters, thrust_n, demand)
        self.delivered[0] = share
        if share < SATURATED_BELOW:
            warnings.append(f"{name}: thrusters saturated; the wrench keeps its direction but is scaled down")

    def _follow_velocity(
        self, tick: int, wanted: Array, sensed: Records, saturated: bool, warnings: list[str]
    ) -> Array:
        wrench = self.autopilots.follow_velocity(wanted, sensed, saturated)
        if sensed[0]["known"][KNOWN.index("velocity")]:
            return wrench
        if not self.selector.is_starting(tick):
            warnings.append(f"{self._vehicle.name}: no DVL has bottom lock, so cmd_vel's surge and sway are open loop")
        return with_losses(wrench, wanted, self._thrusters, self._allocator)

    def _stand_down(
        self, tick: int, pilot: PilotDemand, known: list[float], demand: Array, warnings: list[str]
    ) -> None:
        """Disarmed, it obeys nobody. Its autopilots stay selected, and will hold wherever it is when it is armed."""
        commanded = tick < max(*self._expires[int(not self._allocates) :].tolist(), self._fins_expire.item())
        if commanded or pilot.axes.any() or not np.isnan(self._goals).all():
            warnings.append(f"{self._vehicle.name}: it is disarmed, so its thrusters and fins take no commands")
        self.selector.step(tick, pilot.toggles.tolist(), known, warnings)
        self.autopilots.release()
        self.autopilots.release_velocity()
        self._fin_pilot.release()
        self._goals[:], self._driven, self._spooled_at[0] = np.nan, False, tick + self._spool_ticks
        demand[:], self.fins[:], self.delivered[0], self.wrench = 0.0, 0.0, 1.0, _CENTERED

    def _engaged(self, tick: int, toggles: list[float], known: list[float], warnings: list[str]) -> list[float]:
        """A set point that has been given switches its autopilot on, and is handed to it once that flies."""
        goals = [(slot, goal) for slot, goal in enumerate(self._goals.tolist()) if not math.isnan(goal)]
        for slot, _ in goals:
            self.selector.switch_on(_GOAL_LOOPS[slot][0], tick, known)
        engaged = self.selector.step(tick, toggles, known, warnings)
        for slot, goal in goals:
            autopilot, axis = _GOAL_LOOPS[slot]
            holder = self._fin_pilot if self._fin_pilot.holds[axis] else self.autopilots
            if engaged[autopilot] and tick > self.let_go_until[0]:
                holder.set_point[axis], self._goals[slot] = goal, np.nan
                if axis == HEAVE:
                    holder.hold_depth()
            elif not self.selector.engaged[autopilot]:
                self._goals[slot] = np.nan
        return engaged

    def _in_command(self, tick: int, sticks: Array, warnings: list[str]) -> tuple[str, Array]:
        """Where a user's node allocates, `thrusters/cmd` is its answer and takes no part in this."""
        kind, name = None, self._vehicle.name
        for slot, expires in enumerate(self._expires.tolist()):
            if tick < expires:
                kind = kind or (_BY_PRIORITY[slot] if slot or self._allocates else None)
            elif tick == expires and self._watched[slot]:
                warnings.append(f"{name}: no {_TOPICS[_BY_PRIORITY[slot]]} for {STALE_AFTER_S} s, so it is dropped")
        if self._driven:
            self._driven = False
            return "thrusters", np.zeros(len(self._thrusters))
        if kind is None or any(sticks.tolist()):
            return "pilot", sticks
        return kind, self._commands[kind]

    def _turn_fins(
        self, tick: int, kind: str, asked: Array, sticks: Array, engaged: list[float], estimate: Record
    ) -> None:
        """The fins' autopilots go on whoever drives the propeller."""
        if tick < self._fins_expire[0] and not sticks.any():
            self.fins[:] = self._fin_command
            self._fin_pilot.release()
            return
        if kind == "velocity":
            handling, sticks = self._vehicle.model.handling, np.zeros(6)
            sticks[[HEAVE, YAW]] = asked[[HEAVE, YAW]] / (
                handling.climb_rate_m_s,
                math.radians(handling.turn_rate_deg_s),
            )
        self.fins[:] = self._fin_pilot.angles_rad(asked if kind == "pilot" else sticks.clip(-1, 1), engaged, estimate)
