import math

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

import rov_sim
from builders import FROM_GEOMETRY, RHO, G, cable, fly, held_at, hull, rpy_deg, scenario, section, simulation, vehicle
from rov_sim_files.ocean import Ocean
from rov_sim_files.sea_state import Sea
from rov_sim_tether.cable import cable_at_rest, run_cable

SWELL = {"height_m": 0.4, "period_s": 6}
OMEGA = math.tau / 6
JONSWAP = {"type": "jonswap", "height_m": 2, "period_s": 8, "spread_deg": 20}
ROUGH = {"waves": JONSWAP, "gusts": {"speed_m_s": 0.1, "time_s": 5}}


def orbit_m(z_m, depth_m):
    """Airy's semi-axes, along and up."""
    k = brentq(lambda k: G * k * math.tanh(k * depth_m) - OMEGA**2, 1e-3, 10)
    return 0.2 * np.array([math.cosh(k * (z_m + depth_m)), math.sinh(k * (z_m + depth_m))]) / math.sinh(k * depth_m)


def amplitudes(times, values):
    """Of the part with the swell's period, beside a steady drift."""
    basis = np.column_stack([np.cos(OMEGA * times), np.sin(OMEGA * times), np.ones(len(times)), times])
    cosine, sine = np.linalg.lstsq(basis, values, rcond=None)[0][:2]
    return cosine + 1j * sine


@pytest.mark.parametrize(("z_m", "depth_m"), [(-3, 1000), (-12, 1000), (-5, 8)])
@pytest.mark.parametrize(
    "model", [vehicle({"sphere_m": {"radius": 0.1}}, **FROM_GEOMETRY), hull()], ids=["ball", "no drag"]
)
def test_a_small_neutral_body_follows_the_waves_orbit(model, z_m, depth_m):
    seen = fly(simulation(model, ocean={"depth_m": depth_m, "waves": SWELL}, position_m=[0, 0, z_m]), 24)[300:]
    along, _, up = amplitudes(np.array([one.time_s for one in seen]), [one.truth.position_m for one in seen])
    print(f"orbit at {z_m} m of {depth_m}:", np.abs([along, up]) / orbit_m(z_m, depth_m) - 1)
    assert np.abs([along, up]) == approx(orbit_m(z_m, depth_m), rel=0.02)
    assert np.angle(along / up) == approx(math.pi / 2, abs=0.03)  # forward under the crest


def test_a_held_body_feels_morisons_inertia_term():
    model = hull(1e9, volume_m3=0.01, added_mass=[7, 0, 0, 0, 0, 0], inertia_kg_m2=[1e9] * 3)
    sim = simulation(model, ocean={"waves": SWELL}, position_m=[0, 0, -4])
    seen = fly(sim, 18, external_wrench=[0, 0, 1e9 * G, 0, 0, 0])[300:]
    force = amplitudes(
        np.array([one.time_s for one in seen]),
        [one.forces["buoyancy"][0] + one.forces["added_mass"][0] for one in seen],
    )
    assert abs(force) == approx((RHO * 0.01 + 7) * OMEGA**2 * orbit_m(-4, 1000)[0], rel=0.01)


def test_a_raft_rides_the_surface_of_a_long_wave():
    raft = vehicle({"box_m": [1, 1, 0.2], "density_kg_m3": RHO / 2}, linear_drag=[300, 300, 1000, 50, 50, 50])
    seen = fly(simulation(raft, ocean={"waves": SWELL}, position_m=[0, 0, 0]), 24)[300:]
    heave, pitch = amplitudes(
        np.array([one.time_s for one in seen]), [[one.truth.position_m[2], rpy_deg(one)[1]] for one in seen]
    )
    assert abs(heave) == approx(0.2, rel=0.02)
    assert abs(pitch) == approx(math.degrees(0.2 * OMEGA**2 / G), rel=0.05)


