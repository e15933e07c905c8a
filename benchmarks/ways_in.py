"""Ticks a second through each way in, beside stepping the same scenario in Python. Usage: ways_in.py [ROUNDS]"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium

import rov_sim
import rov_sim.gym

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from socket_client import Simulator

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
WORLD, STEP_S, TICKS = "training-ground", 0.02, 3000
RUN = [str(Path(sys.executable).with_name("rov-sim")), "run", WORLD, "--headless", "--no-record", "--speed", "max"]


def rate(step: Callable[[], object], count: int = TICKS) -> float:
    began = time.monotonic()
    for _ in range(count):
        step()
    return count / (time.monotonic() - began)


def session(*options: str) -> float:
    done = subprocess.run(
        [*RUN, "--duration", str(TICKS * STEP_S), "--json", *options], capture_output=True, check=True
    )
    return json.loads(done.stdout)["real_time_factor"] / STEP_S


def socket() -> float:
    options = ["--in-process", "--lock-step", "socket", "--socket-address", "127.0.0.1:0"]
    with subprocess.Popen([*RUN, *options], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        port = next(found[1] for line in process.stderr if (found := re.search(r"listens at .*:(\d+)", line)))
        client = Simulator(int(port))
        result = rate(lambda: (client.ask("command", pilot=[0] * 6), client.ask("step")))
        client.ask("order", end=True)
    return result


def station_keeping() -> float:
    env = gymnasium.make("RovSim/StationKeeping-v0")
    env.reset(seed=0)

    def step() -> None:
        _, _, terminated, truncated, _ = env.step(env.action_space.sample())
        if terminated or truncated:
            env.reset()

    return rate(step, 1000)


WAYS = {
    "Python": lambda: rate(rov_sim.make(WORLD).step),
    "--in-process": lambda: session("--in-process"),
    "--one-node": lambda: session("--one-node"),
    "separate nodes": session,
    "socket, a command and a state each tick": socket,
}
rounds = [{name: way() for name, way in WAYS.items()} for _ in range(int(sys.argv[1]) if sys.argv[1:] else 3)]
for name in WAYS:
    shares = [rates[name] / rates["Python"] for rates in rounds]
    ticks = statistics.median(rates[name] for rates in rounds)
    print(
        f"{name}: {ticks:.0f} ticks a second, {statistics.median(shares):.2f} ({min(shares):.2f} to {max(shares):.2f})"
    )
print(f"StationKeeping-v0, of five ticks a step, with its resets: {station_keeping():.0f} steps a second")
