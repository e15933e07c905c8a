"""The socket, from clients that share no code with it."""

import base64
import io
import json
import re
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from pytest import approx

import rov_sim
from bags import read_bag
from builders import EXAMPLES
from commands import result_of, session, wait_for
from commands import rov_sim as command
from dives import built_in
from rov_sim_core.address import SOCKET, parse_address
from socket_client import LISTENING, Client, port_of

TOKEN = "a-token-of-some-length"


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pool")
    with session(folder, "run", "pool", *LISTENING, "--no-record", "--lock-step-timeout", 1) as running:
        yield running
        assert running.finish(signal.SIGINT)[0] == 0


def garbage(client):
    client.socket.sendall(b"\xff\x00 not JSON\n" + b"[" * 60_000 + b"\n")
    assert all("one JSON object" in client.read()["message"] for _ in range(2))
    assert client.ask("state")["type"] == "state"


def half_a_message(client):
    client.socket.sendall(b'{"type": "sta')
    assert "half a message" in client.read()["message"]
    assert client.read() is None


def oversized(client):
    client.socket.sendall(b"x" * 200_000)
    assert client.read() == {"type": "error", "closing": True} | {
        "message": "Dropped: a message is longer than the limit of 65536 bytes."
    }


def stops_reading(client):
    client.socket.settimeout(30)
    with pytest.raises((ConnectionResetError, BrokenPipeError)):
        while True:
            client.socket.sendall(b'{"type": "state"}\n' * 1000)


def vanishes_in_a_long_step(client):
    client.socket.sendall(b'{"type": "step", "ticks": 1000000}\n')
    client.close()


def falls_silent(client):
    pass


@pytest.mark.xdist_group("socket")
@pytest.mark.parametrize(
    "failure", [garbage, half_a_message, oversized, stops_reading, vanishes_in_a_long_step, falls_silent, "lock-step"]
)
def test_a_failing_client_has_its_thrusters_stopped_and_the_session_goes_on(pool, failure):
    watcher, client = Client(port_of(pool)), Client(port_of(pool), lock_step=failure == "lock-step")
    client.ask("reset")
    client.ask("thruster", address=5, power=0.4)
    assert client.ask("step", ticks=20)["thrust_n"][4] > 5
    if failure == "lock-step":
        assert "in lock-step, and sent nothing for 1 s" in client.read()["message"]
    else:
        failure(client)
    wait_for(lambda: not any(watcher.ask("state")["thrust_n"]), "the thrusters to stop", 10)
    before, after = watcher.ask("state"), watcher.ask("step", ticks=30)
    assert after["time_s"] >= before["time_s"] + 0.299
    assert not any(after["thrust_n"])  # although the scenario's autopilots are on
    watcher.ask("command", pilot=[0.3, 0, 0, 0, 0, 0])
    assert any(watcher.ask("step", ticks=10)["thrust_n"])


@pytest.mark.xdist_group("socket")
def test_bad_requests_are_told_why(pool):
    client = Client(port_of(pool))
    for request, message in [
        (("thruster", {"address": 9, "power": 1}), "there is no address 9. Choose from: 1, 2, 3"),
        (("thruster", {"address": 1, "power": 2}), "power: must be less than or equal to 1"),
        (("command", {"wrnch": [0] * 6}), "Did you mean wrench?"),
        (("command", {"wrench": [float("nan")] * 6}), "Command.wrench"),
        (("command", {"joints": {"a": {}}, "thrusters": {"b": 1}}), "expected numbers"),
        (("command", {"pilot": [0] * 6, "thrusters": [0] * 8}), "only one of"),
        (("stpe", {}), "Did you mean step?"),
        (("step", {"ticks": 0}), "ticks: must be greater"),
        (("image", {"sensor": "imu"}), "Choose from: front, sonar"),
        (("order", {"step": 1}), "Pause it first"),
        (("order", {"set_pose": {"position_m": [0, 0, -9]}}), "cannot be put there"),
    ]:
        reply = client.ask(request[0], **request[1], id=7)
        assert (reply["type"], reply["closing"], reply["id"]) == ("error", False, 7)
        assert message in reply["message"]
    client.ask("thruster", address=1, power=0.1)
    assert client.ask("hello")["message"].endswith("connect again. Your thrusters are stopped.")
    assert "no version 2" in Client(port_of(pool), version=2).welcome["message"]
    browser = Client(port_of(pool), greets=False)
    browser.socket.sendall(b'POST / HTTP/1.1\r\n\r\n{"type": "hello", "version": 1}\n')
    assert (browser.read()["closing"], browser.read()) == (True, None)


