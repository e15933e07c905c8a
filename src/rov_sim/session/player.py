"""Plays a bag's public topics again."""

import logging
import time
from collections.abc import Callable

from rov_sim.bags.reader import Bag
from rov_sim.session.conductor import Summary
from rov_sim.session.feeds import public_topics
from rov_sim.session.pacing import Pacer
from rov_sim.session.plan import Plan
from rov_sim.session.progress import Progress
from rov_sim.session.transport import Transport
from rov_sim_messages.link import Link
from rov_sim_messages.wire import topics

KEYS_OF = {"viewer": topics.KEYBOARD, "console": topics.CONSOLE_KEYS}
"""A window shows that it is open by sending its keys."""
_WINDOW_START_S, _POLL_S = 20.0, 0.02
_LEAD_NS = 10**9 + 10**8
"""A seek sends this much of what came before at once, so that the slowest topic is up to date."""

_log = logging.getLogger("rov_sim")


def play(plan: Plan, link: Link, stopping: Callable[[], bool], progress: Progress) -> Summary:
    """The bag's own /clock is played with the rest, so there is one clock source."""
    deadline, silent = time.monotonic() + _WINDOW_START_S, {KEYS_OF[name] for name in plan.observers}
    while time.monotonic() < deadline and not stopping() and silent:
        silent -= {topic for topic, _ in link.receive()}
        time.sleep(0.05)
    return _Player(plan, link, stopping, progress).run()


class _Player:
    def __init__(self, plan: Plan, link: Link, stopping: Callable[[], bool], progress: Progress) -> None:
        assert plan.bag
        self._plan, self._link, self._stopping, self._progress = plan, link, stopping, progress
        self._bag, self._public = Bag(plan.bag), set(public_topics(plan.scenario, images=True))
        self._transport, self._pacer = Transport(plan, self._bag.duration_ns), Pacer(plan.speed)
        self._count = 0

    def run(self) -> Summary:
        bag, transport = self._bag, self._transport
        _log.info("Replaying %s.", self._plan.name)
        for topic, time_ns, data in bag.messages():
            if time_ns:
                break
            if topic.latched and topic in self._public:
                self._link.send(topic, data)
                self._count += 1
        while transport.seek_ns is not None and not self._over:
            self._play_from(transport.seek_ns)
            if transport.seek_ns is None and transport.loops:
                transport.seek_ns = transport.first_ns
        if bag.cut_off:
            _log.warning("%s.", bag.damage or f"{bag.path} is cut off after {transport.now_ns / 1e9:.2f} s")
        return {
            "scenario": self._plan.name,
            "sim_time_s": transport.now_ns / 1e9,
            "messages": self._count,
            "error": None,
        }

    @property
    def _over(self) -> bool:
        return self._transport.ended or self._stopping()

    def _play_from(self, start_ns: int) -> None:
        """To the end, or until the next seek."""
        transport = self._transport
        transport.now_ns, transport.seek_ns, latest = start_ns, None, {}
        for topic, time_ns, data in self._bag.since(start_ns - _LEAD_NS):
            if topic.latched or topic not in self._public:
                continue
            if time_ns < start_ns and topic != topics.DIAGNOSTICS:
                latest[topic] = data
                continue
            if time_ns >= start_ns:
                for earlier in list(latest):
                    self._link.send(earlier, latest.pop(earlier))
            if transport.now_ns == start_ns < time_ns:
                self._pacer.restart(transport.speed, start_ns / 1e9)
            if time_ns > transport.now_ns and not self._reach(time_ns):
                return
            self._link.send(topic, data)
            self._count += 1
        self._reach(transport.now_ns)

    def _reach(self, time_ns: int) -> bool:
        """Returns False if it was stopped, or sent elsewhere, on the way."""
        transport = self._transport
        while True:
            transport.take(self._link.receive())
            if self._over or transport.seek_ns is not None:
                return False
            if transport.paused or transport.speed != self._pacer.speed:
                time.sleep(_POLL_S)
                self._pacer.restart(transport.speed, transport.now_ns / 1e9)
                continue
            transport.now_ns = (
                min(time_ns, transport.now_ns + round(1e8 * transport.speed)) if transport.speed else time_ns
            )
            self._pacer.wait_until(transport.now_ns / 1e9)
            self._progress(transport.now_ns / 1e9)
            if transport.now_ns == time_ns:
                return True
