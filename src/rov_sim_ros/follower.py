"""A node that follows the conductor's orders, as the models and the recorder do: it reports, waits and leaves."""

import time
from collections.abc import Callable
from threading import Event
from typing import Any

from rov_sim_core.errors import RovSimError, ScenarioError
from rov_sim_ros.coordination import ORDERS, REPORTS, Note, Word, hear, say
from rov_sim_ros.dds_link import DdsLink

GRACE_S = 4.0
"""After a stop signal, how long a node waits for the conductor to end the session in order."""
_HEARTBEAT_S = 1.0


class Follower:
    def __init__(self, name: str, link: DdsLink, stop: Event) -> None:
        self._name, self._link, self._stop = name, link, stop
        self._leave_at: float | None = None
        self._reported = time.monotonic()
        self.orders: dict[Word, Note] = {}
        link.advertise([REPORTS], depth=8)
        link.subscribe([ORDERS], depth=8, polled=False)

    def report(self, word: Word, **details: Any) -> None:
        say(self._link, REPORTS, self._name, word, **details)
        self._reported = time.monotonic()

    def report_failure(self, error: RovSimError) -> None:
        self.report("failed", message=str(error), bad_input=isinstance(error, ScenarioError))

    def heartbeat(self) -> None:
        if time.monotonic() - self._reported > _HEARTBEAT_S:
            self.report("waiting")

    def told(self, word: Word) -> bool:
        """Whether this order has come, or it is time to leave without it."""
        self.orders |= {note.word: note for note in hear(self._link, ORDERS)}
        self._link.serve()
        if self._leave_at is None and self._stop.is_set():
            self._leave_at = time.monotonic() + GRACE_S
        overdue = self._leave_at is not None and time.monotonic() > self._leave_at
        return word in self.orders or "close" in self.orders or overdue

    def wait_until(self, condition: Callable[[], bool], or_told: Word) -> None:
        while not self.told(or_told) and not condition():
            self._link.wait([ORDERS], 0.05)
