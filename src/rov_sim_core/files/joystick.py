"""Files of kind `joystick`: what a device's axes and buttons do."""

import string
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rov_sim_core.errors import suggest
from rov_sim_core.files.document import Document
from rov_sim_core.files.fields import Block, FieldError, Fraction, Place

KEYS = (
    *string.ascii_uppercase,
    *(f"Digit{digit}" for digit in string.digits),
    *("Up", "Down", "Left", "Right", "Space", "Tab", "Enter", "Backspace", "Comma", "Period", "Minus", "Equal"),
)
"""The keyboard travels as a Joy message whose buttons are these keys, in this order."""

MOST_CONTROLS = 256

Axis = Literal["surge", "sway", "heave", "roll", "pitch", "yaw"]
Action = Literal[
    "arm",
    "auto_heading",
    "auto_depth",
    "auto_attitude",
    "next_mode",
    "stow",
    "gain_up",
    "gain_down",
    "latch",
    "zero_turns",
]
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
    winch: Binding | None = None
    """Positive pays out. It works while flying."""
    actions: dict[Action, Button] = {}
    """The button for each of arm, auto_heading, auto_depth, auto_attitude, next_mode, stow, gain_up,
    gain_down, latch and zero_turns."""

    @property
    def bindings(self) -> list[Binding]:
        return [*self.fly.values(), *self.joints, *filter(None, [self.gripper, self.winch])]

    def _doubts(self) -> Iterator[tuple[Place, str]]:
        bound: dict[Place, Binding] = {("fly", axis): binding for axis, binding in self.fly.items()}
        bound |= {("winch",): self.winch} if self.winch else {}
        if not self.modal:
            bound |= {("joints", index): binding for index, binding in enumerate(self.joints)}
        uses: list[tuple[Place, str, int | str]] = [
            (("actions", name), "button", key) for name, key in self.actions.items()
        ]
        for place, binding in bound.items():
            uses += [(place, "button", key) for key in binding.buttons or ()]
            uses += [(place, "axis", axis) for axis in (binding.axis, *(binding.triggers or ())) if axis is not None]
        buttons, first_use = [key for _, what, key in uses if what == "button"], dict[tuple[str, int | str], Place]()
        mostly_keys = 2 * sum(isinstance(key, str) for key in buttons) > len(buttons)
        for place, what, key in uses:
            if (other := first_use.setdefault((what, key), place)) != place:
                yield place, f"{what} {key} is also used for {'.'.join(map(str, other))}"
            elif what == "button" and isinstance(key, str) != mostly_keys:
                yield place, "mixes keys' names with buttons' numbers. A gamepad has numbers; the 1 key is Digit1"
