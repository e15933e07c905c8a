from typing import Literal, Self

from pydantic import model_validator

from rov_sim_core.arrays import Array
from rov_sim_core.fields import FieldError
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Momentary, Progress
from rov_sim_training.situation import Situation


class Meet(Momentary):
    """Meet the conditions in `provided`, and nothing more."""

    type: Literal["meet"]
    """What is asked."""

    def is_met(self, now: Situation) -> bool:
        return True

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        return []

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        return []

    @model_validator(mode="after")
    def _check_provided(self) -> Self:
        if not self.provided:
            raise FieldError("provided is missing. Add the conditions to meet")
        return self
