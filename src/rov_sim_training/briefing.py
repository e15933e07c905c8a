"""An exercise's rules in words. They are made from its file, so that a briefing cannot leave one out."""

import math
from collections.abc import Iterator

from rov_sim_core import frames
from rov_sim_files.condition import Condition
from rov_sim_files.exercise import Limit, Rules
from rov_sim_files.objective import Aligned, Docking, Follow, Grasp, Hold, LookAt, Objectives, Place, Reach, Turn
from rov_sim_files.scenario import Scenario
from rov_sim_training.objectives import POINTS_WITHIN_DEG
from rov_sim_training.sight import FACE_ON_DEG, face_of
from rov_sim_training.situation import Situation

_MEASURES = {
    "depth_m": ("depth", " m"),
    "altitude_m": ("altitude", " m"),
    "speed_m_s": ("speed", " m/s"),
    "tilt_deg": ("tilt", "°"),
    "distance_m": ("distance", " m"),
    "impact_m_s": ("impact speed", " m/s"),
    "contact_n": ("contact force", " N"),
    "grip_load_n": ("force through the grip", " N"),
    "thrust": ("hardest thruster", " of full"),
    "autopilots": ("autopilots on", ""),
    "tension_n": ("tether tension", " N"),
    "tether_out_m": ("tether out", " m"),
    "turns": ("turns since the start", ""),
    "wraps": ("wraps", ""),
    "bend_radius_m": ("tether's bend radius", " m"),
    "valve_deg": ("angle", "°"),
    "valve_torque_n_m": ("torque", " N m"),
}
_STATES = {"held": "the vehicle", "parted": "the tether", "latched": "the vehicle"}
"""The quantities that are 0 or 1, and what each is said of."""


def rules_in_words(rules: Rules, scenario: Scenario) -> list[str]:
    """A line for the pass, then one for each objective and each limit. Faults are not told."""
    most_points = sum(objective.points for objective in rules.objectives)
    lines = [
        f"To pass: {rules.pass_percent:g} % of {most_points:g} points after penalties, within {rules.time_limit_s:g} s."
    ]
    if rules.ordered and any(objective.required for objective in rules.objectives):
        lines[0] += " Do every task that is not optional, in this order."
    elif any(objective.required for objective in rules.objectives):
        lines[0] += " Do every task that is not optional, in any order."
    for number, objective in enumerate(rules.objectives, 1):
        terms = ", ".join(_terms(objective, scenario, rules.show_marks and objective.required))
        lines.append(f"{number}. {objective.name} ({', '.join(_standing(rules, number))}): {terms}.")
    for limit in rules.limits:
        cost = "fail" if limit.penalty is None else f"-{limit.penalty:g} each time"
        lines.append(f"{limit.name} ({cost}): {_breach(limit, list(map(_bounds, limit.when)))}.")
    return lines


def why_broken(limit: Limit, now: Situation) -> str:
    """The limit, with what each of its quantities reads now."""
    return _breach(limit, [_bounds(condition, now.measure(condition)) for condition in limit.when])


def _standing(rules: Rules, number: int) -> Iterator[str]:
    objective, later = rules.objectives[number - 1], rules.objectives[number:]
    yield f"{objective.points:g} points"
    if not objective.required:
        yield "optional"
    if rules.ordered and objective.together and number > 1:
        yield f"opens with {number - 1}"
    required_later = [place for place, other in enumerate(later, number + 1) if other.required]
    if rules.ordered and required_later and not objective.required:
        yield f"before {required_later[-1]} is done"


def _terms(objective: Objectives, scenario: Scenario, marked: bool) -> Iterator[str]:
    match objective:
        case Reach() | Hold():
            yield _nearness(objective, _place(objective, marked))
        case Follow():
            yield f"{objective.share * 100:g} % of the way {_nearness(objective, 'the line')}"
        case LookAt():
            camera = f"the {objective.camera} camera's" if objective.camera else "the main camera's"
            yield f"lit and near the middle of {camera} picture, from within {objective.range_m:g} m"
            if face_of(objective, scenario) is not None:
                yield f"within {FACE_ON_DEG:g}° of face on"
        case Grasp():
            yield f"a firm grip on the {objective.object}" + (f" with the {objective.arm} arm" if objective.arm else "")
        case Place():
            yield f"the {objective.object} at rest {_nearness(objective, _place(objective, marked))}"
            if objective.pointing:
                yield f"lined up to {POINTS_WITHIN_DEG:g}°"
            if objective.released:
                yield "let go"
        case Turn():
            yield f"the {objective.object} at {objective.to_deg:g}° ±{objective.tolerance_deg:g}°"
        case Docking():
            yield "latched"
    if isinstance(objective, Aligned) and objective.heading_deg is not None:
        yield f"heading {objective.heading_deg:03g} ±{objective.heading_tolerance_deg:g}°"
    yield from map(_bounds, objective.provided)
    if isinstance(objective, Follow):
        yield "with a new try from its start"
    elif isinstance(objective, Hold):
        yield f"for {objective.share * 100:g} % of any {objective.for_s:g} s"
    elif objective.for_s:
        yield f"for {objective.for_s:g} s"
    if objective.within_s:
        yield f"done within {objective.within_s:g} s"


def _place(objective: Reach | Hold | Place, marked: bool) -> str:
    """It gives away no position that the navigation plot keeps back."""
    place = "the mark" if marked else "the place"
    if objective.of and not any(objective.position_m):
        place = f"the {objective.of}"
    if isinstance(objective, Place) or not (objective.spread_m and any(objective.spread_m)):
        return place
    east, north, _ = objective.spread_m
    bearing = f" on {round(frames.compass_deg(math.atan2(north, east))) % 180:03d}" if east or north else ""
    return f"a {2 * math.hypot(*objective.spread_m):g} m line{bearing} through {place}"


def _nearness(objective: Aligned | Place, place: str) -> str:
    height_m = objective.height_m or objective.radius_m
    return f"within {objective.radius_m:g} m of {place} and {height_m:g} m of its depth"


def _breach(limit: Limit, conditions: list[str]) -> str:
    terms = [" and ".join(conditions)] if conditions else []
    if limit.for_s:
        terms.append(f"for {limit.for_s:g} s in all")
    if limit.after:
        terms.append(f'from {limit.at_s:g} s after "{limit.after}"' if limit.at_s else f'after "{limit.after}"')
    elif limit.at_s:
        terms.append(f"from {limit.at_s:g} s on")
    if limit.until:
        terms.append(f'until "{limit.until}" is done')
    return ", ".join(terms)


def _bounds(condition: Condition, reading: float | None = None) -> str:
    if condition.quantity in _STATES:
        thing = f"the {condition.of}" if condition.of else _STATES[condition.quantity]
        if condition.quantity == "parted" and condition.of:
            thing += "'s tether"
        at_zero = condition.above is None or condition.above < 0
        return f"{thing} {'not ' if at_zero else ''}{condition.quantity}"
    name, unit = _MEASURES[condition.quantity]
    if condition.of:
        name = f"the {condition.of}'s {name}"
    if condition.point_m:
        east, north, up = condition.point_m
        name += f" from ({east:g} m east, {north:g} m north, {-up:zg} m deep)"
    if condition.above is None:
        bounds = f"under {condition.below:g}{unit}"
    elif condition.below is None:
        bounds = f"over {condition.above:g}{unit}"
    else:
        bounds = f"between {condition.above:g} and {condition.below:g}{unit}"
    return f"{name} {bounds}" if reading is None else f"{name} {round(reading, 2):zg}{unit} ({bounds})"
