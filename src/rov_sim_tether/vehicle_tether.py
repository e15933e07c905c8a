"""One vehicle's tether, with its winch, its latch and what its pilot is told."""

import math
from contextlib import suppress

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Records
from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import State
from rov_sim_messages.inputs import STALE_AFTER_S, Demand, Inputs
from rov_sim_messages.signals import FORCES, PlantState
from rov_sim_tether.bouncing import is_snap, move_bodies
from rov_sim_tether.coupling import END, add_loads, advance_with_bodies
from rov_sim_tether.dock import relative_yaw_rad, why_not_caught
from rov_sim_tether.line import Holder, Line
from rov_sim_tether.obstacles import Surroundings, hull_obstacles
from rov_sim_tether.records import NO_BODY
from rov_sim_tether.static_shape import BlockedError

HULL_FRICTION = 0.3
_CONTACT, _TETHER = FORCES.index("contact"), FORCES.index("tether")
_PANEL = (
    "winch_m_s",
    "winch_expires",
    "winch_watched",
    "latch_wanted",
    "latched",
    "dock_yaw_rad",
    "yaw_rad",
    "turned_rad",
)


def _holders(scenario: Scenario, index: int, poses: Array) -> tuple[list[Holder], list[Array]]:
    """For each end, with the rotation of what it is on. `poses` are those of all bodies."""
    tether = scenario.vehicles[index].tether
    assert tether
    on = [poses[scenario.index_of(tether.top_on)] if tether.top_on else np.eye(7)[6], poses[index]]
    turns = [frames.rotation_from_quaternion(pose[3:]) for pose in on]
    ends = ((tether.top_m, tether.top_direction, -1), (tether.attachment_m, tether.attachment_direction, 1))
    return [
        Holder(pose[:3] + turn @ point, turn @ (leaves or (0, 0, usual)), bool(leaves))
        for pose, turn, (point, leaves, usual) in zip(on, turns, ends, strict=True)
    ], turns


def why_not_laid(scenario: Scenario, index: int, poses: Array, paid_out_m: float) -> str | None:
    """What stops a vehicle's tether from being laid afresh between bodies at these poses."""
    tether, holders = scenario.vehicles[index].tether, _holders(scenario, index, poses)[0]
    assert tether
    if (gap_m := float(np.linalg.norm(np.subtract(holders[0].position_m, holders[1].position_m)))) > paid_out_m:
        return f"its tether would span {gap_m:.1f} m, and {paid_out_m:.1f} m is out"
    around = Surroundings(scenario.site, scenario.ocean.terrain)
    try:
        Line(tether.model_copy(update={"route_m": ()}), scenario.ocean, around, holders, paid_out_m)
    except BlockedError as error:
        return f"its tether would pass through {error.structure}"
    return None


