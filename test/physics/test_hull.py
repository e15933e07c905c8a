import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rov_sim
from builders import RHO, START, G, attitude, fly, hull, rpy_deg, scenario, simulation, twist
from fossen_ode import coriolis_matrix, integrate, rigid_mass

LIGHT = hull(20.5, added_mass=[5, 20, 20, 0.1, 0.2, 0.2])
LIGHT_MASS = np.diag([25.5, 40.5, 40.5, 0.5, 0.7, 0.8])
TUMBLER = {
    "mass_kg": 100.0,
    "volume_m3": 0.0985,
    "inertia_kg_m2": [[6, 0.4, -0.3], [0.4, 9, 0.2], [-0.3, 0.2, 11]],
    "center_of_gravity_m": [0.03, -0.02, -0.04],
    "center_of_buoyancy_m": [0.02, 0.0, 0.01],
    "added_mass": [
        [60, 4, -6, 1, 5, -1],
        [4, 130, 3, -7, 0.5, 6],
        [-6, 3, 150, 1, -9, 0.5],
        [1, -7, 1, 5, 0.3, 0.8],
        [5, 0.5, -9, 0.3, 12, -0.4],
        [-1, 6, 0.5, 0.8, -0.4, 9],
    ],
    "linear_drag": [3, 4, 5, 0.5, 0.6, 0.4],
    "quadratic_drag": [20, 30, 35, 1, 1.5, 1],
}


@pytest.mark.parametrize("step_s", [0.001, 0.01, 0.02])
def test_added_mass_above_the_dry_mass_accelerates_as_their_sum(step_s):
    sim = simulation(hull(10, added_mass=[26, 26, 26, 0, 1, 1]), step_s=step_s)
    end = fly(sim, 1, external_wrench=[36, 0, 0, 0, 0, 0])[-1].truth
    assert end.velocity_m_s == approx([1, 0, 0], abs=1e-9)
    assert end.position_m - START == approx([0.5, 0, 0], abs=1e-9)


@pytest.mark.parametrize(("axis", "expected"), [(0, 2.0), (1, 1.0)])
def test_each_axis_has_its_own_added_mass(axis, expected):
    sim = simulation(hull(10, added_mass=[5, 20, 20, 0, 0, 0]))
    end = fly(sim, 0.02, external_wrench=30 * np.eye(6)[axis])[-1]
    assert end.truth.acceleration_m_s2[axis] == approx(expected)


def test_the_munk_moment_turns_a_hull_across_the_flow():
    end = simulation(LIGHT, step_s=0.001, velocity_m_s=[1, 0.5, 0]).step()
    assert end.truth.angular_acceleration_rad_s2[2] * (0.6 + 0.2) == approx(-7.5, rel=1e-3)


@pytest.mark.parametrize("spin", [[0, 0, 0], [1.0, -2.0, 0.5]])
def test_with_no_drag_energy_and_momentum_are_kept_and_better_at_a_shorter_step(spin):
    def worst_errors(step_s):
        sim = simulation(LIGHT, step_s=step_s, velocity_m_s=[1, 0.5, 0], angular_velocity_rad_s=spin)
        track = [sim.observe(), *fly(sim, 60)[:: round(0.1 / step_s)]]
        energy = np.array([twist(at) @ LIGHT_MASS @ twist(at) for at in track])
        momentum = np.array([attitude(at).apply((LIGHT_MASS @ twist(at))[:3]) for at in track])
        drift = np.linalg.norm(momentum - momentum[0], axis=1).max() / np.linalg.norm(momentum[0])
        return np.abs(energy / energy[0] - 1).max(), drift

    energy, momentum = worst_errors(0.02)
    finer_energy, finer_momentum = worst_errors(0.002)
    assert energy < 1e-3
    assert momentum < 1e-2
    assert finer_energy < max(energy, 1e-9)
    assert finer_momentum < momentum / 2


def test_a_tumbling_body_in_a_current_follows_fossens_equations_to_second_order():
    current, nu, tau = [0.4, -0.3, 0.1], [0.8, -0.3, 0.4, 1.5, -1.0, 2.0], np.array([40, -10, 15, 3, -2, 6.0])
    start = np.concatenate([START, Rotation.from_euler("xyz", [20, -35, 110], degrees=True).as_quat()])
    pose, velocity = integrate(TUMBLER, current, start, nu, tau, 10)
    errors = []
    for step_s in (0.02, 0.0025, 0.00125):
        keys = {"rpy_deg": [20, -35, 110], "velocity_m_s": nu[:3], "angular_velocity_rad_s": nu[3:]}
        sim = simulation(TUMBLER, step_s=step_s, ocean={"current_m_s": current}, **keys)
        end = fly(sim, 10, external_wrench=tau)[-1]
        turned = (attitude(end) * Rotation.from_quat(pose[3:]).inv()).magnitude()
        errors.append([np.linalg.norm(end.truth.position_m - pose[:3]), turned, np.abs(twist(end) - velocity).max()])
    print("errors in m, rad and m/s at substeps of 5, 2.5 and 1.25 ms:", errors)
    assert max(errors[0]) < 1e-3
    assert np.all(np.array(errors[1:]) < np.array(errors[:-1]) / 3)


