"""Whole sessions in this process, with an instructor who gives listed orders."""

from collections import deque
from functools import partial

from rov_sim.bags.reader import Bag
from rov_sim.engine.orders import read_order
from rov_sim.planning.options import RunOptions
from rov_sim.planning.planner import plan_run
from rov_sim.ports.port import Port
from rov_sim.session.in_process import run_unwatched
from rov_sim_analysis.debrief.attempt import Attempt

END, PAUSE, RESUME = {"end": True}, {"pause": True}, {"pause": False}


class Instructor(Port):
    """Gives each order in turn, once the dive stands at its time and the order before has been carried out."""

    def __init__(self, orders, *given):
        super().__init__(*given)
        self._orders = deque(orders)

    def poll(self, arrived):
        control, scenario = self._control, self._scenario
        while self._orders and control.clock.settled and control.tick == round(self._orders[0][0] / scenario.step_s):
            control.carry_out(read_order(self._orders.popleft()[1], "order", scenario, self._plan.exercise))
        assert not (control.clock.hold and control.clock.settled and not control.clock.ended), (
            "paused, with no order for this time"
        )


def look_back(at_s, *times_s):
    """Orders that pause, visit these times, return, and leave the clock paused."""
    stops_s = [at_s, *times_s]
    return [
        (at_s, PAUSE),
        *((here_s, {"rewind_to_s": next_s}) for here_s, next_s in zip(stops_s, [*times_s, at_s], strict=True)),
    ]


def instructed(bag, scenario, orders, pilot="idle"):
    """The summary and the debrief of a session. `orders` are pairs of a time and an order."""
    options = RunOptions(str(scenario), headless=True, duration=100, speed="max", pilot=str(pilot), record=bag)
    summary = run_unwatched(plan_run(options), [partial(Instructor, orders)])
    assert summary["error"] is None
    return summary, Attempt(Bag(bag), lambda share: None)
