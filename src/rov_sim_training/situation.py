"""The world at the end of one tick, in the terms that exercises use."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.condition import Condition
from rov_sim_files.exercise import Rules
from rov_sim_files.fields import Vector
from rov_sim_files.objective import LookAt
from rov_sim_files.scenario import Scenario
from rov_sim_geometry.arms import ArmChain
from rov_sim_geometry.world import first_body_id, object_names
from rov_sim_messages.signals import TOUCHING_PARTS, PlantState, TetherState, ThrusterDemand
from rov_sim_messages.world_state import WorldState
from rov_sim_training.sight import ClearView, Sight

GRIPPER = TOUCHING_PARTS.index("gripper")
_RAMMING_M_S = 0.4
_LINE_READINGS = {"tether_out_m": "length_m", "bend_radius_m": "least_bend_radius_m"}


class Situation:
    def __init__(self, scenario: Scenario, clear_view: ClearView, rules: Rules | None) -> None:
        self.scenario, self._sight = scenario, Sight(scenario, clear_view)
        bars = rules.to_be_gripped if rules else {one.name for one in scenario.site.structures if one.pipe_m}
        self._to_be_gripped = bars | {thing.name for thing in scenario.objects}
        self.names, self.first_body = object_names(scenario), first_body_id(scenario)
        self._indices: dict[str | None, int] = {body.name: index for index, body in enumerate(scenario.bodies)}
        self._handles = [np.array(getattr(body, "handle_m", (0.0, 0.0, 0.0))) for body in scenario.bodies]
        self._lines = {vehicle: line for line, vehicle in enumerate(scenario.tethered)}
        self._valves = {scenario.index_of(valve.name): row for row, valve in enumerate(scenario.valves)}
        self.grippers = [(owner, arm.name) for owner, arm in scenario.grippers]
        model = scenario.vehicles[0].model
        self._arms = {arm.name: ArmChain(model, arm) for arm in model.arms if arm.grip}
        self._thrusters = scenario.thruster_slices
        self.turns = 0.0
        """The first vehicle's, as the journal counts them."""

    def update(self, tick: int, signals: Mapping[type, Any]) -> None:
        self.tick, self.signals = tick, signals
        self.plant: PlantState = signals[PlantState]
        self.tether: TetherState = signals[TetherState]

    @property
    def time_s(self) -> float:
        return self.scenario.time_ns(self.tick) / 1e9

    def index(self, name: str | None) -> int:
        """The first vehicle's, if there is no name."""
        return self._indices.get(name, 0)

    def rotation(self, body: int) -> Array:
        return frames.rotation_from_quaternion(self.plant.pose[body, 3:])

    def velocity(self, body: int) -> Array:
        return self.rotation(body) @ self.plant.twist[body, :3]

    def yaw_rad(self) -> float:
        x, y, z, w = self.plant.pose[0, 3:].tolist()
        return math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))

    def point(self, position_m: Vector, of: str | None) -> Array:
        if of is None:
            return np.array(position_m)
        body = self.index(of)
        return self.plant.pose[body, :3] + self.rotation(body) @ self._handles[body] + position_m

    def valve(self, name: str | None) -> tuple[float, float]:
        """Its angle in degrees, and its torque."""
        angle, torque = self.plant.valves[self._valves[self.index(name)]].tolist()
        return math.degrees(angle), torque

    def held(self, firmly: bool = False) -> dict[str, str]:
        """What each of the first vehicle's arms holds."""
        return {
            arm: self.names[int(thing)]
            for (owner, arm), (thing, slipping, *_) in zip(self.grippers, self.plant.grips.tolist(), strict=True)
            if owner == 0 and thing and not (firmly and slipping)
        }

    def jaws(self, arm: str | None) -> list[Array]:
        """The point between the fingers of one of the first vehicle's arms, or of each."""
        tools = [chain.reach(self.plant.joint_position)[0] for name, chain in self._arms.items() if arm in (None, name)]
        return [self.plant.pose[0, :3] + self.rotation(0) @ tool for tool in tools]

    def sees(self, point: Array, look: LookAt) -> bool:
        if math.dist(point, self.plant.pose[0, :3]) > look.range_m + 2 * max(self.scenario.vehicles[0].model.size_m):
            return False
        return self._sight.sees(WorldState.of(self.scenario, self.tick, self.signals), point, look)

    def meets(self, conditions: Iterable[Condition]) -> bool:
        for one in conditions:
            value = self.measure(one)
            if (one.above is not None and value <= one.above) or (one.below is not None and value >= one.below):
                return False
        return True

    def measure(self, condition: Condition) -> float:
        plant, body = self.plant, self.index(condition.of)
        match condition.quantity:
            case "impact_m_s":
                return max((speed_m_s for *_, speed_m_s in self.bumps(body)), default=0.0)
            case "contact_n":
                return float(sum(force_n for *_, force_n, _ in self.bumps(body)))
            case "depth_m":
                return -plant.pose.item(body, 2)
            case "altitude_m":
                return plant.pose.item(body, 2) - self.scenario.ocean.terrain.height_at(plant.pose[body, :3])
            case "speed_m_s":
                return math.hypot(*plant.twist[body, :3].tolist())
            case "tilt_deg":
                return math.degrees(2 * math.asin(min(math.hypot(*plant.pose[body, 3:5].tolist()), 1.0)))
            case "distance_m":
                return math.dist(plant.pose[body, :3].tolist(), condition.point_m or ())
            case "held":
                thing = self.names.index(condition.of) if condition.of else self.first_body
                return float(thing in plant.grips[:, 0].tolist())
            case "thrust":
                return max(map(abs, plant.rotor[self._thrusters[body]].tolist()), default=0.0)
            case "autopilots":
                return float(sum(self.signals[ThrusterDemand].engaged[body].tolist()))
            case "grip_load_n":
                grips = zip(self.grippers, plant.grips.tolist(), strict=True)
                own = (row[2] for (owner, _), row in grips if body in (owner, row[0] - self.first_body))
                return max(own, default=0.0)
            case "valve_deg":
                return self.valve(condition.of)[0]
            case "valve_torque_n_m":
                return abs(self.valve(condition.of)[1])
            case "latched":
                return self.tether.latched.item(body)
            case "turns" if body == 0:
                return abs(self.turns)
            case "wraps":
                return float(sum(map(abs, self.tether.wraps[self._lines[body]].tolist())))
        readings = self.tether.readings_of(self._lines[body])
        return abs(readings[_LINE_READINGS.get(condition.quantity, condition.quantity)])

    def bumps(self, body: int) -> list[list[float]]:
        """The body's rows of the contacts, less those of a proper grab."""
        rows = self.plant.contacts.tolist()
        gripped = {(other - self.first_body, own + self.first_body) for own, part, other, *_ in rows if part == GRIPPER}
        return [row for row in rows if row[0] == body and (body, row[2]) not in gripped and not self._is_a_grab(row)]

    def _is_a_grab(self, contact: list[float]) -> bool:
        """Fingers on what they hold; or on what is there to be gripped, unless the vehicle rams it."""
        body, part, other, *_ = contact
        if part != GRIPPER:
            return False
        if other in self.plant.grips[:, 0].tolist():
            return True
        speed_m_s = math.hypot(*self.plant.twist[int(body), :3].tolist())
        return self.names[int(other)] in self._to_be_gripped and speed_m_s < _RAMMING_M_S
