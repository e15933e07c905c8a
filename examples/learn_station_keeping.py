"""Learns station keeping with Stable-Baselines3's PPO, and sets it against a random policy.

pip install stable-baselines3; python examples/learn_station_keeping.py [STEPS]
"""

import sys
import time
from collections.abc import Callable

import gymnasium
import numpy as np

import rov_sim.gym  # noqa: F401

TASK = "RovSim/StationKeeping-v0"


def trial(policy: Callable[[np.ndarray], np.ndarray], episodes: int = 30) -> str:
    """On seeds that training has not seen."""
    env, results = gymnasium.make(TASK), []
    for seed in range(1000, 1000 + episodes):
        observation, total, over = env.reset(seed=seed)[0], 0.0, False
        while not over:
            observation, reward, terminated, truncated, info = env.step(policy(observation))
            total, over = total + reward, terminated or truncated
        results.append((total, info["distance_m"]))
    (total, distance_m), spread = np.mean(results, axis=0), np.std(results, axis=0)[0]
    return f"return {total:.1f} (s.d. {spread:.1f}), ending {distance_m:.2f} m from the mark"


if __name__ == "__main__":
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    steps, random = int(sys.argv[1]) if sys.argv[1:] else 200_000, np.random.default_rng(0)
    print("Random: ", trial(lambda _: random.uniform(-1, 1, 6)))
    print("Idle:   ", trial(lambda _: np.zeros(6)))
    settings = {"n_steps": 512, "batch_size": 256, "gamma": 0.95, "policy_kwargs": {"log_std_init": -1}}
    model, began = PPO("MlpPolicy", make_vec_env(TASK, 4, seed=0), seed=0, **settings), time.monotonic()
    model.learn(steps)
    print(f"Trained at {model.num_timesteps / (time.monotonic() - began):.0f} steps a second.")
    print("Learned:", trial(lambda observation: model.predict(observation, deterministic=True)[0]))