def test_an_arm_and_a_propeller_are_in_the_same_sea_as_their_hull():
    link = {"length_m": 1, "radius_m": 0.05, "mass_kg": RHO * 0.008, "volume_m3": 0.008, "drag": 1.2}
    joint = {
        "name": "j",
        "axis": [0, 1, 0],
        "range_deg": [-90, 90],
        "max_rate_deg_s": 30,
        "max_torque_n_m": 500,
        "link": link,
    }
    armed = hull(arms=[{"name": "a", "position_m": [-0.5, 0, 0], "joints": [joint]}])
    seen = fly(simulation(armed, ocean={"waves": SWELL}, position_m=[0, 0, -3]), 24)[300:]
    moved = amplitudes(np.array([one.time_s for one in seen]), [one.truth.position_m[[0, 2]] for one in seen])
    assert np.abs(moved) == approx(orbit_m(-3, 1000), rel=0.02)

    stopped = {"diameter_m": 0.2, "max_rpm": 1000, "advance_ratio": [0, 1], "kt": [0.4, 0], "locked_drag": 1}
    thrusters = [
        {"name": str(z), "position_m": [0, 0, z], "direction": [1, 0, 0], "propeller": stopped} for z in (0.5, -0.5)
    ]
    sheared = {"current": {"depth_m": [499, 501], "east_m_s": [2, 0], "north_m_s": [0, 0]}}
    thrust = held_at(hull(thrusters=thrusters), ocean=sheared)["thrust"]
    assert thrust[[0, 4]] == approx(
        RHO / 2 * math.pi * 0.01 * np.array([1.5**2 + 0.5**2, 0.5 * (1.5**2 - 0.5**2)]), rel=1e-3
    )


def test_a_slack_neutral_tether_follows_the_waves_orbit_too():
    limp = section(12, normal_drag=0, normal_added_mass=1, axial_stiffness_n=1e-3)
    line = cable([limp], [0, -6, -3], [0, 6, -3], {"waves": SWELL}, segments=12, duration_s=24, step_s=0.02)
    times, middles = zip(*((time_s, line.nodes["x"][6].copy()) for time_s, line in run_cable(line)), strict=True)
    assert np.abs(amplitudes(np.array(times[300:]), middles[300:]))[[0, 2]] == approx(orbit_m(-3, 1000), rel=0.02)


def test_a_taut_line_takes_the_drag_of_a_current_that_dies_with_depth():
    ocean = {"current": {"depth_m": [10, 110], "east_m_s": [1, 0], "north_m_s": [0, 0]}}
    line = cable_at_rest(
        cable([section(98, normal_drag=1.2, axial_stiffness_n=5e6)], [0, 0, -10], [0, 0, -110], ocean, segments=100)
    )
    whole_n = RHO / 2 * 1.2 * 0.02 * 98 / 3
    assert line.end_force_n[:, 0] == approx([0.75 * whole_n, 0.25 * whole_n], rel=0.005)


def test_a_jonswap_sea_has_its_height_period_and_direction():
    sea, times = Sea(Ocean(depth_m=1000, waves=JONSWAP | {"from_deg": 0}), 1), np.arange(0, 6000, 0.5)
    heights = np.array([sea.surface_m(np.zeros((1, 3)), time_s)[0] for time_s in times])
    north = np.array([sea.velocities(np.zeros((1, 3)), time_s)[0, 1] for time_s in times[:1000]])
    assert 4 * heights.std() == approx(2, rel=0.02)
    # DNV-RP-C205, 3.5.5.4: Tz / Tp = 0.7777 for gamma = 3.3. The spectrum's tail is cut, which adds 3 %.
    assert times[-1] / np.sum((heights[:-1] < 0) & (heights[1:] >= 0)) == approx(0.7777 * 8, rel=0.07)
    assert np.corrcoef(heights[:1000], north)[0, 1] < -0.9


def test_gusts_have_their_spread_and_their_memory():
    seas = [Sea(Ocean(gusts={"speed_m_s": 0.2, "time_s": 10}), seed) for seed in range(400)]
    now, later = (
        np.array([sea.velocities(np.zeros((1, 3)), time_s)[0, :2] for sea in seas]).ravel() for time_s in (100, 110)
    )
    assert now.std() == approx(0.2, rel=0.07)
    assert np.corrcoef(now, later)[0, 1] == approx(1 / math.e, abs=0.1)


def test_a_neutral_body_goes_with_a_current_that_turns():
    tide = {"depth_m": [0], "times_s": [0, 10], "east_m_s": [[0], [1]], "north_m_s": [[0], [-0.5]]}
    end = fly(simulation(hull(added_mass=[5, 20, 20, 0, 0, 0]), ocean={"current": tide}), 12)[-1]
    assert end.truth.position_m[:2] == approx([7, -3.5], rel=1e-3)
    assert rpy_deg(end) == approx([0, 0, 0], abs=1e-6)


