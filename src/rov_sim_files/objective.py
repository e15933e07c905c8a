"""What an exercise asks of the first vehicle."""

import math
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rov_sim_files.condition import Conditions, check_conditions
from rov_sim_files.fields import (
    ORIGIN,
    Block,
    Direction,
    FieldError,
    Label,
    NonNegative,
    Number,
    Positive,
    Vector,
    by_type,
    refuse_unknown,
)
from rov_sim_files.imaging import Camera
from rov_sim_files.scenario import Scenario

Compass = Annotated[Number, Field(ge=0, le=360)]
Share = Annotated[Positive, Field(le=1)]


class Objective(Block):
    name: Label
    """What the trainee reads."""
    points: NonNegative = 10.0
    """For doing it in full."""
    required: bool = True
    """The exercise cannot be passed without it. One that is not required holds up no other."""
    together: bool = False
    """It opens with the one before, not after it."""
    within_s: Positive | None = None
    """It is missed this long after it opens."""
    provided: Conditions = ()
    """It counts only while these hold."""

    def check(self, scenario: Scenario) -> None:
        check_conditions(self.provided, scenario, "provided")


class Momentary(Objective):
    for_s: NonNegative = 0.0
    """For this long without a break."""


class Placed(Objective):
    position_m: Vector = ORIGIN
    """East, north, up; with `of`, from that thing."""
    of: str | None = None
    """A vehicle, or an object's handle, that the position moves with."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        refuse_unknown(self.of, (body.name for body in scenario.bodies), "vehicle or object", "of")
        if self.of is None:
            scenario.ocean.refuse_buried(self.position_m, "position_m")

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if self.of is None and "position_m" not in self.model_fields_set:
            raise FieldError("position_m is missing. Add it, or `of`")
        return self


class Aligned(Objective):
    radius_m: Positive = 0.5
    """How far off it may be, seen from above."""
    height_m: Positive | None = None
    """How far above or below. As `radius_m`, if left out."""
    heading_deg: Compass | None = None
    """By the compass: 0 is north, and 90 east."""
    heading_tolerance_deg: Positive = 5.0
    """Either way."""


class Station(Aligned, Placed):
    spread_m: Vector | None = None
    """Makes the place a line, which runs this far to either side of the position: east, north, up."""


class Reach(Station, Momentary):
    """Bring the vehicle's origin to a place."""

    type: Literal["reach"]
    """What is asked."""


class Hold(Station):
    """Stay at a place. Any stretch of time after the first arrival counts, and credit is for the best."""

    type: Literal["hold"]
    """What is asked."""
    for_s: Positive
    """The length of that stretch."""
    share: Share = 0.9
    """Of that time, how much must be within tolerance."""


class Follow(Aligned):
    """Fly a path from its first point, where a new try can start. Credit is for the best length within tolerance."""

    type: Literal["follow"]
    """What is asked."""
    path_m: Annotated[tuple[Vector, ...], Field(min_length=2, max_length=500)]
    """Its corners: east, north, up."""
    share: Share = 0.9
    """Of its length, how much must be within tolerance."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        for index, point in enumerate(self.path_m):
            scenario.ocean.refuse_buried(point, "path_m", index)

    @model_validator(mode="after")
    def _check_path(self) -> Self:
        for index, (before, point) in enumerate(pairwise(self.path_m), 1):
            if math.dist(before, point) < 1e-3:
                raise FieldError("the same as the point before. Remove it", "path_m", index)
        return self


class LookAt(Placed, Momentary):
    """Have a point, lit, in the middle three quarters of a working camera's picture, with no structure in the way."""

    type: Literal["look_at"]
    """What is asked."""
    range_m: Positive = 4.0
    """From no further than this, nor than the visibility."""
    camera: str | None = None
    """The pilot's, which is the vehicle's first, if left out."""
    facing: Direction | None = None
    """The way that the thing faces: it is seen only from within 60 degrees of that. A marker's own, if left out."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        cameras = [camera.name for owner, camera in scenario.fitted(Camera) if owner == 0]
        if not cameras:
            raise FieldError("the vehicle has no camera. Add one to its sensors", "type")
        refuse_unknown(self.camera, cameras, "camera", "camera")


class Grasp(Momentary):
    """Hold something between a gripper's fingers, without its slipping."""

    type: Literal["grasp"]
    """What is asked."""
    object: str
    """An object or a structure."""
    arm: str | None = None
    """Any, if left out."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        arms = [arm.name for owner, arm in scenario.grippers if owner == 0]
        if not arms:
            raise FieldError("the vehicle has no gripper. Add an arm with one", "type")
        refuse_unknown(self.arm, arms, "arm with a gripper", "arm")
        names = [*(body.name for body in scenario.bodies[1:]), *(one.name for one in scenario.site.structures)]
        refuse_unknown(self.object, names, "object or structure", "object")


class Place(Placed, Momentary):
    """Put an object's origin at a place, and leave it at rest there."""

    type: Literal["place"]
    """What is asked."""
    object: str
    """Its name."""
    radius_m: Positive = 0.5
    """How far off it may be, seen from above."""
    height_m: Positive | None = None
    """How far above or below. As `radius_m`, if left out."""
    pointing: Direction | None = None
    """The way that its +x must point, to within 10 degrees."""
    released: bool = True
    """It must have been let go."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        refuse_unknown(self.object, (thing.name for thing in scenario.objects), "object", "object")


class Turn(Momentary):
    """Turn a valve to an angle. Credit is for the share of the way."""

    type: Literal["turn"]
    """What is asked."""
    object: str
    """The valve."""
    to_deg: Number
    """From where it starts."""
    tolerance_deg: Positive = 5.0
    """Either way."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        ranges = {thing.name: thing.valve.range_deg for thing in scenario.objects if thing.valve}
        refuse_unknown(self.object, ranges, "valve", "object")
        low, high = ranges[self.object]
        if not low <= self.to_deg <= high:
            raise FieldError(f"this is past its stops. Choose from {low:g} to {high:g}", "to_deg")


class Docking(Momentary):
    """Latch to the TMS."""

    type: Literal["dock"]
    """What is asked."""

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        if not getattr(scenario.vehicles[0].tether, "dock", None):
            raise FieldError("the vehicle has no dock. Add one to its tether", "type")


class Meet(Momentary):
    """Meet the conditions in `provided`, and nothing more."""

    type: Literal["meet"]
    """What is asked."""

    @model_validator(mode="after")
    def _check_provided(self) -> Self:
        if not self.provided:
            raise FieldError("provided is missing. Add the conditions to meet")
        return self


Objectives = Reach | Hold | Follow | LookAt | Grasp | Place | Turn | Docking | Meet
AnyObjective = Annotated[
    Objectives,
    Field(discriminator="type"),
    by_type(Objectives, "{type: reach, name: Go there, position_m: [0, 0, -10]}"),
]
