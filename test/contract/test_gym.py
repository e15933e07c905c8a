import runpy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pytest import approx

import rov_sim.gym
from builders import EXAMPLES, FROM_GEOMETRY, vehicle
from rov_sim import ScenarioError

STATION, PATH, EXERCISE = (f"RovSim/{name}-v0" for name in ("StationKeeping", "PathFollowing", "Exercise"))


def episode(env, policy, seed=0):
    observation, total, over = env.reset(seed=seed)[0], 0.0, False
    while not over:
        observation, reward, terminated, truncated, info = env.step(np.clip(policy(observation), -1, 1))
        total, over = total + reward, terminated or truncated
    return total, terminated, info


def towards(seen, aim, facing):
    return [
        *(aim - 0.8 * seen[3:6]),
        *(0.3 * np.cross([0, 0, 1], seen[:3])[:2] - 0.1 * seen[6:8]),
        0.4 * facing - 0.15 * seen[8],
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "keys"),
    [
        (STATION, {}),
        (PATH, {}),
        (PATH, {"vehicle": "remus-100", "actions": "thrusters"}),
        (EXERCISE, {"exercise": "tms-docking"}),
    ],
)
def test_gymnasiums_own_check_passes(name, keys):
    check_env(gymnasium.make(name, **keys).unwrapped, skip_render_check="vehicle" in keys)


def test_a_plain_controller_keeps_station_far_better_than_the_examples_random_policy():
    trial, random = runpy.run_path(str(EXAMPLES / "learn_station_keeping.py"))["trial"], np.random.default_rng(0)
    total, terminated, info = episode(gymnasium.make(STATION), lambda seen: towards(seen, seen[9:12], seen[13]))
    assert not terminated
    assert info["distance_m"] < 0.15
    assert total > 150 > 3 * float(trial(lambda _: random.uniform(-1, 1, 6), episodes=2).split()[1])


def test_a_plain_controller_follows_the_path_to_its_end_and_is_paid_for_its_length():
    total, terminated, info = episode(gymnasium.make(PATH), lambda seen: towards(seen, 0.8 * seen[12:15], seen[16] / 2))
    assert terminated
    assert info["share"] == 1
    assert 0.8 < total / (20 / 0.1) <= 1


def test_an_exercise_pays_its_own_points():
    reach = {"type": "reach", "name": "Go", "position_m": [1.5, 0, -3], "radius_m": 0.3, "points": 7}
    env = gymnasium.make(
        EXERCISE, exercise={"title": "Go", "scenario": "pool", "time_limit_s": 15, "objectives": [reach]}
    )
    total, terminated, info = episode(env, lambda seen: [*(0.3 * seen[15:18]), 0, 0, 0])
    assert (total, terminated, info["passed"]) == (approx(7), True, True)
    assert not episode(env, lambda seen: [-0.1, 0, 0, 0, 0, 0])[2]["passed"]


def test_the_seed_draws_the_conditions_and_they_change_the_motion():
    def speed(seed, **keys):
        env = gymnasium.make(STATION, **keys)
        drawn = env.reset(seed=seed)[1]
        return [env.step(np.array([0.3, 0, 0, 0, 0, 0]))[0] for _ in range(15)][-1][3], drawn["drag"]

    only_drag = {"mass": 0, "buoyancy": 0, "added_mass": 0, "current_m_s": 0}
    plain, results = speed(0, randomize=False)[0], [speed(seed, randomize=only_drag) for seed in (1, 2, 1)]
    assert results[0] == results[2] != results[1]
    for reached, drag in results:
        assert reached == approx(plain / drag**0.5, rel=0.05)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_match_single_ones(mode):
    action, single = np.full(6, 0.2, np.float32), gymnasium.make(STATION)
    many = gymnasium.make_vec(STATION, 2, mode, vector_kwargs={"context": "spawn"} if mode == "async" else None)
    many.reset(seed=5)
    single.reset(seed=6)
    assert (many.step(np.array([action] * 2))[0][1] == single.step(action)[0]).all()
    many.close()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"vehicle": "bluerov"}, "bluerov2-heavy"),
        ({"randomize": {"dragg": 1}}, "Did you mean drag"),
        ({"actions": "x"}, "pilot"),
    ],
)
def test_bad_arguments_are_named(keys, message):
    with pytest.raises(ScenarioError, match=message):
        gymnasium.make(STATION, **keys)


@pytest.mark.filterwarnings("ignore")
def test_a_picture_is_drawn_and_a_forked_worker_says_why_it_cannot_draw():
    env = gymnasium.make(STATION, render_mode="rgb_array")
    env.reset(seed=0)
    assert env.render().std() > 5
    many = gymnasium.make_vec(STATION, 1, "async", {"context": "fork"}, render_mode="rgb_array")
    many.reset(seed=0)
    many.call_async("render")
    with pytest.raises(rov_sim.SimulationError, match="spawn"):
        many.call_wait(timeout=30)
    many.close(terminate=True)


def test_the_drawn_drag_scales_drag_from_geometry_too():
    thruster = {"name": "t", "position_m": [0, 0, 0], "direction": [1, 0, 0], "max_forward_n": 20}
    box = vehicle({"box_m": [0.4, 0.3, 0.2]}, thrusters=[thruster], **FROM_GEOMETRY)
    only_drag = {"mass": 0, "buoyancy": 0, "added_mass": 0, "current_m_s": 0}
    speeds, factors = [], []
    for spread in (0, 0.9):
        keys = {"vehicle": box, "actions": "thrusters", "randomize": only_drag | {"drag": spread}, "decision_s": 6}
        env = gymnasium.make("RovSim/StationKeeping-v0", **keys)
        factors.append(env.reset(seed=3)[1]["drag"])
        speeds.append(env.step(np.ones(1, np.float32))[0][3])
    assert abs(factors[1] - 1) > 0.2
    assert speeds[1] == approx(speeds[0] / factors[1] ** 0.5, rel=0.02)  # thrust = k v^2
