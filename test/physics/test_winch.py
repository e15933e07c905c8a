"""The winch, the TMS, and what the pilot is told."""

import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import rov_sim
from builders import RHO, START, G, fly, hull, scenario, section, simulation, twist
from rov_sim import Command
from rov_sim.catalog import load_scenario


def hoist(load_n=200, out_m=10, mass_kg=25, line=None, **winch):
    sections = [section(110, 1.0, axial_stiffness_n=1e5) | (line or {})]
    stretched_m = out_m * (1 + (load_n + out_m / 2) / sections[0]["axial_stiffness_n"])
    tether = {"top_m": (START + [0, 0, stretched_m]).tolist(), "sections": sections, "segments": 110}
    tether["winch"] = {"paid_out_m": out_m, "max_acceleration_m_s2": 0.1} | winch
    return hull(mass_kg, volume_m3=(mass_kg - load_n / G) / RHO, linear_drag=[4, 4, 4, 1, 1, 1]), tether


def test_paying_out_from_10_to_100_m_and_back_gives_no_spikes():
    model, tether = hoist()
    sim = simulation(model, tether=tether)
    for rate, out_m in ((0.5, 100), (-0.5, 10)):
        track = fly(sim, 180, winch_m_s=rate) + fly(sim, 60)
        ripple = max(abs(at.tether.top_tension_n / (200 + at.tether.length_m) - 1) for at in track)
        print(f"winch at {rate} m/s: tension within {ripple:.1%} of the static load")
        assert ripple < 0.05
        assert track[-1].tether.length_m == approx(out_m, abs=1e-6)
        assert track[-1].tether.top_tension_n == approx(200 + out_m, rel=0.002)
        hanging_m = tether["top_m"][2] - track[-1].truth.position_m[2]
        assert hanging_m - out_m == approx((200 + out_m / 2) * out_m / 1e5, abs=1e-3)


def test_the_winch_keeps_to_its_rate_and_acceleration_and_stops_at_both_ends_of_the_line():
    model, tether = hoist(out_m=100, max_rate_m_s=2, max_acceleration_m_s2=0.5)
    sim = simulation(model, tether=tether)
    track = fly(sim, 15, winch_m_s=9) + fly(sim, 70, winch_m_s=-9)
    lengths = np.array([100] + [at.tether.length_m for at in track])
    assert (lengths.max(), lengths[-1]) == approx((110, 1.5))
    assert np.abs(np.diff(lengths)).max() == approx(2 * 0.02)
    assert np.diff(lengths)[:100] == approx(0.5 * 0.02**2 * np.arange(1, 101))


def test_a_winch_stalls_at_its_tension_limit_and_gives_line_beyond_it():
    model, tether = hoist(out_m=20, max_tension_n=400)
    sim = simulation(model | {"linear_drag": [100] * 6}, tether=tether)
    dragged = fly(sim, 10, winch_m_s=-0.5, external_wrench=[0, 0, -300, 0, 0, 0])
    assert max(at.tether.top_tension_n for at in dragged) < 400 * 1.03
    end = dragged[-1]
    assert "rov: the winch is at its tension limit" in end.warnings
    assert -100 * end.truth.velocity_m_s[2] == approx(500 + end.tether.length_m - 400, rel=0.03)
    assert fly(sim, 10, winch_m_s=-0.5)[-1].truth.velocity_m_s[2] == approx(0.5, abs=0.01)


def test_slack_line_paid_out_lies_down_on_the_seabed_and_a_structure_and_is_hauled_back():
    line = section(60, 2.0, normal_drag=1.2, tangential_drag=0.02, bending_stiffness_n_m2=2)
    tether = {"top_m": [-12, 0, -497], "sections": [line], "segments": 150, "winch": {"paid_out_m": 13}}
    site = {"structures": [{"name": "pipe", "pipe_m": {"radius": 0.3, "points": [[-6, -20, 0.3], [-6, 20, 0.3]]}}]}
    sim = simulation(hull(1e6, inertia_kg_m2=[1e6] * 3), ocean={"depth_m": 501}, site=site, tether=tether)
    start, out = sim.observe(), fly(sim, 20, winch_m_s=0.5) + fly(sim, 10)
    back = fly(sim, 20, winch_m_s=-0.5) + fly(sim, 20)
    assert out[-1].tether.length_m == approx(23)
    assert np.mean(out[-1].tether.points_m[:, 2] < -500.95) > 0.4
    for at in out + back:
        points = at.tether.points_m
        assert np.hypot(points[:, 0] + 6, points[:, 2] + 500.7).min() > 0.3
        assert at.tether.top_tension_n < 3 * start.tether.top_tension_n
        assert not at.warnings
    assert back[-1].tether.top_tension_n == approx(start.tether.top_tension_n, rel=0.02)


