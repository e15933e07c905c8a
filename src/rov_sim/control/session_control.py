"""The side of a session that an instructor or a program works: orders in, and how things stand out."""

import logging
import time
from dataclasses import asdict
from typing import Any, Literal

from rov_sim.engine.orders import Pending, fault_orders, read_order
from rov_sim.engine.placing import Placer
from rov_sim.planning.plan import Plan
from rov_sim_core.errors import ScenarioError, printable
from rov_sim_files import yaml_text
from rov_sim_files.order import Order
from rov_sim_messages.inputs import FaultOrder, JoySample, Placement
from rov_sim_messages.link import Link, Topic
from rov_sim_messages.wire import cdr, edges, topics
from rov_sim_training.director import Director, Signals
from rov_sim_training.journal import Event, Journal
from rov_sim_training.status import for_the_instructor, for_the_trainee

Hold = Literal["briefing", "instructor", "finished"]
LONGEST_ORDER = 10_000
MOST_ORDERS_A_TICK, MOST_NOTES = 16, 1000
_STATUS_EVERY_S, _REPEAT_EVERY = 0.2, 5
_STICK_MOVED, _MOST_LOGGED = 0.3, 200

_log = logging.getLogger("rov_sim")


class Desk:
    def __init__(self, plan: Plan, director: Director, link: Link) -> None:
        self._plan, self._director, self._link = plan, director, link
        self.hold: Hold | None = "briefing" if plan.attended and (plan.exercise or plan.start) else None
        """Why the clock stands still."""
        if plan.links.paused:
            self.hold = "instructor"
        self.steps = 0
        """Ticks that are to run although it is held."""
        self.speed, self.late = plan.speed, False
        self.unsteered = False
        """The program that set the pace has gone, so the clock keeps to real time at most."""
        self.placements = plan.pending.placements
        self._placer = Placer(plan.scenario)
        self.rewind_to: int | None = None
        self.looking_back = False
        """The latest going back was a rewind, and not a reset."""
        self.ended, self._view_locked = False, bool(plan.exercise and plan.exercise.lock_view)
        self._orders = plan.pending.orders
        self._set_aside: dict[int, Pending] = {}
        """What was pending at each tick that has been left for a look at another, until the clock runs."""
        self._notes: list[Event] = []
        self._refused, self._events_sent, self._told_s = "", len(director.journal.events), 0.0
        self._at_rest: dict[str, JoySample] = {}
        self._every, self._repeat_every = (every := plan.scenario.ticks(_STATUS_EVERY_S)), every * _REPEAT_EVERY
        self.span = (0, 0)
        """The ticks that can be gone back to."""
        self._take_number, self._logged = 1, set[str]()

    @property
    def signals(self) -> Signals:
        return self._director.now.signals

    @property
    def journal(self) -> Journal:
        return self._director.journal

    @property
    def tick(self) -> int:
        return self._director.now.tick

    @property
    def settled(self) -> bool:
        """Whether every rewind and step that was ordered has been made."""
        return self.rewind_to is None and not self.steps

    def take(self, arrived: list[tuple[Topic, bytes]]) -> list[tuple[Topic, bytes]]:
        """Carry out the orders among these, and return the rest."""
        orders = [data for topic, data in arrived if topic == topics.ORDERS]
        for data in orders[-MOST_ORDERS_A_TICK:]:
            try:
                self.carry_out(self._read(data))
                self._refused = ""
            except (ScenarioError, cdr.DecodeError) as error:
                self._refuse(str(error))
        if len(orders) > MOST_ORDERS_A_TICK:
            self._refuse(f"{topics.ORDERS.name}: only the latest {MOST_ORDERS_A_TICK} of a tick are read.")
        if orders:
            self.publish(at_once=True)
        return [one for one in arrived if one[0] != topics.ORDERS] if orders else arrived

    def hand_over(self) -> tuple[tuple[FaultOrder, ...], tuple[Placement, ...]]:
        """What has been ordered for the tick that now runs."""
        given = self._orders, self.placements
        self._orders, self.placements, self.steps = (), (), max(self.steps - 1, 0)
        self._set_aside.clear()
        return given

    def watch_controls(self, samples: tuple[JoySample, ...]) -> None:
        """The trainee ends the briefing, with any key, button or stick."""
        for sample in samples if self.hold == "briefing" else ():
            rest = self._at_rest.setdefault(sample.device, sample)
            moved = any(abs(now - before) > _STICK_MOVED for now, before in zip(sample.axes, rest.axes, strict=False))
            if moved or any(now and not before for now, before in zip(sample.buttons, rest.buttons, strict=False)):
                self.set_hold(None)

    def set_hold(self, hold: Hold | None) -> None:
        self.hold, self._at_rest = hold, {}
        self.publish(at_once=True)

    def go_to(self, tick: int, hold: Hold | None, looking_back: bool) -> None:
        """Asks for a rewind, which the conductor makes before the next tick."""
        if self.rewind_to is None:
            self._set_aside[self.tick] = Pending(self._orders, self.placements)
        self.rewind_to, self.hold, self.looking_back = tick, hold, looking_back
        self.steps, self._orders, self.placements = 0, (), ()

    def after_rewind(self, carried_out: Pending) -> None:
        """What had been ordered at this moment is pending again, unless this was a reset."""
        if self.looking_back:
            pending = self._set_aside.get(self.tick, carried_out)
            self._orders, self.placements = (*pending.orders, *self._orders), pending.placements
        self._take_number, self.rewind_to = self._take_number + 1, None
        self._events_sent = len(self._director.journal.events)
        self.publish(at_once=True)

    def forget_after(self, time_s: float) -> None:
        self._notes = [note for note in self._notes if note.time_s <= time_s]

    def publish(self, at_once: bool = False) -> None:
        """Events as they happen. The status goes by the dive's clock, or by the wall's while that stands still."""
        director, tick = self._director, self._director.now.tick
        if len(director.journal.events) > self._events_sent:
            for event in director.journal.events[self._events_sent :]:
                self._send(topics.EVENTS, asdict(event))
            self._events_sent = len(director.journal.events)
        if not at_once and (time.monotonic() - self._told_s < _STATUS_EVERY_S if self.hold else tick % self._every):
            return
        self._told_s = time.monotonic()
        if self._link.wants(topics.STATUS) and (
            at_once or self.hold or director.rules or tick % self._repeat_every == 0
        ):
            session = {"hold": self.hold, "view_locked": self._view_locked, "take": self._take_number}
            self._send(topics.STATUS, session | for_the_trainee(director))
        if self._link.wants(topics.INSTRUCTOR):
            span_s = [self._plan.scenario.time_ns(one) / 1e9 for one in self.span]
            status = for_the_instructor(director, self._orders, self._notes)
            self._send(topics.INSTRUCTOR, status | {"span_s": span_s, "refused": self._refused})

    def _refuse(self, why: str) -> None:
        """Each cause is logged once, so that a flood cannot fill the log."""
        self._refused = why
        if why not in self._logged and len(self._logged) < _MOST_LOGGED:
            self._logged.add(why)
            _log.warning("Refused an order: %s", printable(why))

    def _send(self, topic: Topic, content: dict[str, Any]) -> None:
        if self._link.wants(topic):
            self._link.send(topic, edges.encode_json(self._plan.scenario.time_ns(self._director.now.tick), content))

    def _read(self, data: bytes) -> Order:
        label = topics.ORDERS.name
        if len(data) > LONGEST_ORDER:
            raise ScenarioError(f"{label}: the limit is {LONGEST_ORDER} bytes.")
        content = yaml_text.parse(cdr.decode(topics.ORDERS, data).data, label)
        return read_order(content, label, self._plan.scenario, self._plan.exercise)

    def carry_out(self, order: Order) -> None:
        """One that `read_order` has passed. Raises `ScenarioError` if it cannot be done now."""
        if for_the_tick := fault_orders(order, self._director.board, self._orders):
            if len(self._orders) >= MOST_NOTES:
                raise ScenarioError(f"{MOST_NOTES} orders are waiting for the next tick, which is the limit.")
            self._orders += for_the_tick
        self.ended |= bool(order.end)
        if order.lock_view is not None:
            self._view_locked = order.lock_view
        if order.pause is not None:
            self.hold, self.steps = "instructor" if order.pause else None, 0
        if order.step:
            if not self.hold:
                raise ScenarioError("The clock is running. Pause it first, and then step.")
            self.steps += order.step
        if order.set_pose:
            if self.rewind_to is not None:
                raise ScenarioError("The dive is being rewound. Set the pose once that is done.")
            placement = self._placer.placement(order.set_pose, self.signals, self.placements)
            self.placements = (*(one for one in self.placements if one.body != placement.body), placement)
        if order.reset:
            self.go_to(self.span[0], None if self.hold == "finished" else self.hold, looking_back=False)
        if order.bookmark or order.called:
            note = Event(
                self._director.now.time_s,
                "bookmark" if order.bookmark else "called",
                order.bookmark or "The trainee called a fault",
            )
            self._notes = [*self._notes, note][-MOST_NOTES:]
            self._send(topics.EVENTS, asdict(note))
        if order.rewind_to_s is not None:
            step_s, tick = self._plan.scenario.step_s, round(order.rewind_to_s / self._plan.scenario.step_s)
            if not self.span[0] <= tick <= self.span[1]:
                first_s, last_s = (one * step_s for one in self.span)
                raise ScenarioError(f"There is no time {order.rewind_to_s:g}. Choose from {first_s:g} to {last_s:g} s.")
            self.go_to(tick, "instructor", looking_back=True)
