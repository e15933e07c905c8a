import math
from itertools import pairwise
from typing import Literal

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.fields import ORIGIN, FieldError, refuse_unknown
from rov_sim_files.scenario import Scenario
from rov_sim_geometry.sites import structure_pose
from rov_sim_training.objectives.objective import Momentary, Progress
from rov_sim_training.objectives.position import nearest_between
from rov_sim_training.situation import Situation


class Grasp(Momentary):
    """Hold something between a gripper's fingers, without its slipping."""

    type: Literal["grasp"]
    """What is asked."""
    object: str
    """An object or a structure."""
    arm: str | None = None
    """Any, if left out."""

    def is_met(self, now: Situation) -> bool:
        return any(thing == self.object and self.arm in (None, arm) for arm, thing in now.held(firmly=True).items())

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        """An object's handle, or the point of a pipe that is nearest to the jaws. Other structures have no mark."""
        if now.index(self.object):
            return [now.point(ORIGIN, self.object)]
        bar = next(structure for structure in now.scenario.site.structures if structure.name == self.object)
        if not bar.pipe_m:
            return []
        origin, rotation = structure_pose(bar, now.scenario.ocean.terrain)
        corners = origin + np.array(bar.pipe_m.points) @ rotation.T
        jaws = now.jaws(self.arm)[0]
        points = [nearest_between(start, end, jaws) for start, end in pairwise(corners)]
        return [min(points, key=lambda point: math.dist(point, jaws))]

    def from_the_jaws(self, mark: Array, now: Situation) -> Array | None:
        return now.from_nearest_jaws(mark, self.arm)

    def to_be_gripped(self) -> set[str]:
        return {self.object}

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        arm = f" with the {self.arm} arm" if self.arm else ""
        return [f"a firm grip on the {self.object}{arm}"]

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        arms = [arm.name for owner, arm in scenario.grippers if owner == 0]
        if not arms:
            raise FieldError("the vehicle has no gripper. Add an arm with one", "type")
        refuse_unknown(self.arm, arms, "arm with a gripper", "arm")
        names = [*(body.name for body in scenario.bodies[1:]), *scenario.site.names]
        refuse_unknown(self.object, names, "object or structure", "object")
