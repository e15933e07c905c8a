from typing import Literal

from rov_sim_training.objectives.objective import Momentary
from rov_sim_training.objectives.position import AtPosition


class Reach(AtPosition, Momentary):
    """Bring the vehicle's origin to a place."""

    type: Literal["reach"]
    """What is asked."""
