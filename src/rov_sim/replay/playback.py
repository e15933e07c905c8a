"""A replay's controls: the windows' keys, and orders."""

import logging

from rov_sim.control.session_control import LONGEST_ORDER, MOST_ORDERS_A_TICK
from rov_sim.engine.orders import read_order
from rov_sim.planning.plan import Plan
from rov_sim_core.errors import ScenarioError, printable
from rov_sim_files import yaml_text
from rov_sim_files.joystick import KEYS
from rov_sim_messages.link import Topic
from rov_sim_messages.wire import cdr, topics

_SKIPS_S = {"Left": -5, "Right": 5, "Down": -60, "Up": 60}
_SLOWEST, _FASTEST = 1 / 16, 64.0

_log = logging.getLogger("rov_sim")


class Playback:
    def __init__(self, plan: Plan, duration_ns: int) -> None:
        self._plan, self._duration_ns = plan, duration_ns
        self.speed = plan.speed
        self.paused = plan.options.paused
        self.loops = plan.loop
        self.ended = False
        self.first_ns = self.now_ns = round(plan.from_s * 1e9)
        self.seek_ns: int | None = self.first_ns
        self._held: dict[Topic, set[str]] = {}

    def take(self, arrived: list[tuple[Topic, bytes]]) -> None:
        for topic, data in arrived[-4 * MOST_ORDERS_A_TICK :]:
            try:
                if topic == topics.ORDERS:
                    self._obey(data)
                    continue
                held = {key for key, down in zip(KEYS, cdr.decode(topic, data).buttons, strict=False) if down}
                for key in held - self._held.get(topic, set()):
                    self._press(key)
                self._held[topic] = held
            except (ScenarioError, cdr.DecodeError) as error:
                _log.warning("Refused a message on %s: %s", topic.name, printable(str(error)))

    def _press(self, key: str) -> None:
        if key in _SKIPS_S:
            self._seek((self.now_ns if self.seek_ns is None else self.seek_ns) / 1e9 + _SKIPS_S[key])
        elif key == "Backspace":
            self._seek(self.first_ns / 1e9)
        elif key == "Space":
            self.paused = not self.paused
        elif key == "L":
            self.loops = not self.loops
            _log.info("Looping is %s.", "on" if self.loops else "off")
        elif key in ("Minus", "Equal"):
            self.speed = min(max((self.speed or _FASTEST) * (2 if key == "Equal" else 0.5), _SLOWEST), _FASTEST)
            _log.info("Playing at %g times real time.", self.speed)

    def _obey(self, data: bytes) -> None:
        if len(data) > LONGEST_ORDER:
            raise ScenarioError(f"The limit is {LONGEST_ORDER} bytes.")
        order = read_order(
            yaml_text.parse(cdr.decode(topics.ORDERS, data).data, "order"), "order", self._plan.scenario, None
        )
        if order.pause is not None:
            self.paused = order.pause
        elif order.rewind_to_s is not None or order.reset:
            self._seek(self.first_ns / 1e9 if order.rewind_to_s is None else order.rewind_to_s)
        elif order.end:
            self.ended = True
        else:
            raise ScenarioError("A replay takes only pause, rewind_to_s, reset and end.")

    def _seek(self, time_s: float) -> None:
        """Not to the very end, where it would stop."""
        self.seek_ns = max(min(round(time_s * 1e9), self._duration_ns - 10**8), 0)
