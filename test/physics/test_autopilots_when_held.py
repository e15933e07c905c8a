"""An autopilot eases off against what it cannot move, and against nothing else."""

import numpy as np
import pytest
from pytest import approx

from builders import fly, loaded, rpy_deg, section, simulation
from dives import built_in, started, ticks
from piloting import drive, press
from rov_sim_messages.inputs import Demand
from rov_sim_messages.signals import AUTOPILOTS, FORCES, ThrusterDemand

LOW = [0, 0, -990]
WALL = {"structures": [{"name": "wall", "box_m": [1, 60, 20], "position_m": [4, 0, 10]}]}
LIGHT = 0.1
"""Low thrust, as a share of what one thruster gives."""


def hardest(track, name):
    """The most thrust from any thruster, as a share of its top."""
    top_n = np.array([thruster.limits_n(1025)[0] for thruster in loaded(name).thrusters])
    return max(np.abs(at.thrust_n / top_n).max() for at in track)


def step_ahead(sim, metres):
    fly(sim, 1)
    for _ in range(metres):
        press(sim, "step_ahead")


def test_on_station_with_a_grip_on_the_bar_thrust_stays_low_and_the_valve_job_passes():
    exercise = built_in("valve")
    exercise["demo"].insert(4, {"relax": True, "press": ["auto_station"], "wait_s": 120})
    dive, thrust_n, contact_n = started(exercise, seed=1), [], []
    for now in ticks(dive):
        if now.signals[ThrusterDemand].engaged[0, AUTOPILOTS.index("station")]:
            thrust_n.append(np.abs(now.plant.thrust_n).max())
            contact_n.append(np.linalg.norm(now.plant.forces[0, FORCES.index("contact"), :3]))
    top_n = loaded("work-class").thrusters[0].limits_n(1025)[0]
    print(f"thrust: mean {np.mean(thrust_n):.0f} N, peak {max(thrust_n):.0f} N of {top_n:.0f}")
    print(f"contact: mean {np.mean(contact_n):.0f} N, peak {max(contact_n):.0f} N")
    assert len(thrust_n) * 0.02 > 120
    assert (np.mean(thrust_n) < LIGHT * top_n, max(thrust_n) < 0.25 * top_n) == (True, True)
    assert np.mean(contact_n) < 700
    assert dive.director.score.percent == 100


@pytest.mark.parametrize(("name", "under_m"), [("work-class", 0.1), ("work-class", 5), ("bluerov2-heavy", 0.05)])
def test_sent_under_the_seabed_it_rests_lightly_on_it_and_leaves_at_once_when_told(name, under_m):
    resting_m = 20 - loaded(name).size_m[2] / 2
    sim = simulation(name, ocean={"depth_m": 20}, position_m=[0, 0, 1 - resting_m], autopilots=["heading"])
    track = fly(sim, 35, depth_m=resting_m + under_m)
    assert hardest(track[-400:], name) < LIGHT
    assert track[-1].truth.position_m[2] == approx(-resting_m, abs=0.02)
    assert fly(sim, 2, depth_m=resting_m - 1)[-1].truth.position_m[2] > 0.3 - resting_m


def test_auto_altitude_does_not_push_up_into_a_roof():
    roof = {"structures": [{"name": "roof", "box_m": [20, 20, 0.2], "position_m": [0, 0, 4]}]}
    model = loaded("bluerov2-heavy").model_dump() | {"sensors": []}
    rising = {"seabed": {"slope": [0.3, 0], "extent_m": 60}}
    sim = simulation(model, site=roof, ocean=rising, position_m=[0, 0, -996.5], autopilots=["altitude", "attitude"])
    fly(sim, 6, pilot=[0.4, 0, 0, 0, 0, 0])
    track = fly(sim, 20)
    assert track[-1].truth.position_m[0] > 1.5
    assert track[-1].navigation.altitude_m < 3.4
    assert hardest(track[-200:], "bluerov2-heavy") < LIGHT


def test_stepped_into_a_wall_it_leans_on_it_and_still_holds_against_the_current_along_it():
    sim = simulation(
        "work-class", site=WALL, ocean={"current_m_s": [0, 0.3, 0]}, position_m=LOW, autopilots=["station"]
    )
    step_ahead(sim, 3)
    track = fly(sim, 45)
    assert hardest(track[-500:], "work-class") < LIGHT + 0.04  # the current's 260 N takes 92 N of each of four
    assert track[-1].truth.position_m[1] == approx(0, abs=0.4)


