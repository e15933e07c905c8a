"""The debrief as one page that loads nothing else."""

import base64
import shlex
from collections import ChainMap
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

from rov_sim_analysis.debrief import plots
from rov_sim_analysis.debrief.attempt import Attempt
from rov_sim_analysis.debrief.stills import Still
from rov_sim_analysis.embedding import embedded
from rov_sim_training.journal import Event

_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
_STYLE = """
body { font: 15px/1.45 sans-serif; margin: 2em auto; padding: 0 1.5em; max-width: 72em; color: #1c2329;
  overflow-wrap: anywhere }
h1 { margin: 1.2em 0 0 } h2 { margin: 1.4em 0 .4em; font-size: 1.2em } .quiet, th, figcaption { color: #56626c }
table { border-collapse: collapse; width: 100% } tr { border-bottom: 1px solid #e2e6ea } .even { table-layout: fixed }
td, th { text-align: left; vertical-align: top; padding: .25em .8em .25em 0; font-weight: normal; min-width: 5.5em }
.verdict { font-size: 1.25em; padding: .5em .8em; border-left: 6px solid; background: #f4f6f8 }
.passed, .objective { color: #19806b } .failed, .fault, .penalty { color: #b3261e } .contact { color: #a85400 }
.rewound { color: #8a959d } .pair { display: grid; grid-template-columns: 3fr 2fr; gap: 0 3em }
.stills { display: grid; grid-template-columns: repeat(auto-fill, minmax(16em, 1fr)); gap: .8em }
figure { margin: 0 } img { width: 100% } @media (max-width: 50em) { .pair { display: block } }
"""
_FIGURES = {
    "duration_s": ("Time", "{:.1f} s"),
    "rewinds": ("Rewinds", "{}"),
    "distance_m": ("Distance flown", "{:.1f} m"),
    "contacts": ("Contacts", "{}"),
    "hardest_contact_m_s": ("Hardest contact", "{:.2f} m/s"),
    "peak_tension_n": ("Peak tension", "{:.0f} N"),
    "least_bend_radius_m": ("Least bend radius", "{:.3g} m"),
    "turns": ("Turns at the end", "{:+z.1f}"),
    "most_turns": ("Most turns", "{:.1f}"),
    "most_wraps": ("Most wraps", "{:.0f}"),
    "saturated_s": ("Thrust at its limit", "{:.1f} s"),
    "sticks_used_percent": ("Sticks off center", "{:.0f} % of the time"),
    "stick_reversals_per_min": ("Stick reversals", "{:.1f} a minute"),
}
_STATUS = {"done": "done", "missed": "missed", "open": "not done", "waiting": "not reached"}


def as_html(attempts: Sequence[Attempt], stills: Sequence[Sequence[Still]]) -> str:
    labels = [f"{n}. {one.bag.trainee or one.bag.path.absolute().name}" for n, one in enumerate(attempts, 1)]
    several = len(attempts) > 1
    body = _comparison(attempts, labels) if several else ""
    for number, (attempt, own) in enumerate(zip(attempts, stills, strict=True), 1):
        body += _section(attempt, own, f"{number}. " * several)
    title = escape(", ".join(dict.fromkeys(attempt.title for attempt in attempts)))
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
        f'content="{_POLICY}"><title>Debrief: {title}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script>'
        f'{body}<p class="quiet">rov-sim is a practice trainer. This page certifies nothing.</p></html>'
    )


def verdict_of(attempt: Attempt) -> str:
    if not (score := attempt.score):
        return "No exercise was set"
    return f"{'Passed' if score['passed'] else 'Not passed'}: {score['reason']}"


def _comparison(attempts: Sequence[Attempt], labels: Sequence[str]) -> str:
    groups = []
    for attempt in attempts:
        score, result = attempt.score or {}, {"Exercise": attempt.title, "Result": verdict_of(attempt)}
        result |= {"Score": f"{score['percent']:g} %", "Penalties": str(len(score["penalties"]))} if score else {}
        result |= {"Flown by": attempt.bag.flown_by}
        result |= {"Taken over at": _seconds(attempt.start_s)} if attempt.start_s else {}
        objectives = {f"\N{BULLET} {one['name']}": _points(one) for one in score.get("objectives", ())}
        reactions = {f"Reaction to {one.fault.text}": _seconds(one.controls_s) for one in attempt.reactions()}
        groups.append((result, objectives, _figures(attempt), reactions))
    names = dict.fromkeys(name for alike in zip(*groups, strict=True) for group in alike for name in group)
    columns = [ChainMap(*own) for own in groups]
    table = _table(
        ["", *labels], (("", [name, *(column.get(name, "") for column in columns)]) for name in names), "even"
    )
    return f"<h1>Attempts side by side</h1>{table}{_plot(plots.side_by_side(attempts, labels))}"


