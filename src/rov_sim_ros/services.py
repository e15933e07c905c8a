"""The conductor's services and parameters, in stock types."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import parameter_value_to_python
from std_srvs.srv import SetBool, Trigger

from rov_sim.control.session_control import SessionControl
from rov_sim.engine.engine import Engine
from rov_sim.engine.orders import read_order
from rov_sim.planning.plan import Plan
from rov_sim.ports.port import Port
from rov_sim_core.errors import ScenarioError
from rov_sim_files.order import MOST_STEPS
from rov_sim_messages.link import Topic
from rov_sim_ros.dds_link import DdsLink
from rov_sim_ros.standard_services import StandardServices

_POLL_EVERY_TICKS, _MOST_A_POLL = 5, 16
Handler = Callable[[Any, Any], None]
"""From the request, it fills in the response."""


class Services(Port):
    """A call is answered once the steps or the reset that it ordered have been made."""

    def __init__(self, link: DdsLink, plan: Plan, control: SessionControl, engine: Engine) -> None:
        super().__init__(plan, control, engine)
        self._link = link
        self._steps_per_call = 1
        self._polled_tick = -1
        self._unanswered: list[Callable[[], None]] = []
        offered: dict[str, tuple[Any, Handler]] = {
            "session/pause": (SetBool, lambda request, response: self._do(response, {"pause": request.data})),
            "session/step": (Trigger, lambda _, response: self._do(response, {"step": self._steps_per_call})),
            "session/reset": (Trigger, lambda _, response: self._do(response, {"reset": True})),
            "session/set_pose": (SetParametersAtomically, partial(self._set, "set_pose")),
            "session/set_current": (SetParametersAtomically, partial(self._set, "set_current")),
        }
        with suppress(ImportError):
            offered |= StandardServices(plan.scenario, control, self._order).offered
        self._offered = [(link.offer(kind, name), handler) for name, (kind, handler) in offered.items()]
        self._declare_parameters()

    def poll(self, arrived: list[tuple[Topic, bytes]]) -> None:
        tick = self._control.tick
        if self._clock.hold or tick == self._polled_tick or tick % _POLL_EVERY_TICKS == 0:
            self._answer()
            for service, handler in self._offered:
                for _ in range(_MOST_A_POLL):
                    if self._clock.rewind_to is not None or not (call := self._link.call_to(service)):
                        break
                    request, header = call
                    response = service.srv_type.Response()
                    handler(request, response)
                    self._unanswered.append(partial(service.send_response, response, header))
        self._polled_tick = tick
        self._answer()

    def close(self) -> None:
        self._answer(over=True)

    def _answer(self, over: bool = False) -> None:
        while self._unanswered and (over or self._clock.settled):
            self._unanswered.pop(0)()

    def _order(self, content: object, label: str = "request") -> None:
        self._control.carry_out(read_order(content, label, self._scenario, self._plan.exercise))

    def _do(self, response: Any, content: dict[str, Any]) -> None:
        try:
            self._order(content)
            response.success = True
        except ScenarioError as error:
            response.message = str(error)

    def _set(self, label: str, request: Any, response: Any) -> None:
        """No stock service carries a pose or a vector, so each key is a parameter."""
        keys = {parameter.name: parameter_value_to_python(parameter.value) for parameter in request.parameters}
        try:
            if label == "set_current" and list(keys) != ["current_m_s"]:
                raise ScenarioError("set_current: give one parameter, current_m_s, of east, north and up.")
            self._order(keys if label == "set_current" else {label: keys}, label)
            response.result.successful = True
        except ScenarioError as error:
            response.result.reason = str(error)

    def _declare_parameters(self) -> None:
        plan, node = self._plan, self._link.node
        fixed = {
            "scenario": (plan.name, "The scenario or exercise that is being flown."),
            "seed": (plan.seed, "Seeds all that is random."),
            "step_s": (plan.scenario.step_s, "Simulated seconds in one tick."),
            "truth_tf": (plan.scenario.topics.truth_tf, "Whether /tf places the vehicles where they really are."),
            "lock_step": (
                ",".join(topic.name for topic in plan.links.awaited),
                "The commands that each tick waits for.",
            ),
            "lock_step_timeout_s": (plan.options.lock_step_timeout, "How long a controller in lock-step may take."),
        }
        for name, (value, text) in fixed.items():
            node.declare_parameter(name, value, ParameterDescriptor(description=text, read_only=True), True)
        node.add_on_set_parameters_callback(self._check)
        node.add_post_set_parameters_callback(self._apply)
        for name, value, text in (
            ("speed", plan.speed or 0.0, "Times real time, from 0.01. 0 is as fast as it can."),
            ("steps_per_call", 1, f"Ticks that one call to session/step runs, from 1 to {MOST_STEPS}."),
        ):
            node.declare_parameter(name, value, ParameterDescriptor(description=text, dynamic_typing=True))

    def _check(self, parameters: list[Any]) -> Any:
        for parameter in parameters:
            value, kind = parameter.value, type(parameter.value)
            if parameter.name == "speed" and not (kind in (int, float) and (value == 0 or 0.01 <= value < math.inf)):
                return SetParametersResult(reason="speed must be a number from 0.01 up, or 0 for as fast as it can.")
            if parameter.name == "steps_per_call" and not (kind is int and 1 <= value <= MOST_STEPS):
                return SetParametersResult(reason=f"steps_per_call must be a whole number from 1 to {MOST_STEPS}.")
        return SetParametersResult(successful=True)

    def _apply(self, parameters: list[Any]) -> None:
        for parameter in parameters:
            if parameter.name == "speed":
                self._clock.set_speed(parameter.value or None)
            elif parameter.name == "steps_per_call":
                self._steps_per_call = parameter.value
