import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import linprog

import rov_sim
from builders import EXAMPLES, RHO, START, fly, hull, rpy_deg, simulation
from rov_sim.catalog import LIBRARY
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_dynamics.thrusters import configuration_matrix, thruster_rows
from rov_sim_files.thruster import Thruster
from rov_sim_files.vehicle import Vehicle

VEHICLES = ["work-class", "bluerov2-heavy", "rexrov"]


def forward(places, limit_n):
    mounts = [{"name": f"t{i}", "position_m": at, "direction": [1, 0, 0]} for i, at in enumerate(places)]
    return hull(thrusters=[mount | {"max_forward_n": limit_n} for mount in mounts])


def test_four_equal_thrusters_share_a_force_equally():
    model = forward([[0, y, z] for y in (-0.2, 0.2) for z in (-0.1, 0.1)], 40)
    end = simulation(model).step(rov_sim.Command(wrench=[28.8, 0, 0, 0, 0, 0]))
    assert end.thrust_n == approx([7.2] * 4)
    assert not end.saturated


def test_saturation_keeps_the_wrenchs_direction_and_says_so():
    end = simulation(forward([[0, 0.2, 0], [0, -0.2, 0]], 40)).step(rov_sim.Command(wrench=[80, 0, 0, 0, 0, 8]))
    assert end.forces["thrust"][[0, 5]] == approx([53.333, 5.333], abs=1e-3)
    assert end.saturated
    assert "saturated" in end.warnings[0]


def test_an_underactuated_vehicle_gives_what_it_can_and_names_what_it_cannot():
    end = simulation(EXAMPLES / "vehicle.yaml").step(rov_sim.Command(wrench=[20, 10, -5, 0, 0, 2]))
    assert end.forces["thrust"] == approx([20, 0, -5, 0, 0, 2])
    assert end.warnings == ["rov: its thrusters cannot control sway"]


def test_a_vehicle_with_no_thrusters_just_drifts():
    assert simulation(hull()).step(rov_sim.Command(pilot=[1] * 6)).forces["thrust"] == approx(np.zeros(6))


def assert_optimal(thrusters, wrench):
    allocator = Allocator(thrusters)
    matrix, wanted = configuration_matrix(thrusters)[allocator.controls], wrench[allocator.controls]
    thrust, share = allocator.allocate(wrench)
    bounds = [*zip(-thrusters["reverse_n"], thrusters["forward_n"], strict=True), (0, 1)]
    equations = {"A_eq": np.column_stack([matrix, -wanted]), "b_eq": np.zeros(len(wanted))}
    best = linprog([0] * len(thrusters) + [-1], bounds=bounds, **equations).x[-1]
    assert share == approx(best, abs=1e-4)
    assert matrix @ thrust == approx(share * wanted, abs=1e-4 * np.linalg.norm(wanted) + 1e-9)


@settings(max_examples=300)
@given(st.integers(0, 2**32), st.integers(1, 12), st.booleans())
def test_any_layout_delivers_as_much_of_a_wrench_as_a_linear_program(seed, count, square):
    rng = np.random.default_rng(seed)
    layout = [
        Thruster(
            name="t",
            position_m=rng.integers(-1, 2, 3) * 0.5 if square else rng.uniform(-1, 1, 3),
            direction=np.eye(3)[rng.integers(3)] if square else rng.normal(size=3),
            max_forward_n=rng.uniform(20, 100),
            max_reverse_n=rng.choice([0, 20, 60], p=[0.1, 0.45, 0.45]),
        )
        for _ in range(count)
    ]
    assert_optimal(thruster_rows(layout, RHO), rng.normal(size=6) * rng.integers(0, 2, 6) * rng.choice([5, 50, 500]))


@pytest.mark.parametrize("name", VEHICLES)
def test_the_built_in_layouts_do_too(name):
    thrusters, rng = thruster_rows(LIBRARY.load(Vehicle, name).thrusters, RHO), np.random.default_rng(1)
    for wrench in [*np.eye(6), *-np.eye(6), *rng.normal(size=(30, 6)) * rng.integers(0, 2, (30, 6))]:
        assert_optimal(thrusters, 5 * thrusters["forward_n"].max() * wrench)


@pytest.mark.parametrize(("name", "scale"), [("work-class", 1000), ("bluerov2-heavy", 10), ("rexrov", 500)])
def test_the_thrusters_own_curves_give_the_wrench_that_was_asked_for(name, scale):
    model = LIBRARY.load(Vehicle, name).model_dump() | hull(1e9, inertia_kg_m2=[1e9] * 3, arms=[], sensors=[])
    wrench = scale * np.array([1, -0.5, 0.8, 0.05, -0.1, 0.2])
    sim = simulation(model | {"center_of_gravity_m": [0, 0, 0]})
    assert fly(sim, 3, wrench=wrench)[-1].forces["thrust"] == approx(wrench, abs=1e-3 * scale)


@pytest.mark.parametrize(
    ("model", "push"), [*zip(VEHICLES, (1500, 15, 700), strict=True), (EXAMPLES / "vehicle.yaml", 8)]
)
def test_auto_heading_and_depth_hold_against_a_steady_load(model, push):
    keys = {"rpy_deg": [0, 0, 175], "autopilots": ["heading", "depth"], "ocean": {"current_m_s": [0.1, 0.2, 0]}}
    track = fly(simulation(model, **keys), 60, external_wrench=[0, 0, -push, 0, 0, 0.15 * push])
    assert max(abs(at.truth.position_m[2] - START[2]) for at in track) < 0.4
    for at in track[-250:]:
        assert at.truth.position_m[2] == approx(START[2], abs=0.02)
        assert rpy_deg(at)[2] == approx(175, abs=1)


def test_with_an_autopilot_on_the_stick_moves_its_set_point():
    sim = simulation("work-class", autopilots=["heading", "depth"])
    fly(sim, 8, pilot=[0, 0, 0.5, 0, 0, -0.4])
    end = fly(sim, 40)[-1]
    assert rpy_deg(end)[2] == approx(-8 * 0.4 * 25, abs=3)
    assert end.truth.position_m[2] - START[2] == approx(8 * 0.5 * 0.8, abs=0.2)


@pytest.mark.parametrize("name", VEHICLES)
def test_auto_heading_keeps_a_course_at_full_speed(name):
    track = fly(simulation(name, autopilots=["heading", "depth", "attitude"]), 40, pilot=[1, 0, 0, 0, 0, 0])
    assert max(abs(rpy_deg(at)[2]) for at in track) < 5
    assert track[-1].truth.position_m[0] > 20


@pytest.mark.parametrize(("start_z", "stick"), [(-18, -0.5), (-2, 0.5)])
def test_auto_depth_stops_pushing_once_the_stick_is_let_go_at_the_seabed_or_the_surface(start_z, stick):
    sim = simulation("work-class", ocean={"depth_m": 20}, position_m=[0, 0, start_z], autopilots=["heading", "depth"])
    fly(sim, 10, pilot=[0, 0, stick, 0, 0, 0])
    assert abs(fly(sim, 30)[-1].forces["thrust"][2]) < 600


def test_a_command_beyond_full_scale_is_clipped_with_a_warning():
    assert "runs from -1 to 1" in simulation("rexrov").step(rov_sim.Command(thrusters=[1500] * 8)).warnings[0]
