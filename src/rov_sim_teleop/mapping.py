"""Works out a profile for an unknown device, by asking for one control at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rov_sim_teleop.sdl_driver import Controls

_MOVED, _BACK = 0.6, 0.25


@dataclass(frozen=True)
class Question:
    place: tuple[str, ...]
    ask: str
    opposite: str | None = None
    """For a control that goes both ways: what to ask if a button or a trigger was given for the first."""


def _both(place: tuple[str, ...], first: str, second: str) -> Question:
    return Question(place, f"Move the control for {first}", f"And the one for {second}")


QUESTIONS = (
    _both(("fly", "surge"), "AHEAD", "ASTERN"),
    _both(("fly", "sway"), "SIDEWAYS TO THE LEFT", "SIDEWAYS TO THE RIGHT"),
    _both(("fly", "yaw"), "TURN LEFT", "TURN RIGHT"),
    _both(("fly", "heave"), "UP", "DOWN"),
    _both(("tilt",), "CAMERA UP", "CAMERA DOWN"),
    _both(("gripper",), "OPEN THE GRIPPER (in an arm mode, so it may be one used above)", "CLOSE IT"),
    Question(("actions", "auto_heading"), "Press the button for AUTO HEADING"),
    Question(("actions", "auto_depth"), "Press the button for AUTO DEPTH"),
    Question(("actions", "auto_station"), "Press the button for STATION KEEPING"),
    Question(("actions", "next_mode"), "Press the button for NEXT MODE"),
    Question(("actions", "cartesian"), "Press the button for JOINT OR CARTESIAN"),
    Question(("actions", "freeze"), "Press the button for FREEZE THE ARM"),
    Question(("actions", "stow"), "Press the button for STOW THE ARM"),
)


@dataclass(frozen=True)
class Move:
    kind: str
    """`axis`, `trigger` or `button`."""
    index: int
    negative: bool = False


class Mapper:
    """Feed it the device's controls until it is done. They must be at rest at first."""

    def __init__(self, rest: Controls, gamepad: bool) -> None:
        self._rest = rest
        self._gamepad = gamepad
        self._pending = list(QUESTIONS)
        self._first: Move | None = None
        self._holding: Move | None = None
        self._answers: dict[tuple[str, ...], Any] = {}

    @property
    def prompt(self) -> str | None:
        """None when it is done."""
        if not self._pending:
            return None
        return self._pending[0].opposite if self._first else self._pending[0].ask

    def skip(self) -> None:
        self._pending, self._first = self._pending[1:], None

    def feed(self, controls: Controls) -> str | None:
        """Returns what to say of a move that it has just seen."""
        if self._holding:
            self._holding = self._holding if self._holding in self._moves(controls, _BACK) else None
            return None
        if not self._pending or not (move := next(self._moves(controls, _MOVED), None)):
            return None
        self._holding = move
        question = self._pending[0]
        first = self._first
        said = f"{move.kind} {move.index}"
        if self._clashes(question, move) or (first and (move.kind != first.kind or move == first)):
            return f"{said} cannot be used for this. Try another"
        if question.opposite is None:
            if move.kind != "button":
                return f"{said} is not a button. Try another"
            self._answers[question.place] = move.index
        elif move.kind == "axis":
            self._answers[question.place] = {"axis": move.index} | ({"invert": True} if move.negative else {})
        elif first:
            self._answers[question.place] = {f"{move.kind}s": [first.index, move.index]}
        else:
            self._first = move
            return said
        self.skip()
        return said

    def profile(self, device: str) -> dict[str, Any]:
        """In an arm mode, the flying controls move the joints, and the gripper's are left to it."""
        keys: dict[str, Any] = {"schema_version": 1, "kind": "joystick", "devices": [device]}
        for (key, *inner), value in self._answers.items():
            keys[key] = keys.get(key, {}) | {inner[0]: value} if inner else value
        order = (("fly", "sway"), ("fly", "surge"), ("fly", "heave"), ("tilt",), ("fly", "yaw"))
        joints = [
            self._answers[place] for place in order if self._answers.get(place) not in (None, keys.get("gripper"))
        ]
        return keys | ({"joints": [dict(joint) for joint in joints]} if joints else {})

    def _moves(self, controls: Controls, least: float) -> Iterator[Move]:
        """The largest first. A throttle that was left off center is no use, since it would never read zero."""
        yield from (
            Move("button", i)
            for i, (now, rest) in enumerate(zip(controls[1], self._rest[1], strict=False))
            if now > rest
        )
        travels = [now - rest for now, rest in zip(controls[0], self._rest[0], strict=False)]
        for index in sorted(range(len(travels)), key=lambda axis: -abs(travels[axis])):
            trigger = self._rest[0][index] > 0.9 or (self._gamepad and index >= 4)
            if abs(travels[index]) > least and (trigger or abs(self._rest[0][index]) < _BACK):
                yield Move("trigger", index) if trigger else Move("axis", index, travels[index] < 0)

    def _clashes(self, question: Question, move: Move) -> bool:
        for place, value in self._answers.items():
            if {place, question.place} & {("gripper",)} and "actions" not in (place[0], question.place[0]):
                continue
            used = {"buttons": [value]} if isinstance(value, int) else value
            if move.index in used.get(f"{move.kind}s", [used.get(move.kind)]):
                return True
        return False