def _section(attempt: Attempt, stills: Sequence[Still], number: str) -> str:
    bag, score = attempt.bag, attempt.score
    about = [bag.trainee, bag.path.absolute().name, f"{bag.name}, seed {bag.seed}", f"rov-sim {bag.rov_sim_version}"]
    notes = [f"Taken over at {attempt.start_s:g} s; the plots start there."] * bool(attempt.start_s)
    notes += [f"A {bag.flown_by} flew this."] * (bag.flown_by in ("demonstration", "script"))
    notes += ["The bag is cut off before the session's end."] * (not attempt.complete) + [attempt.error or ""]
    parts = [
        _text("h1", number + attempt.title),
        _text("p", " \N{MIDDLE DOT} ".join(filter(None, about)), "quiet"),
        _text(
            "p", verdict_of(attempt), "verdict " + ("quiet" if not score else "passed" if score["passed"] else "failed")
        ),
        *(_text("p", note, "failed") for note in notes if note),
        f'<div class="pair"><div>{_score(score) if score else ""}{_reactions(attempt)}</div><div><h2>Figures</h2>',
        _table([], (("", row) for row in _figures(attempt).items())) + "</div></div>",
        _timeline(attempt),
        f"<h2>Track and tether</h2>{_plot(plots.track_in_3d(attempt))}",
        f"<h2>Through the dive</h2>{_plot(plots.strips(attempt))}",
    ]
    if stills:
        parts += ['<h2>The pilot\'s camera</h2><div class="stills">', *map(_still, stills), "</div>"]
    return "".join(parts)


def _score(score: dict[str, Any]) -> str:
    rows = [
        (
            "",
            [
                one["name"] + " (optional)" * (not one["required"]),
                _STATUS[one["status"]],
                _seconds(one["time_s"], ""),
                _points(one),
            ],
        )
        for one in score["objectives"]
    ]
    rows += [
        (
            "penalty",
            [
                ": ".join(filter(None, [one["name"], one.get("why")])),
                "penalty",
                _seconds(one["time_s"]),
                f"{-one['points']:g}",
            ],
        )
        for one in score["penalties"]
    ]
    rows.append(("", ["In all", f"{score['percent']:g} %", "", _points(score)]))
    return "<h2>Score</h2>" + _table(["Objective", "", "At", "Points"], rows)


def _reactions(attempt: Attempt) -> str:
    rows = [
        (
            "",
            [
                one.fault.text,
                _seconds(one.fault.time_s),
                _seconds(one.controls_s),
                _seconds(one.called_s, "not marked"),
            ],
        )
        for one in attempt.reactions()
    ]
    return "<h2>Faults and reactions</h2>" + _table(["Fault", "At", "Sticks moved", "Called"], rows) if rows else ""


def _timeline(attempt: Attempt) -> str:
    rows = [_event_row(event, "") for event in attempt.events if event.time_s < attempt.start_s]
    for flight, (stretch, (first_s, _)) in enumerate(zip(attempt.stretches, attempt.spans_s, strict=True)):
        if flight:
            left_s = attempt.spans_s[flight - 1][1]
            rows.append(("", [_seconds(left_s), "rewind", f"Flown again from {first_s:.1f} s", ""]))
        rows += [
            _event_row(event, "" if attempt.keeps(flight, event) else f" (take {stretch.take})")
            for event in stretch.events
        ]
    command = f"rov-sim replay {shlex.quote(str(attempt.bag.path))} --take-over SECONDS"
    greyed = " What is grey was rewound: add --take N for it." * (len(attempt.stretches) > 1)
    advice = f'<p class="quiet">To fly on from any of these: {_text("code", command)}.{greyed}</p>'
    return "<h2>Timeline</h2>" + (_table(["At", "Kind", "Event", ""], rows) if rows else "<p>No events.</p>") + advice


def _event_row(event: Event, rewound: str) -> tuple[str, list[str]]:
    value = f"{event.value:.2f} m/s" if event.kind == "contact" else f"{event.value:+g} points" if event.value else ""
    return "rewound" if rewound else event.kind, [_seconds(event.time_s), event.kind, event.text + rewound, value]


def _still(still: Still) -> str:
    event, source = still.scene.event, base64.b64encode(still.jpeg).decode()
    caption = _seconds(still.scene.time_s) + (f": {event.text}" if event else "")
    return f'<figure><img alt="" src="data:image/jpeg;base64,{source}">{_text("figcaption", caption)}</figure>'


def _figures(attempt: Attempt) -> dict[str, str]:
    figures = attempt.figures()
    return {label: form.format(figures[key]) for key, (label, form) in _FIGURES.items() if figures[key] is not None}


def _points(scored: dict[str, Any]) -> str:
    return f"{scored['points']:g} of {scored['most_points']:g}"


def _seconds(time_s: float | None, otherwise: str = "none") -> str:
    return otherwise if time_s is None else f"{time_s:.1f} s"


def _text(tag: str, text: str, style: str = "") -> str:
    """Every word from a bag or a user goes through here."""
    return f'<{tag} class="{escape(style)}">{escape(text)}</{tag}>' if style else f"<{tag}>{escape(text)}</{tag}>"


def _table(heads: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], style: str = "") -> str:
    head = f"<tr>{''.join(_text('th', one) for one in heads)}</tr>" if heads else ""
    body = (f'<tr class="{escape(own)}">{"".join(_text("td", cell) for cell in cells)}</tr>' for own, cells in rows)
    return f'<table class="{style}">{head}{"".join(body)}</table>'


def _plot(figure: Figure) -> str:
    return embedded(figure, with_library=False)
