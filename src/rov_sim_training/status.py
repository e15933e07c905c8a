"""How a dive stands, as plain data for the console and the instructor's station."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from rov_sim_files.fault import Fault
from rov_sim_files.fields import ORIGIN
from rov_sim_messages.inputs import FaultOrder
from rov_sim_training.director import Director
from rov_sim_training.faults import FaultBoard
from rov_sim_training.journal import Event

_FIGURES = (
    *("contacts", "hardest_contact_m_s", "peak_tension_n", "least_bend_radius_m"),
    *("turns", "most_turns", "most_wraps", "saturated_s"),
)
_MOST_EVENTS = 80


def for_the_trainee(director: Director) -> dict[str, Any]:
    """Nothing in it tells of a fault."""
    now, referee = director.now, director.referee
    figures = {key: getattr(director.journal, key) for key in _FIGURES}
    status: dict[str, Any] = {"figures": figures, "holding": director.journal.holding}
    if referee is None:
        return status
    rules, score = referee.rules, referee.score()
    shown = vars(score) | {"penalties": list(map(vars, score.penalties)), "objectives": []}
    for objective, progress, own in zip(rules.objectives, referee.card.progress, score.objectives, strict=True):
        is_open = progress.status == "open" and not score.finished
        places = objective.marks(progress, now) if is_open and objective.required and rules.show_marks else []
        way = objective.from_the_jaws(places[0], now) if places else None
        left_s = objective.within_s and objective.within_s + progress.opened_s - now.time_s
        shown["objectives"].append(
            vars(own)
            | {"gone": round(objective.share_gone(progress), 3), "on_target": progress.on_target}
            | {"marks_m": [place.round(2).tolist() for place in places], "left_s": left_s if is_open else None}
            | {"from_jaws_m": None if way is None else way.round(2).tolist()}
        )
    bumped_s = max(director.journal.touched_s.values(), default=None)
    status |= {"score": shown, "rules": director.rules_in_words, "bumped_s": bumped_s}
    return status | rules.model_dump(include={"title", "briefing", "time_limit_s", "pass_percent"})


def for_the_instructor(director: Director, orders: Sequence[FaultOrder], notes: Sequence[Event]) -> dict[str, Any]:
    """`orders` are those that wait for the next tick, and `notes` the instructor's own events."""
    board = director.board.after(orders)
    events = sorted([*director.journal.events[-_MOST_EVENTS:], *notes], key=lambda one: one.time_s)
    faults = [_row(one.fault, f"on since {one.since_s:.1f} s") for one in board.active]
    faults += [_row(fault, _waits_for(fault)) for fault in board.waiting]
    return {"faults": faults, "sea_changes": _changes_to_the_sea(board), "events": list(map(asdict, events))}


def _row(fault: Fault, state: str) -> dict[str, Any]:
    """To clear `which` clears this row and no other."""
    which = fault.model_dump(mode="json", exclude_defaults=True) | {"exactly": True}
    return {"which": which, "label": fault.label, "state": state}


def _changes_to_the_sea(board: FaultBoard) -> dict[str, Any]:
    """The current that has been added so far, and what is set: on now, or as soon as the clock runs."""
    at_once = [fault for fault in board.waiting if not (fault.at_s or fault.after or fault.when)]
    latest = {fault.type: fault for fault in (*(one.fault for one in board.active), *at_once)}
    return {
        "added_current_m_s": board.added_current_m_s or ORIGIN,
        "set_current_m_s": latest["current"].current_m_s if "current" in latest else ORIGIN,
        "set_visibility_m": latest["visibility"].visibility_m if "visibility" in latest else None,
    }


def _waits_for(fault: Fault) -> str:
    waits = [f"time {fault.at_s:g} s"] * bool(fault.at_s) + [f"after: {fault.after}"] * bool(fault.after)
    for one in fault.when:
        bounds = [f"{word} {bound:g}" for word in ("above", "below") if (bound := getattr(one, word)) is not None]
        waits.append(f"{one.quantity} {' and '.join(bounds)}")
    return f"waits for {' '.join(waits) or 'the clock to run'}"
