"""Writes a rosbag2 folder: one MCAP file and its `metadata.yaml`."""

import io
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import indent
from typing import Any

from mcap.writer import Writer
from ruamel.yaml import YAML

from rov_sim_core import VERSION
from rov_sim_core.errors import ScenarioError, SimulationError
from rov_sim_core.link import Topic
from rov_sim_core.wire import cdr
from rov_sim_core.wire.topics import COMPRESSED

FLUSH_EVERY_S = 0.5
METADATA = "metadata.yaml"
_PICTURES = (COMPRESSED, "sensor_msgs/msg/CameraInfo", "sensor_msgs/msg/LaserScan")
"""These come from an observer, which may not yet have heard of a rewind."""


def check_folder(folder: Path, force: bool) -> None:
    """Refuse a folder that cannot take a new bag. Even `force` replaces only a bag's own files."""
    try:
        if os.path.lexists(folder) and not folder.is_dir():
            raise ScenarioError(f"{folder} is a file. Record into a new folder.")
        held = list(folder.iterdir()) if folder.exists() else []
        nearest = next(parent for parent in (folder.absolute(), *folder.absolute().parents) if parent.exists())
    except OSError as error:
        raise ScenarioError(f"Cannot record into {folder}: {error.strerror}.") from None
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ScenarioError(f"Cannot record into {folder}: {nearest} is not a folder that you can write to.")
    if not all(map(_belongs_to_a_bag, held)):
        raise ScenarioError(f"{folder} holds files that are not a bag. Record into a new folder.")
    if held and not force:
        raise ScenarioError(f"{folder} already holds a bag. Record into a new folder, or add --force to replace it.")


def _belongs_to_a_bag(path: Path) -> bool:
    return path.is_file() and (path.name == METADATA or path.suffix == ".mcap")


class BagWriter:
    """Log time is simulated time plus `offset_ns`, which grows with each rewind so that it never goes back."""

    def __init__(self, folder: Path, topics: Iterable[Topic], offset_ns: int = 0) -> None:
        self.offset_ns = offset_ns
        self._folder, self._name = folder, f"{folder.resolve().name}_0.mcap"
        self._latest_ns, self._flushed = 0, time.monotonic()
        self.counts: Counter[Topic] = Counter()
        with self._reporting():
            folder.mkdir(parents=True, exist_ok=True)
            for old in filter(_belongs_to_a_bag, list(folder.iterdir())):
                old.unlink()
            self._file = (folder / self._name).open("wb")
            self._mcap = Writer(self._file)
            self._mcap.start(profile="ros2", library=f"rov-sim {VERSION}")
        schemas: dict[str, int] = {}
        qos = {latched: _yaml([_qos(latched)]) for latched in (False, True)}
        self._channels: dict[Topic, int] = {}
        for topic in topics:
            if topic.type not in schemas:
                schemas[topic.type] = self._mcap.register_schema(
                    topic.type, "ros2msg", cdr.definition(topic.type).encode()
                )
            details = {"offered_qos_profiles": qos[topic.latched], "topic_type_hash": cdr.type_hash(topic.type)}
            self._channels[topic] = self._mcap.register_channel(topic.name, "cdr", schemas[topic.type], details)
        self.topics = frozenset(self._channels)

    def write(self, topic: Topic, data: bytes) -> None:
        if topic.type not in _PICTURES:
            self._latest_ns = max(self._latest_ns, cdr.time_ns_of(topic, data) + self.offset_ns)
        with self._reporting():
            self._mcap.add_message(self._channels[topic], self._latest_ns, data, self._latest_ns)
            if time.monotonic() - self._flushed > FLUSH_EVERY_S:
                self._mcap.flush()  # type: ignore[no-untyped-call]
                self._flushed = time.monotonic()
        self.counts[topic] += 1

    def close(self) -> None:
        with self._reporting(), self._file:
            metadata = _yaml(self._metadata())
            self._mcap.add_metadata("rosbag2", {"serialized_metadata": metadata})
            self._mcap.finish()  # type: ignore[no-untyped-call]
            (self._folder / METADATA).write_text(
                f"rosbag2_bagfile_information:\n{indent(metadata, '  ')}", encoding="utf-8"
            )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SimulationError(f"The recorder cannot write to {self._folder}: {error.strerror}.") from None

    def _metadata(self) -> dict[str, Any]:
        span = {
            "duration": {"nanoseconds": self._latest_ns},
            "starting_time": {"nanoseconds_since_epoch": 0},
            "message_count": self.counts.total(),
        }
        topics = [
            {
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": [_qos(topic.latched)],
                    "type_description_hash": cdr.type_hash(topic.type),
                },
                "message_count": self.counts[topic],
            }
            for topic in self._channels
        ]
        return {
            "version": 9,
            "storage_identifier": "mcap",
            **span,
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._name],
            "files": [{"path": self._name, **span}],
            "custom_data": {"rov_sim_version": VERSION},
            "ros_distro": os.environ.get("ROS_DISTRO", "kilted"),
        }


def _qos(latched: bool) -> dict[str, Any]:
    forever = {"sec": 9223372036, "nsec": 854775807}
    return {
        "history": "keep_last",
        "depth": 1 if latched else 100,
        "reliability": "reliable",
        "durability": "transient_local" if latched else "volatile",
        "deadline": forever,
        "lifespan": forever,
        "liveliness": "automatic",
        "liveliness_lease_duration": forever,
        "avoid_ros_namespace_conventions": False,
    }


def _yaml(content: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = False
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda data: True
    yaml.dump(content, text)
    return text.getvalue()
