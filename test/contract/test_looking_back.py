"""What an instructor does in a session, and what its debrief then says."""

import json
import random
import re

import pytest
from pytest import approx

from bags import read_bag
from builders import hull, scenario
from commands import result_of
from dives import built_in
from instructing import END, PAUSE, RESUME, instructed, look_back
from rov_sim.bags.reader import Bag
from rov_sim.bags.verify import verify
from rov_sim.planning.options import RunOptions
from rov_sim.planning.planner import plan_take_over
from rov_sim_analysis.debrief.page import as_html
from rov_sim_analysis.debrief.table import row_of

pytestmark = pytest.mark.xdist_group("looking_back")
QUICKLY = ("--headless", "--in-process", "--speed", "max")
DEAD = {"fault": {"type": "thruster_dead", "target": "aft_port"}}
DARK, CALLED = {"fault": {"type": "lights_lost"}}, {"called": True}


def written(path, content):
    path.write_text(json.dumps({"schema_version": 1, "kind": "scenario"} | content))
    return path


def script(path, *steps):
    return written(path, {"kind": "pilot", "steps": steps})


def events_of(attempt, kind):
    return [(event.time_s, event.text) for event in attempt.events if event.kind == kind]


def whole_debrief(summary, attempt):
    page = as_html([attempt], [[]]).partition("</script>")[2].replace(str(attempt.bag.path), "")
    return {
        "summary": {key: summary[key] for key in ("score", "vehicle", "state_digest", "sim_time_s")},
        "row": row_of(attempt) | {"bag": None},
        "events": attempt.events,
        "stills": [(scene.time_s, scene.event) for scene in attempt.scenes],
        "page": re.sub(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "a plot's id", page),
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """An exercise, and a pilot who moves the stick at 5.1 s."""
    folder, exercise = tmp_path_factory.mktemp("course"), built_in("hover")
    exercise["faults"] = [{"type": "command_delay", "delay_s": 0.5, "at_s": 6, "for_s": 3}]
    steps = [{"duration_s": 5.1, "surge": 0.5}, {"duration_s": 2, "yaw": 0.4}, {"duration_s": 9, "heave": -0.3}]
    return written(folder / "mine.yaml", exercise), script(folder / "pilot.yaml", *steps)


ORDERS = [
    (0, {"fault": {"type": "sensor_drift", "target": "dvl", "at_s": 2}}),
    (1, DEAD),
    (3, {"current_m_s": [0.2, 0, 0]}),
    (5.5, CALLED),
    (7.02, {"bookmark": "Turning"}),
    (8, {"set_pose": {"rpy_deg": [0, 0, 20]}}),
    (10, {"clear_all": True}),
    (11.5, END),
]


@pytest.fixture(scope="module")
def unlooked(course, tmp_path_factory):
    return whole_debrief(*instructed(tmp_path_factory.mktemp("plain") / "bag", course[0], ORDERS, course[1]))


@pytest.mark.parametrize("seed", range(8), ids=lambda seed: f"first-{seed}" if seed < 1 else f"more-{seed}")
def test_a_dive_with_random_looks_back_has_the_score_and_the_debrief_of_one_without(course, unlooked, tmp_path, seed):
    """Looks come at any time, also just before or after an order, and go to any time, also that of an order."""
    chance, ordered_s = random.Random(seed), [time_s for time_s, _ in ORDERS]

    def a_time_s(latest_s):
        any_s = round(0.02 * chance.randint(0, round(latest_s / 0.02)), 2)
        return chance.choice([any_s, chance.choice([one for one in ordered_s if one <= latest_s])])

    turns = [((time_s, 0.5), [(time_s, order)]) for time_s, order in ORDERS[:-1]]
    for at_s in [a_time_s(11.5) for _ in range(5)]:
        look = look_back(at_s, *(a_time_s(at_s) for _ in range(chance.randint(1, 3))))
        turns.append(((at_s, chance.random()), [*look, (at_s, RESUME)]))
    orders = [order for _, given in sorted(turns, key=lambda turn: turn[0]) for order in given]
    last_look_s = a_time_s(11.5)
    ending = [(11.5, {"rewind_to_s": last_look_s}), (last_look_s, END)] if seed % 2 else [(11.5, END)]
    summary, attempt = instructed(tmp_path / "bag", course[0], [*orders, *ending], course[1])
    assert len(summary["takes"]) > 10
    assert whole_debrief(summary, attempt) == unlooked


def test_after_a_look_back_the_reaction_and_the_distance_are_those_that_were_flown(course, tmp_path):
    orders = [(1, DEAD), *look_back(8, 0.5), (8, END)]
    summary, attempt = instructed(tmp_path / "bag", course[0], orders, course[1])
    assert attempt.reactions()[0].controls_s == approx(5.1 - 1, abs=0.11)  # the sticks are recorded at 10 Hz
    assert attempt.figures()["distance_m"] == approx(summary["vehicle"]["distance_m"], rel=0.02)
    assert list(attempt.series("track")[:, 0]) == approx([0.1 * index for index in range(81)])
    assert attempt.rewinds == 0
    assert verify(Bag(tmp_path / "bag")).identical


def test_what_is_flown_again_is_greyed_with_the_take_that_holds_it(course, tmp_path):
    again = [(2, {"rewind_to_s": 1}), (1, RESUME)]
    orders = [*look_back(1.2, 0.4), (1.2, RESUME), (1.5, DARK), *again, *look_back(1.6, 0.2), (1.6, END)]
    _, attempt = instructed(tmp_path / "bag", course[0], orders, course[1])
    assert (attempt.rewinds, attempt.events, attempt.spans_s) == (1, [], [(0, 2), (1, 1.62)])
    assert "lights lost (take 3)" in as_html([attempt], [[]])
    taken = plan_take_over(tmp_path / "bag", 1.8, 3, RunOptions(headless=True, no_record=True))
    assert "lights_lost" in taken.start


def test_a_call_counts_for_the_latest_fault_that_has_not_been_called(tmp_path):
    world = written(tmp_path / "sea.yaml", scenario(hull(lamps=[{"name": "lamp"}])))
    blackout = {"fault": {"type": "blackout"}}
    _, once = instructed(tmp_path / "once", world, [(1, DARK), (61, blackout), (63, CALLED), (63, END)])
    _, twice = instructed(tmp_path / "twice", world, [(1, DARK), (2, blackout), (3, CALLED), (5, CALLED), (5, END)])
    assert [one.called_s for one in once.reactions()] == [None, 2]
    assert [one.called_s for one in twice.reactions()] == [4, 1]


@pytest.mark.parametrize(
    ("back", "faults_s"),
    [
        ([(1, {"rewind_to_s": 0}), (0, RESUME)], [0, 0.5]),
        ([(1, {"rewind_to_s": 0}), (0, {"clear": {"type": "lights_lost"}}), (0, RESUME)], [0]),
        ([(1, {"rewind_to_s": 0}), (0, RESUME), (1, {"rewind_to_s": 0}), (0, RESUME)], [0, 0.5]),
        ([(1, {"reset": True})], []),
    ],
)
def test_faults_set_before_the_start_survive_a_rewind_to_0_but_not_a_reset(course, tmp_path, back, faults_s):
    before = [(0, PAUSE), (0, DEAD), (0, {"fault": DARK["fault"] | {"at_s": 0.5}}), (0, RESUME)]
    later = (0.8, {"fault": {"type": "blackout"}})
    _, attempt = instructed(tmp_path / "bag", course[0], [*before, later, *back, (1.2, END)])
    assert [time_s for time_s, _ in events_of(attempt, "fault")] == faults_s
    assert verify(Bag(tmp_path / "bag")).identical


def test_faults_set_before_the_start_survive_a_take_over_at_0(course, tmp_path):
    instructed(tmp_path / "bag", course[0], [(0, DEAD), (0.5, DARK), *look_back(1, 0), (1, END)])
    result_of("replay", tmp_path / "bag", "--take-over", 0, "--duration", 1, *QUICKLY, "--record", tmp_path / "b")
    events = [json.loads(event.data) for _, event in read_bag(tmp_path / "b")["/session/events"]]
    assert [(one["time_s"], one["text"]) for one in events] == [(0, "thruster dead: aft_port")]
    assert verify(Bag(tmp_path / "b")).identical


def test_a_script_flown_after_a_take_over_starts_at_its_beginning(tmp_path):
    world = written(tmp_path / "sea.yaml", scenario(hull()))
    instructed(tmp_path / "bag", world, [(27, END)])
    pilot = script(tmp_path / "pilot.yaml", {"duration_s": 2, "surge": 0.5}, {"duration_s": 3, "surge": -1})
    options = ("--take-over", 26, "--pilot", pilot, *QUICKLY, "--record", tmp_path / "b")
    assert result_of("replay", tmp_path / "bag", *options)["sim_time_s"] == 31
    surge = [state.position[0] for _, state in read_bag(tmp_path / "b")["/session/sticks"]]
    assert surge == [0] + [0.5] * 20 + [-1] * 30


def test_a_hard_touch_within_a_second_of_a_soft_one_is_the_one_reported(tmp_path):
    wall = {"name": "wall", "position_m": [2, 0, 10], "box_m": [1, 4, 4]}
    model = hull(size_m=[1, 1, 1])
    world = scenario(model, ocean={"depth_m": 20}, site={"structures": [wall]}, position_m=[0, 0, -10])

    def thrown(speed_m_s):
        return {"set_pose": {"position_m": [0.98, 0, -10], "velocity_m_s": [speed_m_s, 0, 0]}}

    orders = [(0, thrown(0.3)), (0.5, thrown(0.9)), (1, END)]
    _, attempt = instructed(tmp_path / "bag", written(tmp_path / "sea.yaml", world), orders)
    assert [one.value for one in attempt.events if one.kind == "contact"] == approx([0.3, 0.9], rel=0.05)
    assert (attempt.figures()["contacts"], attempt.figures()["hardest_contact_m_s"]) == approx((1, 0.9), rel=0.05)


def test_to_be_put_somewhere_is_no_distance_flown(course, tmp_path):
    orders = [(at_s, {"set_pose": {"position_m": [3 * index, 0, -52]}}) for index, at_s in enumerate((0, 1, 2.04))]
    summary, attempt = instructed(tmp_path / "bag", course[0], [*orders, (4, END)], course[1])
    assert attempt.figures()["distance_m"] == approx(summary["vehicle"]["distance_m"], abs=0.1)
    assert attempt.figures()["placements"] == 3