def test_a_recorded_ship_motion_moves_the_top_end(tmp_path):
    rows = [f"{100 + t / 2};12;7;{0.8 * math.sin(t / 2):.6f}".replace(".", ",") for t in range(30)]
    (tmp_path / "ship.csv").write_text("MRU export\r\n\r\nTime (s);East;North;Up\r\n" + "\r\n".join(rows))
    model, tether = hoist()
    track = fly(simulation(model, tether=tether | {"top_motion": tmp_path / "ship.csv"}), 18)
    # Gathering way takes 1.6 m/s^2 of 27 kg, doubled by its suddenness. Starting at 0.8 m/s would add 400 N.
    assert max(at.tether.top_tension_n for at in track) < 210 + 2 * 27 * 1.6 + 4 * 0.8
    for at in track[400:700]:
        assert at.tether.points_m[0] - tether["top_m"] == approx([0, 0, 0.8 * math.sin(at.time_s)], abs=0.005)


def test_alarms_then_parting_after_which_both_pieces_move_on_and_the_vehicle_is_dead():
    line = section(20, 1.0, normal_drag=1.2, working_load_n=3000, breaking_load_n=5000, axial_stiffness_n=2e4)
    tether = {"top_m": (START + [-20, 0, 0]).tolist(), "attachment_m": [-1.5, 0, 0], "sections": [line], "segments": 40}
    sim = simulation("work-class", tether=tether, autopilots=["heading", "attitude"])
    track = fly(sim, 12, pilot=[1, 0, 0, 0, 0, 0])
    alarmed = next(at for at in track if "rov: the line is above its working load" in at.warnings)
    parted = next(at for at in track if at.tether.parted)
    assert (alarmed.tether.tension_n, parted.tether.tension_n) == approx((3000, 5000), rel=0.02)
    end = fly(sim, 60, pilot=[1, 0, 0, 0, 0, 0], joints={"left_boom": 0.3})[-1]
    assert {"rov: the line has parted", "rov: the vehicle is dead"} <= set(end.warnings)
    assert np.abs(end.thrust_n).max() < 5
    assert end.joints["left_boom"] == approx(0, abs=1e-3)
    assert np.linalg.norm(np.diff(end.tether.points_m, axis=0), axis=1).max() > 10
    assert end.tether.top_tension_n + end.tether.tension_n == approx(20, rel=0.15)


def test_the_least_bend_radius_of_a_catenary_is_h_over_w_and_sounds_its_alarm():
    line = section(2 * 4 * math.sinh(2), 3.0, min_bend_radius_m=5, axial_stiffness_n=1e7)
    tether = {"top_m": (START + [16, 0, 0]).tolist(), "sections": [line]}
    start = simulation(hull(), tether=tether).observe()
    assert start.tether.least_bend_radius_m == approx(4, rel=0.005)
    assert start.warnings == ["rov: the line is bent tighter than its limit"]


def test_turns_count_to_starboard_without_wrapping():
    model, tether = hoist()
    end = fly(
        simulation(model | {"linear_drag": [0] * 6}, tether=tether, angular_velocity_rad_s=[0, 0, -math.pi]), 4.02
    )[-1]
    assert end.tether.turns == approx(2)


def test_the_whole_chain_unlatches_flies_clear_is_hauled_back_and_latches():
    sim = rov_sim.make("deepwater")

    def offset():
        return sim.observe("rov").truth.position_m - sim.observe("tms").truth.position_m

    heave, tension = [], []
    for _ in range(1800):
        assert not sim.step().warnings
        heave.append(sim.observe("tms").truth.position_m[2])
        tension.append(sim.observe("tms").tether.top_tension_n)
        assert offset()[2] == approx(-2.1, abs=0.02)
    wet_n = G * (2600 - 0.8 * RHO) - 146 + G * (4.6 * 1179.4 - RHO * math.pi * 0.019**2 * 1173.4)
    assert np.mean(tension[900:]) == approx(wet_n, rel=0.01)
    assert 1.0 < np.ptp(heave[900:]) < 1.6  # the ship's 1 m, raised by the umbilical's spring

    fly(sim, 2, winch_m_s=0.8)
    sim.step(Command(latch=False))
    away = fly(sim, 12, pilot=[0, 0, -0.25, 0, 0, 0], winch_m_s=0.8)[-1]
    assert not away.tether.latched
    assert offset()[2] < -7
    assert "must come within 0.4 m" in sim.step(Command(latch=True)).warnings[0]
    home = fly(sim, 45, pilot=[0, 0, -0.15, 0, 0, 0], winch_m_s=-0.35)
    assert home[-1].tether.latched
    assert not home[-1].tether.parted
    assert offset()[2] == approx(-2.1, abs=0.02)


