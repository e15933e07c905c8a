"""Scores an exercise from the ground truth, whoever is flying."""

from dataclasses import dataclass, field

from rov_sim_files.condition import Trigger
from rov_sim_files.exercise import Rules
from rov_sim_training.briefing import why_broken
from rov_sim_training.journal import Journal
from rov_sim_training.objectives import Progress, Status, advance
from rov_sim_training.situation import Situation

UNFINISHED = "it is not finished"
_REARMS_AFTER_S = 1.0


@dataclass(frozen=True)
class ObjectiveScore:
    name: str
    status: Status
    required: bool
    points: float
    most_points: float
    time_s: float | None
    """When it was done or missed."""


@dataclass(frozen=True)
class Penalty:
    name: str
    points: float
    time_s: float
    why: str = ""
    """What was measured, beside the limit."""


@dataclass(frozen=True)
class Score:
    finished: bool
    passed: bool
    reason: str
    percent: float
    points: float
    most_points: float
    time_s: float
    objectives: tuple[ObjectiveScore, ...]
    penalties: tuple[Penalty, ...]
    why_failed: str = ""
    """After an automatic fail: what was measured, beside the limit."""


@dataclass
class Watch:
    """On one limit."""

    broken_s: float = 0.0
    """In all, since it was last charged."""
    kept_s: float = 0.0
    charged: bool = False


@dataclass
class Card:
    """The referee's state."""

    progress: list[Progress]
    watches: list[Watch]
    penalties: list[Penalty] = field(default_factory=list)
    time_s: float = 0.0
    result: tuple[bool, str] | None = None
    why_failed: str = ""


class Referee:
    def __init__(self, rules: Rules) -> None:
        self.rules, self._indices = rules, {name: index for index, name in enumerate(rules.objective_names)}
        self._most_points = sum(objective.points for objective in rules.objectives)
        self.card = Card([Progress() for _ in rules.objectives], [Watch() for _ in rules.limits])
        self._open_next(0.0)

    def progress_of(self, name: str) -> Progress:
        return self.card.progress[self._indices[name]]

    def done_s(self, name: str) -> float | None:
        progress = self.progress_of(name)
        return progress.closed_s if progress.status == "done" else None

    def judge(self, now: Situation, journal: Journal) -> None:
        card = self.card
        if card.result:
            return
        card.time_s = now.time_s
        failure = self._watch_limits(now, journal) or self._follow_objectives(now, journal)
        out_of_time = now.time_s > self.rules.time_limit_s - now.scenario.step_s / 2
        if failure or out_of_time or self._is_over():
            card.result = (False, failure) if failure else self._verdict()
            journal.add(now.time_s, "result", f"{'Passed' if card.result[0] else 'Failed'}: {card.result[1]}")

    def score(self) -> Score:
        card, (passed, reason) = self.card, self.card.result or (False, UNFINISHED)
        objectives = tuple(
            ObjectiveScore(
                *(objective.name, progress.status, objective.required),
                *(round(objective.points * progress.credit, 2), objective.points),
                progress.closed_s if progress.status in ("done", "missed") else None,
            )
            for objective, progress in zip(self.rules.objectives, card.progress, strict=True)
        )
        points = self._points()
        totals = round(100 * points / self._most_points, 1), round(points, 2), self._most_points, card.time_s
        return Score(
            card.result is not None, passed, reason, *totals, objectives, tuple(card.penalties), card.why_failed
        )

    def _points(self) -> float:
        won = sum(one.points * own.credit for one, own in zip(self.rules.objectives, self.card.progress, strict=True))
        return max(won - sum(penalty.points for penalty in self.card.penalties), 0.0)

    def _watch_limits(self, now: Situation, journal: Journal) -> str | None:
        """Returns the cause of an automatic fail."""
        step_s = now.scenario.step_s
        for limit, watch in zip(self.rules.limits, self.card.watches, strict=True):
            if not is_triggered(limit, now, self) or (limit.until and self.done_s(limit.until) is not None):
                watch.kept_s = min(watch.kept_s + step_s, _REARMS_AFTER_S)
                watch.charged &= watch.kept_s < _REARMS_AFTER_S
                continue
            watch.kept_s = 0.0
            if watch.charged:
                continue
            watch.broken_s += step_s
            if watch.broken_s > limit.for_s - step_s / 2:
                if limit.penalty is None:
                    self.card.why_failed = why_broken(limit, now)
                    return limit.name
                watch.broken_s, watch.charged = 0.0, True
                self.card.penalties.append(Penalty(limit.name, limit.penalty, now.time_s, why_broken(limit, now)))
                journal.add(now.time_s, "penalty", limit.name, -limit.penalty)
        return None

    def _follow_objectives(self, now: Situation, journal: Journal) -> str | None:
        """Returns the cause, if one that is required has been missed."""
        closed = False
        for objective, progress in zip(self.rules.objectives, self.card.progress, strict=True):
            if progress.status != "open":
                continue
            progress.status = advance(objective, progress, now)
            late = objective.within_s and now.time_s - progress.opened_s > objective.within_s - now.scenario.step_s / 2
            if progress.status == "open" and not late:
                continue
            closed, progress.closed_s = True, now.time_s
            if progress.status == "done":
                progress.credit, text = 1.0, f"Done: {objective.name}"
            else:
                progress.status, text = "missed", f"Missed: {objective.name} (not done within {objective.within_s:g} s)"
            journal.add(now.time_s, "objective", text, round(objective.points * progress.credit, 2))
            if progress.status == "missed" and objective.required:
                return text.replace("Missed:", "missed", 1)
        if closed:
            self._open_next(now.time_s)
        return None

    def _open_next(self, time_s: float) -> None:
        blocked = waited_for = False
        for objective, progress in zip(self.rules.objectives, self.card.progress, strict=True):
            blocked = blocked if objective.together else waited_for
            if progress.status == "waiting" and not (blocked and self.rules.ordered):
                progress.status, progress.opened_s = "open", time_s
            waited_for |= objective.required and progress.status != "done"

    def _is_over(self) -> bool:
        """In order, an objective that is not required can be passed by, unless it comes after all that are."""
        passed_by = False
        for objective, progress in zip(self.rules.objectives[::-1], self.card.progress[::-1], strict=True):
            if progress.status in ("waiting", "open") and (objective.required or not passed_by):
                return False
            passed_by |= objective.required and self.rules.ordered
        return True

    def _verdict(self) -> tuple[bool, str]:
        for objective, progress in zip(self.rules.objectives, self.card.progress, strict=True):
            if objective.required and progress.status != "done":
                return False, f"time ran out before: {objective.name}"
        percent, mark = round(100 * self._points() / self._most_points, 1), self.rules.pass_percent
        return percent >= mark, f"{percent:g} % against a pass mark of {mark:g} %"


def is_triggered(trigger: Trigger, now: Situation, referee: Referee | None) -> bool:
    since_s = referee.done_s(trigger.after) if referee and trigger.after else 0.0
    return since_s is not None and now.time_s >= since_s + trigger.at_s - 1e-9 and now.meets(trigger.when)
