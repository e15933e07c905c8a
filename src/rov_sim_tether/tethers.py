"""The tether component."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.errors import DivergenceError
from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import Signals_, State
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.signals import LINE_READINGS, NODE_COLUMNS, TETHER_BUTTONS, PilotDemand, PlantState, TetherState
from rov_sim_tether.bouncing import is_snap, move_bodies
from rov_sim_tether.coupling import add_loads, advance_with_bodies, loads_at
from rov_sim_tether.obstacles import Surroundings
from rov_sim_tether.records import NO_BODY
from rov_sim_tether.vehicle_tether import VehicleTether
from rov_sim_tether.wraps import axis_records, count_wraps

COUNT_WRAPS_EVERY_S = 0.2
_LENGTH = LINE_READINGS.index("length_m")


class Tethers:
    """Every line in the world."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, count, site = scenario, len(scenario.bodies), scenario.site
        surroundings = Surroundings(site, scenario.ocean.terrain) if scenario.tethered else None
        self._tethers = [VehicleTether(scenario, index, surroundings) for index in scenario.tethered if surroundings]
        self._by_name = {tether.name: tether for tether in self._tethers}
        self._axes, self._wraps_every = axis_records(site, scenario.ocean.terrain), scenario.ticks(COUNT_WRAPS_EVERY_S)
        self._wraps, self._points = np.zeros((len(self._tethers), len(site.structures))), np.zeros((count, 3))
        for tether in self._tethers:
            self._points[tether.index] = tether.ends["point"][1]
        self._carried = any(tether.carrier != NO_BODY for tether in self._tethers)
        self._unpowered: list[int] = []
        self._start = self.save()

    def reset(self, seed: int) -> TetherState:
        count, step_s = len(self._points), self._scenario.step_s
        poses = np.array([body.start_pose for body in self._scenario.bodies])
        at_rest, immovable = np.zeros((count, 6)), np.tile(1e-6 * np.eye(6), (count, 1, 1))
        self.restore(self._start)
        for tether in self._tethers:  # a trial step compiles the kernels before the clock starts
            tether.line.wind(0.0, 1.0, step_s)
            tether.line.feel(0.0, 0.0)
            bodies = poses, at_rest, at_rest, immovable, at_rest.copy()
            for _ in tether.line.in_pieces(step_s, 1):
                advance_with_bodies(*tether.line.solver_arguments, step_s, tether.ends, *bodies, step_s, False)
                move_bodies(poses.copy(), at_rest.copy(), *bodies[2:], step_s)
            is_snap(0.0, 0.0, 0.0, step_s)
        self.restore(self._start)
        for tether in self._tethers:
            tether.line.sea.reseed(seed)
        unsettled = [tether.name for tether in self._tethers if not tether.line.settled]
        warnings = [f"{name}: its tether starts near equilibrium, not in it" for name in unsettled]
        self._at_start = self._output(0, self._latest_loads(), at_rest, poses, warnings)
        return self._at_start

    def step(self, tick: int, signals: Signals_) -> TetherState:
        inputs: Inputs = signals[Inputs]
        if not (self._tethers or inputs.faults):
            return self._at_start
        plant: PlantState = signals[PlantState]
        pilot: PilotDemand = signals[PilotDemand]
        self._unpowered = [self._scenario.index_of(str(fault.vehicle)) for fault in inputs.faults_of("blackout")]
        for demand in inputs.demands:
            if demand.kind in ("winch", "latch"):
                self._by_name[demand.vehicle].take(tick, demand)
        if inputs.placements:
            plant = self._after_placing(plant, inputs, (tick - 1) * self._scenario.step_s)
        loads, warnings, dead = self._latest_loads(), [], self._dead() if self._carried else None
        lead = np.zeros(loads.shape)
        for tether in self._tethers:
            for button in compress(TETHER_BUTTONS, pilot.tether_buttons.tolist()) if tether.index == 0 else ():
                tether.press(button)
            stick = pilot.winch.item() if tether.index == 0 else 0.0
            tether.suffer(tick, inputs)
            powered = dead is None or tether.carrier == NO_BODY or not dead[tether.carrier]
            for text in tether.step(tick, stick, powered, plant, loads, lead):
                warnings.append(f"{tether.name}: {text}")
        return self._output(tick, loads, lead, plant.pose, warnings)

    def save(self) -> State:
        state = State({}, {"wraps": self._wraps.copy()})
        for tether in self._tethers:
            own = tether.save()
            state.physical.update({f"{tether.name}/{key}": values for key, values in own.physical.items()})
            state.cache.update({f"{tether.name}/{key}": values for key, values in own.cache.items()})
        return state

    def restore(self, state: State) -> None:
        self._wraps[:], self._unpowered = state.cache["wraps"], []
        for tether in self._tethers:
            tether.restore(state.under(f"{tether.name}/"))

    def _after_placing(self, plant: PlantState, inputs: Inputs, time_s: float) -> PlantState:
        pose, twist, free = plant.pose.copy(), plant.twist.copy(), plant.free_acceleration.copy()
        moved = [self._scenario.index_of(one.body) for one in inputs.placements]
        for index, one in zip(moved, inputs.placements, strict=True):
            pose[index], twist[index], free[index] = one.pose, one.twist, 0.0
        for tether in self._tethers:
            if tether.index in moved or tether.carrier in moved:
                tether.lay_again(pose, time_s)
        return replace(plant, pose=pose, twist=twist, free_acceleration=free)

    def _dead(self) -> Array:
        """Power comes down the whole chain, so a break or a blackout kills every vehicle below it."""
        dead = np.zeros(len(self._points))
        below = [tether.index for tether in self._tethers if tether.line.record["parted"]] + self._unpowered
        while below:
            dead[below] = 1.0
            below = [tether.index for tether in self._tethers if tether.carrier in below and not dead[tether.index]]
        return dead

    def _latest_loads(self) -> Array:
        loads = np.zeros((len(self._points), 6))
        for tether in self._tethers:
            add_loads(tether.ends, tether.line.hulls, 1.0, True, True, loads)
        return loads

    def _output(self, tick: int, loads: Array, lead: Array, poses: Array, warnings: list[str]) -> TetherState:
        force, moment = np.zeros((len(loads), 3)), np.zeros((len(loads), 3))
        dead, latched, dock_yaw = self._dead(), np.zeros(len(loads)), np.zeros(len(loads))
        readings, nodes = np.empty((len(self._tethers), len(LINE_READINGS))), []
        for row, tether in enumerate(self._tethers):
            points, readings[row], alarms = tether.read()
            if math.isnan(readings.item(row, _LENGTH)):
                raise DivergenceError("tether", tick * self._scenario.step_s, f"{tether.name}'s line is not finite")
            nodes.append(points)
            for text in alarms + ["the vehicle is dead"] * bool(dead.item(tether.index)):
                warnings.append(f"{tether.name}: {text}")
            latched[tether.index], dock_yaw[tether.index] = tether.panel["latched"], tether.panel["dock_yaw_rad"]
            if tick % self._wraps_every == 0:
                count_wraps(self._axes, tether.line.nodes, self._wraps[row])
        if self._tethers:
            loads_at(loads, poses, self._points, force, moment)
        counts = np.array(list(map(len, nodes)), dtype=float)
        joined = nodes[0] if len(nodes) == 1 else np.concatenate([np.empty((0, len(NODE_COLUMNS))), *nodes])
        return TetherState(
            *(force, self._points, moment, dead, latched, dock_yaw),
            *(readings, self._wraps.copy(), counts, joined, lead),
            warnings=tuple(warnings),
        )