def test_a_snapshot_taken_while_winching_against_a_structure_carries_on_bit_for_bit():
    sim, command = rov_sim.make("wellhead"), Command(pilot=[0.4, 0.3, 0, 0, 0, 0.3], winch_m_s=0.6)
    for _ in range(600):
        sim.step(command)
    saved, digests = sim.snapshot(), []
    for restored in (sim, sim, rov_sim.make("wellhead")):
        restored.restore(saved) if digests else None
        fly(restored, 3, winch_m_s=0.8)
        fly(restored, 6, winch_m_s=-0.8, pilot=[1, 0, 0, 0, 0, 0])
        digests.append(restored.snapshot().state_digest)
    assert len(set(digests)) == 1


@settings(max_examples=120)
@given(st.integers(0, 2**32))
def test_no_mass_stiffness_length_or_step_gains_energy(seed):
    """A vehicle thrown any way from the end of a straight line at rest, which holds no energy to give."""
    rng = np.random.default_rng(seed)
    mass, length, bending = 10 ** rng.uniform(1, 3.6), 10 ** rng.uniform(0.7, 2.3), 10 ** rng.uniform(-2, 1.5)
    size = (mass / 20) ** (1 / 3) * np.array([0.5, 0.4, 0.3])
    inertia = mass * (size @ size - size**2) / 12
    line = section(length, diameter_m=rng.uniform(0.006, 0.04), axial_stiffness_n=10 ** rng.uniform(4.5, 6.7))
    line |= {"bending_stiffness_n_m2": bending, "torsional_stiffness_n_m2": bending * rng.choice([0, 0.8])}
    line |= {"normal_drag": rng.choice([0, 1.2]), "normal_added_mass": rng.choice([0, 1.0])}
    tail = np.array([-size[0] / 2, 0, 0])
    tether = {"top_m": (START + tail - [length, 0, 0]).tolist(), "attachment_m": tail, "sections": [line]}
    tether |= {
        "segments": int(rng.choice([20, 60, 200])),
        "top_direction": [1, 0, 0],
        "attachment_direction": [-1, 0, 0],
    }
    motion = {"velocity_m_s": rng.normal(size=3) + [0.5, 0, 0], "angular_velocity_rad_s": rng.normal(size=3) * 0.5}
    model = hull(mass, inertia_kg_m2=inertia, size_m=size)
    sim = rov_sim.make(scenario(model, step_s=rng.choice([0.005, 0.01, 0.02]), tether=tether, **motion))
    masses, track = np.array([mass] * 3 + list(inertia)), [sim.observe(), *fly(sim, 3)]
    energy = np.array([masses @ twist(at) ** 2 for at in track])
    assert np.isfinite(track[-1].tether.points_m).all()
    assert energy.max() <= energy[0] * (1 + 1e-3)


def test_the_winch_still_works_once_the_line_has_parted():
    model, tether = hoist(out_m=30, line={"breaking_load_n": 500})
    sim = simulation(model, tether=tether)
    stub = fly(sim, 1, external_wrench=[0, 0, -400, 0, 0, 0])[-1].tether
    assert stub.parted
    assert (fly(sim, 10, winch_m_s=0.5) + fly(sim, 6))[-1].tether.length_m == approx(stub.length_m + 5)
    assert fly(sim, 90, winch_m_s=-0.5)[-1].tether.length_m < 2


def test_a_parted_umbilical_kills_the_tms_and_the_vehicle_under_it():
    world = load_scenario("deepwater").model_dump()
    world["vehicles"][1]["tether"]["sections"][0].update(working_load_n=5e4, breaking_load_n=5e4)
    sim = rov_sim.make(world)
    sim.step()
    end = fly(sim, 2, pilot=[1, 0, 0, 0, 0, 0], winch_m_s=0.8, latch=False)[-1]
    assert {"rov: the vehicle is dead", "tms: the vehicle is dead"} <= set(end.warnings)
    assert end.tether.latched
    assert end.tether.length_m == approx(1.45)
