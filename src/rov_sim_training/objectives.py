"""How far each kind of objective has got."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.fields import Vector
from rov_sim_files.objective import Aligned, Docking, Follow, Grasp, Hold, LookAt, Objectives, Place, Reach, Turn
from rov_sim_training.situation import Situation

Status = Literal["waiting", "open", "done", "missed"]
_AT_REST_M_S, POINTS_WITHIN_DEG = 0.05, 10.0
_LOOKS_EVERY_S = 0.1
_AT_THE_END_M = 0.1


@dataclass
class Progress:
    status: Status = "waiting"
    opened_s: float = 0.0
    closed_s: float = 0.0
    credit: float = 0.0
    """The share of its points that it has earned."""
    good: float = 0.0
    """Of `gone`, how much was within tolerance."""
    gone: float = 0.0
    """In this try: seconds, or metres along a path."""
    on_target: bool = False
    lapses_s: list[list[float]] = field(default_factory=list)
    """Of a hold: from when to when it was lately out of tolerance, by `gone`."""


def advance(objective: Objectives, progress: Progress, now: Situation) -> Status:
    """One tick of an objective that is open."""
    step_s, provided = now.scenario.step_s, now.meets(objective.provided)
    if isinstance(objective, Follow):
        return _follow(objective, progress, now, provided)
    if not isinstance(objective, LookAt) or now.tick % now.scenario.ticks(_LOOKS_EVERY_S) == 0:
        progress.on_target = provided and _is_met(objective, now)
    if isinstance(objective, Hold):
        return _hold(objective, progress, step_s)
    if isinstance(objective, Turn) and objective.to_deg:
        progress.credit = max(1 - abs(now.valve(objective.object)[0] / objective.to_deg - 1), 0.0)
    progress.good = progress.gone = (progress.gone + step_s) * progress.on_target
    return "done" if progress.on_target and progress.gone > objective.for_s - step_s / 2 else "open"


def share_gone(objective: Objectives, progress: Progress) -> float:
    """How much of a try is over, for a progress bar."""
    if isinstance(objective, Follow):
        return progress.gone / _legs(objective.path_m)[-1][-1]
    if isinstance(objective, Turn):
        return progress.credit
    return min(progress.good / objective.for_s, 1.0) if objective.for_s else 0.0


def marks(objective: Objectives, progress: Progress, now: Situation) -> list[Array]:
    """Where it lies: a point, or what is left of a path."""
    match objective:
        case Follow():
            ahead = [
                end
                for end, (*_, end_m) in zip(objective.path_m[1:], _legs(objective.path_m), strict=True)
                if end_m > progress.gone
            ]
            return [_on_path(objective.path_m, progress.gone), *map(np.array, ahead)]
        case Reach() | Hold() | LookAt() | Place():
            return [now.point(objective.position_m, objective.of)]
        case Grasp() | Turn() if now.index(objective.object):
            return [now.point((0, 0, 0), objective.object)]
        case Grasp():
            return _on_the_bar(objective, now)
    return []


def from_the_jaws(objective: Objectives, mark: Array, now: Situation) -> Array | None:
    """For an arm's task, the way to its mark from the nearest jaws that may do it, or from the load that they hold."""
    if not isinstance(objective, Grasp | Turn | Place):
        return None
    if isinstance(objective, Place) and objective.object in now.held().values():
        return mark - now.plant.pose[now.index(objective.object), :3]
    ways = [mark - jaws for jaws in now.jaws(objective.arm if isinstance(objective, Grasp) else None)]
    return min(ways, key=lambda way: math.hypot(*way), default=None)


def _on_the_bar(objective: Grasp, now: Situation) -> list[Array]:
    """The point of a structure of pipe that is nearest to the jaws. Other structures have no mark."""
    bar = next((one for one in now.scenario.site.structures if one.name == objective.object), None)
    if not (bar and bar.pipe_m):
        return []
    seabed_m = now.scenario.ocean.terrain.height_at(np.array(bar.position_m))
    origin = np.add(bar.position_m, (0.0, 0.0, seabed_m))
    corners = origin + np.array(bar.pipe_m.points) @ frames.rotation_from_rpy_deg(bar.rpy_deg).T
    jaws = now.jaws(objective.arm)[0]
    points = [_nearest_between(start, end, jaws) for start, end in pairwise(corners)]
    return [min(points, key=lambda point: math.dist(point, jaws))]


def _nearest_between(start: Array, end: Array, point: Array) -> Array:
    line = end - start
    share = float((point - start) @ line) / max(float(line @ line), 1e-12)
    return start + min(max(share, 0.0), 1.0) * line


def _nearest_of_the_place(objective: Reach | Hold, now: Situation) -> Array:
    middle = now.point(objective.position_m, objective.of)
    if objective.spread_m is None:
        return middle
    return _nearest_between(middle - objective.spread_m, middle + objective.spread_m, now.plant.pose[0, :3])


