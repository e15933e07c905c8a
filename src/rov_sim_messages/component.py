"""The protocol that every model follows, so that either runner can host it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from rov_sim_core.arrays import Array
from rov_sim_messages.signals import Signal

Signals_ = Mapping[type, Any]
"""The signals that a component reads, by their class."""


@dataclass(frozen=True)
class State:
    """All that a component needs to carry on.

    `physical` keeps its meaning from release to release. `cache` holds what only this release
    needs to continue bit for bit: solver history, warm starts, random streams.
    """

    physical: dict[str, Array]
    cache: dict[str, Array] = field(default_factory=dict)

    def under(self, prefix: str) -> "State":
        """The entries whose keys start with `prefix`, without it."""
        physical, cache = (
            {key.removeprefix(prefix): values for key, values in part.items() if key.startswith(prefix)}
            for part in (self.physical, self.cache)
        )
        return State(physical, cache)


class Component(Protocol):
    """A model that knows no ROS, clock, thread or file."""

    def reset(self, seed: int) -> Signal:
        """Go to the scenario's start, and return the output at time zero."""

    def step(self, tick: int, signals: Signals_) -> Signal:
        """Advance from time (tick - 1) h to tick h."""

    def save(self) -> State:
        """A copy of the state, sharing no memory with the component."""

    def restore(self, state: State) -> None: ...
