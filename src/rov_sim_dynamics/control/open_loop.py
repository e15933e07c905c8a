"""What a speed costs in the thrusters themselves, for `cmd_vel` where no DVL can close the loop."""

import math

from rov_sim_core.arrays import Array, Rows
from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import ZERO, Vector, add, add_scaled, cross, dot, load
from rov_sim_dynamics.control.allocator import Allocator, allocate
from rov_sim_dynamics.thrusters import demands_for, rotor_target, thrust_and_torque

_ROUNDS = 4
"""The losses go as the root of the thrust, so each round leaves under half of what was missing."""


@kernel
def add_losses(wrench: Array, twist: Array, thrusters: Rows, allocator: Allocator, demand: Array) -> None:
    """Add the surge and sway that the thrusters lose as they move at `twist`. `demand` is working space."""
    surge, sway = wrench[0], wrench[1]
    for _ in range(_ROUNDS):
        allocate(allocator, wrench)
        demands_for(thrusters, allocator.thrust_n, demand)
        lost_n = _lost_n(thrusters, allocator.thrust_n, demand, twist)
        wrench[0] = surge + lost_n[0] * allocator.controls[0]
        wrench[1] = sway + lost_n[1] * allocator.controls[1]


@kernel
def _lost_n(thrusters: Rows, thrust_n: Array, demand: Array, twist: Array) -> Vector:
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
