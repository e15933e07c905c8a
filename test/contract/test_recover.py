"""A bag that was cut off anywhere, or damaged."""

import json
import shutil
from contextlib import closing

import pytest
from mcap.reader import make_reader

from bags import read_bag
from builders import ROOT
from commands import result_of, rov_sim
from rov_sim.bags.reader import Bag
from rov_sim.bags.recovery import recover
from rov_sim.bags.writer import BagWriter

pytestmark = pytest.mark.xdist_group("recover")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The stored sample, with a chunk for every 200 messages."""
    bag, folder = Bag(ROOT / "test/samples/v1/bag"), tmp_path_factory.mktemp("whole") / "bag"
    recorded = list(bag.messages())
    with closing(BagWriter(folder, bag.topics)) as writer:
        for number, message in enumerate(recorded, 1):
            writer.write_at(*message)
            if number % 200 == 0:
                writer.flush()
    return folder / "bag_0.mcap"


def messages_of(file):
    with file.open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True)
        found = [(on.topic, one.log_time, one.data) for _, on, one in reader.iter_messages(log_time_order=False)]
        return found, reader.get_summary().chunk_indexes


def left_with(folder, content):
    (folder / "bag").mkdir()
    (folder / "bag/bag_0.mcap").write_bytes(content)
    return folder / "bag"


@pytest.mark.parametrize("into_the_chunk", [0, 1, 9, 500])
def test_every_chunk_before_the_cut_is_kept_and_other_tools_then_open_it(tmp_path, whole, into_the_chunk):
    sent, chunks = messages_of(whole)
    bag = left_with(tmp_path, whole.read_bytes()[: chunks[-1].chunk_start_offset + into_the_chunk])
    done = recover(bag)
    kept = messages_of(bag / "bag_0.mcap")[0]
    assert kept == sent[: len(kept)]
    assert kept[-1][1] == chunks[-2].message_end_time
    assert done.messages == len(kept) == sum(map(len, read_bag(bag).values()))
    assert sorted(path.name for path in bag.iterdir()) == ["bag_0.mcap", "metadata.yaml"]


def test_damage_in_the_middle_keeps_the_old_file(tmp_path, whole):
    at = messages_of(whole)[1][-1].chunk_start_offset + 200
    bag = left_with(tmp_path, damaged := whole.read_bytes()[:at] + bytes(20) + whole.read_bytes()[at + 20 :])
    assert result_of("recover", bag)["original"] == str(bag / "bag_0.mcap.damaged")
    assert (bag / "bag_0.mcap.damaged").read_bytes() == damaged
    assert read_bag(bag)["/clock"]


def test_a_whole_bag_is_left_alone_and_a_copy_goes_elsewhere(tmp_path, whole):
    bag = shutil.copytree(whole.parent, tmp_path / "bag")
    assert not result_of("recover", bag)["mended"]
    assert result_of("recover", bag, "-o", tmp_path / "a copy")["messages"] == len(messages_of(bag / "bag_0.mcap")[0])
    assert read_bag(tmp_path / "a copy").keys() == read_bag(bag).keys()
    assert rov_sim("recover", bag, "-o", tmp_path / "a copy").returncode == 2
    assert rov_sim("recover", bag, "-o", bag, "--force").returncode == 2
    assert (bag / "bag_0.mcap").read_bytes() == whole.read_bytes()


def test_a_renamed_file_is_described_again(tmp_path, whole):
    bag = shutil.copytree(whole.parent, tmp_path / "bag")
    (bag / "bag_0.mcap").rename(bag / "zoe.mcap")
    assert recover(bag).mended
    assert read_bag(bag)["/session/summary"]


def test_a_debrief_says_that_the_bag_was_cut_off_even_once_it_is_mended(tmp_path, whole):
    recover(bag := left_with(tmp_path, whole.read_bytes()[: messages_of(whole)[1][-1].chunk_start_offset]))
    done = rov_sim("report", whole.parent, bag, "-o", tmp_path / "t.csv", "--json")
    assert [one["complete"] for one in json.loads(done.stdout)["attempts"]] == [True, False]
    assert f"Warning: {bag} is cut off" in done.stderr


OPENERS = [
    ["check"],
    ["report", "-o", "t.csv"],
    ["export", "-o", "t.csv"],
    ["replay", "--headless", "--in-process", "--speed", "max"],
    ["replay", "--headless", "--in-process", "--take-over", "0.1", "--duration", "0.1", "--no-record"],
]


@pytest.mark.parametrize("command", OPENERS)
def test_whatever_next_opens_a_bag_that_was_cut_off_mends_it_and_keeps_the_original(tmp_path, whole, command):
    bag = left_with(tmp_path, cut := whole.read_bytes()[: messages_of(whole)[1][-1].chunk_start_offset + 30])
    done = rov_sim(command[0], bag, *command[1:], cwd=tmp_path)
    assert (done.returncode, "has been mended" in done.stderr) == (0, True), done.stderr
    assert (bag / "bag_0.mcap.cut-off").read_bytes() == cut
    assert read_bag(bag)["/clock"][-1][0] == messages_of(whole)[1][-2].message_end_time / 1e9


def test_a_bag_that_is_being_recorded_is_not_mended(tmp_path, whole):
    messages = list((source := Bag(whole)).messages())
    with closing(BagWriter(tmp_path / "bag", source.topics)) as writer:
        for message in messages:
            writer.write_at(*message)
        writer.flush()
        assert "still being recorded" in rov_sim("check", tmp_path / "bag").stdout
    assert sorted(path.name for path in (tmp_path / "bag").iterdir()) == ["bag_0.mcap", "metadata.yaml"]


def test_a_bag_that_is_damaged_in_the_middle_is_neither_identical_nor_of_its_full_length(tmp_path):
    options = ("--headless", "--in-process", "--speed", "max", "--duration", 20, "--record", tmp_path / "first")
    result_of("run", "pool", *options)
    messages = list((source := Bag(tmp_path / "first")).messages())
    with closing(BagWriter(bag := tmp_path / "bag", source.topics)) as writer:
        for topic, log_ns, data in messages:
            writer.write_at(topic, log_ns, data)
            if topic.name == "/clock" and log_ns == 10 * 10**9:
                writer.flush()
    chunks, content = messages_of(file := bag / "bag_0.mcap")[1], file.read_bytes()
    at = max(one.chunk_start_offset for one in chunks if one.message_start_time <= 10 * 10**9) + 100
    file.write_bytes(damaged := content[:at] + bytes(4096) + content[at + 4096 :])
    said = "is damaged after 10.00 s"

    attempt = result_of("report", bag, "-o", tmp_path / "t.csv")["attempts"][0]
    assert (attempt["duration_s"], attempt["damaged"], attempt["complete"]) == (10, True, False)
    checked = result_of("check", bag)
    assert (checked["duration_s"], said in checked["warnings"][0]) == (10, True)
    verified = rov_sim("replay", bag, "--verify", "--json")
    assert (verified.returncode, json.loads(verified.stdout)["identical"], said in verified.stderr) == (1, False, True)
    assert said in rov_sim("replay", bag, "--headless", "--in-process", "--take-over", 15).stderr
    assert "Start from 0 to 10 s" in rov_sim("replay", bag, "--headless", "--in-process", "--start", 15).stderr
    assert file.read_bytes() == damaged
