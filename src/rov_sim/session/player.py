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
from rov_sim_core.link import Link
from rov_sim_core.wire import topics

KEYS_OF = {"viewer": topics.KEYBOARD, "console": topics.CONSOLE_KEYS}
"""A window shows that it is open by sending its keys."""
_WINDOW_START_S = 20.0


def play(plan: Plan, link: Link, stopping: Callable[[], bool], progress: Progress) -> Summary:
    """The bag's own /clock is played with the rest, so there is one clock source."""
    assert plan.bag
    deadline, silent = time.monotonic() + _WINDOW_START_S, {KEYS_OF[name] for name in plan.observers}
    while time.monotonic() < deadline and not stopping() and silent:
        silent -= {topic for topic, _ in link.receive()}
        time.sleep(0.05)
    bag, public = Bag(plan.bag), set(public_topics(plan.scenario, images=True))
    logging.getLogger("rov_sim").info("Replaying %s.", plan.bag)
    pacer, now_ns, count = Pacer(plan.speed), 0, 0
    for topic, time_ns, data in bag.messages():
        while time_ns > now_ns and not stopping():
            now_ns = min(time_ns, now_ns + 10**8) if plan.speed else time_ns
            pacer.wait_until(now_ns / 1e9)
            link.receive()
            progress(now_ns / 1e9)
        if stopping():
            break
        if topic in public:
            link.send(topic, data)
            count += 1
    if bag.cut_off:
        logging.getLogger("rov_sim").warning("%s is cut off or damaged after %.2f s.", plan.bag, now_ns / 1e9)
    return {"scenario": plan.name, "sim_time_s": now_ns / 1e9, "messages": count, "error": None}
