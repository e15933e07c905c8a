import math
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.fields import FieldError, Vector
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Progress, Share
from rov_sim_training.objectives.position import Aligned
from rov_sim_training.situation import Situation

_AT_THE_END_M = 0.1


class Follow(Aligned):
    """Fly a path from its first point, where a new try can start. Credit is for the best length within tolerance."""

    type: Literal["follow"]
    """What is asked."""
    path_m: Annotated[tuple[Vector, ...], Field(min_length=2, max_length=500)]
    """Its corners: east, north, up."""
    share: Share = 0.9
    """Of its length, how much must be within tolerance."""

    @property
    def length_m(self) -> float:
        return _legs(self.path_m)[-1].to_m

    def advance(self, progress: Progress, now: Situation) -> bool:
        provided = now.meets(self.provided)
        at_the_start = provided and self.is_aligned(now, self._point_at(0.0))
        # A loop ends at its start: there, a vehicle that is with its mark is finishing, and any other starts anew.
        if at_the_start and not self.is_aligned(now, self._point_at(progress.gone)):
            _try_again(progress)
        if not (progress.gone or at_the_start):
            return False
        along_m = self._move_mark(progress.gone, now.position(0))
        progress.on_target = provided and self.is_aligned(now, self._point_at(along_m))
        if progress.on_target:
            progress.good += along_m - progress.gone
        progress.gone = along_m
        length_m = self.length_m
        progress.credit = max(progress.credit, progress.good / length_m)
        if along_m < length_m - min(_AT_THE_END_M + self.radius_m / 2, length_m / 20):
            return False
        if progress.good >= self.share * along_m - 1e-9:
            return True
        _try_again(progress)
        return False

    def _move_mark(self, gone_m: float, vehicle: Array) -> float:
        """It goes along the path with the vehicle, never back, and never further at once than a cut corner."""
        farthest_m = gone_m + 3 * self.radius_m
        candidates = []
        for leg in _legs(self.path_m):
            if leg.from_m < farthest_m and leg.to_m >= gone_m:
                abeam_m = leg.from_m + float((vehicle - leg.start) @ leg.direction)
                along_m = min(max(abeam_m, leg.from_m, gone_m), leg.to_m, farthest_m)
                candidates.append((math.dist(vehicle, leg.point_at(along_m)), along_m))
        _, nearest_m = min(candidates)
        return max(nearest_m, 1e-9)  # 0 would mean that the try has not begun

    def _point_at(self, along_m: float) -> Array:
        legs = _legs(self.path_m)
        return next((leg for leg in legs if along_m <= leg.to_m), legs[-1]).point_at(along_m)

    def share_gone(self, progress: Progress) -> float:
        return progress.gone / self.length_m

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        return [self._point_at(progress.gone), *(leg.end for leg in _legs(self.path_m) if leg.to_m > progress.gone)]

    def route_m(self) -> tuple[Vector, ...]:
        return self.path_m

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        return [f"{self.share * 100:g} % of the way {self.alignment_in_words('the line')}"]

    def duration_terms(self) -> list[str]:
        return ["with a new try from its start"]

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        for index, point in enumerate(self.path_m):
            scenario.ocean.refuse_buried(point, "path_m", index)

    @model_validator(mode="after")
    def _check_path(self) -> Self:
        for index, (before, point) in enumerate(pairwise(self.path_m), 1):
            if math.dist(before, point) < 1e-3:
                raise FieldError("the same as the point before. Remove it", "path_m", index)
        return self


class _Leg(NamedTuple):
    start: Array
    end: Array
    direction: Array
    from_m: float
    """Along the whole path, as `to_m` is."""
    to_m: float

    def point_at(self, along_m: float) -> Array:
        return self.start + self.direction * (along_m - self.from_m)


@lru_cache(maxsize=64)
def _legs(path_m: tuple[Vector, ...]) -> list[_Leg]:
    legs: list[_Leg] = []
    for start, end in pairwise(np.array(path_m)):
        from_m = legs[-1].to_m if legs else 0.0
        legs.append(_Leg(start, end, frames.unit(end - start), from_m, from_m + math.dist(start, end)))
    return legs


def _try_again(progress: Progress) -> None:
    progress.good = progress.gone = 0.0
    progress.on_target = False
