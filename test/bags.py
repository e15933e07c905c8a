"""Opens bags with rosbags, as other people's tools do."""

from collections import defaultdict

from rosbags.highlevel import AnyReader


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
