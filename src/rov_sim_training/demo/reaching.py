"""Joint rates that bring a gripper to a place, or turn a valve with it."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.arm import Arm
from rov_sim_files.demonstration import DemoStep
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import ArmChain
from rov_sim_training.situation import Situation

Rates = dict[str, float]
_GAIN = 1.5
_TURN_RAD_S, _VALVE_RAD_S = math.radians(25), math.radians(20)
_LINED_UP_RAD, _TURNED_DEG = math.radians(1.5), 1.0
_LOOK_AHEAD_S = 0.3


class Reaching:
    def __init__(self, vehicle: Vehicle, arm: Arm) -> None:
        self._arm = arm
        self._chain = ArmChain(vehicle, arm)
        self._names = list(vehicle.joints)
        self._dexterous = len(self._chain.joints) >= 6

    def gripping(self, now: Situation, opening: bool) -> tuple[Rates, bool]:
        """And whether the fingers have stopped."""
        fingers = {self._chain.all_joints[index]: sense for index, sense in self._arm.grip.items()}
        rates = {self._names[joint]: sense if opening else -sense for joint, sense in fingers.items()}
        return rates, bool(np.abs(now.plant.joint_velocity[list(fingers)]).max() < 0.02)

    def towards(self, now: Situation, step: DemoStep) -> tuple[Rates, bool]:
        """And whether it is there."""
        assert step.reach_m
        tool, rotation, jacobian = self._in_the_world(now)
        point = tool
        if load := now.index(now.held().get(self._arm.name)):
            point = now.position(load)
            rotation = now.rotation(load)
        gap = now.point(step.reach_m, step.of) - point
        turn = np.zeros(3)
        if step.pointing:
            turn = frames.rotation_vector(frames.quaternion_from_rotation(_level(step.pointing) @ rotation.T))
        spin = _at_most(_GAIN * turn, _TURN_RAD_S)
        velocity = _at_most(_GAIN * gap, step.speed_m_s or 0.15) + np.cross(spin, tool - point)
        hull_spin = now.rotation(0) @ now.plant.twist[0, 3:]
        carried = now.velocity(0) + np.cross(hull_spin, tool - now.position(0))
        lined_up = np.linalg.norm(turn) < _LINED_UP_RAD or not self._dexterous
        there = bool(np.linalg.norm(gap) < (step.within_m or 0.01) and lined_up)
        return self._rates(now, jacobian, velocity - carried, spin - hull_spin), there

    def turning(self, now: Situation, step: DemoStep) -> tuple[Rates, bool]:
        """The gripper goes round the stem from wherever it holds, so that the two do not fight."""
        assert step.turn_deg is not None
        body = now.index(step.of)
        tool, _, jacobian = self._in_the_world(now)
        left_deg = step.turn_deg - now.valve(step.of).angle_deg
        valve = now.scenario.objects[body - len(now.scenario.vehicles)].valve
        assert valve
        spin = _at_most(now.rotation(body) @ frames.unit(valve.axis) * _GAIN * math.radians(left_deg), _VALVE_RAD_S)
        velocity = np.cross(spin, tool - now.position(body))
        return self._rates(now, jacobian, velocity, spin), abs(left_deg) < _TURNED_DEG

    def _in_the_world(self, now: Situation) -> tuple[Array, Array, Array]:
        tool, rotation, jacobian = self._chain.reach(now.plant.joint_position)
        hull = now.rotation(0)
        return now.position(0) + hull @ tool, hull @ rotation, np.vstack([hull @ jacobian[:3], hull @ jacobian[3:]])

    def _rates(self, now: Situation, jacobian: Array, velocity: Array, spin: Array) -> Rates:
        """Damped least squares, without the joints that would run into their stops."""
        chain = self._chain
        weights = np.repeat([1.0, 0.5 if self._dexterous else 0.03], 3)
        positions = now.plant.joint_position[chain.joints]
        free = np.ones(len(chain.joints))
        for _ in range(len(free) + 1):
            matrix = weights[:, None] * jacobian * chain.top_rates * free
            rates = np.linalg.solve(
                matrix.T @ matrix + 1e-5 * np.eye(len(free)), matrix.T @ (weights * [*velocity, *spin])
            )
            rates /= max(np.abs(rates).max(initial=0.0), 1.0)
            ahead = positions + rates * chain.top_rates * _LOOK_AHEAD_S
            stopped = np.where(rates > 0, ahead > chain.limits[:, 1], ahead < chain.limits[:, 0]) & (free > 0)
            if not stopped.any():
                break
            free[stopped] = 0.0
        return {self._names[joint]: rate for joint, rate in zip(chain.joints, rates.tolist(), strict=True)}


def _level(direction: tuple[float, float, float]) -> Array:
    """The rotation whose x lies that way, and whose y is level."""
    east, north, up = frames.unit(direction).tolist()
    return frames.rotation_from_rpy_deg(np.degrees([0.0, -math.asin(up), math.atan2(north, east)]))


def _at_most(vector: Array, size: float) -> Array:
    return vector / max(float(np.linalg.norm(vector)) / size, 1.0)
