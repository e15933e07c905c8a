"""Layouts side by side, as one page that loads nothing else."""

import math
from html import escape
from pathlib import Path

import numpy as np
from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from rov_sim_analysis.design.drawing import plan_and_side
from rov_sim_analysis.design.study import Study
from rov_sim_analysis.design.summary import amount, sections
from rov_sim_analysis.design.trim import HEELS_DEG
from rov_sim_analysis.embedding import embedded
from rov_sim_messages.signals import AXES

COLORS = ("#1f6fb2", "#d9730d", "#19806b", "#a23b9c", "#b3261e", "#6b6b6b")
MOST_LAYOUTS = len(COLORS)
_STYLE = """
body { font: 15px/1.45 sans-serif; margin: 2em auto; padding: 0 1.5em; max-width: 84em; color: #1c2329 }
table { border-collapse: collapse; width: 100%; table-layout: fixed }
td, th { text-align: left; vertical-align: top; padding: .3em .8em .3em 0; overflow-wrap: anywhere }
tr { border-bottom: 1px solid #e2e6ea }
th { font-weight: normal; color: #56626c } thead th { font-weight: bold; font-size: 1.1em }
thead th:first-child { width: 16em }
th[colspan] { font-weight: bold; font-size: 1.15em; color: inherit; padding-top: 1.2em }
svg.view { width: 100%; max-width: 30em } p.method { color: #56626c } li { color: #8a4b00 }
"""
_METHOD = (
    "Trim is for the vehicle under water, with its arms stowed. Speeds are flown at full stick, with the autopilots "
    "holding the other axes. Authority is at the bollard, with the other controlled axes held at zero. "
    "In the drawings, a ring is the center of buoyancy, a dot the center of gravity, and an arrow a thruster."
)


def as_html(studies: list[Study]) -> str:
    short = [Path(one.layout.label).name for one in studies]
    labels = [
        escape(name if short.count(name) == 1 else one.layout.label) for name, one in zip(short, studies, strict=True)
    ]
    heads = "".join(f'<th style="color: {color}">{label}</th>' for label, color in zip(labels, COLORS, strict=False))
    rows = [_row("", [plan_and_side(one.layout.vehicle, one.trim) for one in studies])]
    tables = [sections(one.figures) | {"Parts": _parts(one)} for one in studies]
    for title in tables[0]:
        names = [
            name
            for name in dict.fromkeys(n for own in tables for n in own[title])
            if any(own[title].get(name) for own in tables)
        ]
        rows += [f'<tr><th colspan="{len(studies) + 1}">{title}</th></tr>'] if names else []
        rows += [_row(escape(name), [escape(own[title].get(name, "")) for own in tables]) for name in names]
    warnings = "".join(
        f"<li>{label}: {escape(text)}</li>"
        for label, one in zip(labels, studies, strict=True)
        for text in one.figures["warnings"]
    )
    plots = embedded(_plots(studies, labels))
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Design: {", ".join(labels)}</title>'
        f"<style>{_STYLE}</style>"
        f'<h1>Design report</h1><p class="method">{_METHOD}</p><ul>{warnings}</ul>'
        f"<table><thead><tr><th></th>{heads}</tr></thead>{''.join(rows)}</table>{plots}"
    )


def _row(name: str, cells: list[str]) -> str:
    return f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _parts(study: Study) -> dict[str, str]:
    return {
        part["name"]: f"{amount(part['mass_kg'], 'kg')}, buoyancy {amount(part['buoyancy_n'], 'N')}"
        for part in study.figures["parts"]
    }


def _plots(studies: list[Study], labels: list[str]) -> Figure:
    panels = [
        *((f"Run up and stop: {axis}", "time, s", "m/s") for axis in AXES[:3]),
        ("Righting moment in roll", "roll from level, deg", "N m"),
        ("Righting moment in pitch", "pitch from level, nose down, deg", "N m"),
        ("Strongest current held", "", "m/s"),
        ("Force, in the weaker sense", "", "N"),
        ("Moment, in the weaker sense", "", "N m"),
        ("Left after the worst thruster loss", "", "% of authority"),
    ]
    figure = make_subplots(3, 3, subplot_titles=[title for title, _, _ in panels], vertical_spacing=0.12)
    for study, label, color in zip(studies, labels, COLORS, strict=False):
        figures, line = study.figures, {"mode": "lines", "line_color": color}
        weaker = [min(figures["authority"][axis].values()) for axis in AXES]
        left = [
            100
            * min((loss["authority_left"].get(axis, math.nan) for loss in figures["thruster_loss"].values()), default=0)
            for axis in AXES
        ]
        runs = [study.trials.get(axis) for axis in AXES[:3]]
        current = figures["strongest_current_m_s"]
        traces = [
            *(
                Scatter(x=np.arange(len(run.speeds)) * run.step_s, y=run.speeds, **line)
                if run
                else Scatter(x=[0], y=[0], **line)
                for run in runs
            ),
            *(Scatter(x=HEELS_DEG, y=study.trim.righting_n_m(axis), **line) for axis in (0, 1)),
            *(
                Bar(x=list(x), y=list(y), marker_color=color)
                for x, y in ((current, current.values()), (AXES[:3], weaker[:3]), (AXES[3:], weaker[3:]), (AXES, left))
            ),
        ]
        for index, trace in enumerate(traces):
            figure.add_trace(
                trace.update(name=label, legendgroup=color, showlegend=index == 3), 1 + index // 3, 1 + index % 3
            )
    for index, (_, across, up) in enumerate(panels):
        figure.update_xaxes(title=across, row=1 + index // 3, col=1 + index % 3)
        figure.update_yaxes(title=up, title_standoff=4, row=1 + index // 3, col=1 + index % 3)
    return figure.update_layout(template="plotly_white", height=1050, legend={"orientation": "h", "y": 1.07})
