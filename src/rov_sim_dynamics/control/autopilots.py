"""The gains of the autopilots and of velocity control, from the vehicle's model."""

import math

import numpy as np

from rov_sim_core.arrays import Row
from rov_sim_core.records import new_row
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.control.loops import LOOPS
from rov_sim_dynamics.control.stall import tune_stalls
from rov_sim_dynamics.control.station_keeping import tune
from rov_sim_dynamics.control.velocity import VELOCITY_LOOPS
from rov_sim_files.ocean import Ocean
from rov_sim_files.vehicle import Vehicle
from rov_sim_instruments.knowledge import navigating


def _sensing_delay_s(vehicle: Vehicle, step_s: float) -> float:
    """An IMU carries the estimate between the other sensors' samples, so with one, only its own delay counts."""
    used = [sensor for sensor in navigating(vehicle.sensors) if sensor.tells() & {"attitude", "depth", "velocity"}]
    delays_s = {sensor: sensor.latency_s + (1 / sensor.rate_hz - step_s) / 2 for sensor in used}
    of_imus = [delay_s for sensor, delay_s in delays_s.items() if "attitude" in sensor.tells()]
    return min(of_imus) if of_imus else max(delays_s.values(), default=0.0)


def _righting_n_m(vehicle: Vehicle, ocean: Ocean) -> float:
    """For each radian of tilt: twice the hull's own, since arms and loads hang below it."""
    apart_m = math.dist(vehicle.center_of_buoyancy_m, vehicle.center_of_gravity_m)
    return 2 * vehicle.total_mass_kg * ocean.gravity_m_s2 * apart_m


def tuned_loops(vehicle: Vehicle, allocator: Allocator, step_s: float, ocean: Ocean) -> tuple[Row, Row]:
    """A row of `LOOPS` and one of `VELOCITY_LOOPS`, which hold nothing yet."""
    mass = np.diag(vehicle.mass_matrix)
    added_mass = np.diag(vehicle.added_mass_matrix)[:3]
    lag_s = max((thruster.lag_s for thruster in vehicle.thrusters), default=0.0)
    delay_s = lag_s + 2 * step_s + _sensing_delay_s(vehicle, step_s)
    authority = np.maximum(allocator.most_positive, allocator.most_negative)
    # As fast as the thrusters' and sensors' lag allows, and no faster than saturates at 0.25 m or rad of error.
    bandwidth = np.minimum(min(0.25 / delay_s, 4.0), np.sqrt(authority / mass / 0.25))
    turn_rate = math.radians(vehicle.handling.turn_rate_deg_s)
    loops, velocity = new_row(LOOPS), new_row(VELOCITY_LOOPS)
    velocity["linear_drag"] = vehicle.linear_drag
    velocity["quadratic_drag"] = vehicle.quadratic_drag_in(ocean.density_kg_m3)
    loops["step_s"] = step_s
    loops["awash_z"] = -vehicle.size_m[2] / 2 - vehicle.center_m[2]
    loops["mass"], loops["bandwidth"], loops["authority"] = mass, bandwidth, authority
    loops["full_rate"] = 0.0, 0.0, vehicle.handling.climb_rate_m_s, turn_rate / 2, turn_rate / 2, turn_rate
    # The Munk moment turns a hull across the flow, like a negative spring of this stiffness over U^2.
    loops["munk"] = np.ptp(added_mass)
    loops["munk_kg"] = vehicle.munk_share * added_mass
    loops["fading"] = np.exp(-bandwidth * step_s)
    loops["quadratic_drag"] = np.diag(velocity["quadratic_drag"])
    loops["most_positive"] = allocator.most_positive
    loops["most_negative"] = allocator.most_negative
    loops["controls"] = allocator.controls
    loops["set_point"] = np.nan
    loops["last_bearing"] = np.nan
    tune(loops["station"], vehicle.handling, mass[:2], bandwidth[:2], authority[:2], step_s)
    for stalls in (loops["stalls"], loops["station"]["stalls"], velocity["stalls"]):
        tune_stalls(stalls, _righting_n_m(vehicle, ocean), step_s)
    return loops, velocity
