"""The processes that watch a session or feed it input, and are never waited for."""

import logging
import os
import time
from collections.abc import Callable
from dataclasses import dataclass

from rov_sim.session.plan import Plan
from rov_sim.session.processes import describe_exit
from rov_sim_core.errors import RovSimError
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.link import Link, Topic
from rov_sim_core.wire import messages, topics
from rov_sim_viz.world_view import watched_topics

WINDOW_CLOSED = 3
"""The viewer's exit status when the user closes it, which ends the session."""

Stopping = Callable[[], bool]
_log = logging.getLogger("rov_sim")


@dataclass(frozen=True)
class Observer:
    run: Callable[[Plan, Link, Stopping], int]
    reads: Callable[[Scenario], list[Topic]]
    writes: Callable[[Scenario], list[Topic]]


def _viewer(plan: Plan, link: Link, stopping: Stopping) -> int:
    from rov_sim_viz.viewer import show

    os.nice(10)  # software rendering must not starve the physics
    return WINDOW_CLOSED if show(plan.scenario, plan.seed, plan.name, plan.replay, link, stopping) else 0


def _joystick(plan: Plan, link: Link, stopping: Stopping) -> int:
    from rov_sim_teleop.sdl_driver import SdlDriver

    driver, device = SdlDriver(), None
    while not stopping():
        if reading := driver.read():
            link.send(topics.JOY, messages.joy(*reading))
        if driver.device != device:
            device = driver.device
            _log.info("Joystick: %s.", device or "unplugged")
        time.sleep(0.02 if device else 0.2)
    return 0


def _markers(plan: Plan, link: Link, stopping: Stopping) -> int:
    from rov_sim_viz.markers import MarkerPublisher

    publisher = MarkerPublisher(plan.scenario, link)
    while not stopping():
        publisher.update()
        time.sleep(0.1)
    return 0


OBSERVERS = {
    "viewer": Observer(_viewer, watched_topics, lambda scenario: [topics.KEYBOARD]),
    "joystick": Observer(_joystick, lambda scenario: [], lambda scenario: [topics.JOY]),
    "markers": Observer(
        _markers,
        lambda scenario: watched_topics(scenario, whole=False),
        lambda scenario: [names.markers for names in topics.vehicle_topics(scenario)],
    ),
}


def observe(name: str, plan: Plan, link: Link, stopping: Stopping) -> int:
    """Run an observer, and return its process's exit status."""
    try:
        return OBSERVERS[name].run(plan, link, stopping)
    except RovSimError as error:
        _log.warning("%s", error)
        return 1


def ends_session(name: str, code: int) -> bool:
    """What to make of an observer's exit."""
    if name == "viewer" and code == WINDOW_CLOSED:
        return True
    if code != 0:
        _log.warning("The %s process %s. The session goes on without it; Ctrl-C ends it.", name, describe_exit(code))
    return False
