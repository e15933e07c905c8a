"""Joint rates that move a gripper in a straight line."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.arm import Arm
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import ArmChain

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
        self.name, self._chain = arm.name, ArmChain(vehicle, arm)
        self.all_joints, self.joints = self._chain.all_joints, self._chain.joints
        reach_m = sum(joint.link.length_m for joint in arm.joints)
        self._full = np.repeat([SPEED_PER_REACH * reach_m, TURN_RATE_RAD_S], 3)
        self._top, self._limits = self._chain.top_rates, self._chain.limits
        self._ahead_s = _LOOK_AHEAD_S + step_s

    def rates(self, sticks: Array, positions: Array) -> Array:
        """As shares of each joint's top rate. `sticks` is the gripper's motion in the hull's axes."""
        jacobian = self._chain.reach(positions)[2] * self._top / self._full[:, None]
        free = np.ones(len(self.joints))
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
