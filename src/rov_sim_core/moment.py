"""The world at one tick, as far as a camera or a sonar can see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from rov_sim_core.arrays import Array
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.signals import PlantState, SensorState, TetherState


@dataclass(frozen=True)
class Moment:
    """Its arrays are laid out as those of the signals."""

    tick: int
    pose: Array
    joint_position: Array
    lines: list[Array]
    """The nodes of each tether."""
    pan_tilt: Array
    lamps: Array
    silt: Array

    @classmethod
    def of(cls, scenario: Scenario, tick: int, signals: Mapping[type, Any]) -> Self:
        plant, tether, sensors = signals[PlantState], signals[TetherState], signals[SensorState]
        lines = [tether.nodes_of(line) for line in range(len(scenario.tethered))]
        return cls(tick, plant.pose, plant.joint_position, lines, sensors.pan_tilt, sensors.lamps, sensors.silt)
