"""What the objectives that lie somewhere share: a position, and how near is near enough."""

import math
from typing import Self

from pydantic import model_validator

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.fields import ORIGIN, Compass, FieldError, Positive, Vector, refuse_unknown
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives.objective import Doubts, Objective, Progress
from rov_sim_training.situation import Situation


class Placed(Objective):
    """It lies at a point, which is fixed or moves with something."""

    position_m: Vector = ORIGIN
    """East, north, up; with `of`, from that thing."""
    of: str | None = None
    """A vehicle, or an object's handle, that the position moves with."""

    def point(self, now: Situation) -> Array:
        return now.point(self.position_m, self.of)

    def marks(self, progress: Progress, now: Situation) -> list[Array]:
        return [self.point(now)]

    def place_in_words(self, marked: bool) -> str:
        """It gives away no position that the navigation plot keeps back."""
        if self.of and not any(self.position_m):
            return f"the {self.of}"
        return "the mark" if marked else "the place"

    def check(self, scenario: Scenario) -> None:
        super().check(scenario)
        refuse_unknown(self.of, (body.name for body in scenario.bodies), "vehicle or object", "of")
        if self.of is None:
            scenario.ocean.refuse_buried(self.position_m, "position_m")

    def doubts(self, allowed_s: float) -> Doubts:
        yield from super().doubts(allowed_s)
        if self.of is None and self.position_m[2] > 0:
            yield "position_m", "above the water. Under water, z is negative"

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if self.of is None and "position_m" not in self.model_fields_set:
            raise FieldError("position_m is missing. Add it, or `of`")
        return self


class Aligned(Objective):
    """The vehicle must be near something, and perhaps on a heading."""

    radius_m: Positive = 0.5
    """How far off it may be, seen from above."""
    height_m: Positive | None = None
    """How far above or below. As `radius_m`, if left out."""
    heading_deg: Compass | None = None
    """By the compass: 0 is north, and 90 east."""
    heading_tolerance_deg: Positive = 5.0
    """Either way."""

    def is_aligned(self, now: Situation, point: Array) -> bool:
        if not is_near(now.position(0) - point, self.radius_m, self.height_m):
            return False
        if self.heading_deg is None:
            return True
        off_deg = frames.compass_deg(now.yaw_rad()) - self.heading_deg
        return abs((off_deg + 180) % 360 - 180) <= self.heading_tolerance_deg

    def alignment_in_words(self, place: str) -> str:
        nearness = nearness_in_words(place, self.radius_m, self.height_m)
        if self.heading_deg is None:
            return nearness
        return f"{nearness}, heading {self.heading_deg:03g} ±{self.heading_tolerance_deg:g}°"


class AtPosition(Aligned, Placed):
    """The vehicle must be at a point, or on a line through it."""

    spread_m: Vector | None = None
    """Makes the place a line, which runs this far to either side of the position: east, north, up."""

    def is_met(self, now: Situation) -> bool:
        point = self.point(now)
        if self.spread_m is not None:
            point = nearest_between(point - self.spread_m, point + self.spread_m, now.position(0))
        return self.is_aligned(now, point)

    def terms(self, scenario: Scenario, marked: bool) -> list[str]:
        place = self.place_in_words(marked)
        if self.spread_m and any(self.spread_m):
            east, north, _ = self.spread_m
            bearing = f" on {round(frames.compass_deg(math.atan2(north, east))) % 180:03d}" if east or north else ""
            place = f"a {2 * math.hypot(*self.spread_m):g} m line{bearing} through {place}"
        return [self.alignment_in_words(place)]


def is_near(offset: Array, radius_m: float, height_m: float | None) -> bool:
    east, north, up = offset.tolist()
    return math.hypot(east, north) <= radius_m and abs(up) <= (height_m or radius_m)


def nearness_in_words(place: str, radius_m: float, height_m: float | None) -> str:
    return f"within {radius_m:g} m of {place} and {height_m or radius_m:g} m of its depth"


def nearest_between(start: Array, end: Array, point: Array) -> Array:
    line = end - start
    share = float((point - start) @ line) / max(float(line @ line), 1e-12)
    return start + min(max(share, 0.0), 1.0) * line
