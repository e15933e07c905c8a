from typing import Literal

from rov_sim_core.arrays import Array
from rov_sim_core.fields import ORIGIN, FieldError, Number, Positive, refuse_unknown
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Momentary, Progress
from rov_sim_training.situation import Situation


class Turn(Momentary):
    """Turn a valve to an angle. Credit is for the share of the way."""

    type: Literal["turn"]
    """What is asked."""
    object: str
    """The valve."""
    to_deg: Number
    """From where it starts."""
    tolerance_deg: Positive = 5.0
    """Either way."""

    def is_met(self, now: Situation) -> bool:
        return abs(now.valve(self.object).angle_deg - self.to_deg) <= self.tolerance_deg

    def advance(self, progress: Progress, now: Situation) -> bool:
        if self.to_deg:
            progress.credit = max(1 - abs(now.valve(self.object).angle_deg / self.to_deg - 1), 0.0)
        return super().advance(progress, now)

    def share_gone(self, progress: Progress) -> float:
        return progress.credit

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        return [now.point(ORIGIN, self.object)]

    def from_the_jaws(self, mark: Array, now: Situation) -> Array | None:
        return now.from_nearest_jaws(mark)

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        return [f"the {self.object} at {self.to_deg:g}° ±{self.tolerance_deg:g}°"]

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        ranges = {thing.name: thing.valve.range_deg for thing in scenario.objects if thing.valve}
        refuse_unknown(self.object, ranges, "valve", "object")
        low, high = ranges[self.object]
        if not low <= self.to_deg <= high:
            raise FieldError(f"this is past its stops. Choose from {low:g} to {high:g}", "to_deg")
