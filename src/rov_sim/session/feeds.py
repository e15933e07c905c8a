"""The public topics: which signal each is made from, and how often."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.link import Topic
from rov_sim_core.signals import FORCES, PlantState, Signal, TetherState
from rov_sim_core.wire import cdr, messages, topics
from rov_sim_core.wire.messages import WORLD_FRAME, Transform
from rov_sim_geometry.arms import link_frames
from rov_sim_geometry.urdf import urdf

ODOM_FRAME = "odom"
_HERE, _UNTURNED = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0)


@dataclass(frozen=True)
class Feed:
    topic: Topic
    source: type[Signal]
    every: int
    """In ticks."""
    encode: Callable[[int, Any], bytes]
    """From the time in nanoseconds, and the signal."""


def feeds(scenario: Scenario, source: type[Signal]) -> list[Feed]:
    return [feed for feed in _all_feeds(scenario) if feed.source is source]


def fixed_messages(scenario: Scenario) -> dict[Topic, bytes]:
    """Sent once, and latched."""
    fixed: list[Transform] = [
        (WORLD_FRAME, ODOM_FRAME, _HERE, _UNTURNED),
        (WORLD_FRAME, f"{WORLD_FRAME}_ned", _HERE, frames.ENU_TO_NED_XYZW),
    ]
    descriptions = {}
    for vehicle, names in zip(scenario.vehicles, topics.vehicle_topics(scenario), strict=True):
        fixed.append((scenario.frame(vehicle), scenario.frame(vehicle, "base_link_fsd"), _HERE, frames.FLU_TO_FRD_XYZW))
        descriptions[names.robot_description] = cdr.encode(
            topics.TEXT, urdf(vehicle.model, scenario.frame(vehicle, ""))
        )
    return {topics.TF_STATIC: messages.transforms(0, fixed)} | descriptions


def public_topics(scenario: Scenario) -> list[Topic]:
    """All that a session publishes for others, and that a replay publishes again."""
    descriptions = [names.robot_description for names in topics.vehicle_topics(scenario)]
    fed = [feed.topic for feed in _all_feeds(scenario)]
    return [topics.CLOCK, topics.TF_STATIC, topics.DIAGNOSTICS, *descriptions, *fed]


def recorded_topics(scenario: Scenario) -> list[Topic]:
    return [topics.MANIFEST, topics.LATCH, topics.SNAPSHOT, topics.SUMMARY, *public_topics(scenario)]


def _all_feeds(scenario: Scenario) -> Iterator[Feed]:
    rates = scenario.topics
    state, display, forces = (scenario.ticks(1 / hz) for hz in (rates.state_hz, rates.display_hz, rates.forces_hz))
    vehicles = [_VehicleFeeds(scenario, index) for index in range(len(scenario.bodies))]

    def transforms(time_ns: int, plant: PlantState) -> bytes:
        return messages.transforms(time_ns, (pose for vehicle in vehicles for pose in vehicle.transforms(plant)))

    yield Feed(topics.TF, PlantState, display, transforms)
    for loose, own in zip(scenario.objects, vehicles[len(scenario.vehicles) :], strict=True):
        yield Feed(topics.odometry(loose), PlantState, display, own.odometry)
    for index, (vehicle, names) in enumerate(zip(vehicles, topics.vehicle_topics(scenario), strict=False)):
        yield Feed(names.odom, PlantState, state, vehicle.odometry)
        yield Feed(names.accel, PlantState, state, vehicle.acceleration)
        yield Feed(names.joint_states, PlantState, display, vehicle.joints)
        yield Feed(names.thrusters_state, PlantState, display, vehicle.thrusters)
        for kind, topic in names.forces.items():
            yield Feed(topic, PlantState, forces, partial(vehicle.force, FORCES.index(kind)))
        if index in scenario.tethered:
            yield Feed(
                names.tether_points, TetherState, forces, partial(_tether_points, scenario.tethered.index(index))
            )
            yield Feed(names.tether_status, TetherState, forces, partial(_tether_status, scenario, index))


def _tether_status(scenario: Scenario, index: int, time_ns: int, tether: TetherState) -> bytes:
    name, line = scenario.vehicles[index].name, scenario.tethered.index(index)
    values = {key: f"{value:z.6g}" for key, value in tether.readings_of(line).items()}
    values |= {"latched": f"{tether.latched[index]:g}", "dead": f"{tether.dead[index]:g}"}
    values |= {f"wraps/{structure}": str(count) for structure, count in scenario.site.named(tether.wraps[line]).items()}
    return messages.diagnostics(
        time_ns, name, [text for text in tether.warnings if text.startswith(f"{name}: ")], values
    )


def _tether_points(line: int, time_ns: int, tether: TetherState) -> bytes:
    return messages.tether_cloud(time_ns, tether.nodes_of(line))


class _VehicleFeeds:
    def __init__(self, scenario: Scenario, index: int) -> None:
        vehicle = scenario.bodies[index]
        self._index, self._frame, self._prefix = index, scenario.frame(vehicle), scenario.frame(vehicle, "")
        self._joints, self._thrusters = scenario.joint_slices[index], scenario.thruster_slices[index]
        self._joint_names, self._links = list(vehicle.model.joints), link_frames(vehicle.model)
        self._thruster_names = [thruster.name for thruster in vehicle.model.thrusters]
        propellers = [thruster.propeller for thruster in vehicle.model.thrusters]
        self._top_rad_s = np.array([propeller.max_rpm * np.pi / 30 if propeller else 0.0 for propeller in propellers])

    def odometry(self, time_ns: int, plant: PlantState) -> bytes:
        return messages.odometry(time_ns, self._frame, plant.pose[self._index], plant.twist[self._index])

    def acceleration(self, time_ns: int, plant: PlantState) -> bytes:
        return messages.acceleration(time_ns, self._frame, plant.acceleration[self._index])

    def force(self, kind: int, time_ns: int, plant: PlantState) -> bytes:
        return messages.wrench(time_ns, self._frame, plant.forces[self._index, kind])

    def joints(self, time_ns: int, plant: PlantState) -> bytes:
        own = (values[self._joints] for values in (plant.joint_position, plant.joint_velocity, plant.joint_effort))
        return messages.joint_state(time_ns, self._joint_names, *own)

    def thrusters(self, time_ns: int, plant: PlantState) -> bytes:
        rotor, thrust_n = plant.rotor[self._thrusters], plant.thrust_n[self._thrusters]
        return messages.joint_state(time_ns, self._thruster_names, rotor, rotor * self._top_rad_s, thrust_n)

    def transforms(self, plant: PlantState) -> Iterator[Transform]:
        pose, positions = plant.pose[self._index], plant.joint_position[self._joints]
        yield ODOM_FRAME, self._frame, pose[:3], pose[3:]
        for link in self._links:
            yield self._prefix + link.parent, self._prefix + link.name, *link.pose(positions)
