"""The faults that act on thrusters and hulls."""

import numpy as np

from rov_sim_core.arrays import Array, Records
from rov_sim_files.scenario import Scenario
from rov_sim_messages.inputs import ActiveFault

_BUOYANCY = ("displaced_kg", "center_of_buoyancy", "buoyancy_shift")


class Damage:
    """It has no state: the records follow from the faults that are on."""

    def __init__(self, scenario: Scenario, hulls: Records, thrusters: Records) -> None:
        self._scenario, self._hulls, self._thrusters = scenario, hulls, thrusters
        names = [(vehicle.name, one.name) for vehicle in scenario.vehicles for one in vehicle.model.thrusters]
        self._rows: dict[tuple[str | None, str | None], int] = {name: row for row, name in enumerate(names)}
        self._sound = {key: hulls[key].copy() for key in _BUOYANCY}
        self._faults: tuple[ActiveFault, ...] = ()

    def follow(self, faults: tuple[ActiveFault, ...]) -> None:
        if faults == self._faults:
            return
        self._faults, self._thrusters["health"] = faults, 1.0
        for key, values in self._sound.items():
            self._hulls[key] = values
        for fault in (one.fault for one in faults):
            if fault.thrust_share is not None:
                self._thrusters["health"][self._rows[fault.vehicle, fault.target]] = fault.thrust_share
            elif fault.lift_kg:
                hull = self._hulls[self._scenario.index_of(str(fault.vehicle))]
                hull["displaced_kg"] -= fault.lift_kg
                center = hull["center_of_buoyancy"]
                shift = (center - np.asarray(fault.position_m or center)) * fault.lift_kg / hull["displaced_kg"]
                hull["center_of_buoyancy"] += shift
                hull["buoyancy_shift"] += shift

    def demands(self, asked: Array, before: Array) -> Array:
        """What reaches the rotors, given what reached them on the tick before."""
        given = asked.copy() if self._faults else asked
        for fault in (one.fault for one in self._faults if one.fault.type.startswith("thruster_")):
            row = self._rows[fault.vehicle, fault.target]
            stuck = before[row] if fault.demand is None else fault.demand
            changed = {"thruster_dead": 0.0, "thruster_reversed": -given[row], "thruster_stuck": stuck}
            given[row] = changed.get(fault.type, given[row])
        return given
