"""The autopilots and velocity control, on estimated state, with gains from the vehicle's model."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Record
from rov_sim_core.files.sensor import Dvl, Imu, Pressure
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_core.readings import KNOWN
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.control.selector import ALTITUDE, STATION
from rov_sim_dynamics.control.station import StationKeeping

SURGE, SWAY, HEAVE, ROLL, PITCH, YAW = range(6)
HELD_AXES = ((YAW,), (HEAVE,), (ROLL, PITCH), (HEAVE,), ())
"""The axes that each of `AUTOPILOTS` holds one by one."""
_ATTITUDE, _DEPTH, _VELOCITY = map(KNOWN.index, ("attitude", "depth", "velocity"))


def _sensing_delay_s(vehicle: Vehicle, step_s: float) -> float:
    """An IMU carries the estimate between the other sensors' samples, so with one, only its own delay counts."""
    delays = {
        one: one.latency_s + (1 / one.rate_hz - step_s) / 2
        for one in vehicle.sensors
        if isinstance(one, Imu | Pressure | Dvl)
    }
    return min(
        (delay for one, delay in delays.items() if isinstance(one, Imu)), default=max(delays.values(), default=0.0)
    )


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
        delay_s += _sensing_delay_s(vehicle, step_s)
        authority = np.maximum(allocator.most_positive, allocator.most_negative)
        # As fast as the thrusters' and sensors' lag allows, and no faster than saturates at 0.25 m or rad of error.
        self._bandwidth = np.minimum(min(0.25 / delay_s, 4.0), np.sqrt(authority / self._mass / 0.25))
        turn_rate = math.radians(vehicle.handling.turn_rate_deg_s)
        self._full_rate = [0.0, 0.0, vehicle.handling.climb_rate_m_s, turn_rate / 2, turn_rate / 2, turn_rate]
        # The Munk moment turns a hull across the flow, like a negative spring of this stiffness over U^2.
        self._munk = float(np.ptp(np.diag(vehicle.added_mass_matrix)[:3]))
        self._loops = list(zip(self._mass.tolist(), self._bandwidth.tolist(), authority.tolist(), strict=True))
        self._awash_z = -vehicle.size_m[2] / 2 - vehicle.center_m[2]
        self._station = StationKeeping(vehicle.handling, self._loops[:2], step_s)
        self._fading = np.exp(-self._bandwidth * step_s).tolist()
        self.set_point = np.full(6, np.nan)
        """NaN until the axis takes its set point from the vehicle."""
        self.integral, self.last_stick, self.velocity_integral, self._last_wrench, self._handover = np.zeros((5, 6))
        self._over_seabed = np.zeros(1)
        self.arrays = {
            "set_point": self.set_point,
            "last_stick": self.last_stick,
            "integral": self.integral,
            "velocity_integral": self.velocity_integral,
            "last_wrench": self._last_wrench,
            "handover": self._handover,
            "over_seabed": self._over_seabed,
            "station": self._station.state,
        }

    @property
    def set_points(self) -> list[float]:
        """As `SET_POINTS` lists them."""
        _, _, height, _, _, yaw = self.set_point.tolist()
        up, altitude = (math.nan, height) if self._over_seabed[0] else (height, math.nan)
        return [*self._station.goal.tolist(), up, yaw, altitude]

    def hold_depth(self) -> None:
        """So that a set point that is given now is not taken for an altitude."""
        self._over_seabed[0] = 0.0

    def release(self) -> None:
        """Forget the set points, while something else flies."""
        self.set_point[:], self.integral[:], self._last_wrench[:] = np.nan, 0.0, 0.0
        self._station.release()

    def fly(self, sticks: Array, steps: complex, engaged: list[float], estimate: Record, saturated: bool) -> Array:
        """The wrench for these stick positions. Full stick is the most that the thrusters give on that axis."""
        wrench = sticks * np.where(sticks > 0, self._allocator.most_positive, self._allocator.most_negative)
        held = [axis for axes, on in zip(HELD_AXES, engaged, strict=True) if on for axis in axes]
        for axis in (HEAVE, ROLL, PITCH, YAW):
            if axis not in held:
                self.set_point[axis], self.integral[axis] = np.nan, 0.0
        if engaged[ALTITUDE] != self._over_seabed[0]:
            self.set_point[HEAVE], self._over_seabed[0] = np.nan, engaged[ALTITUDE]
        if not engaged[STATION]:
            self._station.release()
        if any(engaged):
            self._hold_all(wrench, sticks.tolist(), steps, held, bool(engaged[STATION]), estimate, saturated)
        self._last_wrench[:] = wrench
        return wrench

    def follow_velocity(self, wanted: Array, estimate: Record, saturated: bool) -> Array:
        """The wrench that brings the body-frame velocity over ground to `wanted`.

        On an axis that no sensor measures, it is just the drag at that speed.
        """
        known = estimate["known"]
        measured = [known[_VELOCITY]] * 2 + [max(known[_VELOCITY], known[_DEPTH])] + [known[_ATTITUDE]] * 3
        error = (wanted - estimate["twist"]) * self._allocator.controls * measured
        if not saturated:
            self.velocity_integral += self._mass * self._bandwidth**2 * error * self._step_s / 2
        else:
            self.velocity_integral *= 1 - self._step_s
        self.velocity_integral *= measured
        drag = self._linear_drag @ wanted + self._quadratic_drag @ (wanted * np.abs(wanted))
        wrench: Array = drag + 2 * self._mass * self._bandwidth * error + self.velocity_integral
        return wrench * self._allocator.controls

    def _hold_all(
        self,
        wrench: Array,
        sticks: list[float],
        steps: complex,
        held: list[int],
        on_station: bool,
        estimate: Record,
        saturated: bool,
    ) -> None:
        pose, twist = estimate["pose"], estimate["twist"]
        rotation = frames.rotation_from_quaternion(pose[3:])
        (east, north, up), velocity = pose[:3].tolist(), (rotation @ twist[:3]).tolist()
        height = float(estimate["altitude_m"]) if self._over_seabed[0] else up
        values, speeds = [0.0, 0.0, height, *frames.rpy_from_rotation(rotation).tolist()], twist.tolist()
        speeds[HEAVE], speed_squared = velocity[2], math.hypot(*velocity) ** 2
        if not estimate["known"][_VELOCITY]:  # the speed that the sticks will come to
            drags = (self._quadratic_drag[axis, axis] or math.inf for axis in (SURGE, SWAY))
            speed_squared += sum(abs(force) / drag for force, drag in zip(wrench.tolist(), drags, strict=False))
        for axis in held:
            if self._allocator.controls[axis]:
                engaging, room = math.isnan(self.set_point[axis]), self._awash_z - up
                effort = self._hold(axis, sticks[axis], values[axis], speeds[axis], self._munk * speed_squared, room)
                wrench[axis] = self._eased(axis, -effort if axis == HEAVE and rotation[2, 2] < 0 else effort, engaging)
        if on_station:
            engaging = math.isnan(self._station.state[0])
            place = complex(east, north), complex(*velocity[:2]), values[YAW]
            force = self._station.hold(complex(*sticks[:2]), steps, *place, saturated)
            wrench[:2] = self._eased(SURGE, force.real, engaging), self._eased(SWAY, force.imag, engaging)

    def _eased(self, axis: int, effort: float, engaging: bool) -> float:
        """An autopilot starts from the force that the pilot left, and lets the difference fade."""
        left = float(self._last_wrench[axis] - effort if engaging else self._handover[axis] * self._fading[axis])
        self._handover[axis], authority = left, self._loops[axis][2]
        return min(max(effort + left, -authority), authority)

    def _hold(self, axis: int, stick: float, value: float, speed: float, munk: float, room_m: float) -> float:
        """`room_m` is how far the vehicle can rise before it is awash."""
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
                error = min(error, room_m)
        self.last_stick[axis] = stick
        if abs(error) * stiffness < authority or error * rate < 0:  # the set point waits for the vehicle
            error += rate * self._step_s
        self.set_point[axis] = value + error
        effort = stiffness * error + 2 * math.sqrt(stiffness * mass) * (rate - speed) + float(self.integral[axis])
        if not stick and (abs(effort) < authority or effort * error < 0):
            self.integral[axis] += 0.15 * bandwidth * stiffness * error * self._step_s
        return min(max(effort, -authority), authority)
