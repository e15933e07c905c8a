"""All the signals of one tick."""

from collections.abc import Mapping
from typing import Any

from rov_sim_core.arrays import Array
from rov_sim_files.scenario import Scenario
from rov_sim_messages.layout import Layout, Signal, sizes_of
from rov_sim_messages.signals import SIGNALS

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


class Signals(dict[type, Any]):
    """By their classes. Each is read from the tick's numbers when it is first asked for."""

    __slots__ = ("_layouts", "_memory", "warnings")

    def __init__(self, layouts: Layouts, memory: Array, warnings: Warnings) -> None:
        self._layouts, self._memory, self.warnings = layouts, memory, warnings

    def __missing__(self, kind: type[Signal]) -> Signal:
        layouts = self._layouts
        signal = self[kind] = kind(layouts[kind], self._memory, layouts.starts[kind])
        if self.warnings:
            signal.warnings = self.warnings.get(kind, ())
        return signal