def test_the_seed_picks_the_sea_and_a_snapshot_keeps_it():
    line = {"top_m": [0, 0, 0], "segments": 20, "sections": [section(12, normal_drag=1.2)]}
    world = scenario("work-class", ocean=ROUGH, position_m=[3, 0, -1], tether=line)
    first, second = rov_sim.make(world, seed=1), rov_sim.make(world, seed=2)
    fly(first, 4)
    saved, ends = first.snapshot(), [fly(first, 2)[-1], fly(second, 6)[-1]]
    assert np.linalg.norm(ends[0].truth.position_m - ends[1].truth.position_m) > 0.05
    second.restore(saved)
    fly(second, 2)
    assert second.snapshot().state_digest == first.snapshot().state_digest
    second.reset(seed=1)
    fly(second, 6)
    assert second.snapshot().state_digest == first.snapshot().state_digest


def test_a_body_comes_to_rest_where_the_water_has_its_density():
    layers = {"density_profile": {"depth_m": [0, 20], "density_kg_m3": [1000, 1030]}}
    end = fly(simulation(hull(1021.0, volume_m3=1, linear_drag=[250] * 6), ocean=layers, position_m=[0, 0, -10]), 90)[
        -1
    ]
    assert end.truth.position_m[2] == approx(-14, abs=0.01)


def test_a_line_weighs_less_in_denser_water():
    layers = {"density_profile": {"depth_m": [0, 100], "density_kg_m3": [RHO, RHO + 100]}}
    line = cable_at_rest(cable([section(100, 1.0)], [0, 0, -0.01], {"position_m": [0, 0, -100], "free": True}, layers))
    assert -line.end_force_n[0, 2] == approx(100 - 50 * G * math.pi * 1e-4 * 100, rel=0.01)


def test_hulls_lines_and_structures_all_lie_on_the_same_rough_seabed():
    z_m = -30 + np.random.default_rng(1).random((9, 9))
    ocean = {"seabed": {"extent_m": 40, "z_m": z_m.tolist()}, "seabed_friction": 2}
    ball = vehicle({"box_m": [0.1, 0.1, 0.01], "density_kg_m3": 8000}, linear_drag=[20, 20, 20, 1, 1, 1])
    # In the cell from (5, -10) to (10, -5), below its diagonal and above it.
    south_west, south_east, north_west, north_east = z_m[2:4, 5:7].ravel()
    for place, floor in (
        ([9, -9], 0.2 * south_west + 0.6 * south_east + 0.2 * north_east),
        ([6, -6], 0.2 * south_west + 0.6 * north_west + 0.2 * north_east),
    ):
        end = fly(simulation(ball, ocean=ocean, position_m=[*place, floor + 0.05]), 4)[-1]
        assert end.truth.position_m[2] == approx(floor + 0.005, abs=0.003)
        assert Ocean(**ocean).terrain.height_at([*place, 0]) == approx(floor)
    line = cable_at_rest(cable([section(30, 5.0)], [-14, 0, -28.9], [14, 0, -28.9], ocean, segments=120))
    above = line.nodes["x"][:, 2] - Ocean(**ocean).terrain.under(line.nodes["x"].copy())[0]
    assert above.min() > 0
    assert np.median(above[above < 0.015]) == approx(0.01, abs=0.001)
    assert np.mean(above < 0.015) > 0.3
    with pytest.raises(rov_sim.ScenarioError, match=r"starts .* inside post"):
        simulation(
            hull(),
            ocean=ocean,
            site={"structures": [{"name": "post", "position_m": [5, -10, 3], "box_m": [1, 1, 0.1]}]},
            position_m=[5, -10, south_west + 3],
        )


def test_a_generated_seabed_has_its_relief_and_slope_about_the_depth():
    hills = Ocean(depth_m=50, seabed={"relief_m": 2, "wavelength_m": 40}).terrain
    assert (hills.height_at([0, 0, 0]), hills.z_m.std()) == approx((-50, 2))
    assert Ocean(depth_m=500, seabed={"slope": [0.1, -0.2]}).terrain.height_at([30, 10, 0]) == approx(-499)


def test_a_line_laid_over_hills_starts_without_a_jolt():
    ocean = {"depth_m": 20, "seabed": {"relief_m": 2, "wavelength_m": 15, "extent_m": 200}, "current_m_s": [0, 0.2, 0]}
    line = cable(
        [section(75, 12, 0.03, normal_drag=1.2)], [0, 0, -19.9], [60, 0, -10], ocean, segments=60, duration_s=2
    )
    pulls = np.array([np.linalg.norm(line.end_force_n[1]) for _, line in run_cable(line)])
    assert pulls.max() == approx(pulls[0], rel=0.05)
