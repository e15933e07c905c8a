"""Snapshots in the thick of things, taking over a bag, and its debrief."""

import csv
import json
import shutil
import signal

import numpy as np
import pytest
from pytest import approx

import rov_sim
from bags import read_bag
from builders import ROOT, fly
from commands import result_of, session, wait_for
from commands import rov_sim as command
from dives import built_in, started, ticks
from rov_sim.bags.reader import Bag
from rov_sim.bags.takes import Take, take_holding
from rov_sim.engine.history import History
from rov_sim_messages.inputs import Inputs
from rov_sim_training.delay import DelayLine

pytestmark = pytest.mark.xdist_group("take_over")
QUICKLY = ("--headless", "--in-process", "--speed", "max")
TRAINEE, TITLE = '=1+1<img src=x onerror="alert(1)">', "@</title><script>alert(2)</script>"


def eventful():
    """From 24 to 28 s both grippers hold, the valve turns, the winch runs, and three faults are on."""
    exercise = built_in("valve") | {"title": TITLE}
    exercise["demo"][4]["tether_out_m"] = 60
    exercise["faults"] = [
        {"type": "thruster_weak", "target": "aft_port", "at_s": 12},
        {"type": "sensor_drift", "target": "dvl", "after": "Hold the grab bar"},
        {"type": "current", "current_m_s": [0, 0.3, 0], "at_s": 22},
    ]
    return exercise


@pytest.fixture(scope="module")
def dive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eventful")
    (folder / "mine.yaml").write_text(json.dumps(eventful()))
    return folder / "bag", result_of(
        "run", folder / "mine.yaml", *QUICKLY, "--trainee", TRAINEE, "--record", folder / "bag"
    )


def test_a_snapshot_in_mid_grasp_with_faults_on_and_the_winch_running_continues_bit_for_bit():
    first, second = started(eventful()), started(eventful(), seed=9)
    now = next(now for now in ticks(first) if now.time_s >= 25.02)
    assert len(now.held()) == 2
    assert len(first.director.board.active) == 3
    assert now.tether.readings_of(0)["winch_m_s"] > 0.5
    saved = first.snapshot()
    second.start(saved)
    ends = [(len(list(ticks(one))), one.snapshot().state_digest, one.director.save()) for one in (first, second)]
    first.start(saved)
    assert ends[0] == ends[1] == (len(list(ticks(first))), first.snapshot().state_digest, first.director.save())


def test_a_snapshot_keeps_the_commands_that_a_delay_holds_up():
    sim = rov_sim.make("pool")
    sim.set_fault("command_delay", delay_s=0.5)
    fly(sim, 0.3, pilot=[1, 0, 0, 0, 0, 0])
    sim.set_fault("lights_lost")
    saved, last = sim.snapshot(), fly(sim, 1)[-1]
    digest = sim.snapshot().state_digest
    sim.restore(saved)
    fly(sim, 1)
    assert last.truth.position_m[0] > 0.05
    assert sim.snapshot().state_digest == digest


def test_history_gives_back_every_tick_and_forgets_what_is_flown_again():
    dive = started("hover")
    history, digests = History(dive.snapshot()), {0: dive.snapshot().state_digest}

    def fly_to(last, inputs_for):
        for tick in range(dive.graph.tick + 1, last + 1):
            history.note(tick, inputs := inputs_for(), DelayLine((), {"tick": tick}))
            dive.step(inputs)
            digests[tick] = dive.snapshot().state_digest
            if tick % 10 == 0:
                history.keep(dive.snapshot())

    fly_to(45, lambda: Inputs(controls=dive.director.controls))
    for tick in (44, 0, 30, 17):
        assert history.go_to(tick, dive).standing.get("tick", 0) == tick
        assert dive.snapshot().state_digest == digests[tick]
    before = dict(digests)
    fly_to(33, Inputs)
    assert (history.last_tick, digests[33] == before[33]) == (33, False)
    for tick in range(34):
        history.go_to(tick, dive)
        assert dive.snapshot().state_digest == digests[tick]
    history.close()


def test_a_tick_belongs_to_the_take_that_last_flew_it():
    takes = [Take(0, 100, 0), Take(10, 10, 0), Take(40, 60, 0)]
    assert [take_holding(takes, tick) for tick in (5, 20, 40, 60, 61)] == [0, 0, 2, 2, None]
    assert take_holding(takes[:2], 90) == 0


def test_taking_over_with_the_same_pilot_ends_in_the_same_bits_and_that_bag_verifies(dive, tmp_path):
    taken = result_of("replay", dive[0], "--take-over", 25.02, "--pilot", "demo", *QUICKLY, "--record", tmp_path / "b")
    assert dive[1]["score"]["passed"]
    assert (taken["state_digest"], taken["score"]) == (dive[1]["state_digest"], dive[1]["score"])
    assert result_of("replay", tmp_path / "b", "--verify")["identical"]


