import math
from typing import Literal

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.fields import Direction, Positive, refuse_unknown
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Momentary
from rov_sim_training.objectives.position import Placed, is_near, nearness_in_words
from rov_sim_training.situation import Situation

_AT_REST_M_S = 0.05
_POINTS_WITHIN_DEG = 10.0


class Place(Placed, Momentary):
    """Put an object's origin at a place, and leave it at rest there."""

    type: Literal["place"]
    """What is asked."""
    object: str
    """Its name."""
    radius_m: Positive = 0.5
    """How far off it may be, seen from above."""
    height_m: Positive | None = None
    """How far above or below. As `radius_m`, if left out."""
    pointing: Direction | None = None
    """The way that its +x must point, to within 10 degrees."""
    released: bool = True
    """It must have been let go."""

    def is_met(self, now: Situation) -> bool:
        body = now.index(self.object)
        if not is_near(now.position(body) - self.point(now), self.radius_m, self.height_m):
            return False
        if self.released and self.object in now.held().values():
            return False
        along = now.rotation(body)[:, 0] @ frames.unit(self.pointing) if self.pointing else 1.0
        moving = now.velocity(body) - (now.velocity(now.index(self.of)) if self.of else 0.0)
        return bool(along > math.cos(math.radians(_POINTS_WITHIN_DEG)) and np.linalg.norm(moving) < _AT_REST_M_S)

    def from_the_jaws(self, mark: Array, now: Situation) -> Array | None:
        """Once they hold the load, from that."""
        if self.object in now.held().values():
            return mark - now.position(now.index(self.object))
        return now.from_nearest_jaws(mark)

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        nearness = nearness_in_words(self.place_in_words(marked), self.radius_m, self.height_m)
        terms = [f"the {self.object} at rest {nearness}"]
        if self.pointing:
            terms.append(f"lined up to {_POINTS_WITHIN_DEG:g}°")
        if self.released:
            terms.append("let go")
        return terms

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        refuse_unknown(self.object, (thing.name for thing in scenario.objects), "object", "object")
