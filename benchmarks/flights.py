"""Flights that use only the public interface, so that any release can fly them.

Run as a script, it flies one and prints the result as JSON.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import rov_sim
from memory import peak_memory_mb

TRACKED_S = 5.0


def swinging_sticks(time_s: float) -> list[float]:
    swing = math.sin(0.4 * time_s)
    return [-0.1, 0.3 * swing, 0.1, 0, 0, 0.2 * swing]


def sticks_and_arms(time_s: float) -> rov_sim.Command:
    """For the work-class vehicle."""
    swing = math.sin(0.4 * time_s)
    joints = {"right_shoulder": 0.6 + 0.5 * swing, "right_azimuth": -0.5 * swing, "left_boom": 0.15 + 0.1 * swing}
    return rov_sim.Command(pilot=swinging_sticks(time_s), joints=joints)


def in_open_water(model: str) -> dict[str, Any]:
    return {"ocean": {"depth_m": 1000}, "vehicles": [{"model": model, "position_m": [0, 0, -500]}]}


def timed(scenario: Any, command_at: Callable[[float], Any], duration_s: float) -> dict[str, Any]:
    with rov_sim.make(scenario) as sim:
        sim.step(command_at(0.0))  # which loads the kernels
        sim.reset()
        cpu_started_s = time.process_time()
        wall_started_s = time.monotonic()
        for step in range(round(duration_s / sim.step_s)):
            sim.step(command_at(step * sim.step_s))
        cpu_s = time.process_time() - cpu_started_s
        wall_s = time.monotonic() - wall_started_s
    return {"cpu_s": cpu_s, "wall_s": wall_s, "sim_s": duration_s, "memory_mb": peak_memory_mb()}


def wellhead() -> dict[str, Any]:
    """Flying on all axes in the current, on 200 segments, with both arms moving."""
    return timed("wellhead", sticks_and_arms, 60.0)


def bluerov2() -> dict[str, Any]:
    """As it is built in, with its thrusters and sensors, and no tether."""
    return timed(in_open_water("bluerov2-heavy"), lambda time_s: rov_sim.Command(pilot=swinging_sticks(time_s)), 300.0)


def _track(plan: dict[str, Any]) -> dict[str, np.ndarray]:
    """Every position of each step, one after another. A winch changes the number of a tether's nodes."""
    commands = {name: rov_sim.Command(**keys) for name, keys in plan["commands"].items()}
    bodies, tethers, joints = [], [np.empty((0, 3))], []
    with rov_sim.make(plan["scenario"]) as sim:
        for _ in range(round(TRACKED_S / sim.step_s)):
            sim.step(commands)
            for name in plan["bodies"]:
                seen = sim.observe(name)
                bodies.append(seen.truth.position_m)
                joints.extend(seen.joints.values())
                if seen.tether:
                    tethers.append(seen.tether.points_m)
    return {"bodies": np.array(bodies), "tethers": np.concatenate(tethers), "joints": np.reshape(joints, (-1, 1))}


def save_tracks(plans: dict[str, dict[str, Any]], path: str) -> None:
    """Flies each plan of same_flight.py. The file holds the plans too."""
    tracks = {f"{name}.{part}": rows for name, plan in plans.items() for part, rows in _track(plan).items()}
    with open(path, "wb") as file:
        np.savez(file, plans=json.dumps(plans), **tracks)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*map(json.loads, sys.argv[2:]))))
