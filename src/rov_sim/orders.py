"""Checks what an instructor or a program asks for, wherever it comes from."""

from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import Source, checked
from rov_sim_core.files.exercise import Rules
from rov_sim_core.files.fields import FieldError, below
from rov_sim_core.files.order import Order
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.latch import FaultOrder


def read_order(content: object, label: str, scenario: Scenario, rules: Rules | None) -> Order:
    """With any fault resolved. Raises `ScenarioError`."""
    source = Source(label)
    order = checked(Order, content, source)
    try:
        with below("fault" if order.fault else "clear"):
            if order.fault:
                return Order(fault=order.fault.resolved(scenario, rules.objective_names if rules else ()))
            if order.clear:
                order.clear.clearing(scenario)
    except FieldError as error:
        raise ScenarioError(source.describe(error.place, str(error))) from None
    return order


def for_the_latch(order: Order) -> tuple[FaultOrder, ...]:
    """Nothing, unless it sets or clears faults."""
    return (FaultOrder(order.fault or order.clear, bool(order.fault)),) * bool(
        order.fault or order.clear or order.clear_all
    )
