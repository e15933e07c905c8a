"""One line."""

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core.arrays import Array
from rov_sim_core.component import State
from rov_sim_core.files.ocean import Ocean
from rov_sim_core.files.tether import LineMakeUp
from rov_sim_tether.records import LINE, node_records
from rov_sim_tether.static_shape import settle
from rov_sim_tether.stepping import advance


class Line:
    """Starts at rest between two held points, in equilibrium with the current."""

    def __init__(self, make_up: LineMakeUp, ocean: Ocean, start_m: ArrayLike, end_m: ArrayLike) -> None:
        self.nodes = node_records(make_up, ocean)
        self.record = np.zeros(1, LINE)[0]
        self.length_m = make_up.length_m
        self.targets: Array = self.record["target"]
        """Where the two ends are held at the end of the next step."""
        self.end_force_n: Array = self.record["end_force"]
        """On what holds each end."""
        self.record["current"], self.record["seabed_z"] = ocean.current_m_s, -ocean.depth_m
        self.record["friction"] = ocean.seabed_friction
        self.record["spring"] = max(1e3 * self.nodes["stiffness_n_m"].max(), 1e8) * np.eye(3)
        self.targets[:] = start_m, end_m
        self.settled = settle(self.record, self.nodes)

    def advance(self, step_s: float) -> bool:
        """One step with both ends held. Returns whether the solve converged."""
        return advance(self.record, self.nodes, step_s) > 0

    def save(self) -> State:
        nodes = self.nodes
        physical = {key: nodes[key].copy() for key in ("x", "v", "rest_m")} | {"end_force": self.end_force_n.copy()}
        cache = {key: nodes[key].copy() for key in ("x_before", "v_before", "seabed_n", "tension_n")}
        return State(physical, cache | {"stored_j": np.array(self.record["stored_j"])})

    def restore(self, state: State) -> None:
        for key, values in (state.physical | state.cache).items():
            (self.record if key in ("end_force", "stored_j") else self.nodes)[key] = values
