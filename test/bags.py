"""Opens bags with rosbags, as other people's tools do."""

import re
from collections import defaultdict
from contextlib import closing

from rosbags.highlevel import AnyReader

from builders import ROOT
from rov_sim.bags.reader import Bag
from rov_sim.bags.writer import BagWriter
from rov_sim.catalog import load_scenario
from rov_sim.engine.runner import Runner
from rov_sim.engine.snapshot import snapshot_from_json
from rov_sim.topics.feeds import feeds, fixed_messages
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.signals import SensorState
from rov_sim_messages.wire import cdr, edges, topics

SAMPLES = ROOT / "test/samples"


def read_bag(folder):
    """Each topic's (time in seconds, message), decoded from the definitions in the bag itself."""
    found = defaultdict(list)
    with AnyReader([folder]) as reader:
        for connection, time_ns, data in reader.messages():
            found[connection.topic].append((time_ns / 1e9, reader.deserialize(data, connection.msgtype)))
        assert {one.topic: one.msgcount for one in reader.connections if one.msgcount} == {
            topic: len(messages) for topic, messages in found.items()
        }
    return found


def snapshots_in(bag):
    """As they are stored."""
    return [edges.decode_json(data) for topic, _, data in bag.messages() if topic == topics.SNAPSHOT]


def first_snapshot(sample):
    bag = Bag(SAMPLES / sample)
    return snapshot_from_json(snapshots_in(bag)[0], bag.scenario)


def changed_bag(sample, folder, changed_topic, change):
    """A copy, in which `change` has been at each message of one JSON topic."""
    bag = Bag(SAMPLES / sample)
    recorded = list(bag.messages())
    with closing(BagWriter(folder, bag.topics)) as writer:
        for topic, log_ns, data in recorded:
            if topic == changed_topic:
                change(content := edges.decode_json(data))
                data = edges.encode_json(content["time_ns"], content)
            writer.write_at(topic, log_ns, data)
    return folder


def heard(world, duration_s, only=""):
    """The messages of a run with no commands, by topic, decoded by rosbags. `only` is a pattern for the topics."""
    world, found = load_scenario(world), defaultdict(list)
    runner, sensed = Runner(world, 0), feeds(world, SensorState)
    for topic, data in fixed_messages(world).items():
        found[topic.name].append(cdr.decode(topic, data))
    for tick in range(round(duration_s / world.step_s) + 1):
        for feed in sensed:
            if data := feed.message(
                tick, world.time_ns(tick), runner.signals, lambda topic: re.match(only, topic.name)
            ):
                found[feed.topic.name].append(cdr.decode(feed.topic, data))
        runner.step(Inputs())
    return dict(found)
