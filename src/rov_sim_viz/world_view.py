"""The latest state of the world, as an observer hears it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.scenario import Deployment, Scenario
from rov_sim_geometry.arms import stowed
from rov_sim_geometry.world import unbroken
from rov_sim_messages.link import Topic
from rov_sim_messages.signals import NODE_COLUMNS
from rov_sim_messages.wire import cdr, edges, messages, topics

WARNING_SHOWN_S = 3.0


def watched_topics(scenario: Scenario, whole: bool = True) -> list[Topic]:
    """Without `whole`, only what the markers are made from."""
    watched = [topics.DIAGNOSTICS, topics.STATUS, *map(topics.odometry, scenario.objects)] if whole else []
    for vehicle, names in zip(scenario.vehicles, topics.vehicle_topics(scenario), strict=True):
        watched += [names.thrusters_state, *([names.tether_points] if vehicle.tether else [])]
        watched += [names.odom, names.joint_states, *([names.tether_status] if vehicle.tether else [])] if whole else []
    return watched


@dataclass
class VehicleView:
    deployment: Deployment
    pose: Array
    twist: Array
    joints: Array
    rotor: Array
    thrust_n: Array
    tether: Array | None = None
    """The `NODE_COLUMNS` of each node."""
    tether_status: dict[str, str] = field(default_factory=dict)

    @property
    def tether_pieces(self) -> list[Array]:
        return [] if self.tether is None else unbroken(self.tether)

    @property
    def tether_now(self) -> Array:
        """The line comes less often than the pose, so here its last metres are drawn to where the vehicle is."""
        if self.tether is None or not self.deployment.tether:
            return np.zeros((0, len(NODE_COLUMNS)))
        nodes, last = self.tether.copy(), self.tether[:, 5] == self.tether[-1, 5]
        gap = self.pose[:3] + self.rotation @ self.deployment.tether.attachment_m - nodes[-1, :3]
        nodes[last, :3] += gap * np.linspace(0, 1, last.sum())[:, None] ** 6
        return nodes

    @property
    def rotation(self) -> Array:
        return frames.rotation_from_quaternion(self.pose[3:])


class WorldView:
    def __init__(self, scenario: Scenario) -> None:
        self.time_ns, self.heard = 0, False
        self.values: dict[str, str] = {}
        """From every node's diagnostics."""
        self.status: dict[str, Any] = {}
        """As `/session/status` has it."""
        self._warnings: dict[str, int] = {}
        self.vehicles = [
            VehicleView(
                vehicle,
                vehicle.start_pose,
                np.zeros(6),
                stowed(vehicle.model),
                *np.zeros((2, len(vehicle.model.thrusters))),
            )
            for vehicle in scenario.vehicles
        ]
        self.objects = [
            VehicleView(Deployment.model_construct(**dict(body)), body.start_pose, np.zeros(6), *np.zeros((3, 0)))
            for body in scenario.objects
        ]
        self._objects = dict(zip(map(topics.odometry, scenario.objects), self.objects, strict=True))
        self._owners = {
            topic: (view, names)
            for view, names in zip(self.vehicles, topics.vehicle_topics(scenario), strict=True)
            for topic in (
                names.odom,
                names.joint_states,
                names.thrusters_state,
                names.tether_points,
                names.tether_status,
            )
        }

    @property
    def warnings(self) -> list[str]:
        return [text for text, time_ns in self._warnings.items() if self._is_recent(time_ns)]

    @property
    def marks_m(self) -> list[list[list[float]]]:
        """For each open objective that lies somewhere: a point, or a path."""
        return [one["marks_m"] for one in self.status.get("score", {}).get("objectives", ()) if one["marks_m"]]

    def update(self, arrived: Iterable[tuple[Topic, bytes]]) -> bool:
        """Returns whether anything came."""
        latest, any_came = {}, False
        for topic, data in arrived:
            any_came = self.heard = True
            if topic == topics.DIAGNOSTICS:
                self._take_diagnostics(cdr.decode(topic, data), cdr.time_ns_of(topic, data))
            else:
                latest[topic] = data
        for topic, data in latest.items():
            if topic == topics.STATUS:
                self.status = edges.decode_json(data)
                continue
            if loose := self._objects.get(topic):
                loose.pose, loose.twist = messages.read_odometry(cdr.decode(topic, data))
                continue
            (view, names), message = self._owners[topic], cdr.decode(topic, data)
            if topic == names.odom:
                view.pose, view.twist = messages.read_odometry(message)
            elif topic == names.joint_states and len(message.position) == len(view.joints):
                view.joints = message.position
            elif topic == names.thrusters_state and len(message.effort) == len(view.thrust_n):
                view.rotor, view.thrust_n = message.position, message.effort
            elif topic == names.tether_points:
                view.tether = messages.read_cloud(message)
            elif topic == names.tether_status:
                view.tether_status = {pair.key: pair.value for status in message.status for pair in status.values}
        self.time_ns = max((cdr.time_ns_of(*item) for item in latest.items()), default=self.time_ns)
        return any_came

    def _is_recent(self, time_ns: int) -> bool:
        """Not if the dive has been rewound to before it."""
        return -1e9 < self.time_ns - time_ns < WARNING_SHOWN_S * 1e9

    def _take_diagnostics(self, array: Any, time_ns: int) -> None:
        self._warnings = {text: heard for text, heard in self._warnings.items() if self._is_recent(heard)}
        for status in array.status:
            if status.hardware_id == "rov-sim":  # other programs publish here too
                self.values |= {pair.key: pair.value for pair in status.values}
                self._warnings |= dict.fromkeys(status.message.split("\n") if status.level else [], time_ns)
