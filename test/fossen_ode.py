"""Fossen's equations as his handbook writes them, with explicit matrices. It shares no code with the product."""

import numpy as np
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation


def skew(a):
    return np.array([[0, -a[2], a[1]], [a[2], 0, -a[0]], [-a[1], a[0], 0]])


def rigid_mass(mass, inertia, center):
    lever = skew(center)
    return np.block([[mass * np.eye(3), -mass * lever], [mass * lever, np.array(inertia) - mass * lever @ lever]])


def coriolis_matrix(mass_matrix, nu):
    linear, angular = np.split(mass_matrix @ nu, 2)
    return np.block([[np.zeros((3, 3)), -skew(linear)], [-skew(linear), -skew(angular)]])


def equations(vehicle, current, tau, added_mass_feels_current=True, rho=1025.0, g=9.81):
    """M_RB nu' + C_RB(nu) nu + M_A nu_r' + C_A(nu_r) nu_r + D(nu_r) nu_r + g(eta) = tau, as rates of [pose, nu].

    Without `added_mass_feels_current`, M_A and C_A take nu in place of nu_r. That is wrong, and is what Gazebo solves.
    """
    center, buoyancy_center = vehicle["center_of_gravity_m"], vehicle["center_of_buoyancy_m"]
    rigid, added = rigid_mass(vehicle["mass_kg"], vehicle["inertia_kg_m2"], center), np.array(vehicle["added_mass"])

    def rates(_, state):
        quaternion, nu = state[3:7], state[7:]
        turn = Rotation.from_quat(quaternion).as_matrix()
        water = np.concatenate([turn.T @ current, np.zeros(3)])
        water_rate = np.concatenate([-np.cross(nu[3:], water[:3]), np.zeros(3)])
        relative = nu - water
        weight, lift = turn.T @ [0, 0, -vehicle["mass_kg"] * g], turn.T @ [0, 0, rho * g * vehicle["volume_m3"]]
        restoring = np.concatenate([weight + lift, np.cross(center, weight) + np.cross(buoyancy_center, lift)])
        drag = (np.array(vehicle["linear_drag"]) + np.array(vehicle["quadratic_drag"]) * np.abs(relative)) * relative
        load = tau + restoring - drag - coriolis_matrix(rigid, nu) @ nu
        if added_mass_feels_current:
            load += added @ water_rate - coriolis_matrix(added, relative) @ relative
        else:
            load -= coriolis_matrix(added, nu) @ nu
        vector, scalar = quaternion[:3], quaternion[3]
        turning = 0.5 * np.append(scalar * nu[3:] + np.cross(vector, nu[3:]), -vector @ nu[3:])
        return np.concatenate([turn @ nu[:3], turning, np.linalg.solve(rigid + added, load)])

    return rates


def solve(rates, start, times_s):
    """A row of [pose, nu] for each time."""
    return solve_ivp(rates, (0, times_s[-1]), start, method="DOP853", t_eval=times_s, rtol=1e-10, atol=1e-12).y.T


def integrate(vehicle, current, pose, nu, tau, duration_s):
    """Returns the last pose and nu."""
    (end,) = solve(equations(vehicle, current, tau), np.concatenate([pose, nu]), [duration_s])
    return end[:7], end[7:]
