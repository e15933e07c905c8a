"""ArduPilot's JSON interface, against a stand-in that follows `SIM_JSON.cpp`."""

import json
import re
import signal
import socket
import struct

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from commands import session, wait_for
from rov_sim.catalog import load_scenario
from rov_sim.planning.links import plan_links
from rov_sim.planning.options import RunOptions

ROV = {"model": "bluerov2-heavy", "position_m": [5, 10, -20], "rpy_deg": [0, 0, 60]}
WORLD = {"schema_version": 1, "kind": "scenario", "ocean": {"depth_m": 30, "density_kg_m3": 13.5 / 0.0134}}
PAIR = WORLD | {"vehicles": [ROV | {"name": "rov1"}, ROV | {"name": "rov2", "position_m": [0, 0, -20]}]}
# AP_Motors6DOF's factors for SUB_FRAME_VECTORED_6DOF, for each of a body's axes in FRD. Its throttle is up.
MIXER = [
    [-1, -1, 1, 1, 0, 0, 0, 0],
    [1, -1, 1, -1, 0, 0, 0, 0],
    [0, 0, 0, 0, 1, 1, 1, 1],
    [0, 0, 0, 0, 1, -1, 1, -1],
    [0, 0, 0, 0, -1, -1, 1, 1],
    [1, -1, -1, 1, 0, 0, 0, 0],
]


class StandIn:
    def __init__(self, running, name):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", int(re.search(rf"fly {name} at 127.0.0.1:(\d+)", running.log)[1])))
        self.socket.settimeout(60)

    def send(self, count, pulses_us=(), magic=18458, channels=16):
        self.socket.send(
            struct.pack(f"<HHI{channels}H", magic, 400, count, *pulses_us, *[0] * (channels - len(pulses_us)))
        )

    def exchange(self, *arguments, **keys):
        self.send(*arguments, **keys)
        return self.read()

    def read(self):
        self.raw = self.socket.recv(4096)
        return json.loads(self.raw)


def started(folder, world, *options):
    (folder / "world.yaml").write_text(json.dumps(world))
    usual = ("--headless", "--no-record", "--speed", "max", "--ardusub-address", "127.0.0.1:0")
    return session(folder, "run", "world.yaml", *usual, *options)


@pytest.mark.parametrize(
    "runner", [["--in-process"], pytest.param([], marks=[pytest.mark.ros, pytest.mark.xdist_group("sessions")])]
)
def test_the_wire_format_the_frames_and_the_motor_order(tmp_path, runner):
    with started(tmp_path, WORLD | {"vehicles": [ROV]}, *runner) as running:
        sitl = StandIn(running, "rov")
        sitl.send(1, magic=1234)
        sitl.socket.send(struct.pack("<HHI", 18458, 400, 2))
        replies = [sitl.exchange(count) for count in (5, 5, 6, 0)]
        assert [reply["timestamp"] for reply in replies] == [0.0025, 0.0025, 0.005, 0.0025]
        assert replies[0] == replies[1] == replies[3]
        assert re.fullmatch(rb"\n\{\S+\}\n", sitl.raw)
        first = replies[0]
        assert list(first) == ["timestamp", "imu", "position", "quaternion", "velocity", "rng_1"]
        assert first["position"] == approx([10, 5, 20])
        assert Rotation.from_quat(first["quaternion"], scalar_first=True).as_euler("xyz", degrees=True) == approx(
            [0, 0, 30], abs=1e-6
        )
        assert first["imu"] == {"gyro": approx([0, 0, 0], abs=1e-9), "accel_body": approx([0, 0, -9.81], abs=1e-6)}

        for axis, factors in enumerate(MIXER):
            for count in range(60):
                state = (
                    sitl.exchange(count, [1500 + 100 * factor for factor in factors], magic=29569, channels=32)
                    if count or axis
                    else sitl.exchange(0)
                )
            attitude = Rotation.from_quat(state["quaternion"], scalar_first=True)
            motion = np.array([attitude.inv().apply(state["velocity"]), state["imu"]["gyro"]])[axis // 3]
            assert motion.argmax() == axis % 3
            assert motion.max() > 0.01
        assert state["rng_1"] == approx(10, abs=0.2)
        assert running.finish(signal.SIGINT)[0] == 0


def test_two_instances_step_together_and_one_that_falls_silent_is_left_behind(tmp_path):
    assert [address.port for _, address in plan_ports(PAIR)] == [9002, 9012]
    with started(tmp_path, PAIR, "--in-process", "--lock-step-timeout", 1) as running:
        first, second = StandIn(running, "rov1"), StandIn(running, "rov2")
        first.exchange(0)
        second.send(1)
        wait_for(lambda: "flying rov2" in running.log, "the second instance")
        for count in range(1, 200):
            first.send(count, [1400, 1400, 1600, 1600])
            if count > 1:
                second.send(count)
            moving, still = first.read(), second.read()
            assert moving["timestamp"] == still["timestamp"]
        assert still["position"] == approx([0, 0, 20], abs=1e-6)
        assert moving["velocity"][0] > 0.1
        assert second.exchange(200)["timestamp"] > still["timestamp"]
        assert "rov1's ArduSub sent nothing for 1 s. Its thrusters are stopped." in running.log


def plan_ports(world):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rov_sim.planning.links.bound", lambda *_: socket.socket())  # another test run may have them
        return plan_links(RunOptions(ardusub=True), load_scenario(world))[1].ardusub
