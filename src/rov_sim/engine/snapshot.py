"""The whole state of a simulation at one tick."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_files.scenario import Scenario

SNAPSHOT_VERSION = 2
SNAPSHOT_EVERY_S = 10.0


def fingerprint(scenario: Scenario) -> str:
    return hashlib.sha256(scenario.model_dump_json().encode()).hexdigest()[:16]


class Part(NamedTuple):
    """One component's state, and its latest output, which others read on the next tick."""

    state: dict[str, Array]
    output: dict[str, Array]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """From `Simulation.snapshot`, for `Simulation.restore`. It can be restored any number of times."""

    _scenario: str
    _seed: int
    _tick: int
    _parts: dict[str, Part] = field(repr=False)
    _training: dict[str, Any] | None = field(default=None, repr=False)
    """The score, the faults and the events so far."""
    _unstored: Any = field(default=None, repr=False)
    """What a bag does not store: what waits for the next step, and what the cameras and hooks last sampled."""
    _version: int = field(default=SNAPSHOT_VERSION, repr=False)

    @property
    def state_digest(self) -> str:
        """A hash of every bit of the state."""
        digest = hashlib.sha256(str(self._tick).encode())
        for name, part in sorted(self._parts.items()):
            for key, values in (*sorted(part.state.items()), *sorted(part.output.items())):
                alike = np.where(np.isnan(values), np.nan, values)  # JSON keeps only one of the many NaNs
                digest.update(f"{name}/{key}".encode() + alike.astype("<f8").tobytes())
        return digest.hexdigest()


def part_to_json(part: Part) -> dict[str, Any]:
    return {
        group: {key: {"shape": values.shape, "values": values.ravel().tolist()} for key, values in arrays.items()}
        for group, arrays in part._asdict().items()
    }


def part_from_json(content: dict[str, Any]) -> Part:
    return Part(_arrays(content["state"]), _arrays(content["output"]))


def snapshot_to_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "snapshot_version": SNAPSHOT_VERSION,
        "seed": snapshot._seed,
        "tick": snapshot._tick,
        "state_digest": snapshot.state_digest,
        "components": {name: part_to_json(part) for name, part in snapshot._parts.items()},
        "training": snapshot._training,
    }


def snapshot_from_json(content: dict[str, Any], scenario: Scenario) -> Snapshot:
    """`scenario` is that of the bag that held it. One of version 1 is brought up to date as it is restored."""
    version, components = content["snapshot_version"], content["components"]
    if version == SNAPSHOT_VERSION:
        parts = {name: part_from_json(part) for name, part in components.items()}
        seed = int(content["seed"])
    elif version == 1:
        parts = {
            name: Part(_arrays(part["physical"] | part["cache"]), _arrays(part["output"]))
            for name, part in components.items()
        }
        high, low = parts["hydrodynamics"].state["sea_seed"]
        seed = int(high) * 2**32 + int(low)
    else:
        raise ScenarioError(
            f"This rov-sim reads snapshots up to version {SNAPSHOT_VERSION}. That one needs a later release."
        )
    return Snapshot(fingerprint(scenario), seed, int(content["tick"]), parts, content.get("training"), _version=version)


def _arrays(content: dict[str, Any]) -> dict[str, Array]:
    return {key: np.array(item["values"], dtype=float).reshape(item["shape"]) for key, item in content.items()}
