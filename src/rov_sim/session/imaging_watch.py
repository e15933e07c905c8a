"""The conductor's side of the imaging process: it waits for it to be ready, and learns how many frames it dropped."""

import logging
import time
from collections.abc import Callable
from typing import Any

from rov_sim.processes import is_alive
from rov_sim_messages.link import Link, Topic
from rov_sim_messages.wire import edges, topics

_ANSWERS_WITHIN_S, _READY_WITHIN_S, _ENDS_WITHIN_S = 30.0, 300.0, 5.0
"""A first start compiles the sonars' kernels and the cameras' shaders."""
_CALL_EVERY_S = 0.02

_log = logging.getLogger("rov_sim")


class ImagingWatch:
    """Calls and answers may be lost, so each call is repeated until it is answered."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._answer: dict[str, Any] = {}

    def take(self, arrived: list[tuple[Topic, bytes]]) -> list[tuple[Topic, bytes]]:
        """Returns all but the answers."""
        answers = [data for topic, data in arrived if topic == topics.IMAGING_ANSWER]
        if not answers:
            return arrived
        self._answer = edges.decode_json(answers[-1])
        return [(topic, data) for topic, data in arrived if topic != topics.IMAGING_ANSWER]

    def await_ready(self, stopping: Callable[[], bool]) -> None:
        """It is ready at once if nobody wants an image."""
        if self._call_until(None, "pid", _ANSWERS_WITHIN_S, stopping) and not self._answer["ready"]:
            _log.info("Getting the cameras and sonars ready.")
        if not (self._answer and self._call_until(None, "ready", _READY_WITHIN_S, stopping)) and not stopping():
            _log.warning("The cameras and sonars did not get ready. The session starts without their images.")

    def finish(self, last_tick: int) -> dict[str, dict[str, int]]:
        """Lets it send what is due by that tick. Returns `sent` and `dropped` for each sensor that was listened to."""
        if self._answer.get("frames"):
            self._call_until(last_tick, "ended", _ENDS_WITHIN_S, lambda: False)
        return dict(self._answer.get("frames", {}))

    def _call_until(self, last_tick: int | None, key: str, timeout_s: float, stopping: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + timeout_s
        while not self._answer.get(key):
            if stopping() or time.monotonic() > deadline or (self._answer and not is_alive(self._answer["pid"])):
                return False
            self._link.send(topics.IMAGING_CALL, edges.encode_json(0, {"last_tick": last_tick}))
            time.sleep(_CALL_EVERY_S)
            self.take(self._link.receive())
        return True
