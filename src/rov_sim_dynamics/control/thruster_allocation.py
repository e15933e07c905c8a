"""The thruster allocation component."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.component import Inputs, State
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.latch import Latch
from rov_sim_core.readings import ESTIMATE, as_records
from rov_sim_core.signals import PilotDemand, SensorState, ThrusterDemand
from rov_sim_dynamics.control.helm import Helm


class ThrusterAllocation:
    """Priority goes to `thrusters/cmd`, `cmd_wrench`, `cmd_vel`, then the sticks; a deflected stick beats them all."""

    def __init__(self, scenario: Scenario) -> None:
        self._helms = {vehicle.name: Helm(vehicle, scenario) for vehicle in scenario.vehicles}
        self._slices = scenario.thruster_slices

    def reset(self, seed: int) -> ThrusterDemand:
        for helm in self._helms.values():
            helm.reset()
        return self._output(np.zeros(self._slices[-1].stop), [])

    def step(self, tick: int, inputs: Inputs) -> ThrusterDemand:
        pilot: PilotDemand = inputs[PilotDemand]
        estimates = as_records(inputs[SensorState].estimates, ESTIMATE)
        demand, warnings = np.empty(self._slices[-1].stop), list[str]()
        for command in inputs[Latch].demands:
            if command.vehicle in self._helms:
                self._helms[command.vehicle].take(tick, command, warnings)
        for placement in inputs[Latch].placements:
            if placement.body in self._helms:
                self._helms[placement.body].let_go_until[0] = tick + 1  # its estimate is a tick behind
        for index, helm in enumerate(self._helms.values()):
            helm.steer(tick, None if index else pilot, estimates[index], demand[self._slices[index]], warnings)
        return self._output(demand, warnings)

    def save(self) -> State:
        return State({key: values.copy() for key, values in self._arrays().items()})

    def restore(self, state: State) -> None:
        for key, values in self._arrays().items():
            values[:] = state.physical[key]

    def _arrays(self) -> dict[str, Array]:
        return {f"{name}/{key}": values for name, helm in self._helms.items() for key, values in helm.arrays.items()}

    def _output(self, demand: Array, warnings: list[str]) -> ThrusterDemand:
        helms = self._helms.values()
        delivered = np.array([helm.delivered[0] for helm in helms])
        engaged = np.array([helm.selector.engaged for helm in helms])
        set_points = np.array([helm.set_points for helm in helms])
        wrench, fins = np.array([helm.wrench for helm in helms]), np.concatenate([helm.fins for helm in helms])
        return ThrusterDemand(demand, delivered, engaged, set_points, wrench, fins, warnings=tuple(warnings))
