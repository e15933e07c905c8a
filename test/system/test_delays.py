"""Each sensor's delay is the same live, in the bag and in a replay."""

import json
import signal
from collections import defaultdict
from contextlib import closing

import pytest
from pytest import approx

from bags import read_bag
from commands import result_of, session
from ros_peer import peer
from rov_sim.bags.reader import Bag
from rov_sim.bags.writer import BagWriter
from rov_sim.planning.options import RunOptions
from rov_sim.planning.planner import plan_replay
from rov_sim.replay.player import play
from rov_sim_messages.wire import cdr, edges, topics

pytestmark = pytest.mark.xdist_group("sessions")
DELAYS_S = {"/rov/dvl/twist": 0.1, "/rov/usbl/pose": 0.8, "/rov/imu/data": 0.0}
SENSORS = [
    {"name": "dvl", "type": "dvl", "rate_hz": 5, "latency_s": 0.1},
    {"name": "usbl", "type": "usbl", "rate_hz": 2, "latency_s": 0.8},
    {"name": "imu", "type": "imu", "latency_s": 0},
]
HULL = {"mass_kg": 10.25, "volume_m3": 0.01, "inertia_kg_m2": [1, 1, 1], "sensors": SENSORS}
WORLD = {"schema_version": 1, "kind": "scenario", "ocean": {"depth_m": 20}}
WORLD["vehicles"] = [{"model": HULL, "position_m": [0, 0, -15]}]


class Listener:
    """Notes how far each message's stamp is behind the latest /clock."""

    def __init__(self):
        self.clock_ns, self.delays_s = 0, defaultdict(set)

    def send(self, topic, data):
        if topic == topics.CLOCK:
            self.clock_ns = cdr.time_ns_of(topic, data)
        elif topic.name in DELAYS_S:
            self.delays_s[topic.name].add((self.clock_ns - cdr.time_ns_of(topic, data)) / 1e9)

    def receive(self):
        return []


def replayed(bag):
    play(plan_replay(bag, RunOptions(speed="max", headless=True)), heard := Listener(), lambda: False, lambda _: None)
    return heard.delays_s


def stamp_s(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def logged(bag):
    held = read_bag(bag)
    return {name: {round(time_s - stamp_s(one), 6) for time_s, one in held[name]} for name in DELAYS_S}


@pytest.fixture
def world(tmp_path):
    (tmp_path / "s.yaml").write_text(json.dumps(WORLD))
    return tmp_path / "s.yaml"


@pytest.mark.ros
def test_across_the_nodes_a_sensor_is_as_late_in_the_bag_and_in_its_replay_as_live(tmp_path, world):
    from geometry_msgs.msg import PoseWithCovarianceStamped
    from rosgraph_msgs.msg import Clock

    with session(tmp_path, "run", world, "--headless", "--pilot", "idle", "--record", "bag") as running, peer() as user:
        clocks, live = user.listen(Clock, "/clock"), []

        def note(fix):
            if clocks:
                live.append(clocks[-1].clock.sec + clocks[-1].clock.nanosec / 1e9 - stamp_s(fix))

        user.node.create_subscription(PoseWithCovarianceStamped, "/rov/usbl/pose", note, 10)
        user.spin_until(lambda: len(live) >= 5, "fixes")
        assert running.finish(signal.SIGINT)[0] == 0
    assert sorted(live)[2] == approx(0.8, abs=0.021)
    assert logged(tmp_path / "bag") == replayed(tmp_path / "bag") == {name: {one} for name, one in DELAYS_S.items()}


def test_in_process_too_and_a_version_1_bag_that_logged_them_by_their_stamps_is_replayed_right(tmp_path, world):
    result_of("run", world, "--headless", "--in-process", "--speed", "max", "--duration", 3, "--record", tmp_path / "a")
    expected = {name: {one} for name, one in DELAYS_S.items()}
    assert logged(tmp_path / "a") == replayed(tmp_path / "a") == expected

    messages = list((bag := Bag(tmp_path / "a")).messages())
    with closing(BagWriter(tmp_path / "old", bag.topics)) as writer:
        for topic, _, data in sorted(messages, key=lambda one: cdr.time_ns_of(one[0], one[2])):
            old = topic == topics.MANIFEST and edges.encode_json(0, edges.decode_json(data) | {"bag_version": 1})
            writer.write(topic, old or data)
    assert logged(tmp_path / "old")["/rov/usbl/pose"] == {0}
    assert replayed(tmp_path / "old") == expected
