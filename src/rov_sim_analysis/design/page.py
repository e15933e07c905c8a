"""Layouts side by side, as one page that loads nothing else."""

import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

import numpy as np
from plotly.graph_objects import Bar, Figure, Scatter
from plotly.subplots import make_subplots

from rov_sim_analysis.design.drawing import SIDE_PX, plan_and_side
from rov_sim_analysis.design.study import Study
from rov_sim_analysis.design.summary import Rows, amount, sections
from rov_sim_analysis.design.trim import HEELS_DEG
from rov_sim_analysis.pages import COLORS, render
from rov_sim_messages.signals import AXES

MOST_LAYOUTS = len(COLORS)


def as_html(studies: list[Study]) -> str:
    labels = _labels([study.layout.label for study in studies])
    columns = [sections(study.figures) | {"Parts": _parts(study)} for study in studies]
    labelled = zip(labels, studies, strict=True)
    return render(
        "design.html",
        title="Design report",
        warnings=[f"{label}: {text}" for label, study in labelled for text in study.figures["warnings"]],
        labels=labels,
        colors=COLORS,
        drawings=[plan_and_side(study.layout.vehicle, study.trim) for study in studies],
        side_px=SIDE_PX,
        sections={heading: _side_by_side([column[heading] for column in columns]) for heading in columns[0]},
        figure=_plots(studies, labels),
    )


def _labels(paths: list[str]) -> list[str]:
    """The files' names, where they tell them apart."""
    names = [Path(path).name for path in paths]
    return [name if names.count(name) == 1 else path for name, path in zip(names, paths, strict=True)]


def _side_by_side(columns: list[Rows]) -> dict[str, list[str]]:
    rows = {name: [column.get(name, "") for column in columns] for named in columns for name in named}
    return {name: cells for name, cells in rows.items() if any(cells)}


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
        for index, trace in enumerate(_traces(study, color)):
            trace.update(name=escape(label), legendgroup=color, showlegend=index == 3)
            figure.add_trace(trace, 1 + index // 3, 1 + index % 3)
    for index, (_, across, up) in enumerate(panels):
        figure.update_xaxes(title=across, row=1 + index // 3, col=1 + index % 3)
        figure.update_yaxes(title=up, title_standoff=4, row=1 + index // 3, col=1 + index % 3)
    return figure.update_layout(template="plotly_white", height=1050, legend={"orientation": "h", "y": 1.07})


def _traces(study: Study, color: str) -> Iterator[Scatter | Bar]:
    """One for each panel."""
    line = {"mode": "lines", "line_color": color}
    for axis in AXES[:3]:
        if trial := study.trials.get(axis):
            yield Scatter(x=np.arange(len(trial.speeds)) * trial.step_s, y=trial.speeds, **line)
        else:
            yield Scatter(x=[0], y=[0], **line)
    for roll_or_pitch in (0, 1):
        yield Scatter(x=HEELS_DEG, y=study.trim.righting_n_m(roll_or_pitch), **line)
    current = study.figures["strongest_current_m_s"]
    yield Bar(x=list(current), y=list(current.values()), marker_color=color)
    for axes in (AXES[:3], AXES[3:]):
        yield Bar(x=axes, y=[min(study.figures["authority"][axis].values()) for axis in axes], marker_color=color)
    losses = [loss["authority_left"] for loss in study.figures["thruster_loss"].values()]
    left = [100 * min((loss.get(axis, math.nan) for loss in losses), default=0) for axis in AXES]
    yield Bar(x=AXES, y=left, marker_color=color)
