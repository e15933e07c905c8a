"""Joint rates that move a gripper in a straight line."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.files.arm import Arm
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_geometry.arms import link_frames, link_poses

SPEED_PER_REACH = 0.1
"""Full stick moves the gripper by this share of the arm's length in a second."""
TURN_RATE_RAD_S = math.radians(25)
_DAMPING = 0.01
_MOST_MISS = 0.03
"""The share of the asked velocity by which it may stray, before it stops instead."""
_MOST_SLOWED = 2.0
"""Where its joints could give only half the speed, it is close to full stretch, and stops too."""
_LOOK_AHEAD_S = 0.15


class CartesianArm:
    """Position comes first. Whatever freedom is left turns the gripper, or keeps it from turning."""

    def __init__(self, vehicle: Vehicle, arm: Arm, step_s: float) -> None:
        self.name, names = arm.name, list(vehicle.joints)
        self.all_joints = [names.index(name) for name in arm.joint_names]
        self.joints = [joint for index, joint in enumerate(self.all_joints) if index not in arm.grip]
        self._links = [link for link in link_frames(vehicle) if link.arm == arm.name]
        by_name = {link.name: link for link in self._links}
        self._chain = [by_name[f"{names[self.joints[-1]]}_link"]] if self.joints else []
        while self._chain and self._chain[-1].parent in by_name:
            self._chain.append(by_name[self._chain[-1].parent])
        jaws = [link for link in self._links if self._chain and link.parent == self._chain[0].name]
        grasp = [link.origin + link.link.center for link in jaws] or [
            2 * np.array(link.link.center) for link in self._chain[:1]
        ]
        self._tool = np.mean(grasp or [np.zeros(3)], axis=0)
        """Between the jaws, in the last link's frame."""
        reach_m = sum(joint.link.length_m for joint in arm.joints)
        self._full = np.repeat([SPEED_PER_REACH * reach_m, TURN_RATE_RAD_S], 3)
        own = [vehicle.joints[names[joint]] for joint in self.joints]
        self._top, self._limits = (
            np.array([joint.max_rate for joint in own]),
            np.reshape([joint.limits for joint in own], (-1, 2)),
        )
        self._ahead_s = _LOOK_AHEAD_S + step_s

    def rates(self, sticks: Array, positions: Array) -> Array:
        """As shares of each joint's top rate. `sticks` is the gripper's motion in the hull's axes."""
        jacobian, free = self._jacobian(positions) * self._top / self._full[:, None], np.ones(len(self.joints))
        for _ in range(len(free) + 1):
            rates = _prioritised(jacobian * free, sticks)
            slowed = max(np.abs(rates).max(initial=0.0), 1.0)
            ahead = positions[self.joints] + rates / slowed * self._top * self._ahead_s
            stopped = np.where(rates > 0, ahead > self._limits[:, 1], ahead < self._limits[:, 0]) & (free > 0)
            if not stopped.any():
                break
            free[stopped] = 0.0
        miss = np.linalg.norm(jacobian[:3] @ rates - sticks[:3])
        return rates / slowed * (miss <= _MOST_MISS * np.linalg.norm(sticks) and slowed < _MOST_SLOWED)

    def _jacobian(self, positions: Array) -> Array:
        poses, jacobian = link_poses(self._links, positions, np.zeros(3), np.eye(3)), np.zeros((6, len(self.joints)))
        for link in self._chain:
            if link.joint and link.index in self.joints:
                (origin, rotation), (wrist, turned) = poses[link.name], poses[self._chain[0].name]
                axis, lever = link.ratio * rotation @ link.axis, wrist + turned @ self._tool - origin
                column = [*axis, 0, 0, 0] if link.joint.slides else [*np.cross(axis, lever), *axis]
                jacobian[:, self.joints.index(link.index)] += column
        return jacobian


def _prioritised(jacobian: Array, sticks: Array) -> Array:
    """Damped least squares for the position, then for the turn within its null space."""

    def inverse(matrix: Array, damping: float) -> Array:
        return matrix.T @ np.linalg.inv(matrix @ matrix.T + damping**2 * np.eye(3))

    moving, turning = jacobian[:3], jacobian[3:]
    rates = inverse(moving, _DAMPING) @ sticks[:3]
    spare = np.eye(jacobian.shape[1]) - np.linalg.pinv(moving, rcond=1e-6) @ moving
    # Far more damping here: a joint that hardly turns the gripper must not be raced to do so. Going round
    # again takes out the error that this leaves in the joints that do turn it.
    second = inverse(turning @ spare, 5 * _DAMPING)
    for _ in range(3):
        rates = rates + second @ (sticks[3:] - turning @ rates)
    return rates
