"""The thruster allocation component."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_dynamics.control.helm import Helm
from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import Signals_, State
from rov_sim_messages.inputs import Inputs
from rov_sim_messages.readings import ESTIMATE, as_records
from rov_sim_messages.signals import PilotDemand, SensorState, ThrusterDemand

_NO_FINS = np.zeros(0)


class ThrusterAllocation:
    """Priority goes to `thrusters/cmd`, `cmd_wrench`, `cmd_vel`, then the sticks; a deflected stick beats them all."""

    def __init__(self, scenario: Scenario) -> None:
        self._helms = {vehicle.name: Helm(vehicle, scenario) for vehicle in scenario.vehicles}
        self._slices, self._has_fins = scenario.thruster_slices, scenario.fin_slices[-1].stop > 0
        self._idle: tuple[PilotDemand, ThrusterDemand] | None = None
        """Sticks that have stood still, and what they give while nothing else flies."""

    def reset(self, seed: int) -> ThrusterDemand:
        self._idle = None
        for helm in self._helms.values():
            helm.reset()
        return self._output(np.zeros(self._slices[-1].stop), [])

    def step(self, tick: int, signals: Signals_) -> ThrusterDemand:
        pilot: PilotDemand = signals[PilotDemand]
        inputs: Inputs = signals[Inputs]
        if self._idle and self._idle[0] is pilot and not (inputs.demands or inputs.placements):
            return self._idle[1]
        estimates = as_records(signals[SensorState].estimates, ESTIMATE)
        demand, warnings = np.empty(self._slices[-1].stop), list[str]()
        for command in inputs.demands:
            if command.vehicle in self._helms:
                self._helms[command.vehicle].take(tick, command, warnings)
        for placement in inputs.placements:
            if placement.body in self._helms:
                self._helms[placement.body].let_go_until[0] = tick + 1  # its estimate is a tick behind
        for index, helm in enumerate(self._helms.values()):
            helm.steer(
                tick, None if index else pilot, estimates[index : index + 1], demand[self._slices[index]], warnings
            )
        output = self._output(demand, warnings)
        quiet = not (inputs.demands or warnings) and all(helm.is_idle(tick) for helm in self._helms.values())
        self._idle = (pilot, output) if quiet else None
        return output

    def save(self) -> State:
        return State({key: values.copy() for key, values in self._arrays().items()})

    def restore(self, state: State) -> None:
        self._idle = None
        for key, values in self._arrays().items():
            values[:] = state.physical[key]

    def _arrays(self) -> dict[str, Array]:
        return {f"{name}/{key}": values for name, helm in self._helms.items() for key, values in helm.arrays.items()}

    def _output(self, demand: Array, warnings: list[str]) -> ThrusterDemand:
        rows = [
            (one.delivered.item(), one.selector.engaged.tolist(), one.set_points, one.wrench.tolist())
            for one in self._helms.values()
        ]
        fins = np.concatenate([helm.fins for helm in self._helms.values()]) if self._has_fins else _NO_FINS
        delivered, engaged, set_points, wrench = map(np.array, zip(*rows, strict=True))
        return ThrusterDemand(demand, delivered, engaged, set_points, wrench, fins, warnings=tuple(warnings))
