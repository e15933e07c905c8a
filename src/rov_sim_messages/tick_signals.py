"""All the signals of one tick."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rov_sim_core.arrays import Array, Indices
from rov_sim_files.scenario import Scenario
from rov_sim_messages.layout import Layout, Signal, sizes_of
from rov_sim_messages.signals import SIGNALS, PlantState

Warnings = Mapping[type, tuple[str, ...]]
"""By the class of the signal whose component gave them."""


class Layouts(dict[type, Layout[Any]]):
    """Of every signal in a scenario, and where each starts when all lie end to end."""

    def __init__(self, scenario: Scenario) -> None:
        sizes = sizes_of(scenario)
        self.starts: dict[type, int] = {}
        """In bytes."""
        self.size = 0
        for kind in SIGNALS:
            self[kind], self.starts[kind] = Layout(kind, sizes), 8 * self.size
            self.size += self[kind].size
        self.truth_of = [
            self._places(body, PlantState, "pose", "twist", "acceleration") for body in range(sizes["bodies"])
        ]
        """Where those three are, for each body."""

    def numbers_of(self, kind: type[Signal], memory: Array) -> Array:
        """All the room that a signal has."""
        start = self.starts[kind] // memory.itemsize
        return memory[start : start + self[kind].size]

    def _places(self, row: int, kind: type[Signal], *names: str) -> Indices:
        numbered = kind(self[kind], np.arange(self.size, dtype=float), self.starts[kind])
        return np.concatenate([getattr(numbered, name)[row] for name in names]).astype(np.int64)


class Signals(dict[type, Any]):
    """By their classes. Each is read from the tick's numbers when it is first asked for."""

    __slots__ = ("_layouts", "_memory", "warnings")

    def __init__(self, layouts: Layouts, memory: Array, warnings: Warnings) -> None:
        self._layouts, self._memory, self.warnings = layouts, memory, warnings

    def truth_of(self, body: int) -> Array:
        """A copy of its pose, twist and acceleration, end to end. Programs ask for these on every step."""
        return self._memory.take(self._layouts.truth_of[body])

    def __missing__(self, kind: type[Signal]) -> Signal:
        layouts = self._layouts
        signal = self[kind] = kind(layouts[kind], self._memory, layouts.starts[kind])
        if self.warnings:
            signal.warnings = self.warnings.get(kind, ())
        return signal
