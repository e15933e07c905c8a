"""Observers without ROS: a link over a local socket pair. As a module, it hosts one."""

import socket
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rov_sim.session.observers import OBSERVERS, observe
from rov_sim.session.plan import Plan
from rov_sim.session.processes import become_child
from rov_sim_core.link import Topic

_INDEX = struct.Struct("<H")
_LARGEST = 1 << 18


class PipeLink:
    """Each packet is a topic's index, then its bytes. When the other end is slow or gone, packets are dropped."""

    def __init__(self, connection: socket.socket, sends: Sequence[Topic], receives: Sequence[Topic]) -> None:
        self._connection, self._receives = connection, receives
        self._prefixes = {topic: _INDEX.pack(index) for index, topic in enumerate(sends)}
        self._buffer = memoryview(bytearray(_LARGEST))
        connection.setblocking(False)

    def wants(self, topic: Topic) -> bool:
        return topic in self._prefixes

    def send(self, topic: Topic, data: bytes) -> None:
        with suppress(OSError):
            self._connection.send(self._prefixes[topic] + data)

    def receive(self) -> list[tuple[Topic, bytes]]:
        arrived = []
        with suppress(OSError):
            while size := self._connection.recv_into(self._buffer):
                topic = self._receives[_INDEX.unpack_from(self._buffer)[0]]
                arrived.append((topic, bytes(self._buffer[_INDEX.size : size])))
        return arrived


def main(name: str, plan_file: str, descriptor: str) -> int:
    stop, plan, observer = become_child(), Plan.read(Path(plan_file)), OBSERVERS[name]
    link = PipeLink(
        socket.socket(fileno=int(descriptor)), observer.writes(plan.scenario), observer.reads(plan.scenario)
    )
    return observe(name, plan, link, stop.is_set)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
