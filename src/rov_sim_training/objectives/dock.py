from typing import Literal

from rov_sim_core.arrays import Array
from rov_sim_core.fields import FieldError
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Momentary, Progress
from rov_sim_training.situation import Situation


class Docking(Momentary):
    """Latch to the TMS."""

    type: Literal["dock"]
    """What is asked."""

    def is_met(self, now: Situation) -> bool:
        return bool(now.tether.latched[0])

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        return []

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        return ["latched"]

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        tether = scenario.vehicles[0].tether
        if not (tether and tether.dock):
            raise FieldError("the vehicle has no dock. Add one to its tether", "type")
