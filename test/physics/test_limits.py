"""What is refused changes nothing, and what is taken can be held for ever."""

import math

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import START, fly, hull, scenario, simulation, twist
from rov_sim import Command, ForceModel, ScenarioError
from rov_sim.catalog import load_scenario
from rov_sim.engine.checks import inputs_fault
from rov_sim_files.fault import Fault
from rov_sim_messages.inputs import Demand, FaultOrder, Inputs, Placement

NO_DRAG = {"linear_drag": [0] * 6, "quadratic_drag": [0] * 6}
BARE = hull(10, added_mass=[0] * 6, **NO_DRAG)
LIGHT = hull(0.5, inertia_kg_m2=[5e-4, 2e-3, 2.4e-3], added_mass=[0.05, 0.4, 2, 1e-4, 2e-3, 1e-3], **NO_DRAG)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda sim: sim.step(Command(external_wrench=[1e14, 0, 0, 0, 0, 0])), r"external_wrench: .* 10,000 m/s\^2"),
        (lambda sim: sim.step(Command(external_wrench=[0, 0, 0, 0, 1e14, 0])), r"external_wrench: .* 10,000 rad/s\^2"),
        (lambda sim: sim.step(Command(acceleration=[0, 0, -1e14, 0, 0, 0], lamps=0)), r"acceleration: .* 10,000 m/s"),
        (lambda sim: sim.step(Command(acceleration=[0, 0, 0, 8000, 8000, 0])), r"acceleration: .* 10,000 rad/s"),
        (lambda sim: sim.set_current([0, 8, 8]), "the limit is 10 m/s"),
        (lambda sim: sim.set_fault("current", current_m_s=[11, 0, 0]), "the limit is 10 m/s"),
        (lambda sim: sim.set_pose(velocity_m_s=[40, 40, 0]), "velocity_m_s: too large: the limit is 50"),
        (lambda sim: sim.set_pose(angular_velocity_rad_s=[0, 40, 40]), "the limit is 50"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(ask, cause):
    sim, untouched = simulation("bluerov2-heavy"), simulation("bluerov2-heavy")
    with pytest.raises(ScenarioError, match=cause):
        ask(sim)
    fly(sim, 0.1), fly(untouched, 0.1)
    assert sim.snapshot().state_digest == untouched.snapshot().state_digest


@pytest.mark.parametrize("force", [[1e14, 0, 0, 0, 0, 0], [math.nan] * 6, [1, 2], None, "ahead"])
def test_a_hooks_bad_force_is_refused_and_the_dive_can_go_on(force):
    given = [force, [10, 0, 0, 0, 0, 0]]
    sim = rov_sim.make(scenario(BARE), hooks=[ForceModel(lambda seen: given.pop(0))])
    with pytest.raises(ScenarioError, match=r"test_limits.py:\d+: the hook's force is refused: it "):
        sim.step()
    seen = sim.step()
    assert (seen.time_s, seen.truth.velocity_m_s[0]) == approx((0.02, 0.02))


@pytest.mark.parametrize(
    ("before", "after"), [([0, 0, 0], [6, 0, 0]), ([0, 0, 0], [0, 7, 0]), ([-1, 0, 0], [10, 0, 0])]
)
def test_a_fast_current_is_taken_and_carries_a_hull_along(before, after):
    sim = simulation(hull(10, linear_drag=[20] * 6), ocean={"current_m_s": before})
    sim.set_current(after)
    end = fly(sim, math.dist(before, after) / 0.05 + 5)[-1]
    assert end.dynamics.velocity_m_s == approx(after, abs=0.01)


def test_a_fault_that_has_no_room_to_wait_is_refused_and_puts_none_out():
    sim = simulation(BARE)
    sim.set_fault("current", current_m_s=[1, 0, 0], at_s=0.1)
    for _ in range(99):
        sim.set_fault("blackout", at_s=1000)
    with pytest.raises(ScenarioError, match="100 faults are waiting"):
        sim.set_fault("blackout", at_s=1000)
    assert fly(sim, 1.1)[-1].truth.velocity_m_s[0] == approx(0.05, abs=0.002)


@pytest.mark.parametrize(
    ("command", "axis"),
    [
        ({"acceleration": [9999, 0, 0, 0, 0, 0]}, 0),
        ({"acceleration": [0, 0, 0, 0, 0, 100]}, 5),
        ({"external_wrench": [0, 1000, 0, 0, 0, 0]}, 1),
        ({"external_wrench": [0, 0, 0, 40, 0, 0]}, 3),
        ({"thrusters": [1]}, 0),
    ],
)
def test_a_steady_push_on_a_hull_with_no_drag_ends_at_the_top_speed_and_says_so(command, axis):
    thruster = {"name": "t", "position_m": [0, 0, 0], "direction": [1, 0, 0], "max_forward_n": 1000}
    end = fly(simulation(BARE | {"thrusters": [thruster]}), 12, **command)[-1]
    assert twist(end) == approx(50 * np.eye(6)[axis], abs=1e-6)
    assert any("top speed" in warning for warning in end.warnings)


def test_a_fall_from_the_highest_place_goes_on():
    sim = simulation(BARE)
    sim.set_pose(position_m=[0, 0, 1e6])
    assert fly(sim, 110)[-1].truth.velocity_m_s == approx([0, 0, -50])  # freely, it would be at 1,079 m/s


@pytest.mark.parametrize("seed", range(3))
def test_a_light_hull_at_the_top_speed_tumbles_and_gains_no_energy(seed):
    sim, ways = simulation(LIGHT), np.random.default_rng(seed).normal(size=(2, 3))
    velocity, spin = 49.9 * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    sim.set_pose(position_m=START, velocity_m_s=velocity, angular_velocity_rad_s=spin)
    inertia = np.add([0.5] * 3 + LIGHT["inertia_kg_m2"], LIGHT["added_mass"])
    energies = [inertia @ twist(seen) ** 2 for seen in fly(sim, 3)]
    assert max(energies) < 1.05 * inertia @ np.r_[velocity, spin] ** 2


def test_a_stored_latch_may_hold_what_is_now_refused():
    world = load_scenario(scenario(BARE, ocean={"current_m_s": [3, 3, 3]}))
    inputs = Inputs(
        demands=(Demand("rov", "acceleration", (1e14,) * 6), Demand("rov", "external_wrench", (1e14,) * 6)),
        placements=(Placement("rov", (*START, 0, 0, 0, 1), (50.0,) * 6),),
        orders=(FaultOrder(Fault(type="current", current_m_s=(5, 5, 5)), on=True),),
    )
    assert inputs_fault(inputs, world, None) is None
