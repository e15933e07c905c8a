"""Reads a bag that rov-sim wrote, even one that was cut off."""

from collections.abc import Iterator
from pathlib import Path

from mcap import records
from mcap.stream_reader import StreamReader

from rov_sim_core import VERSION
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import restore
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.link import Topic
from rov_sim_core.wire import edges, topics

BAG_VERSION = 1


def manifest_message(scenario: Scenario, name: str, seed: int) -> bytes:
    """The first thing in a bag: all that is needed to start the session again."""
    resolved = scenario.model_dump(mode="json", exclude_none=True)
    content = {"bag_version": BAG_VERSION, "rov_sim_version": VERSION, "name": name, "seed": seed, "scenario": resolved}
    return edges.encode_json(0, content)


class Bag:
    def __init__(self, path: Path) -> None:
        """`path` is the bag's folder, or a file in it."""
        folder = path.parent if path.name == "metadata.yaml" else path
        files = sorted(folder.glob("*.mcap")) if folder.is_dir() else [folder]
        if not path.exists():
            raise ScenarioError(f"There is no bag at {path}. `rov-sim run` prints the folder that it records into.")
        if not files:
            raise ScenarioError(f"{path} holds no .mcap file. Name the folder that `rov-sim run` printed.")
        self.path, self._files = path, files
        self.cut_off = False
        """Known once `messages` has reached the end."""
        found = next((data for topic, _, data in self.messages() if topic.name == topics.MANIFEST.name), None)
        if found is None:
            raise ScenarioError(f"{path} is not a bag that rov-sim recorded: it has no {topics.MANIFEST.name}.")
        try:
            manifest = edges.decode_json(found)
            version, self.seed, resolved = manifest["bag_version"], int(manifest["seed"]), dict(manifest["scenario"])
            self.name, self.rov_sim_version = str(manifest["name"]), str(manifest["rov_sim_version"])
        except Exception:
            raise ScenarioError(f"{path}: its {topics.MANIFEST.name} is damaged.") from None
        if version != BAG_VERSION:
            raise ScenarioError(f"{path} is a bag of version {version}. Replay it with rov-sim {self.rov_sim_version}.")
        self.scenario = restore(Scenario, resolved, str(path))

    def messages(self) -> Iterator[tuple[Topic, int, bytes]]:
        """Topic, log time and bytes, in the order written."""
        for file in self._files:
            types: dict[int, str] = {}
            channels: dict[int, Topic] = {}
            for record in self._records(file):
                if isinstance(record, records.Message) and record.channel_id in channels:
                    yield channels[record.channel_id], record.log_time, record.data
                elif isinstance(record, records.Schema):
                    types[record.id] = record.name
                elif isinstance(record, records.Channel):
                    latched = "transient_local" in record.metadata.get("offered_qos_profiles", "")
                    channels[record.id] = Topic(record.topic, types.get(record.schema_id, ""), latched)

    def _records(self, file: Path) -> Iterator[records.McapRecord]:
        try:
            stream = file.open("rb")
        except OSError as error:
            raise ScenarioError(f"{file} cannot be read: {error.strerror}.") from None
        with stream:
            try:
                yield from StreamReader(stream, validate_crcs=True, record_size_limit=2**28).records
            except Exception:  # the library and its decompressor raise many kinds for a broken tail
                self.cut_off = True
