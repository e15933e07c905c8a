"""Clearing takes away what was asked, and nothing else."""

import json

import pytest

from builders import hull, scenario
from rov_sim.catalog import load_scenario
from rov_sim.engine.engine import Engine, director_for
from rov_sim.engine.orders import fault_orders, read_order
from rov_sim.engine.runner import Runner
from rov_sim_messages.inputs import Inputs
from rov_sim_training.status import for_the_instructor

LIKE_FAULTS = [
    {"type": "lights_lost", "target": "port"},
    {"type": "lights_lost"},
    {"type": "lights_lost", "target": "starboard"},
    {"type": "lights_lost", "target": "port", "at_s": 30},
    {"type": "lights_lost", "target": "port", "when": {"quantity": "depth_m", "below": 1}},
    {"type": "blackout", "at_s": 30},
    {"type": "blackout", "at_s": 30},
    {"type": "current", "current_m_s": [0.3, 1e-17, 0]},
    {"type": "visibility", "visibility_m": 3},
]


class Board:
    def __init__(self, faults):
        self.world = load_scenario(scenario(hull(lamps=[{"name": "port"}, {"name": "starboard"}])))
        self.dive, self.queued = Engine(Runner(self.world, 0), director_for(self.world, None)), ()
        self.dive.start()
        for fault in faults:
            self.order({"fault": fault})

    def order(self, content):
        order = read_order(json.loads(json.dumps(content)), "order", self.world, None)
        self.queued += fault_orders(order, self.dive.director.board, self.queued)

    def step(self):
        self.dive.step(Inputs(orders=self.queued))
        self.queued = ()

    def rows(self):
        return sorted(
            json.dumps(row["which"]) for row in for_the_instructor(self.dive.director, self.queued, [])["faults"]
        )


@pytest.mark.parametrize("running", [False, True])
@pytest.mark.parametrize("index", range(len(LIKE_FAULTS)))
def test_clearing_a_row_takes_away_that_row_alone(index, running):
    board = Board(LIKE_FAULTS)
    if running:
        board.step()
    rows = board.rows()
    assert len(rows) == len(LIKE_FAULTS)
    board.order({"clear": json.loads(rows.pop(index))})
    assert board.rows() == rows
    board.step()
    assert board.rows() == rows


def test_clear_all_leaves_the_sea_as_it_was_set():
    board = Board(LIKE_FAULTS)
    board.step()
    board.order({"clear_all": True})
    board.step()
    assert [one.fault.type for one in board.dive.director.board.active] == ["current", "visibility"]
    assert board.dive.director.board.waiting == []


def test_a_passing_fault_in_all_lamps_does_not_mend_the_one_that_was_out():
    board = Board([{"type": "lights_lost", "target": "port"}, {"type": "lights_lost", "for_s": 0.02}])
    board.step()
    board.step()
    assert [one.fault.target for one in board.dive.director.board.active] == ["port"]