def _hold(objective: Hold, progress: Progress, step_s: float) -> Status:
    """Judges the last `for_s`, so that a poor start never counts against a good stretch after it."""
    if not (progress.on_target or progress.gone):
        return "open"
    before_s, progress.gone = progress.gone, progress.gone + step_s
    since_s = max(progress.gone - objective.for_s, 0.0)
    lapses = progress.lapses_s = [lapse for lapse in progress.lapses_s if lapse[1] > since_s]
    if not progress.on_target:
        if lapses and lapses[-1][1] == before_s:
            lapses[-1][1] = progress.gone
        else:
            lapses.append([before_s, progress.gone])
    lapsed_s = sum(end_s - max(start_s, since_s) for start_s, end_s in lapses)
    progress.good = max(progress.gone - since_s - lapsed_s, 0.0)
    progress.credit = max(progress.credit, progress.good / objective.for_s)
    long_enough = progress.gone > objective.for_s - step_s / 2
    return "done" if long_enough and progress.good > objective.share * objective.for_s - step_s / 2 else "open"


def _is_met(objective: Objectives, now: Situation) -> bool:
    match objective:
        case Reach() | Hold():
            return _is_aligned(objective, now, _nearest_of_the_place(objective, now))
        case LookAt():
            return now.sees(now.point(objective.position_m, objective.of), objective)
        case Grasp():
            return any(
                thing == objective.object and objective.arm in (None, arm) for arm, thing in now.held(True).items()
            )
        case Place():
            return _is_placed(objective, now)
        case Turn():
            return abs(now.valve(objective.object)[0] - objective.to_deg) <= objective.tolerance_deg
        case Docking():
            return bool(now.tether.latched[0])
    return True


def _is_near(objective: Aligned | Place, offset: Array) -> bool:
    east, north, up = offset.tolist()
    return math.hypot(east, north) <= objective.radius_m and abs(up) <= (objective.height_m or objective.radius_m)


def _is_aligned(objective: Aligned, now: Situation, point: Array) -> bool:
    if not _is_near(objective, now.plant.pose[0, :3] - point):
        return False
    off_deg = 0.0 if objective.heading_deg is None else frames.compass_deg(now.yaw_rad()) - objective.heading_deg
    return abs((off_deg + 180) % 360 - 180) <= objective.heading_tolerance_deg


def _is_placed(objective: Place, now: Situation) -> bool:
    body = now.index(objective.object)
    if not _is_near(objective, now.plant.pose[body, :3] - now.point(objective.position_m, objective.of)):
        return False
    if objective.released and objective.object in now.held().values():
        return False
    along = now.rotation(body)[:, 0] @ frames.unit(objective.pointing) if objective.pointing else 1.0
    moving = now.velocity(body) - (now.velocity(now.index(objective.of)) if objective.of else 0.0)
    return bool(along > math.cos(math.radians(POINTS_WITHIN_DEG)) and np.linalg.norm(moving) < _AT_REST_M_S)


@lru_cache(maxsize=64)
def _legs(path_m: tuple[Vector, ...]) -> list[tuple[Array, Array, float, float]]:
    """The start, the direction, and the distances along the path at which each begins and ends."""
    ends = list(pairwise(np.array(path_m)))
    spans = pairwise(accumulate((math.dist(start, end) for start, end in ends), initial=0.0))
    return [(start, frames.unit(end - start), *span) for (start, end), span in zip(ends, spans, strict=True)]


def _on_path(path_m: tuple[Vector, ...], along_m: float) -> Array:
    start, direction, from_m, _ = next((leg for leg in _legs(path_m) if along_m <= leg[3]), _legs(path_m)[-1])
    return start + direction * (along_m - from_m)


def _follow(objective: Follow, progress: Progress, now: Situation, provided: bool) -> Status:
    """A mark goes along the path with the vehicle, never back, and never further at once than a cut corner."""
    here, legs = now.plant.pose[0, :3], _legs(objective.path_m)
    at_the_start = provided and _is_aligned(objective, now, legs[0][0])
    # A loop ends at its start: there, a vehicle that is with its mark is finishing, and one that is not starts anew.
    if at_the_start and not _is_aligned(objective, now, _on_path(objective.path_m, progress.gone)):
        _try_again(progress)
    if not (progress.gone or at_the_start):
        return "open"
    farthest_m, length_m, nearest = progress.gone + 3 * objective.radius_m, legs[-1][-1], []
    for start, direction, from_m, to_m in legs:
        if from_m < farthest_m and to_m >= progress.gone:
            along_m = min(max(from_m + float((here - start) @ direction), from_m, progress.gone), to_m, farthest_m)
            nearest.append((math.dist(here, start + direction * (along_m - from_m)), along_m))
    along_m = max(min(nearest)[1], 1e-9)
    progress.on_target = provided and _is_aligned(objective, now, _on_path(objective.path_m, along_m))
    progress.good, progress.gone = progress.good + (along_m - progress.gone) * progress.on_target, along_m
    progress.credit = max(progress.credit, progress.good / length_m)
    if along_m < length_m - min(_AT_THE_END_M + objective.radius_m / 2, length_m / 20):
        return "open"
    if progress.good >= objective.share * along_m - 1e-9:
        return "done"
    _try_again(progress)
    return "open"


def _try_again(progress: Progress) -> None:
    progress.good, progress.gone, progress.on_target = 0.0, 0.0, False