def test_drifting_with_the_water_changes_nothing_else():
    def track(current):
        keys = {"velocity_m_s": [current, 0, 0], "angular_velocity_rad_s": [0, 0, 0.5]}
        sim = simulation("work-class", ocean={"current_m_s": [current, 0, 0]}, **keys)
        joints = {"right_shoulder": 0.0, "right_elbow": 0.0, "left_boom": 0.3}
        return fly(sim, 10, thrusters=[0.6, 0.2, 0.5, -0.3, 0.2, 0, 0.3, -0.2], joints=joints)

    for still, drifting in zip(track(0.0), track(0.5), strict=True):
        assert drifting.truth.position_m - still.truth.position_m == approx([0.5 * still.time_s, 0, 0], abs=1e-8)
        assert drifting.truth.quaternion_xyzw == approx(still.truth.quaternion_xyzw, abs=1e-9)


def pendulum(height_m, roll_deg):
    keys = {"inertia_kg_m2": [0.4, 0.5, 0.6], "added_mass": [0, 0, 0, 0.1, 0, 0]}
    return simulation(hull(100 / G, center_of_buoyancy_m=[0, 0, height_m], **keys), rpy_deg=[roll_deg, 0, 0])


def test_buoyancy_above_gravity_rights_the_hull():
    forces = pendulum(0.02, 10).observe().forces
    assert (forces["buoyancy"] + forces["weight"])[3] == approx(-0.3473, abs=1e-4)
    roll = np.array([rpy_deg(at)[0] for at in fly(pendulum(0.02, 0.5), 20)])
    falling = np.flatnonzero((roll[:-1] > 0) & (roll[1:] <= 0))
    crossings = 0.02 * (falling + roll[falling] / (roll[falling] - roll[falling + 1]))
    assert np.diff(crossings) == approx(3.142, abs=1e-3)


def test_buoyancy_below_gravity_capsizes_it():
    assert max(abs(rpy_deg(at)[0]) for at in fly(pendulum(-0.02, 10), 5)) > 170


def test_drag_sets_the_terminal_speed_through_the_water():
    model = hull(20, linear_drag=[4, 6, 6, 1, 1, 1], quadratic_drag=[40, 60, 80, 1, 1, 1])
    end = fly(simulation(model, ocean={"current_m_s": [-0.3, 0, 0]}), 20, external_wrench=[44, 0, 0, 0, 0, 0])[-1]
    assert end.truth.velocity_m_s[0] == approx(1.0 - 0.3)


@pytest.mark.parametrize("drag", [{"linear_drag": [2000] * 6}, {"quadratic_drag": [5000] * 6}])
def test_stiff_drag_on_a_light_hull_never_reverses_it(drag):
    sim = simulation(hull(0.5, **drag), step_s=0.005, velocity_m_s=[3, 0, 0])
    speeds = [3.0] + [at.truth.velocity_m_s[0] for at in fly(sim, 0.1)]
    assert min(speeds) >= -1e-12
    assert np.all(np.diff(speeds) <= 1e-12)


def test_the_published_forces_add_up_to_the_rigid_bodys_mass_times_its_acceleration():
    thruster = {"name": "t", "position_m": [0.1, 0.2, 0], "direction": [1, 0, 1], "max_forward_n": 80}
    keys = {"step_s": 0.001, "velocity_m_s": [0.8, -0.3, 0.4], "angular_velocity_rad_s": [0.5, -1, 1]}
    sim = simulation(TUMBLER | {"thrusters": [thruster]}, ocean={"current_m_s": [0.3, 0, 0]}, **keys)
    end = fly(sim, 0.5, thrusters=[1], external_wrench=[5, 0, 0, 0, 1, 0])[-1]
    rigid, nu = rigid_mass(100, TUMBLER["inertia_kg_m2"], TUMBLER["center_of_gravity_m"]), twist(end)
    nu_rate = [*(end.truth.acceleration_m_s2 - np.cross(nu[3:], nu[:3])), *end.truth.angular_acceleration_rad_s2]
    assert sum(end.forces.values()) == approx(rigid @ nu_rate + coriolis_matrix(rigid, nu) @ nu, abs=0.1)


