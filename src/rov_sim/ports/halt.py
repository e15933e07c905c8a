"""Stops a vehicle whose program has failed."""

from dataclasses import replace

from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import Demand, Inputs
from rov_sim_messages.signals import ThrusterDemand

_FLYING = ("thrusters", "wrench", "velocity", "pilot", "acceleration", "heading", "depth")


class Halts:
    """Holds the thrusters at zero, where the autopilots would go on, until anyone flies the vehicle again."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._stopped: dict[int, bool] = {}
        """By vehicle: whether the zeros have arrived, which a command delay puts off."""

    def halt(self, index: int) -> None:
        self._stopped[index] = False

    def add_to(self, inputs: Inputs) -> Inputs:
        if not self._stopped:
            return inputs
        vehicles = self._scenario.vehicles
        flown = {demand.vehicle for demand in inputs.demands if demand.kind in _FLYING}
        self._stopped = {index: seen for index, seen in self._stopped.items() if vehicles[index].name not in flown}
        zeros = (
            Demand(vehicles[index].name, "thrusters", (0.0,) * len(vehicles[index].model.thrusters), once=True)
            for index in self._stopped
        )
        return replace(inputs, demands=(*inputs.demands, *zeros))

    def note(self, thrusters: ThrusterDemand) -> None:
        """Only a deflected stick beats the zeros, and then the pilot has the autopilots back too."""
        for index, seen in list(self._stopped.items()):
            if not thrusters.demand[self._scenario.thruster_slices[index]].any():
                self._stopped[index] = True
            elif seen:
                del self._stopped[index]
