"""What a speed costs in the thrusters themselves, for `cmd_vel` where no DVL can close the loop."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, add, add_scaled, cross, dot, load
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.thrusters import demands_for, rotor_target, thrust_and_torque

_ROUNDS = 4
"""The losses go as the root of the thrust, so each round leaves under half of what was missing."""


def with_losses(wrench: Array, twist: Array, thrusters: Records, allocator: Allocator) -> Array:
    """`wrench`, with the surge and sway added that the thrusters lose as they move at `twist` through the water."""
    asked, demand = wrench.copy(), np.empty(len(thrusters))
    for _ in range(_ROUNDS):
        thrust_n, _ = allocator.allocate(asked)
        demands_for(thrusters, thrust_n, demand)
        lost_n = np.array(_lost_n(thrusters, thrust_n, demand, twist))
        asked[:2] = wrench[:2] + lost_n[:2] * allocator.controls[:2]
    return asked


@kernel
def _lost_n(thrusters: Records, thrust_n: Array, demand: Array, twist: Array) -> Vector:
    """To the inflow along each, and to the sideways momentum of the water that it draws."""
    lost = ZERO
    for i in range(len(thrusters)):
        thruster = thrusters[i]
        direction = load(thruster.direction, 0)
        inflow = add(load(twist, 0), cross(load(twist, 3), load(thruster.position, 0)))
        speed_m_s = dot(inflow, direction)
        given_n = thrust_and_torque(thruster, rotor_target(thruster, demand[i]), speed_m_s)[0]
        drawn_kg_s = thruster.side_drag_s_m * math.sqrt(abs(given_n) * thruster.forward_n)
        lost = add_scaled(lost, thrust_n[i] - given_n, direction)
        lost = add_scaled(lost, drawn_kg_s, add_scaled(inflow, -speed_m_s, direction))
    return lost
