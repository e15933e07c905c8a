"""Gives a bag that was cut off its index and its `metadata.yaml`, so that any tool opens it."""

import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from rov_sim.bags.metadata import METADATA
from rov_sim.bags.reader import Bag
from rov_sim.bags.writer import BagWriter, WriteError, usual_file_name
from rov_sim_core.errors import ScenarioError, SimulationError
from rov_sim_core.files import yaml_text
from rov_sim_core.link import Topic
from rov_sim_core.wire import cdr


@dataclass(frozen=True)
class Recovery:
    bag: Path
    messages: int
    duration_s: float
    mended: bool
    """False if it was whole already."""
    original: Path | None = None
    """Kept, where it was damaged before its end."""


def recover(path: Path, into: Path | None = None, progress: Callable[[float], None] = lambda share: None) -> Recovery:
    """In place, unless a folder is given. The old file goes only once the new one is whole."""
    bag, count, last_ns = Bag(path), 0, 0
    file, folder = bag.files[0], into or bag.files[0].parent
    if len(bag.files) > 1:
        raise ScenarioError(f"{path} holds several .mcap files, and a session writes one. Name that file, and add -o.")
    if not (into or path.is_dir() or {one.name for one in folder.iterdir()} <= {file.name, METADATA}):
        raise ScenarioError(f"{path} shares its folder with other files. Name a new one with -o.")
    if bag.is_being_recorded:
        raise ScenarioError(f"{path} is still being recorded. End that session first.")
    for _, last_ns, _ in bag.messages(lambda share: progress(share / 3)):  # noqa: B007
        count += 1
    if not (bag.cut_off or into) and _is_described(file):
        return Recovery(folder, count, last_ns / 1e9, mended=False)
    original = file.with_name(f"{file.name}.damaged") if bag.unread_bytes and not into else None
    was_there = folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".recovering-", dir=folder) as scratch:
            name = usual_file_name(folder) if into else file.name
            _copy(bag, Path(scratch), name, progress)
            if original:
                shutil.copyfile(file, original)
            for old in folder.glob("*.mcap") if into else ():
                old.unlink()
            for made in (name, METADATA):
                Path(scratch, made).replace(folder / made)
    except (OSError, WriteError) as error:
        advice = "The bag is as it was. Make room, or give -o a folder on another disk"
        raise SimulationError(f"Cannot write to {folder}: {error.strerror}. {advice}.") from None
    finally:
        if not was_there:
            with suppress(OSError):
                folder.rmdir()  # only if it is empty
    return Recovery(folder, count, last_ns / 1e9, mended=True, original=original)


def _is_described(file: Path) -> bool:
    with suppress(OSError, ScenarioError, KeyError, TypeError):
        described = yaml_text.parse(yaml_text.read_text(file.with_name(METADATA)), METADATA)
        return bool(described["rosbag2_bagfile_information"]["relative_file_paths"] == [file.name])
    return False


def _copy(bag: Bag, folder: Path, name: str, progress: Callable[[float], None]) -> None:
    known: list[Topic] = list(dict.fromkeys(bag.topics))
    if strays := [topic for topic in known if not cdr.is_known(topic.type)]:
        raise ScenarioError(f"{bag.path}: no session records a {strays[0].type[:60]!r}. Use `ros2 bag reindex`.")
    with closing(BagWriter(folder, known, file_name=name)) as writer:
        for topic, log_ns, data in bag.messages(lambda share: progress((1 + 2 * share) / 3)):
            writer.write_at(topic, log_ns, data)
