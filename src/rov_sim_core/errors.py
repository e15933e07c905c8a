"""The errors that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class RovSimError(Exception):
    """Base of every error that rov-sim raises on purpose. Its text is written for the user."""


class ScenarioError(RovSimError):
    """Bad input: a file, a mapping, a command or an option."""


class SimulationError(RovSimError):
    """A run could not go on."""


class DivergenceError(SimulationError):
    """A model left the range in which its results mean anything."""

    def __init__(self, component: str, time_s: float, cause: str) -> None:
        super().__init__(
            f"{component} diverged at {time_s:.3f} s: {cause}. "
            "Check the masses, stiffnesses and thrusts for a wrong unit, or shorten step_s."
        )
        self._parts = (component, time_s, cause)

    def __reduce__(self) -> tuple[type, tuple[str, float, str]]:
        return type(self), self._parts


def suggest(wrong: object, choices: Iterable[str]) -> str:
    """The sentence that follows a name we do not know: the nearest choice, or all of them."""
    names = list(choices)
    typed = str(wrong).strip().lower()
    lowered = {name.lower(): name for name in names}
    without_unit = [name for name in lowered if name.startswith(typed + "_")]
    nearest = get_close_matches(typed, without_unit or lowered, n=1, cutoff=0.0 if without_unit else 0.7)
    if nearest:
        return f"Did you mean {lowered[nearest[0]]}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none to choose from."


def printable(text: str) -> str:
    """Text from a user's file must not be able to drive the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)
