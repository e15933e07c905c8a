"""The world at the end of one tick, in the terms that exercises use."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.condition import Condition
from rov_sim_core.files.fields import Vector
from rov_sim_core.files.imaging import Camera
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.moment import Moment
from rov_sim_core.signals import TOUCHING_PARTS, PlantState, TetherState, ThrusterDemand
from rov_sim_geometry.world import Layout, first_body_id, object_names

ClearView = Callable[[Array, Array], bool]
"""Whether no structure or seabed lies between two points."""
GRIPPER = TOUCHING_PARTS.index("gripper")
_OF_THE_PICTURE = 0.75
_LINE_READINGS = {"tether_out_m": "length_m", "bend_radius_m": "least_bend_radius_m"}


class Situation:
    def __init__(self, scenario: Scenario, clear_view: ClearView) -> None:
        self.scenario, self._clear_view, self._layout = scenario, clear_view, Layout(scenario)
        self.names, self.first_body = object_names(scenario), first_body_id(scenario)
        self._indices: dict[str | None, int] = {body.name: index for index, body in enumerate(scenario.bodies)}
        self._handles = [np.array(getattr(body, "handle_m", (0.0, 0.0, 0.0))) for body in scenario.bodies]
        self._lines = {vehicle: line for line, vehicle in enumerate(scenario.tethered)}
        self._valves = {scenario.index_of(valve.name): row for row, valve in enumerate(scenario.valves)}
        self.grippers = [(owner, arm.name) for owner, arm in scenario.grippers]
        self._cameras = [camera for owner, camera in scenario.fitted(Camera) if owner == 0]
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

    def sees(self, point: Array, range_m: float, camera: str | None) -> bool:
        if math.dist(point, self.plant.pose[0, :3]) > range_m + 2 * max(self.scenario.vehicles[0].model.size_m):
            return False
        moment = Moment.of(self.scenario, self.tick, self.signals)
        range_m = min(range_m, moment.visibility_m or self.scenario.ocean.visibility_m or math.inf)
        for one in self._cameras:
            if camera in (None, one.name) and (0, one.name) not in moment.blind:
                eye, rotation = self._layout.pose_of(moment, 0, one)
                ahead, port, up = ((point - eye) @ rotation).tolist()
                across = _OF_THE_PICTURE * ahead * math.tan(math.radians(one.horizontal_fov_deg) / 2)
                framed = abs(port) < across and abs(up) < across * one.size_px[1] / one.size_px[0]
                if framed and math.dist(point, eye) <= range_m and self._clear_view(eye, point):
                    return True
        return False

    def meets(self, conditions: Iterable[Condition]) -> bool:
        for one in conditions:
            value = self.measure(one)
            if (one.above is not None and value <= one.above) or (one.below is not None and value >= one.below):
                return False
        return True

    def measure(self, condition: Condition) -> float:
        plant, body = self.plant, self.index(condition.of)
        match condition.quantity:
            case "impact_m_s" | "contact_n":
                return self._touch(body, condition.quantity)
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

    def _touch(self, body: int, quantity: str) -> float:
        """A gripper is meant to touch things, so what it does is left out on both sides."""
        rows = self.plant.contacts.tolist()
        gripped = {(other - self.first_body, own + self.first_body) for own, part, other, *_ in rows if part == GRIPPER}
        counted = [row for row in rows if row[0] == body and row[1] != GRIPPER and (body, row[2]) not in gripped]
        if quantity == "contact_n":
            return float(sum(row[3] for row in counted))
        return float(max((row[4] for row in counted), default=0.0))
