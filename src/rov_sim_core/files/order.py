"""What an instructor tells a session, from the station or from ROS."""

from typing import Literal, Self

from pydantic import model_validator

from rov_sim_core.files.fault import Fault
from rov_sim_core.files.fields import Block, Label, NonNegative


class Order(Block):
    """Give one key."""

    fault: Fault | None = None
    clear: Fault | None = None
    clear_all: Literal[True] | None = None
    called: Literal[True] | None = None
    """The trainee has reported a fault."""
    bookmark: Label | None = None
    pause: bool | None = None
    rewind_to_s: NonNegative | None = None
    lock_view: bool | None = None
    end: Literal[True] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.one_of(*type(self).model_fields)
        return self
