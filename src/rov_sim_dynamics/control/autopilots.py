"""The autopilots and velocity control, on estimated state, with gains from the vehicle's model."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Records
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.control.loops import LOOPS, fly
from rov_sim_dynamics.control.stall import STALL_STATE, tune_stalls
from rov_sim_dynamics.control.station_keeping import GOAL, POINT, tune
from rov_sim_dynamics.control.velocity import VELOCITY_LOOPS, follow
from rov_sim_files.ocean import Ocean
from rov_sim_files.sensor import Dvl, Imu, Pressure
from rov_sim_files.vehicle import Vehicle
from rov_sim_messages.readings import ESTIMATE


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


def _righting_n_m(vehicle: Vehicle, ocean: Ocean) -> float:
    """For each radian of tilt: twice the hull's own, since arms and loads hang below it."""
    apart_m = math.dist(vehicle.center_of_buoyancy_m, vehicle.center_of_gravity_m)
    return 2 * vehicle.total_mass_kg * ocean.gravity_m_s2 * apart_m


class Autopilots:
    def __init__(self, vehicle: Vehicle, allocator: Allocator, step_s: float, ocean: Ocean) -> None:
        self._linear_drag, self._quadratic_drag = (
            np.array(vehicle.linear_drag),
            vehicle.quadratic_drag_in(ocean.density_kg_m3),
        )
        self._mass = np.diag(vehicle.mass_matrix)
        delay_s = max((thruster.lag_s for thruster in vehicle.thrusters), default=0.0) + 2 * step_s
        delay_s += _sensing_delay_s(vehicle, step_s)
        authority = np.maximum(allocator.most_positive, allocator.most_negative)
        # As fast as the thrusters' and sensors' lag allows, and no faster than saturates at 0.25 m or rad of error.
        self._bandwidth = np.minimum(min(0.25 / delay_s, 4.0), np.sqrt(authority / self._mass / 0.25))
        turn_rate = math.radians(vehicle.handling.turn_rate_deg_s)
        self._loops = np.zeros(1, LOOPS)
        loops = self._loops[0]
        loops["step_s"], loops["awash_z"] = step_s, -vehicle.size_m[2] / 2 - vehicle.center_m[2]
        loops["mass"], loops["bandwidth"], loops["authority"] = self._mass, self._bandwidth, authority
        loops["full_rate"] = 0.0, 0.0, vehicle.handling.climb_rate_m_s, turn_rate / 2, turn_rate / 2, turn_rate
        # The Munk moment turns a hull across the flow, like a negative spring of this stiffness over U^2.
        loops["munk"] = np.ptp(np.diag(vehicle.added_mass_matrix)[:3])
        loops["munk_kg"] = vehicle.munk_share * np.diag(vehicle.added_mass_matrix)[:3]
        loops["fading"], loops["quadratic_drag"] = np.exp(-self._bandwidth * step_s), np.diag(self._quadratic_drag)
        for key in ("most_positive", "most_negative", "controls"):
            loops[key] = getattr(allocator, key)
        tune(loops["station"], vehicle.handling, self._mass[:2], self._bandwidth[:2], authority[:2], step_s)
        self._velocity = np.zeros(1, VELOCITY_LOOPS)
        station, velocity = loops["station"], self._velocity[0]
        self._velocity_integral = velocity["integral"]
        kept = ("set_point", "last_stick", "integral", "last_wrench", "handover", "over_seabed", "last_bearing")
        self.arrays: dict[str, Array] = {key: loops[key] for key in kept}
        self.arrays |= {"velocity_integral": self._velocity_integral, "velocity_behind": velocity["behind"]}
        self.arrays |= {"station": station["state"], "station_towards": station["towards"]}
        for name, stalls in (
            ("stall", loops["stalls"]),
            ("station_stall", station["stalls"]),
            ("velocity_stall", velocity["stalls"]),
        ):
            tune_stalls(stalls, _righting_n_m(vehicle, ocean), step_s)
            self.arrays |= {f"{name}/{key}": stalls[key] for key in STALL_STATE}
        self.set_point, self._over_seabed, self._station = map(
            self.arrays.__getitem__, ("set_point", "over_seabed", "station")
        )
        self.fly(np.zeros(6), 0j, 0, np.zeros(1, ESTIMATE), False, np.zeros(6))  # compiles it
        self.follow_velocity(np.zeros(6), np.zeros(1, ESTIMATE), False)

    @property
    def set_points(self) -> list[float]:
        """As `SET_POINTS` lists them."""
        (_, _, height, _, _, yaw), station = self.set_point.tolist(), self._station.tolist()
        up, altitude = (math.nan, height) if self._over_seabed.item() else (height, math.nan)
        goal = POINT if math.isnan(station[GOAL]) else GOAL
        return [station[goal], station[goal + 1], up, yaw, altitude]

    def hold_depth(self) -> None:
        """So that a set point that is given now is not taken for an altitude."""
        self._over_seabed[0] = 0.0

    def release(self) -> None:
        """Forget the set points, while something else flies."""
        for key, value in (("set_point", np.nan), ("integral", 0.0), ("last_wrench", 0.0), ("station", np.nan)):
            self.arrays[key].fill(value)
        self.arrays["last_bearing"].fill(np.nan)

    def fly(
        self, sticks: Array, steps: complex, engaged: int, estimate: Records, saturated: bool, wrench: Array
    ) -> None:
        """Fill `wrench`. Full stick is the most that the thrusters give on that axis."""
        fly(self._loops, sticks, steps, engaged, estimate, saturated, wrench)

    def follow_velocity(self, wanted: Array, estimate: Records, saturated: bool) -> Array:
        """The wrench that brings the body-frame velocity over ground to `wanted`.

        On an axis that no sensor measures, it is just the drag at that speed.
        """
        drag, wrench = self._linear_drag @ wanted + self._quadratic_drag @ (wanted * np.abs(wanted)), np.empty(6)
        follow(self._loops, self._velocity, wanted, drag, estimate, saturated, wrench)
        return wrench

    def release_velocity(self) -> None:
        self._velocity_integral.fill(0.0)
