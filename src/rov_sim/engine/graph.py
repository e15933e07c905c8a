"""The components and their wiring, once, for both runners."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import Component
from rov_sim_messages.signals import (
    JointSetPoints,
    PilotDemand,
    PlantState,
    SensorState,
    Signal,
    TetherState,
    ThrusterDemand,
)


@dataclass(frozen=True)
class Stage:
    """A component's place in the graph. Every component also reads the tick's `Inputs`."""

    name: str
    implementation: str
    """`module:class`. It is imported on use, so that a node loads only its own libraries."""
    writes: type[Signal]
    reads: tuple[type[Signal], ...] = ()
    reads_previous: tuple[type[Signal], ...] = ()
    """What flows backwards: as it was at the end of the tick before."""
    steps_at_zero: bool = False
    """Its output at time zero depends on the others', so `reset` is followed by a step at tick 0."""

    def build(self, scenario: Scenario) -> Component:
        module, _, name = self.implementation.partition(":")
        make: Callable[[Scenario], Component] = getattr(import_module(module), name)
        return make(scenario)


GRAPH = (
    Stage("joy_teleop", "rov_sim_teleop.joy_teleop:JoyTeleop", PilotDemand),
    Stage(
        "thruster_allocation",
        "rov_sim_dynamics.control.thruster_allocation:ThrusterAllocation",
        ThrusterDemand,
        reads=(PilotDemand,),
        reads_previous=(SensorState,),
    ),
    Stage(
        "arm_servo",
        "rov_sim_dynamics.control.arm_servo:ArmServo",
        JointSetPoints,
        reads=(PilotDemand,),
        reads_previous=(PlantState,),
    ),
    Stage("tether", "rov_sim_tether.tethers:Tethers", TetherState, reads=(PilotDemand,), reads_previous=(PlantState,)),
    Stage(
        "hydrodynamics",
        "rov_sim_dynamics.plant.hydrodynamics:Hydrodynamics",
        PlantState,
        reads=(ThrusterDemand, JointSetPoints, TetherState),
    ),
    Stage(
        "sensors",
        "rov_sim_sensors.sensors:Sensors",
        SensorState,
        reads=(PlantState, TetherState, PilotDemand),
        steps_at_zero=True,
    ),
)
"""In the order in which a tick runs them."""

WRITER_OF = {stage.writes: stage for stage in GRAPH}
