"""Conditions on a dive, as data: a quantity, and the bounds that it must lie within."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, model_validator

from rov_sim_files.fields import (
    Block,
    FieldError,
    NonNegative,
    Number,
    Vector,
    below,
    listed,
    refuse_unknown,
)
from rov_sim_files.scenario import Scenario

OfABody = Literal[
    "depth_m", "altitude_m", "speed_m_s", "tilt_deg", "distance_m", "impact_m_s", "contact_n", "held", "grip_load_n"
]
OfAVehicle = Literal["thrust", "autopilots"]
OfATether = Literal["tension_n", "tether_out_m", "turns", "wraps", "bend_radius_m", "parted", "latched"]
OfAValve = Literal["valve_deg", "valve_torque_n_m"]
_UP_TO_ONE, _SIGNED = ("held", "parted", "latched", "thrust"), ("depth_m", "altitude_m", "valve_deg")
_HIGHEST_M = 10.0


class Condition(Block):
    """It holds while the quantity is within its bounds. Give `above`, `below` or both."""

    quantity: Literal[OfABody, OfAVehicle, OfATether, OfAValve]
    """One from [the table of quantities](exercises.md#conditions)."""
    of: str | None = None
    """A vehicle or an object. The first vehicle, if left out."""
    point_m: Vector | None = None
    """What `distance_m` is measured from."""
    above: Number | None = None
    """It must be more than this."""
    below: Number | None = None
    """It must be less than this."""

    def check(self, scenario: Scenario) -> None:
        what, able = measured_on(self.quantity, scenario)
        if self.of is None and scenario.vehicles[0].name not in able:
            choices = f"Add `of`, with one of: {', '.join(able)}" if able else "The scenario has none"
            raise FieldError(f"this is measured on a {what}. {choices}", "quantity")
        refuse_unknown(self.of, able, what, "of")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.above is None and self.below is None:
            raise FieldError("needs above, below or both. For what is 0 or 1, write `above: 0` or `below: 1`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise FieldError(f"nothing is above {self.above:g} and below {self.below:g}. Use two conditions", "below")
        least, most = (
            (0, 1) if self.quantity in _UP_TO_ONE else (-math.inf if self.quantity in _SIGNED else 0, math.inf)
        )
        if self.above is not None and self.above >= most:
            raise FieldError(f"{self.quantity} is never above {most}. Choose less, such as `above: 0`", "above")
        if self.below is not None and self.below <= least:
            raise FieldError(f"{self.quantity} is never below {least}. Choose more", "below")
        if self.quantity == "depth_m" and (self.below or 0) < -_HIGHEST_M:
            raise FieldError("this is far above the water. Under water, depth is positive", "below")
        if (self.quantity == "distance_m") != (self.point_m is not None):
            raise FieldError("distance_m and point_m go together. Give both, or neither")
        return self


def measured_on(quantity: str, scenario: Scenario) -> tuple[str, list[str]]:
    """What kind of thing has it, and the names of those."""
    if quantity in get_args(OfAVehicle):
        return "vehicle", [vehicle.name for vehicle in scenario.vehicles]
    if quantity in get_args(OfATether):
        return "tethered vehicle", [vehicle.name for vehicle in scenario.vehicles if vehicle.tether]
    if quantity in get_args(OfAValve):
        return "valve", [valve.name for valve in scenario.valves]
    bodies = [body.name for body in scenario.bodies]
    if quantity == "held":
        return "object or structure", [*bodies, *(one.name for one in scenario.site.structures)]
    return "vehicle or object", bodies


Conditions = Annotated[tuple[Condition, ...], BeforeValidator(listed), Field(max_length=16)]


def check_conditions(conditions: Sequence[Condition], scenario: Scenario, key: str) -> None:
    for index, condition in enumerate(conditions):
        with below(key, index):
            condition.check(scenario)


class Trigger(Block):
    after: str | None = None
    """Not before the objective of this name is done."""
    at_s: NonNegative = 0.0
    """Not before this time: from the start, or from `after`."""
    when: Conditions = ()
    """A condition, or several that must all hold."""

    def check_trigger(self, scenario: Scenario, objectives: Sequence[str]) -> None:
        refuse_unknown(self.after, objectives, "objective", "after")
        check_conditions(self.when, scenario, "when")
