"""Station keeping: a point that the sticks and step moves carry about, and the force that holds the vehicle to it."""

import math

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.files.vehicle import Handling

_BRAKING_SHARE = 0.25
"""Of the thrusters' force, for speeding the point up and slowing it down."""


class StationKeeping:
    """Horizontal vectors are complex numbers here: east and north, or ahead and to port."""

    def __init__(self, handling: Handling, loops: list[tuple[float, float, float]], step_s: float) -> None:
        """`loops` has the mass, bandwidth and authority of surge, and of sway."""
        self._handling, self._step_s = handling, step_s
        self._gains = [(mass * bandwidth**2, 2 * mass * bandwidth) for mass, bandwidth, _ in loops]
        self._bandwidth, self._authority = min(loop[1] for loop in loops), min(loop[2] for loop in loops)
        self._stiffness = min(stiffness for stiffness, _ in self._gains)
        self._acceleration = _BRAKING_SHARE * min(authority / mass for mass, _, authority in loops)
        self.state = np.full(8, np.nan)
        """The point, its velocity, the goal of the step moves, and the integral. NaN while released."""

    @property
    def goal(self) -> Array:
        return self.state[:2] if math.isnan(self.state[4]) else self.state[4:6]

    def release(self) -> None:
        self.state.fill(np.nan)

    def hold(
        self, stick: complex, steps: complex, position: complex, velocity: complex, yaw_rad: float, saturated: bool
    ) -> complex:
        """The force, ahead and to port."""
        heading, step_s = complex(math.cos(yaw_rad), math.sin(yaw_rad)), self._step_s
        point, moving, goal, integral = self.state.view(complex).tolist()
        if math.isnan(point.real):  # it takes over the vehicle's motion, and brings that to rest
            point, moving, integral = position, velocity, 0j
        if stick:
            goal = complex(math.nan, math.nan)
        elif steps:
            goal = (point if math.isnan(goal.real) else goal) + heading * steps * self._handling.step_m
        wanted = heading * stick * self._handling.cruise_m_s
        if not math.isnan(goal.real):
            braking_m_s = math.sqrt(self._acceleration * abs(goal - point))
            wanted = _at_most((goal - point) * self._bandwidth, min(self._handling.cruise_m_s, braking_m_s))
        moving += _at_most(wanted - moving, self._acceleration * step_s)
        error = point + moving * step_s - position
        overcome = abs(error) * self._stiffness > self._authority
        if overcome:  # a moving point waits for the vehicle; one at rest stays
            error = _at_most(error, max(abs(point - position), self._authority / self._stiffness))
        behind, slow = _at_most(error, self._authority / self._stiffness) / heading, (moving - velocity) / heading
        (surge_k, surge_d), (sway_k, sway_d) = self._gains
        force = complex(surge_k * behind.real + surge_d * slow.real, sway_k * behind.imag + sway_d * slow.imag)
        if not (saturated or overcome) or (integral.conjugate() * error).real < 0:
            integral += 0.15 * self._bandwidth * self._stiffness * behind * heading * step_s
        self.state.view(complex)[:] = position + error, moving, goal, _at_most(integral, self._authority)
        return force + integral / heading


def _at_most(vector: complex, size: float) -> complex:
    return vector if abs(vector) <= size else vector * size / abs(vector)
