"""Auto heading, depth and attitude, and velocity control, with gains from the vehicle's model."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_dynamics.control.allocator import Allocator

HEAVE, ROLL, PITCH, YAW = 2, 3, 4, 5
HELD_AXES = ((YAW,), (HEAVE,), (ROLL, PITCH))
"""The axes of each of `AUTOPILOTS`."""


class Autopilots:
    """A critically damped PID loop on each axis. While one is engaged, the stick moves its set point."""

    def __init__(self, vehicle: Vehicle, allocator: Allocator, step_s: float, density_kg_m3: float) -> None:
        self._step_s, self._allocator = step_s, allocator
        self._linear_drag, self._quadratic_drag = (
            np.array(vehicle.linear_drag),
            vehicle.quadratic_drag_in(density_kg_m3),
        )
        self._mass = np.diag(vehicle.mass_matrix)
        delay_s = max((thruster.lag_s for thruster in vehicle.thrusters), default=0.0) + 2 * step_s
        authority = np.maximum(allocator.most_positive, allocator.most_negative)
        # As fast as the thrusters' lag allows, and no faster than saturates at 0.25 m or rad of error.
        self._bandwidth = np.minimum(min(0.25 / delay_s, 4.0), np.sqrt(authority / self._mass / 0.25))
        turn_rate = math.radians(vehicle.handling.turn_rate_deg_s)
        self._full_rate = [0.0, 0.0, vehicle.handling.climb_rate_m_s, turn_rate / 2, turn_rate / 2, turn_rate]
        # The Munk moment turns a hull across the flow, like a negative spring of this stiffness over U^2.
        self._munk = float(np.ptp(np.diag(vehicle.added_mass_matrix)[:3]))
        self._loops = list(zip(self._mass.tolist(), self._bandwidth.tolist(), authority.tolist(), strict=True))
        self.set_point = np.full(6, np.nan)
        """NaN until the axis takes its set point from the vehicle."""
        self.integral = np.zeros(6)
        self.last_stick = np.zeros(6)
        self._awash_z = -vehicle.size_m[2] / 2 - vehicle.center_m[2]
        self.velocity_integral = np.zeros(6)

    def release(self) -> None:
        """Forget the set points, while something else flies."""
        self.set_point[:], self.integral[:] = np.nan, 0.0

    def fly(self, sticks: Array, engaged: Array, pose: Array, twist: Array) -> Array:
        """The wrench for these stick positions. Full stick is the most that the thrusters give on that axis."""
        wrench = sticks * np.where(sticks > 0, self._allocator.most_positive, self._allocator.most_negative)
        held = [axis for axes, on in zip(HELD_AXES, engaged.tolist(), strict=True) if on for axis in axes]
        for axis in (HEAVE, ROLL, PITCH, YAW):
            if axis not in held:
                self.set_point[axis], self.integral[axis] = np.nan, 0.0
        if not held:
            return wrench
        rotation = frames.rotation_from_quaternion(pose[3:])
        up, speeds = rotation[2], twist.tolist()
        values = [0.0, 0.0, float(pose[2]), *frames.rpy_from_rotation(rotation).tolist()]
        speeds[HEAVE] = float(up @ twist[:3])
        munk = self._munk * float(twist[:3] @ twist[:3])
        for axis in held:
            if self._allocator.controls[axis]:
                wrench[axis] = self._hold(axis, float(sticks[axis]), values[axis], speeds[axis], munk)
        if HEAVE in held and up[2] < 0:
            wrench[HEAVE] *= -1
        return wrench

    def follow_velocity(self, wanted: Array, twist: Array, saturated: bool) -> Array:
        """The wrench that brings the body-frame velocity over ground to `wanted`."""
        error = (wanted - twist) * self._allocator.controls
        if not saturated:
            self.velocity_integral += self._mass * self._bandwidth**2 * error * self._step_s / 2
        else:
            self.velocity_integral *= 1 - self._step_s
        drag = self._linear_drag @ wanted + self._quadratic_drag @ (wanted * np.abs(wanted))
        wrench: Array = drag + 2 * self._mass * self._bandwidth * error + self.velocity_integral
        return wrench * self._allocator.controls

    def _hold(self, axis: int, stick: float, value: float, speed: float, munk: float) -> float:
        mass, bandwidth, authority = self._loops[axis]
        if bandwidth == 0:
            return 0.0
        stiffness = mass * bandwidth**2 + (0.0 if axis == HEAVE else munk)
        rate = stick * self._full_rate[axis]
        if math.isnan(self.set_point[axis]):
            error = speed / (2 * bandwidth)  # where it will come to rest, so that engaging gives no bump
            error = -value if axis in (ROLL, PITCH) else error
        else:
            error = float(self.set_point[axis]) - value
        if axis != HEAVE:
            error = frames.wrap_angle(error)
        if self.last_stick[axis] and not stick:  # let go: give up what it never reached, such as under the seabed
            if error * self.last_stick[axis] > abs(speed) / bandwidth:
                error = math.copysign(speed / bandwidth, error)
            if axis == HEAVE:
                error = min(error, self._awash_z - value)
        self.last_stick[axis] = stick
        if abs(error) * stiffness < authority or error * rate < 0:  # the set point waits for the vehicle
            error += rate * self._step_s
        self.set_point[axis] = value + error
        effort = stiffness * error + 2 * math.sqrt(stiffness * mass) * (rate - speed) + float(self.integral[axis])
        if not stick and (abs(effort) < authority or effort * error < 0):
            self.integral[axis] += 0.15 * bandwidth * stiffness * error * self._step_s
        return min(max(effort, -authority), authority)
