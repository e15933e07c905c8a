"""Steering with fins: the sticks, and the heading and depth autopilots of a vehicle that must keep moving."""

import cmath
import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Mask, Record
from rov_sim_dynamics.control.loops import HEAVE, PITCH, ROLL, YAW
from rov_sim_dynamics.control.selector import ALTITUDE, DEPTH, HEADING
from rov_sim_files.vehicle import Vehicle

# Full fin is 1. These suit a hull that turns in a few of its own lengths at one or two lengths a second.
_YAW_GAIN, _PITCH_GAIN, _RATE_S = 5.0, 8.0, 0.5
_DIVE_RAD_A_LENGTH, _STEEPEST_RAD = 0.2, math.radians(25)
_INTEGRAL_S, _STEERAGE_LENGTHS_S = 20.0, 0.2
_LEAD_RAD, _LEAD_LENGTHS = 0.5, 2.0
"""How far ahead of the vehicle a stick can push a set point."""


class FinPilot:
    """Its autopilots take the axes that the thrusters cannot. Depth is held through pitch."""

    def __init__(self, vehicle: Vehicle, by_thrusters: Mask, step_s: float) -> None:
        self._step_s, self._length_m, self._handling = step_s, vehicle.size_m[0], vehicle.handling
        self.most_rad = np.radians([fin.max_deg for fin in vehicle.fins])
        levers = [np.cross(fin.position_m, frames.unit(fin.direction)) * fin.area_m2 for fin in vehicle.fins]
        moments = (np.reshape(levers, (-1, 3)) * self.most_rad[:, None]).round(12)
        strongest = np.abs(moments).max(axis=0, initial=0.0)
        self._mix = moments / np.where(strongest, strongest, 1.0)
        self.turns = np.array([False, False, strongest[1] > 0, *(strongest > 0)])
        """The axes on which a stick does something."""
        self.holds = self.turns & ~by_thrusters & np.isin(np.arange(6), (HEAVE, YAW))
        self.set_point, self._integral, self._over_seabed = np.full(6, np.nan), np.zeros(6), np.zeros(1)
        self.arrays = {"set_point": self.set_point, "integral": self._integral, "over_seabed": self._over_seabed}

    def hold_depth(self) -> None:
        self._over_seabed[0] = 0.0

    def is_adrift(self, estimate: Record) -> bool:
        """Whether it is holding something, and hardly moving."""
        return bool(estimate["twist"][0] < _STEERAGE_LENGTHS_S * self._length_m and np.isfinite(self.set_point).any())

    def release(self) -> None:
        self.set_point[:], self._integral[:] = np.nan, 0.0

    def angles_rad(self, sticks: Array, engaged: list[float], estimate: Record) -> Array:
        """With an autopilot on, pitch and yaw are about the level and the vertical, however it has rolled."""
        pose, twist = estimate["pose"], estimate["twist"]
        roll, pitch, yaw = frames.rpy_from_quaternion(pose[3:]).tolist()
        effort = np.array([sticks[ROLL], sticks[PITCH] - sticks[HEAVE], sticks[YAW]])
        unrolled = cmath.rect(1.0, roll)
        turning = complex(twist[PITCH], twist[YAW]) * unrolled
        if engaged[ALTITUDE] != self._over_seabed[0]:
            self.set_point[HEAVE], self._over_seabed[0] = np.nan, engaged[ALTITUDE]
        steers = not self.is_adrift(estimate)
        if self.holds[YAW] and engaged[HEADING]:
            rate = sticks[YAW] * math.radians(self._handling.turn_rate_deg_s)
            error = self._error(YAW, yaw, rate, _LEAD_RAD, steers / _YAW_GAIN)
            effort[2] = _YAW_GAIN * (error + _RATE_S * (rate - turning.imag))
        else:
            self.set_point[YAW], self._integral[YAW] = np.nan, 0.0
        if self.holds[HEAVE] and (engaged[DEPTH] or engaged[ALTITUDE]):
            height, gain = estimate["altitude_m"] if engaged[ALTITUDE] else pose[2], _DIVE_RAD_A_LENGTH / self._length_m
            rate, lead_m = sticks[HEAVE] * self._handling.climb_rate_m_s, _LEAD_LENGTHS * self._length_m
            climb = gain * self._error(HEAVE, height, rate, lead_m, steers * self._length_m / 4)
            effort[1] = _PITCH_GAIN * (-min(max(climb, -_STEEPEST_RAD), _STEEPEST_RAD) - pitch - _RATE_S * turning.real)
        else:
            self.set_point[HEAVE], self._integral[HEAVE] = np.nan, 0.0
        effort = effort.clip(-1.0, 1.0)
        if np.isfinite(self.set_point).any():
            in_body = complex(effort[1], effort[2]) / unrolled
            effort[1:] = in_body.real, in_body.imag
        return self.most_rad * np.clip(self._mix @ effort, -1.0, 1.0)

    def _error(self, axis: int, value: float, rate: float, lead: float, near: float) -> float:
        """With its integral, which grows only `near` the set point, and to no more than that."""
        error = 0.0 if math.isnan(self.set_point[axis]) else float(self.set_point[axis] - value)
        error = frames.wrap_angle(error) if axis == YAW else error
        if abs(error) < lead or error * rate < 0:
            error += rate * self._step_s
        self.set_point[axis] = value + error
        if abs(error) < near and not rate:
            self._integral[axis] = min(max(self._integral[axis] + error * self._step_s / _INTEGRAL_S, -near), near)
        return error + float(self._integral[axis])
