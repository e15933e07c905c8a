"""The sea at the vehicle, as the instructor's station shows it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.ocean import Ocean
from rov_sim_files.sea_state import Sea
from rov_sim_geometry.light import Water


class SeaCard:
    """The current is the mean one: gusts and waves come on top."""

    def __init__(self, ocean: Ocean) -> None:
        self._sea = Sea(ocean.model_copy(update={"gusts": None, "waves": ()}))
        self._own_visibility_m = ocean.visibility_m or Water.of(ocean).visibility_m

    def shown(self, position_m: Array, time_s: float, changes: Mapping[str, Any]) -> dict[str, Any]:
        """`changes` are the instructor's and the exercise's, as the conductor reports them."""
        own_m_s = self._sea.velocities(position_m[np.newaxis], time_s)[0]
        return {
            "own_current_m_s": own_m_s.tolist(),
            "current_m_s": (own_m_s + changes["added_current_m_s"]).tolist(),
            "coming_current_m_s": (own_m_s + changes["set_current_m_s"]).tolist(),
            "visibility_m": changes["set_visibility_m"] or self._own_visibility_m,
        }