def test_a_heavy_hull_comes_to_rest_on_the_seabed_which_carries_its_wet_weight():
    model = hull(30, volume_m3=20 / RHO, size_m=[0.5, 0.4, 0.3], added_mass=[10, 20, 40, 0.1, 0.2, 0.2])
    end = fly(simulation(model, ocean={"depth_m": 502}), 8)[-1]
    assert end.truth.position_m[2] == approx(-502 + 0.15, abs=1e-3)
    assert end.forces["contact"][:3] == approx([0, 0, 10 * G], abs=0.01)


@pytest.mark.parametrize(
    ("shape", "face_m"),
    [
        ({"box_m": [1, 4, 4]}, 4.5),
        ({"cylinder_m": {"radius": 0.5, "length": 4}}, 4.5),
        ({"sphere_m": {"radius": 1}}, 4.0),
        ({"pipe_m": {"radius": 0.05, "points": [[0, 0, -2], [0, 0, 2]]}}, 4.95),
    ],
)
def test_a_structure_stops_the_hull_at_its_face(shape, face_m):
    site = {"structures": [{"name": "obstacle", "position_m": [5, 0, 500]} | shape]}
    model = hull(20, size_m=[0.5, 0.4, 0.3], linear_drag=[20, 20, 20, 20, 20, 20])
    track = fly(simulation(model, site=site), 5, external_wrench=[30, 0, 0, 0, 0, 0])
    assert max(at.truth.position_m[0] for at in track) == approx(face_m - 0.25, abs=0.01)
    assert track[-1].forces["contact"][0] == approx(-30, rel=0.01)


def test_a_collision_between_vehicles_keeps_their_momentum_with_the_added_mass():
    world = scenario(hull(10, added_mass=[30, 30, 30, 0, 0, 0]), name="a", velocity_m_s=[1, 0, 0])
    world["vehicles"].append({"name": "b", "model": hull(10), "position_m": (START + [1, 0, 0]).tolist()})
    sim = rov_sim.make(world)
    fly(sim, 1.5)
    a, b = (sim.observe(name).truth.velocity_m_s[0] for name in "ab")
    assert b >= a
    assert 40 * a + 10 * b == approx(40, rel=1e-6)


def test_a_buoyant_box_floats_at_the_draft_that_archimedes_gives():
    model = hull(0.75 * 0.06 * RHO, volume_m3=0.06, center_of_buoyancy_m=[0, 0, 0.05], linear_drag=[200] * 6)
    end = fly(simulation(model | {"size_m": [0.5, 0.4, 0.3]}, position_m=[0, 0, -1]), 20)[-1]
    assert 0.15 - end.truth.position_m[2] == approx(0.75 * 0.3, abs=1e-3)


@pytest.mark.parametrize(("axis", "published"), [(0, 1.80), (1, 1.44), (2, 1.39)])
@pytest.mark.parametrize("sense", [1, -1])
def test_the_work_class_reaches_its_published_top_speeds(axis, published, sense):
    sim = simulation("work-class", autopilots=["heading", "attitude"])
    end = fly(sim, 30, pilot=sense * np.eye(6)[axis])[-1]
    print(f"top speed on axis {axis}: {end.truth.velocity_m_s[axis]:.3f} m/s")
    assert end.truth.velocity_m_s[axis] == approx(sense * published, rel=0.03)
    assert np.abs(rpy_deg(end)).max() < 1


def test_a_run_that_diverges_stops_with_the_component_and_time():
    rocket = {"name": "t", "position_m": [0, 0, 0], "direction": [1, 0, 0], "max_forward_n": 9e4}
    sim = simulation(hull(10, thrusters=[rocket]))
    with pytest.raises(rov_sim.SimulationError, match=r"hydrodynamics diverged at 0\.1\d0 s"):
        fly(sim, 1, thrusters=[1])
    with pytest.raises(rov_sim.SimulationError, match="reset"):
        sim.step()
    assert math.isclose(sim.reset().truth.position_m[2], START[2])


@pytest.mark.parametrize("direction", [[1, 1, 1], [1, 0, 0], [0, 0, -1]])
def test_an_absurd_thrust_diverges_too_and_does_not_crash(direction):
    rocket = {"name": "t", "position_m": [0.1, 0, 0], "direction": direction, "max_forward_n": 1e12}
    with pytest.raises(rov_sim.SimulationError, match=r"hydrodynamics diverged at 0\.020 s"):
        simulation(hull(10, thrusters=[rocket])).step(rov_sim.Command(thrusters=[1]))