class VehicleTether:
    def __init__(self, scenario: Scenario, index: int, surroundings: Surroundings) -> None:
        vehicle = scenario.vehicles[index]
        assert vehicle.tether
        tether = self._tether = vehicle.tether
        self.name, self.index, self._step_s = vehicle.name, index, scenario.step_s
        self.carrier = scenario.index_of(tether.top_on) if tether.top_on else NO_BODY
        self._scenario, self._stale_ticks = scenario, scenario.ticks(STALE_AFTER_S)
        self.ends: Records = np.zeros(2, END)
        self.ends["body"], self.ends["point"] = (self.carrier, index), (tether.top_m, tether.attachment_m)
        holders, turns = _holders(scenario, index, np.array([body.start_pose for body in scenario.bodies]))
        try:
            line = self.line = Line(tether, scenario.ocean, surroundings, holders, tether.paid_out_m)
        except BlockedError as error:
            raise scenario.error(str(error), "vehicles", index, "tether") from None
        line.hulls = hull_obstacles([body.model for body in scenario.bodies], HULL_FRICTION)
        line.record["slip_at_n"] = self._slips_at_n = (tether.winch and tether.winch.max_tension_n) or math.inf
        self._jammed = False
        for side, (end, turn) in enumerate(zip(self.ends, turns, strict=True)):
            end["axis"], end["reference"] = line.record["axis"][side] @ turn, line.record["reference"][side] @ turn
            if end["body"] != NO_BODY:  # from a point inside the hull, the line is led out by whatever way it takes
                half, away = line.hulls["half"][end["body"]], np.abs(end["point"] - line.hulls["offset"][end["body"]])
                inside = np.all(away < half)
                line.hulls["exempt_m"][end["body"], side] = np.linalg.norm(half + away) if inside else 1e-9
        self._feel_ends(turns)
        pose = vehicle.start_pose
        self.panel = dict.fromkeys(_PANEL, 0.0) | {"yaw_rad": frames.twist_rad(pose[3:])}
        if tether.dock and tether.dock.latched:
            yaw_rad = relative_yaw_rad(scenario.vehicles[self.carrier].start_pose, pose)
            self.panel |= {"latch_wanted": 1.0, "latched": 1.0, "dock_yaw_rad": yaw_rad}

    def take(self, tick: int, demand: Demand) -> None:
        if demand.kind == "latch":
            self.panel["latch_wanted"] = float(demand.values[0] != 0)
        else:
            expires = float(tick + (1 if demand.once else self._stale_ticks))
            self.panel |= {
                "winch_m_s": demand.values[0],
                "winch_expires": expires,
                "winch_watched": float(not demand.once),
            }

    def lay_again(self, poses: Array, time_s: float) -> None:
        """Once a body at either end has been put somewhere else."""
        holders, turns = _holders(self._scenario, self.index, poses)
        self.line.targets[:] = np.array([holder.position_m for holder in holders])
        for side, (end, turn) in enumerate(zip(self.ends, turns, strict=True)):
            self.line.record["axis"][side], self.line.record["reference"][side] = (
                turn @ end["axis"],
                turn @ end["reference"],
            )
        with suppress(BlockedError):  # a near thing, since `why_not_laid` let it through: contact pushes it clear
            self.line.lay((), time_s)
        self._feel_ends(turns)

    def _feel_ends(self, turns: list[Array]) -> None:
        for end, turn, force_n in zip(self.ends, turns, self.line.end_force_n, strict=True):
            end["force"] = [*force_n, *np.cross(turn @ end["point"], force_n)]

    def press(self, button: str) -> None:
        if button == "latch" and self._tether.dock:
            self.panel["latch_wanted"] = 1.0 - self.panel["latch_wanted"]
        elif button == "zero_turns":
            self.panel["turned_rad"] = 0.0

    def suffer(self, tick: int, inputs: Inputs) -> None:
        """Before a step. A jammed winch neither turns nor gives line."""
        self.line.sea.shift(inputs.current_shift, (tick - 1) * self._step_s)
        if inputs.faults or self._jammed:
            self._jammed = any(fault.vehicle == self.name for fault in inputs.faults_of("winch_jam"))
            self.line.record["slip_at_n"] = math.inf if self._jammed else self._slips_at_n
            for fault in inputs.faults_of("tether_parted"):
                if fault.vehicle == self.name:
                    self.line.part(fault.at_m or 0.0)

    def step(self, tick: int, stick: float, powered: bool, plant: PlantState, loads: Array, lead: Array) -> list[str]:
        """Returns warnings. Without `powered`, the winch and the latch stay as they are.

        It replaces its own part of `loads`, and adds to `lead`, which `TetherState` describes.
        """
        tether, line, panel, warnings = self._tether, self.line, self.panel, list[str]()
        yaw_rad = frames.twist_rad(plant.pose[self.index].tolist()[3:])
        panel["turned_rad"] -= frames.wrap_angle(yaw_rad - panel["yaw_rad"])
        panel["yaw_rad"] = yaw_rad
        self._move_top(tick)
        if tether.winch:
            limit = tether.winch.max_rate_m_s
            wanted = stick * limit if stick or tick >= panel["winch_expires"] else panel["winch_m_s"]
            if tick == panel["winch_expires"] and panel["winch_watched"] and panel["winch_m_s"]:
                warnings.append(f"no winch/cmd for {STALE_AFTER_S} s, so the winch stops")
            wanted *= powered and not self._jammed
            if self._jammed:
                line.record["payout_m_s"] = 0.0
            if wanted or line.record["payout_m_s"] or line.record["slipping"]:
                line.wind(min(max(wanted, -limit), limit), tether.winch.max_acceleration_m_s2, self._step_s)
        if tether.dock and powered and panel["latch_wanted"] != panel["latched"]:
            if not panel["latch_wanted"]:
                panel["latched"] = 0.0
            elif why := why_not_caught(tether.dock, plant, self.carrier, self.index):
                warnings.append(f"the latch is set, but has not caught: {why}")
            else:
                panel |= {"latched": 1.0, "dock_yaw_rad": relative_yaw_rad(*plant.pose[[self.carrier, self.index]])}
        line.feel(tick * self._step_s, self._step_s)
        if not self._advance(tick, plant, loads, lead):
            warnings.append("the tether's solve did not converge; its tension may be wrong")
        return warnings

    def _move_top(self, ticks: float) -> None:
        if motion := self._tether.top_motion:
            np.add(self._tether.top_m, motion.displacement(ticks * self._step_s), out=self.line.targets[0])

    def _advance(self, tick: int, plant: PlantState, loads: Array, lead: Array) -> bool:
        """In one step, or in pieces while it snaps. Returns whether that converged."""
        line, step_s, pieces = self.line, self._step_s, int(self.line.record["next_pieces"])
        may_cut = not (len(plant.contacts) and self._is_pinned(plant))
        if pieces and not may_cut:
            line.after_pieces(step_s, 0)
        if not (pieces and may_cut):
            bodies = plant.pose, plant.twist, plant.free_acceleration, plant.mobility
            pieces = advance_with_bodies(*line.solver_arguments, step_s, self.ends, *bodies, loads, step_s, may_cut)
        return self._advance_in_pieces(tick, pieces, plant, loads, lead) if pieces > 1 else bool(pieces)

    def _is_pinned(self, plant: PlantState) -> bool:
        """Whether something that a body touches bears most of the pull, so that the body cannot bounce on the line."""
        forces = [plant.forces[body, :, :3] for body in (self.carrier, self.index) if body != NO_BODY]
        return any(-own[_CONTACT] @ own[_TETHER] > 0.5 * own[_TETHER] @ own[_TETHER] for own in forces)

    def _advance_in_pieces(self, tick: int, pieces: int, plant: PlantState, loads: Array, lead: Array) -> bool:
        line, ends, piece_s, converged = self.line, self.ends, self._step_s / pieces, True
        bodies = plant.pose.copy(), plant.twist.copy(), plant.free_acceleration, plant.mobility
        wrenches = ends["force"], ends["moment"], line.hulls["wrench"]
        means = [np.zeros_like(values) for values in wrenches]
        for done in line.in_pieces(self._step_s, pieces):
            self._move_top(tick - 1 + done)
            stepped = advance_with_bodies(*line.solver_arguments, piece_s, ends, *bodies, loads, self._step_s, False)
            converged = converged and bool(stepped)
            move_bodies(*bodies, loads, piece_s)
            add_loads(ends, line.hulls, (1 - 2 * done + 1 / pieces) / pieces, True, True, lead)
            for mean, values in zip(means, wrenches, strict=True):
                mean += values / pieces
        add_loads(ends, line.hulls, -1.0, True, True, loads)
        for mean, values in zip(means, wrenches, strict=True):
            values[:] = mean
        add_loads(ends, line.hulls, 1.0, True, True, loads)
        swings = zip(line.record["trough_n"], line.record["peak_n"], ends["lightness"], strict=True)
        line.after_pieces(self._step_s, pieces if any(is_snap(*swing, self._step_s) for swing in swings) else 0)
        return converged

    def read(self) -> tuple[Array, Array, list[str]]:
        return self.line.read(self.panel["turned_rad"] / math.tau)

    def save(self) -> State:
        state, hulls = self.line.save(), self.line.hulls
        state.physical.update({f"panel/{key}": np.array(value) for key, value in self.panel.items()})
        state.cache.update({f"ends/{key}": self.ends[key].copy() for key in ("force", "moment", "lightness")})
        state.cache.update({f"hulls/{key}": hulls[key].astype(float) for key in ("wrench", "clear")})
        return state

    def restore(self, state: State) -> None:
        self.panel = {key: float(value) for key, value in state.under("panel/").physical.items()}
        for prefix, records in (("ends/", self.ends), ("hulls/", self.line.hulls)):
            for key, values in state.under(prefix).cache.items():
                records[key] = values
        self._jammed, self.line.record["slip_at_n"] = False, self._slips_at_n
        self.line.restore(state)
