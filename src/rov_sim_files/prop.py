"""Files of kind `prop`: something for an arm to work on."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import model_validator

from rov_sim_core.fields import ORIGIN, Block, Direction, FieldError, NonNegative, Range, Vector
from rov_sim_files.document import Document, or_file
from rov_sim_files.vehicle import Vehicle


class Valve(Block):
    """A stem that is fixed in the world, on which the object turns between two stops."""

    axis: Direction = (1.0, 0.0, 0.0)
    """Through the object's origin, in its own frame. Looking along it, a positive turn is clockwise."""
    range_deg: Range = (0.0, 90.0)
    """Its stops. It starts at 0."""
    torque_n_m: NonNegative = 50.0
    """What it takes to turn it, either way."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.range_deg[0] <= 0 <= self.range_deg[1]:
            raise FieldError("must take in 0, where it starts. Turn the object itself with rpy_deg", "range_deg")
        return self


class Workable(Block):
    valve: Valve | None = None
    """Makes it a valve. If left out, it is loose."""
    handle_m: Vector = ORIGIN
    """Where it is meant to be held, in its own frame. Objectives and demonstrations aim here."""


class Prop(Workable, Document):
    """A valve, a tool or a load, for a scenario's `objects`."""

    KIND: ClassVar[str] = "prop"
    kind: Literal["prop"] = "prop"
    """What the file describes."""
    description: str = ""
    """One line, for `rov-sim list`."""
    model: Annotated[Vehicle, or_file(Vehicle)]
    """Its parts, mass, buoyancy and drag, as a vehicle file has them."""
