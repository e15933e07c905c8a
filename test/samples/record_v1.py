"""Records the bags in `v1`. Only rov-sim 1.0.0 can run this, and there is no need to run it again."""

import json
import re
import socket
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from rov_sim_core.latch import Trajectory
from rov_sim_core.wire import edges, topics
from ruamel.yaml import YAML

from rov_sim.bags.reader import Bag
from rov_sim.bags.writer import BagWriter

SAMPLES = Path(__file__).resolve().parent / "v1"
ROV_SIM = str(Path(sys.executable).with_name("rov-sim"))
QUICKLY = ("--headless", "--in-process", "--speed", "max", "--force")
FAULTS = [
    {"type": "thruster_weak", "target": "aft_port", "at_s": 0.2},
    {"type": "sensor_drift", "target": "dvl", "at_s": 0.4},
    {"type": "current", "current_m_s": [0, 0.3, 0], "at_s": 0.6},
]


def command(*words):
    return [ROV_SIM, *map(str, words), *QUICKLY]


def written(path, content):
    path.write_text(json.dumps({"schema_version": 1} | content))
    return path


def built_in(name):
    return YAML(typ="safe").load(files("rov_sim") / f"data/exercise/{name}.yaml")


def fly(world, duration_s, bag, *options):
    subprocess.run(command("run", world, "--seed", 5, "--duration", duration_s, "--record", bag, *options), check=True)
    return bag


def keep_a_second(bag, start_s, name, *options):
    words = "replay", bag, "--take-over", start_s, "--duration", 1, "--record", SAMPLES / name
    subprocess.run(command(*words, *options), check=True)


def with_a_trajectory(source, folder):
    """As if it had come from ROS at the tenth tick."""
    bag, reach = Bag(source), Trajectory("rov", ("right_shoulder", "right_elbow"), (2, 4), ((0, 1), (-0.3, 0.6)))
    recorded = list(bag.messages())
    with closing(BagWriter(folder, bag.topics)) as writer:
        for topic, log_ns, data in recorded:
            if topic == topics.LATCH and (found := edges.decode_latch(data))[0] == (0, 10):
                data = edges.encode_latch(log_ns, found[0], replace(found[1], trajectories=(reach,)))
            writer.write_at(topic, log_ns, data)
    return folder


def record_a_rewind(folder):
    model = {"mass_kg": 10, "inertia_kg_m2": [1, 1, 1], "volume_m3": 0.01, "lamps": [{"name": "a"}]}
    exercise = {
        "kind": "exercise",
        "title": "Hover",
        "scenario": {"vehicles": [{"model": model}], "topics": {"state_hz": 2, "display_hz": 2, "forces_hz": 1}},
        "objectives": [{"type": "hold", "name": "Stay", "position_m": [0, 0, -10], "radius_m": 3, "for_s": 4}],
        "faults": [{"type": "lights_lost", "at_s": 0.2}],
    }
    words = "run", written(folder / "hover.yaml", exercise), "--trainee", "Ana", "--record", SAMPLES / "rewound"
    options = "--socket-address", "127.0.0.1:0", "--lock-step", "socket"
    requests = [
        {"type": "hello", "version": 1},
        {"type": "step", "ticks": 55},
        {"type": "order", "rewind_to_s": 0.6},
        {"type": "order", "pause": False},
        {"type": "step", "ticks": 500},
    ]
    with subprocess.Popen(command(*words, *options), stderr=subprocess.PIPE, text=True) as session:
        port = next(found[1] for line in session.stderr if (found := re.search(r"listens at [\d.]+:(\d+)", line)))
        with socket.create_connection(("127.0.0.1", int(port)), 60) as client, client.makefile("rw") as lines:
            for request in requests:
                print(json.dumps(request), file=lines, flush=True)
                lines.readline()
        session.communicate()


def record_all(folder):
    fly(SAMPLES / "scenario.yaml", 0.5, SAMPLES / "bag")
    keep_a_second(fly(SAMPLES / "at_sea/scenario.yaml", 2, folder / "sea"), 2, "at_sea/bag")

    torpedo = {"model": "remus-100", "position_m": [0, 0, -20], "velocity_m_s": [1.5, 0, 0]}
    world = {"kind": "scenario", "vehicles": [torpedo | {"autopilots": ["heading", "depth"]}]}
    turning = written(folder / "turn.yaml", {"kind": "pilot", "steps": [{"duration_s": 9, "surge": 0.7, "yaw": 0.5}]})
    bag = fly(written(folder / "fins.yaml", world), 3, folder / "fins", "--pilot", turning)
    keep_a_second(bag, 3, "fins", "--pilot", turning)

    paying = written(folder / "pay.yaml", {"kind": "pilot", "steps": [{"duration_s": 9, "winch": 0.5}]})
    world = written(folder / "docked.yaml", built_in("tms-docking") | {"faults": FAULTS})
    bag = with_a_trajectory(fly(world, 2, folder / "docked", "--pilot", paying), folder / "reaching")
    keep_a_second(bag, 1.5, "docked", "--pilot", paying)

    ground = YAML(typ="safe").load(files("rov_sim") / "data/scenario/training-ground.yaml")
    ground["vehicles"][0]["tether"]["segments"] = 20
    world = written(folder / "valve.yaml", built_in("valve") | {"scenario": ground})
    keep_a_second(fly(world, 26, folder / "valve", "--pilot", "demo"), 25.5, "valve", "--pilot", "demo")
    record_a_rewind(folder)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        record_all(Path(temporary))
