"""Files of kind `joystick`: what a device's axes and buttons do."""

import string
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rov_sim_core.errors import suggest
from rov_sim_core.files.document import Document
from rov_sim_core.files.fields import Block, FieldError, Fraction

KEYS = (
    *string.ascii_uppercase,
    *(f"Digit{digit}" for digit in string.digits),
    *("Up", "Down", "Left", "Right", "Space", "Tab", "Enter", "Backspace", "Comma", "Period", "Minus", "Equal"),
)
"""The keyboard travels as a Joy message whose buttons are these keys, in this order."""

MOST_CONTROLS = 256

Axis = Literal["surge", "sway", "heave", "roll", "pitch", "yaw"]
Action = Literal["arm", "auto_heading", "auto_depth", "auto_attitude", "next_mode", "stow", "gain_up", "gain_down"]
Index = Annotated[int, Field(ge=0, lt=MOST_CONTROLS)]


def _button(value: Any) -> Any:
    if isinstance(value, str) and value not in KEYS:
        raise FieldError(f"there is no key called {value!r}. {suggest(value, KEYS)}")
    if not isinstance(value, str) and (type(value) is not int or not 0 <= value < MOST_CONTROLS):
        raise FieldError(f"expected a button's number from 0 to {MOST_CONTROLS - 1}, or a key's name")
    return value


def _pair(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(values) != 2:
        raise FieldError("expected two: the one for positive, then the one for negative")
    return values


Button = Annotated[int | str, BeforeValidator(_button)]


def button_index(button: int | str) -> int:
    return KEYS.index(button) if isinstance(button, str) else button


class Binding(Block):
    """One control from -1 to 1. Give one of `axis`, `triggers` and `buttons`."""

    axis: Index | None = None
    """A stick axis that centers at 0."""
    triggers: Annotated[tuple[Index, ...], AfterValidator(_pair)] | None = None
    """Two axes that go to -1 when pressed: for positive, then for negative."""
    buttons: Annotated[tuple[Button, ...], AfterValidator(_pair)] | None = None
    """Two buttons or keys: for positive, then for negative."""
    invert: bool = False
    """Swap its sense."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.one_of("axis", "triggers", "buttons")
        return self


class Joystick(Document):
    """A profile for a gamepad, a joystick or the keyboard."""

    KIND: ClassVar[str] = "joystick"

    kind: Literal["joystick"] = "joystick"
    """What the file describes."""
    description: str = ""
    """One line, for `rov-sim list`."""
    dead_zone: Annotated[float, Field(ge=0, le=0.9)] = 0.08
    """Travel round the center that gives nothing."""
    expo: Fraction = 0.3
    """0 is linear and 1 is cubic, for finer control near the center."""
    modal: bool = True
    """The same sticks either fly or move an arm, and `next_mode` goes round. If false, both work at once."""
    fly: dict[Axis, Binding] = {}
    """The control for each of surge, sway, heave, roll, pitch and yaw (FLU: left and up are positive)."""
    joints: Annotated[tuple[Binding, ...], Field(max_length=12)] = ()
    """The controls for the selected arm's joints, from the shoulder out, without the gripper."""
    gripper: Binding | None = None
    """Positive opens it."""
    actions: dict[Action, Button] = {}
    """The button for each of arm, auto_heading, auto_depth, auto_attitude, next_mode, stow, gain_up and gain_down."""

    @property
    def bindings(self) -> list[Binding]:
        return [*self.fly.values(), *self.joints, *filter(None, [self.gripper])]