def test_taking_over_a_bag_that_was_cut_off_hands_back_centered_controls(dive, tmp_path):
    data = next(dive[0].glob("*.mcap")).read_bytes()
    (tmp_path / "cut.mcap").write_bytes(data[: len(data) * 2 // 3])
    taken = result_of(
        "replay", tmp_path / "cut.mcap", "--take-over", 3, "--duration", 1, *QUICKLY, "--record", tmp_path / "b"
    )
    sticks = [state.position for _, state in read_bag(tmp_path / "b")["/session/sticks"]]
    assert (taken["sim_time_s"], taken["trainee"]) == (4, TRAINEE)
    assert sticks[0].any()
    assert not np.any(sticks[1:])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--take-over", 99], "has no time 99. Choose from 0 to 30"),
        (["--take-over", 1, "--take", 2], "has no take 2"),
        (["--pilot", "demo"], "Add --take-over"),
    ],
)
def test_a_take_over_that_cannot_be_is_refused(dive, tmp_path, arguments, said):
    done = command("replay", dive[0], *QUICKLY, *arguments, cwd=tmp_path)
    assert (done.returncode, said in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.ros
def test_across_nodes_a_take_over_and_a_rewind_in_mid_grasp_continue_bit_for_bit(dive, tmp_path):
    from std_msgs.msg import String

    from ros_peer import peer

    options = ("--take-over", 24.1, "--pilot", "demo", "--headless", "--record", "b")
    with peer() as ros:
        heard, orders = ros.listen(String, "/session/status"), ros.node.create_publisher(String, "/session/orders", 10)

        def status():
            return json.loads(heard[-1].data) if heard else {"time_ns": 0}

        with session(tmp_path, "replay", dive[0], *options) as running:
            ros.spin_until(lambda: status()["time_ns"] > 25.5e9 and orders.get_subscription_count(), "the dive")
            for order in ("fault: {type: thruster_dead, target: nothing}", "fault: {type: blackout}"):
                orders.publish(String(data=order))
            ros.spin_until(lambda: status()["time_ns"] > 26.5e9, "the blackout")
            orders.publish(String(data="rewind_to_s: 24.86"))
            ros.spin_until(lambda: status()["take"] == 2, "the rewind")
            assert (status()["time_ns"], status()["hold"], len(status()["holding"])) == (24.86e9, "instructor", 2)
            orders.publish(String(data="pause: false"))
            code, taken = running.finish()
            assert "Refused an order" in wait_for(lambda: running.log, "the log")
    assert (code, len(taken["nodes"]) > 8) == (0, True)
    assert (taken["state_digest"], taken["score"]) == (dive[1]["state_digest"], dive[1]["score"])
    bag = read_bag(tmp_path / "b")
    log_times = [time_s for time_s, _ in bag["/clock"]]
    assert log_times == sorted(log_times)
    assert "blackout" in [json.loads(event.data)["text"] for _, event in bag["/session/events"]]
    assert result_of("replay", tmp_path / "b", "--verify")["identical"]
    debrief = result_of("report", tmp_path / "b", "-o", tmp_path / "b.csv")["attempts"][0]
    assert (debrief["rewinds"], "blackout" in [event["text"] for event in debrief["events"]]) == (1, False)


@pytest.mark.ros
def test_to_look_back_and_then_end_keeps_the_whole_dive(dive, tmp_path):
    from std_msgs.msg import String

    from ros_peer import peer

    with peer() as ros:
        heard, orders = ros.listen(String, "/session/status"), ros.node.create_publisher(String, "/session/orders", 10)
        with session(tmp_path, "replay", dive[0], "--take-over", 1, "--headless", "--no-record") as running:
            ros.spin_until(lambda: heard and json.loads(heard[-1].data)["time_ns"] > 3e9, "the dive")
            ros.spin_until(orders.get_subscription_count, "the conductor")
            orders.publish(String(data="rewind_to_s: 1.5"))
            ros.spin_until(lambda: json.loads(heard[-1].data)["take"] == 2, "the rewind")
            assert running.finish(signal.SIGINT)[1]["sim_time_s"] > 3


def test_the_debrief_agrees_with_the_bag_and_keeps_names_as_text(dive, tmp_path):
    from browser import chromium, complaints

    second = shutil.copytree(dive[0], tmp_path / "-second")
    page, table = tmp_path / "debrief.html", tmp_path / "debrief.csv"
    result_of("report", dive[0], second, "-o", page, "-o", table)
    row, other = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    bag = read_bag(dive[0])
    tensions = [
        float(pair.value)
        for _, one in bag["/rov/tether/status"]
        for pair in one.status[0].values
        if "tension" in pair.key
    ]
    assert (row["trainee"], row["exercise"]) == (f"'{TRAINEE}", f"'{TITLE}")
    assert (row["passed"], float(row["fault_1_at_s"]), other["percent"]) == ("true", 12, "100.0")
    assert max(tensions) <= float(row["peak_tension_n"]) < 1.5 * max(tensions)  # the topic has every fifth tick
    assert float(row["distance_m"]) == approx(dive[1]["vehicle"]["distance_m"], rel=0.02)
    with chromium() as browser:
        browser.get(page.as_uri())
        wait_for(lambda: len(browser.find_elements("css selector", ".js-plotly-plot .main-svg")) >= 15, "the plots")
        assert browser.title == f"Debrief: {TITLE}"
        assert browser.find_element("tag name", "body").text.count(TRAINEE) == 6  # heads, legend and sections
        widths = browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
        assert len(widths) > 10
        assert set(widths) == {480}
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
        assert complaints(browser) == []
    assert command("report", dive[0], "-o", page).returncode == 2


def test_a_bag_of_the_first_release_can_be_taken_over_and_debriefed(tmp_path):
    old = ROOT / "test/samples/v1/bag"
    end_s = Bag(old).takes[0].last_tick * 0.02
    assert result_of("replay", old, "--take-over", end_s, "--duration", 1, *QUICKLY, "--no-record")["ticks"] == 50
    assert result_of("report", old, "-o", tmp_path / "r.html", "--no-stills")["attempts"][0]["duration_s"] == approx(
        end_s
    )
