"""A live session, given whatever a program can send it, or code that never returns."""

import json
import re
import signal

import numpy as np
import pytest

import requests_at_random
from bags import read_bag
from builders import scenario
from commands import result_of, rov_sim, session
from rov_sim.bags.reader import Bag
from rov_sim.bags.verify import verify
from rov_sim.catalog import load_scenario
from socket_client import LISTENING, Client, port_of

QUICKLY = ("--headless", "--speed", "max")


@pytest.mark.parametrize("name", ["pool", "wellhead"])
def test_a_session_takes_random_orders_and_commands_goes_on_and_names_each_refusals_cause(tmp_path, name):
    random, vehicle = np.random.default_rng(15), load_scenario(name).vehicles[0]
    ticks, refused = 0, 0
    with session(tmp_path, "run", name, *LISTENING, "--lock-step", "socket", "--speed", "max", "--no-record") as live:
        client = Client(port_of(live))
        assert client.ask("order", current_m_s=[6, 0, 0])["type"] == "state"
        for _ in range(150):
            kind = random.choice(["command", "order"])
            request, verdict = getattr(requests_at_random, kind)(random, vehicle)
            reply = client.ask(kind, **request)
            if reply["type"] == "error":
                refused += 1
                assert verdict != requests_at_random.TAKEN, (request, reply)
                assert re.search(verdict or r"(set_pose|fault)\S*: \w|cannot be put there: \w", reply["message"]), reply
                assert not reply["closing"]
            else:
                assert not verdict, request
            ticks += (more := int(random.choice([1, 3, 20])))
            state = client.ask("step", ticks=more)
            assert state["time_s"] == pytest.approx(ticks * client.welcome["step_s"])
            assert None not in state["truth"]["position_m"]
            if random.random() < 0.05:  # which mends a parted tether
                ticks = int(client.ask("reset")["time_s"])
        status, result = live.finish(signal.SIGINT)
        client.close()
    assert (status, result["error"]) == (0, None)
    assert 30 < refused < 120


def hooks_in(folder, body):
    lines = ["import time, rov_sim", "def push(seen):", f"    if seen.time_s >= 0.5: {body}", "    return [0] * 6"]
    (folder / "hooks.py").write_text("\n".join([*lines, "HOOKS = [rov_sim.ForceModel(push)]"]))
    (folder / "s.yaml").write_text(json.dumps({"schema_version": 1, "kind": "scenario"} | scenario("bluerov2-heavy")))
    return "run", "s.yaml", *QUICKLY, "--hooks", "hooks.py", "--duration", 1, "--record", "bag"


def test_a_session_drops_a_hooks_huge_force_and_says_where_it_is(tmp_path):
    done = rov_sim(*hooks_in(tmp_path, "return [1e14] * 6"), "--in-process", cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.count("hooks.py:2: the hook's force is refused: it would accelerate") == 1


@pytest.mark.parametrize("runner", ["--in-process", pytest.param("--one-node", marks=pytest.mark.ros)])
def test_a_hook_that_hangs_times_out_and_leaves_a_whole_bag(tmp_path, runner):
    done = rov_sim(*hooks_in(tmp_path, "time.sleep(1e6)"), runner, "--lock-step-timeout", 1, cwd=tmp_path)
    assert done.returncode == 1
    assert "hooks.py:3: the hook timed out here, after 1 s" in done.stderr
    assert "mended" not in done.stderr
    assert read_bag(tmp_path / "bag")["/rov/ground_truth/odom"][-1][0] == pytest.approx(0.5)
    assert verify(Bag(tmp_path / "bag")).identical


def campaign_in(folder, pilot):
    campaign = {"scenario": scenario("bluerov2-heavy"), "sweep": {"vehicle.rpy_deg": [[0, 0, 9], [0, 0, 0]]}}
    (folder / "c.yaml").write_text(json.dumps({"schema_version": 1, "kind": "campaign", "duration_s": 0.5} | campaign))
    (folder / "pilot.py").write_text(pilot)
    return "batch", "c.yaml", "--pilot", "pilot.py", "--pilot-timeout", 1


HANGS_IF_TURNED = """def pilot(seen):
    turned = seen.truth.quaternion_xyzw[2] > 0.05
    while turned and seen.time_s > 0.2: pass
"""


def test_a_pilot_that_hangs_fails_its_row_and_leaves_a_whole_bag(tmp_path):
    done = rov_sim(*campaign_in(tmp_path, HANGS_IF_TURNED), "--row", 0, "--record", "bag", cwd=tmp_path)
    assert done.returncode == 1
    assert "pilot.py:3: the pilot timed out here, after 1 s" in done.stderr
    assert verify(Bag(tmp_path / "bag")).identical


def test_a_worker_flies_on_after_a_pilot_has_hung(tmp_path):
    result = result_of(*campaign_in(tmp_path, HANGS_IF_TURNED), "--workers", 1, "-o", "rows.csv", cwd=tmp_path)
    assert (result["runs"], result["failed"]) == (2, 1)
    assert "pilot.py:3: the pilot timed out" in (tmp_path / "rows.csv").read_text()


def test_a_pilots_file_that_hangs_as_it_loads_is_refused(tmp_path):
    done = rov_sim(*campaign_in(tmp_path, "import time\ntime.sleep(1e6)\n")[:-1], 0.1, cwd=tmp_path)
    assert done.returncode == 2
    assert "pilot.py:2: the pilot timed out" in done.stderr


@pytest.mark.ros
def test_a_middleware_that_is_not_there_stops_neither_doctor_nor_run(tmp_path):
    absent = {"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"}
    said = "RMW_IMPLEMENTATION asks for rmw_cyclonedds_cpp, which this ROS lacks, so the nodes use rmw_fastrtps_cpp"
    ros = result_of("doctor", env=absent)["ros"]
    assert ros["ok"] and said in ros["detail"]
    done = rov_sim("run", "pool", *QUICKLY, "--one-node", "--duration", 0.1, "--no-record", "--json", env=absent)
    assert said in done.stderr
    assert "conductor" in json.loads(done.stdout)["nodes"]
