"""Samples that arrive late, from a vehicle that has hit something or turned meanwhile."""

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import fly, loaded, simulation

STOCK = loaded("bluerov2-heavy").model_dump()
DVL = {"name": "dvl", "type": "dvl", "rate_hz": 8, "latency_s": 0.1, "position_m": [-0.1, 0, 0.1], "noise_m_s": 0.005}
BUMPS = {
    "wall": ({"position_m": [1, 0, 5], "box_m": [0.2, 20, 10]}, rov_sim.Command(pilot=[1, 0, 0, 0, 0, 0])),
    "roof": ({"position_m": [0, 0, 4], "box_m": [6, 6, 0.2]}, rov_sim.Command(depth_m=1)),
}


def fitted_with(*kinds):
    """The stock vehicle's IMU and compass, and these."""
    sensors = [one for one in [*STOCK["sensors"], DVL] if one["type"] in ("imu", "magnetometer", *kinds)]
    return STOCK | {"lamps": [], "sensors": sensors}


def near(obstacle):
    site = {"structures": [{"name": "obstacle", **obstacle}]}
    model = fitted_with("pressure", "dvl")
    return simulation(model, site=site, ocean={"depth_m": 10}, position_m=[0, 0, -7], autopilots=["station"])


@pytest.mark.parametrize("name", BUMPS)
def test_a_bump_leaves_the_position_within_three_centimetres_and_its_covariance_honest(name):
    obstacle, command = BUMPS[name]
    sim, errors, variances = near(obstacle), [], []
    for seed in (0, 2, 4):
        sim.reset(seed)
        fly(sim, seed * sim.step_s + 0.2)  # so that it strikes at different points between two of the DVL's samples
        track = [sim.step(command) for _ in range(160)]
        assert np.linalg.norm(track[-30].forces["contact"][:3]) > 1
        errors += [at.navigation.position_m - at.truth.position_m for at in track[100::4]]
        variances += [np.diag(at.navigation.pose_covariance)[:3] for at in track[100::4]]
    assert np.abs(errors).max() < 0.03
    assert np.mean(np.abs(errors) < 3 * np.sqrt(variances)) > 0.98


def test_a_snapshot_holds_what_was_felt_since_the_samples_that_are_on_their_way():
    obstacle, command = BUMPS["wall"]
    sim = near(obstacle)
    while sim.step(command).forces["contact"][0] == 0:
        pass
    saved = sim.snapshot()
    first = fly(sim, 0.5)[-1].navigation.position_m
    sim.restore(saved)
    assert np.array_equal(fly(sim, 0.5)[-1].navigation.position_m, first)


@pytest.mark.parametrize("kind", ["altimeter", "dvl"])
@pytest.mark.parametrize("lying_deg", [(25, 30, 0), (90, 0, 0), (0, 90, 0)], ids=str)
def test_the_altitude_is_true_or_unknown_while_a_vehicle_swings_upright(kind, lying_deg):
    start = {"ocean": {"depth_m": 20}, "position_m": [0, 0, -15], "rpy_deg": lying_deg}
    track = fly(simulation(fitted_with("pressure", kind), autopilots=["altitude"], **start), 4)
    knowing = [at for at in track if "altitude" in at.navigation.known]
    assert len(knowing) > 100
    true_m = [20 + at.truth.position_m[2] for at in knowing]
    assert [at.navigation.altitude_m for at in knowing] == approx(true_m, abs=0.05)
    assert true_m[-1] == approx(5, abs=0.1)
