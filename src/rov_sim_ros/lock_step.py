"""Lock-step with a user's ROS controller."""

import math
from collections.abc import Mapping

from rov_sim.control.session_control import SessionControl
from rov_sim.engine.engine import Engine
from rov_sim.planning.plan import Plan
from rov_sim.ports.port import WAIT_S, Port
from rov_sim.topics.feeds import all_feeds
from rov_sim_core.errors import SimulationError
from rov_sim_messages.link import Topic
from rov_sim_ros.dds_link import DdsLink


class LockStep(Port):
    """After each tick that prompts the controller, the next waits for a message on every awaited topic."""

    def __init__(
        self, link: DdsLink, controllers: Mapping[Topic, str], plan: Plan, control: SessionControl, engine: Engine
    ) -> None:
        super().__init__(plan, control, engine)
        self._link = link
        self._controllers = controllers
        self._missing = list[Topic]()
        self._feed = next((feed for feed in all_feeds(plan.scenario) if feed.topic == plan.links.prompt), None)

    def poll(self, arrived: list[tuple[Topic, bytes]]) -> None:
        heard = {topic for topic, _ in arrived}
        self._missing = [topic for topic in self._missing if topic not in heard]

    @property
    def holds(self) -> bool:
        return bool(self._missing)

    def wait(self, waited_s: float) -> None:
        links, timeout_s = self._plan.links, self._plan.options.lock_step_timeout
        topic = self._missing[0]
        if waited_s > timeout_s:
            prompt = self._link.name_of(links.prompt) if isinstance(links.prompt, Topic) else f"{links.prompt:g} Hz"
            raise SimulationError(
                f"Lock-step timed out at {self._scenario.time_ns(self._control.tick) / 1e9:.3f} s: "
                f"{self._controllers[topic]} sent nothing on {self._link.name_of(topic)} for {timeout_s:g} s. "
                f"It must answer each time, on {prompt}. See --lock-step-on and --lock-step-timeout."
            )
        self._link.wait(self._missing, WAIT_S)

    def after_tick(self) -> None:
        self._expect(first=False)

    def after_jump(self) -> None:
        self._expect(first=True)

    def _expect(self, first: bool) -> None:
        tick, prompt, prompted = self._control.tick, self._plan.links.prompt, True
        if self._feed:
            time_ns = self._scenario.time_ns(tick)
            prompted = bool(self._feed.message(tick, time_ns, self._control.signals, lambda topic: True, first))
        elif not isinstance(prompt, Topic):  # a timer on simulated time first fires a whole period in
            before, now = (math.floor(count * self._scenario.step_s * prompt + 1e-9) for count in (tick - 1, tick))
            prompted = now > before and not first
        self._missing = list(self._plan.links.awaited) if prompted else []
