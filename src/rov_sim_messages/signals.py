"""What the components tell each other: one signal from each, every tick.

Arrays list the whole world: a row for each vehicle, and the thrusters or joints of all vehicles
end to end, in the scenario's order. Bodies are the vehicles and then the loose objects.
Six-vectors are linear then angular.
"""

from dataclasses import field

from rov_sim_core.arrays import Array
from rov_sim_core.per_tick import per_tick

AXES = ("surge", "sway", "heave", "roll", "pitch", "yaw")
AUTOPILOTS = ("heading", "depth", "attitude", "altitude", "station")
SET_POINTS = ("east_m", "north_m", "up_m", "yaw_rad", "altitude_m")
SILT_COLUMNS = ("x", "y", "z", "radius", "extinction")
"""A Gaussian cloud. `extinction` is in 1/m at its center."""
FORCES = ("thrust", "drag", "buoyancy", "weight", "added_mass", "contact", "tether", "external")
TETHER_BUTTONS = ("latch", "zero_turns")
LINE_READINGS = (
    *("top_tension_n", "tension_n", "length_m", "winch_m_s"),
    *("turns", "twist_turns", "torque_n_m", "least_bend_radius_m", "parted"),
)
NODE_COLUMNS = ("x", "y", "z", "tension", "twist", "piece")
"""`twist` is in radians from the top. `piece` is 1 below a break, and 0 otherwise."""
TOUCHING_PARTS = ("hull", "arm", "gripper")
CONTACT_COLUMNS = ("body", "part", "other", "force_n", "speed_m_s")
"""`other` is an object id. The force is the mean over the tick, and the closing speed the highest in it."""
GRIP_COLUMNS = ("held", "slipping", "load_n", "squeeze_n")
"""`held` is an object id, or 0. `squeeze_n` adds up the normal forces of all fingers."""
SATURATED_BELOW = 0.999


@per_tick
class Signal:
    warnings: tuple[str, ...] = field(default=(), kw_only=True)
    """For people. They go to the log and to /diagnostics, not to other components."""


@per_tick
class PilotDemand(Signal):
    """From joy_teleop. The sticks fly the scenario's first vehicle."""

    axes: Array  # (6,), -1 to 1
    joint_rates: Array  # (joints,), as fractions of each joint's top rate
    stow: Array  # (joints,), 1 on the tick on which the joint is told to stow
    toggles: Array  # (AUTOPILOTS,), 1 on the tick on which that autopilot is switched
    winch: Array  # (), -1 to 1, positive pays out
    tether_buttons: Array  # (TETHER_BUTTONS,), 1 on the tick on which it is pressed
    armed: Array  # ()
    gain: Array  # ()
    selected_arm: Array  # (), the arm that the arm controls move, or -1
    tool_rates: Array  # (its arms, 6), -1 to 1: each gripper's motion, in the body's axes
    cartesian: Array  # (its arms,)
    frozen: Array  # (its arms,)
    step: Array  # (2,), steps ahead and to port asked for on this tick
    pan_tilt: Array  # (2,), -1 to 1
    lamps: Array  # (), -1 to 1, positive brightens


@per_tick
class ThrusterDemand(Signal):
    """From thruster_allocation."""

    demand: Array  # (thrusters,), -1 to 1
    delivered: Array  # (vehicles,), the share of the wanted wrench that fits: under 1 when saturated
    engaged: Array  # (vehicles, AUTOPILOTS)
    set_points: Array  # (vehicles, SET_POINTS), NaN where none is held
    wrench: Array  # (vehicles, 6), what the allocator was asked for
    fins: Array  # (fins,), rad


@per_tick
class JointSetPoints(Signal):
    """From arm_servo: each set point moves steadily through the tick and ends at `position`."""

    position: Array  # (joints,), rad or m
    rate: Array


@per_tick
class TetherState(Signal):
    """From tether."""

    force_n: Array  # (bodies, 3), world frame, to be applied throughout the tick
    point_m: Array  # (bodies, 3), where it acts, body frame
    moment_n_m: Array  # (bodies, 3), world frame, about that point
    dead: Array  # (bodies,), 1 once a line that powers it has parted
    latched: Array  # (bodies,)
    dock_yaw_rad: Array  # (bodies,), the heading at which it is held, relative to its dock
    readings: Array  # (lines, LINE_READINGS)
    wraps: Array  # (lines, structures), anticlockwise about the structure's axis from the top down
    node_counts: Array  # (lines,)
    nodes: Array  # (nodes of all lines, NODE_COLUMNS), from the top down
    lead: Array  # (bodies, 6), world frame: in a tick that a snap has cut, the mean of the wrench x (1 - 2 t / tick)

    def readings_of(self, line: int) -> dict[str, float]:
        return dict(zip(LINE_READINGS, self.readings[line].tolist(), strict=True))

    def nodes_of(self, line: int) -> Array:
        first = int(self.node_counts[:line].sum())
        return self.nodes[first : first + int(self.node_counts[line])]


@per_tick
class PlantState(Signal):
    """From hydrodynamics: the ground truth at the end of the tick."""

    pose: Array  # (bodies, 7): position and quaternion
    twist: Array  # (bodies, 6), body frame, over ground
    acceleration: Array  # (bodies, 6), inertial, in the body's axes, mean over the tick
    forces: Array  # (bodies, FORCES, 6), body frame, about the origin, mean over the tick
    free_acceleration: Array  # (bodies, 6), body axes: the latest, less the tether's share
    mobility: Array  # (bodies, 6, 6), body frame: the inverse of the total mass matrix
    joint_position: Array  # (joints,)
    joint_velocity: Array
    joint_effort: Array
    rotor: Array  # (thrusters,), the lagged demand, -1 to 1
    thrust_n: Array
    contacts: Array  # (any number, CONTACT_COLUMNS)
    grips: Array  # (grippers, GRIP_COLUMNS)
    valves: Array  # (valves, 2): the angle, and the torque on the stem
    fin_angle: Array  # (fins,), rad


@per_tick
class SensorState(Signal):
    """From sensors."""

    samples: Array  # (navigation sensors, SAMPLE), the latest to have arrived from each
    estimates: Array  # (vehicles, ESTIMATE)
    pan_tilt: Array  # (cameras, 2), rad
    lamps: Array  # (lamps,), 0 to 1
    silt: Array  # (clouds, SILT_COLUMNS)
    blind: Array  # (cameras and sonars,), 1 where it gives no picture
    visibility_m: Array  # (), or 0 while it is the scenario's
    covariances: Array  # (vehicles, 2, 6, 6), of each estimate: the pose in the world's axes, the twist in the body's
