"""The briefing, the objectives and the result, over the pilot's camera."""

import math
import textwrap
import time

from rov_sim_core import frames
from rov_sim_messages.session_status import ObjectiveStatus, ScoreStatus
from rov_sim_viz.console.drawing import ALARM, CAUTION, DIM, GROUND, KEY, ON, RULE, TEXT, Ink, Pen
from rov_sim_viz.console.telemetry import Telemetry
from rov_sim_viz.exercise_text import briefing_lines, clock, headline, result_lines

_LEFT, _TOP, _WIDTH, _LINE = 8.0, 176.0, 176.0, 13.0
_LETTERS, _MOST_OBJECTIVES, _PENALTY_SHOWN_S = 27, 5, 5.0
_CARD_LETTERS, _CARD_LINES, _PAGE_SHOWN_S = 116, 29, 20.0
_INKS = {"waiting": DIM, "open": TEXT, "done": ON, "missed": ALARM}


def draw_exercise(pen: Pen, telemetry: Telemetry, replay: bool) -> None:
    status = telemetry.world.status
    score = status.score
    briefs = status.hold == "briefing" and not replay
    if score and not (briefs or score.finished):
        _objectives(pen, telemetry, score)
    if holding := ", ".join(f"{arm} holds {thing}" for arm, thing in status.holding.items()):
        pen.paragraph(holding[:60].upper(), pen.width / 2, pen.height - 112, pen.width - 380, 16, GROUND, ON)
    if shown := headline(status, replay):
        ink = TEXT
        if score and score.finished and not briefs:
            ink = ON if score.passed else ALARM
        _card(pen, *shown, ink, briefing_lines(status) if briefs else result_lines(status))


def _objectives(pen: Pen, telemetry: Telemetry, score: ScoreStatus) -> None:
    objectives = score.objectives
    first_open = next((index for index, objective in enumerate(objectives) if objective.status == "open"), math.inf)
    first = int(max(min(first_open - 1, len(objectives) - _MOST_OBJECTIVES), 0))
    rows = [(objective, _lines(objective, telemetry)) for objective in objectives[first : first + _MOST_OBJECTIVES]]
    height = sum(_LINE * len(lines) + _gap_below(objective) for objective, lines in rows)
    pen.veil(_LEFT, _TOP, _WIDTH, height + 28)
    pen.text(f"SCORE {score.percent:.0f} %", _LEFT + 8, _TOP + 7, 17)
    left_s = telemetry.world.status.time_limit_s - score.time_s
    pen.text(f"{clock(left_s)} left", _LEFT + _WIDTH - 8, _TOP + 7, 17, CAUTION if left_s < 60 else DIM, "topright")
    y = _TOP + 26
    for objective, lines in rows:
        pen.circle(_INKS[objective.status], _LEFT + 12, y + 5, 3.5, filled=objective.status in ("done", "missed"))
        for line, ink in lines:
            pen.text(line, _LEFT + 22, y, 15, ink)
            y += _LINE
        if objective.status == "open":
            pen.box(RULE, _LEFT + 22, y, _WIDTH - 30, 3)
            pen.box(ON if objective.on_target else CAUTION, _LEFT + 22, y, (_WIDTH - 30) * objective.gone, 3)
        y += _gap_below(objective)
    for penalty in score.penalties[-1:]:
        if telemetry.time_s < penalty.time_s + _PENALTY_SHOWN_S:
            text = f"{penalty.name}: -{penalty.points:g}"
            pen.paragraph(text, pen.width / 2, pen.height - 140, pen.width - 380, 19, GROUND, CAUTION)


def _lines(objective: ObjectiveStatus, telemetry: Telemetry) -> list[tuple[str, Ink]]:
    name = textwrap.wrap(objective.name, _LETTERS, max_lines=2, placeholder="...")
    lines = [(line, _INKS[objective.status]) for line in name]
    if hint := _guidance(objective, telemetry):
        lines.append((hint, KEY))
    return lines


def _gap_below(objective: ObjectiveStatus) -> float:
    return 8 if objective.status == "open" else 4


def _guidance(objective: ObjectiveStatus, telemetry: Telemetry) -> str:
    """The way to its mark: for an arm's task from the jaws, and otherwise from where the vehicle believes it is."""
    parts, marks_m = [], objective.marks_m
    if way := objective.from_jaws_m:
        east, north, up = way
        parts = [f"jaws {_way(east, north)}", f"{abs(up):.1f} {'up' if up > 0 else 'down'}"]
    elif marks_m:
        if telemetry.knows("position"):
            ahead = marks_m[1] if objective.gone and len(marks_m) > 1 else marks_m[0]
            east, north, _ = ahead - telemetry.pose[:3]
            parts.append(_way(east, north))
        parts.append(f"{-marks_m[0][2]:.1f} deep")
    if objective.left_s is not None and objective.left_s < 30:
        parts[1:] = [f"{clock(objective.left_s)} left"]
    return ", ".join(parts)


def _way(east: float, north: float) -> str:
    return f"{math.hypot(east, north):.1f} m on {round(frames.compass_deg(math.atan2(north, east))) % 360:03d}"


def _card(pen: Pen, title: str, advice: str, ink: Ink, paragraphs: list[str]) -> None:
    """What does not fit is shown a page at a time, by the wall's clock: the dive's stands still."""
    lines = []
    for text in paragraphs:
        lines += textwrap.wrap(text, _CARD_LETTERS, subsequent_indent="    ") or [""]
    pages = math.ceil(len(lines) / _CARD_LINES)
    if pages > 1:
        page = int(time.monotonic() / _PAGE_SHOWN_S) % pages
        lines = lines[page * _CARD_LINES :][:_CARD_LINES]
        advice += f" (page {page + 1} of {pages})"
    advised = textwrap.wrap(advice, 80 if lines else 48)
    width = max([340.0, *(pen.span(line, 16) + 32 for line in lines), *(pen.span(line, 18) + 32 for line in advised)])
    height = (62 if lines else 52) + 14 * len(lines) + 18 * len(advised)
    middle = pen.width / 2
    top = (pen.height - height) / 2 - 20
    pen.veil(middle - width / 2, top, width, height, 245)
    pen.text(textwrap.shorten(title, 40, placeholder="...") or title[:40], middle, top + 24, 28, ink, "center")
    for row, line in enumerate(lines):
        pen.text(line, middle - width / 2 + 16, top + 46 + 14 * row, 16)
    for row, line in enumerate(advised):
        pen.text(line, middle, top + height - 18 * (len(advised) - row), 18, KEY, "center")
