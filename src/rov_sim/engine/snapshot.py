"""The whole state of a simulation at one tick."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import Component, State
from rov_sim_messages.signals import Signal
from rov_sim_messages.wire.edges import array_fields

SNAPSHOT_VERSION = 1
SNAPSHOT_EVERY_S = 10.0
_ANY_NUMBER_OF_ROWS = ("nodes", "contacts", "silt")


def fingerprint(scenario: Scenario) -> str:
    return hashlib.sha256(scenario.model_dump_json().encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Part:
    """One component's state, and its latest output, which others read on the next tick."""

    state: State
    output: dict[str, Array]

    @classmethod
    def of(cls, component: Component, signal: Signal) -> Self:
        return cls(component.save(), {name: getattr(signal, name).copy() for name in array_fields(type(signal))})

    def signal(self, kind: type[Signal]) -> Signal:
        return kind(*(self.output[name].copy() for name in array_fields(kind)))

    def over(self, start: "Part") -> "Part":
        """What a snapshot from an earlier release lacks is as it is at the start. Raises `ValueError`."""
        for key, usual in start.output.items():
            given, free = self.output.get(key, usual), key in _ANY_NUMBER_OF_ROWS
            if given.ndim != usual.ndim or given.shape[free:] != usual.shape[free:]:
                raise ValueError(f"{key} has the wrong shape")  # and kernels check no index
        state = State(start.state.physical | self.state.physical, start.state.cache | self.state.cache)
        return Part(state, start.output | self.output)

    def to_json(self) -> dict[str, Any]:
        groups = {"physical": self.state.physical, "cache": self.state.cache, "output": self.output}
        return {
            group: {key: {"shape": values.shape, "values": values.ravel().tolist()} for key, values in arrays.items()}
            for group, arrays in groups.items()
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Self:
        physical, cache, output = (
            {key: np.array(item["values"], dtype=float).reshape(item["shape"]) for key, item in content[group].items()}
            for group in ("physical", "cache", "output")
        )
        return cls(State(physical, cache), output)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """From `Simulation.snapshot`, for `Simulation.restore`. It can be restored any number of times."""

    _scenario: str
    _tick: int
    _parts: dict[str, Part] = field(repr=False)
    _training: dict[str, Any] | None = field(default=None, repr=False)
    """The score, the faults and the events so far."""
    _in_transit: tuple[Any, ...] | None = field(default=None, repr=False)
    """Delayed commands, and faults and placements that wait for the next step. A bag does not store these."""
    _seen: tuple[Any, ...] | None = field(default=None, repr=False)
    """The seed, and what the cameras, sonars and hooks last sampled. A bag does not store these."""

    @property
    def state_digest(self) -> str:
        """A hash of every bit of the physical state."""
        digest = hashlib.sha256(str(self._tick).encode())
        for name, part in sorted(self._parts.items()):
            for key, values in sorted(part.state.physical.items()):
                digest.update(f"{name}/{key}".encode() + np.ascontiguousarray(values, "<f8").tobytes())
        return digest.hexdigest()


def snapshot_to_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "snapshot_version": SNAPSHOT_VERSION,
        "tick": snapshot._tick,
        "state_digest": snapshot.state_digest,
        "components": {name: part.to_json() for name, part in snapshot._parts.items()},
        "training": snapshot._training,
    }


def snapshot_from_json(content: dict[str, Any], scenario: Scenario) -> Snapshot:
    """`scenario` is that of the bag that held it."""
    if content["snapshot_version"] != SNAPSHOT_VERSION:
        raise ScenarioError(
            f"This rov-sim reads snapshots of version {SNAPSHOT_VERSION}. That one needs a later release."
        )
    parts = {name: Part.from_json(part) for name, part in content["components"].items()}
    return Snapshot(fingerprint(scenario), int(content["tick"]), parts, content.get("training"))