@pytest.mark.xdist_group("socket")
def test_the_python_example_drives_and_saves_a_picture(pool, tmp_path):
    Client(port_of(pool)).ask("reset")
    script = [sys.executable, "-S", EXAMPLES / "socket_client.py", str(port_of(pool))]  # -S: no packages
    output = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert float(re.findall(r"([\d.]+) m/s ahead", output)[-1]) > 0.2
    assert Image.open(tmp_path / "frame.png").size == (640, 480)


def test_lock_step_gives_the_bits_of_python_with_hooks_pictures_and_a_reset_and_its_bag_verifies(tmp_path):
    options = ("--lock-step", "socket", "--speed", "max", "--hooks", EXAMPLES / "hooks.py", "--record", "bag")
    sim, powers = rov_sim.make("pool", hooks=EXAMPLES / "hooks.py"), [0, 0, 0.5, 0, 0, 0, -0.25, 0]
    expected = [sim.step(rov_sim.Command(thrusters=powers, lamps=0.5)) for _ in range(52)][-1]
    with session(tmp_path, "run", "pool", *LISTENING, *options, env={SOCKET.token_variable: TOKEN}) as running:
        for wrong in ({}, {"token": TOKEN + "x"}):
            assert "token is missing or wrong" in Client(port_of(running), **wrong).welcome["message"]
        client = Client(port_of(running), token=TOKEN)
        for pause_s in (0, 0.2):
            assert client.ask("reset")["time_s"] == 0
            client.ask("command", lamps=0.5)
            for address in (3, 7):
                client.ask("thruster", address=address, power=powers[address - 1])
            for ticks in (1, 1, 50):
                time.sleep(pause_s)
                state = client.ask("step", ticks=ticks)
            assert state["truth"]["position_m"] == expected.truth.position_m.tolist()
            assert state["sensors"]["temperature"]["values"] == expected.sensors["temperature"].values.tolist()
            assert state["sensors"]["imu"]["angular_velocity_rad_s"] == list(
                expected.sensors["imu"].angular_velocity_rad_s
            )
        picture = Image.open(io.BytesIO(base64.b64decode(client.ask("image")["png"])))
        assert (np.asarray(picture) == expected.sensors["front"].rgb).all()
        client.ask("reset")
        client.ask("order", end=True)
        assert running.finish()[1]["sim_time_s"] == 0.01
        assert TOKEN not in running.log
    assert len(read_bag(tmp_path / "bag")["/rov/temperature"]) == 6
    assert result_of("replay", tmp_path / "bag", "--verify")["identical"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_simulator_dials_the_javascript_example(tmp_path):
    with subprocess.Popen(["node", EXAMPLES / "socket_server.js", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            dialling = ("--socket-connect", server.stdout.readline().split()[1], "--lock-step", "socket")
            options = ("--headless", "--in-process", "--no-record", "--speed", "max", "--duration", 12.1)
            vehicle = result_of("run", "pool", *options, *dialling)["vehicle"]
            assert server.wait(20) == 0
        finally:
            server.kill()
    assert (vehicle["depth_m"], (vehicle["heading_deg"] + 180) % 360) == approx((2, 180), abs=0.5)


def test_the_vision_example_finds_the_pipe_and_follows_it_round_its_bend(tmp_path):
    exercise = built_in("pipeline-survey")
    exercise["vehicle"]["position_m"] = [47, -0.8, -57.6]
    (tmp_path / "bend.yaml").write_text(json.dumps(exercise | {"time_limit_s": 45}))
    with session(
        tmp_path, "run", "bend.yaml", *LISTENING, "--lock-step", "socket", "--speed", "max", "--no-record"
    ) as running:
        subprocess.run([sys.executable, EXAMPLES / "follow_pipeline.py", str(port_of(running))], check=True)
        east_m, north_m, _ = running.finish()[1]["vehicle"]["position_m"]
    assert east_m > 62
    assert north_m == approx((east_m - 53) * 14 / 48, abs=0.5)


def test_off_loopback_it_takes_a_token(monkeypatch):
    monkeypatch.delenv(SOCKET.token_variable, raising=False)
    assert parse_address("9870", SOCKET).token is None
    assert len(parse_address("0.0.0.0:9870", SOCKET).token) >= 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--socket", "--socket-connect", "9000"], "either listens or dials"),
        (["--socket-address", "tcp://x"], "Give HOST:PORT"),
        (["--lock-step", "cmd_wrnch"], "Did you mean /rov/cmd_wrench?"),
        (["--lock-step", "cmd_vel", "--in-process"], "needs the ROS 2 nodes"),
        (["--external", "allocation"], "thruster_allocation"),
        (["--remap", "__node:=x"], "Give FROM:=TO"),
        (["--hooks", EXAMPLES / "cable.yaml"], "cable.yaml:"),
    ],
)
def test_bad_options_are_refused_and_leave_nothing(tmp_path, options, message):
    done = command("run", "pool", "--headless", *options, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr
    assert not list(tmp_path.glob("bags/*"))