def test_at_the_end_of_its_line_it_eases_off_and_goes_on_to_its_place_when_more_is_paid_out():
    line = section(40, 1.0, normal_drag=1.2, axial_stiffness_n=5e6)
    tether = {"top_m": [-21, 0, -990], "attachment_m": [-1.5, 0, 0], "sections": [line], "segments": 30}
    tether["winch"] = {"paid_out_m": 20.5, "max_rate_m_s": 0.5}
    sim = simulation("work-class", tether=tether, position_m=LOW, autopilots=["station"])
    step_ahead(sim, 3)
    track = fly(sim, 40)
    assert track[-1].truth.position_m[0] < 1.1
    assert max(at.tether.tension_n for at in track[-500:]) < 600
    fly(sim, 8, winch_m_s=0.5)
    assert fly(sim, 25)[-1].truth.position_m[0] == approx(3, abs=0.3)


def test_velocity_control_pushes_on_a_wall_with_little_more_than_the_drag_at_that_speed():
    sim = simulation("work-class", site=WALL, position_m=LOW)
    track = drive(sim, 35, demands=(Demand("rov", "velocity", (0.2, 0, 0, 0, 0, 0)),))
    assert hardest(track[-300:], "work-class") < LIGHT
    backing = drive(sim, 4, demands=(Demand("rov", "velocity", (-0.2, 0, 0, 0, 0, 0)),))
    assert backing[-1].truth.velocity_m_s[0] == approx(-0.2, abs=0.04)


@pytest.mark.parametrize(("autopilot", "keys"), [("heading", {"heading_deg": 0}), ("attitude", {})])
def test_wedged_in_a_slot_it_does_not_go_on_trying_to_turn(autopilot, keys):
    """The slot is 1 cm wider than the hull, and leans by 20 degrees."""
    model = loaded("bluerov2-heavy").model_dump() | {"sensors": []}
    lean, width_m = np.radians(20), model["size_m"][1]
    aside = (width_m / 2 + 0.105) * np.array([0, np.cos(lean), np.sin(lean)])
    sides = [
        {"name": name, "box_m": [8, 0.2, 8], "rpy_deg": [20, 0, 0], "position_m": (sense * aside + [0, 0, 10]).tolist()}
        for name, sense in (("port", 1), ("starboard", -1))
    ]
    sim = simulation(model, site={"structures": sides}, position_m=LOW, rpy_deg=[20, 0, 0], autopilots=[autopilot])
    track = fly(sim, 20, **keys)
    assert rpy_deg(track[-1]) == approx([20, 0, 0], abs=5)
    assert hardest(track[-200:], "bluerov2-heavy") < LIGHT


def test_a_load_that_comes_on_too_slowly_to_move_it_is_held_all_the_same():
    """Until it is let go of, it looks just like a grab: the push grows, and the vehicle stays where it is."""
    sim, off_m = simulation("work-class", position_m=LOW, autopilots=["station"]), []
    for second in range(70):
        load_n = 40 * min(second, 55)
        off_m.append(np.abs(fly(sim, 1, external_wrench=[load_n, 0, -load_n, 0, 0, 0])[-1].truth.position_m - LOW))
    print(f"at most {np.max(off_m, axis=0).round(3)} m off")
    assert (np.max(off_m, axis=0) < [0.3, 0.3, 0.1]).all()
    assert off_m[-1][2] < 0.02


def test_the_pilot_can_still_press_it_down_on_the_seabed_with_the_stick():
    sim = simulation("work-class", ocean={"depth_m": 20}, position_m=[0, 0, -19], autopilots=["heading", "depth"])
    by_hand = fly(
        simulation("work-class", ocean={"depth_m": 20}, position_m=[0, 0, -19]), 3, pilot=[0, 0, -0.5, 0, 0, 0]
    )
    held = fly(sim, 15, pilot=[0, 0, -0.5, 0, 0, 0])
    assert held[-1].forces["thrust"][2] == approx(by_hand[-1].forces["thrust"][2], rel=0.1)


def test_a_snapshot_of_a_stalled_loop_carries_on_bit_for_bit():
    sim = simulation("work-class", ocean={"depth_m": 20}, position_m=[0, 0, -19], autopilots=["station"])
    fly(sim, 6, depth_m=21)
    saved, _, then = sim.snapshot(), fly(sim, 2), sim.snapshot()
    sim.reset(seed=5)
    sim.restore(saved)
    fly(sim, 2)
    assert sim.snapshot().state_digest == then.state_digest
