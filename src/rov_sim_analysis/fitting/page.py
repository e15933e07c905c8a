"""Measured against simulated, as one page."""

import math
from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from plotly.graph_objects import Figure
from plotly.subplots import make_subplots

from rov_sim_analysis.embedding import embedded, page, table
from rov_sim_analysis.fitting.scoring import Runs
from rov_sim_analysis.fitting.summary import Rows
from rov_sim_core.arrays import Array

_COLORS = ("#1c2329", "#d9730d")
_PANELS = ("Surge, m/s", "Sway, m/s", "Heave, m/s", "Roll, rad/s", "Pitch, rad/s", "Yaw, rad/s")
_MOST_POINTS, _MOST_LOGS = 20_000, 12


def as_html(
    title: str, about: str, warnings: list[str], tables: list[Rows], runs: Sequence[Runs], names: tuple[str, str]
) -> str:
    """`names` are those of the log's line and of the other."""
    body = [table(rows[0], rows[1:]) for rows in tables]
    for index, one in enumerate(runs[:_MOST_LOGS]):
        body += [f"<h2>{escape(Path(one.track.label).absolute().name)}</h2>", embedded(_plots(one, names), not index)]
    more = f"<p>The first {_MOST_LOGS} logs are plotted.</p>" * (len(runs) > _MOST_LOGS)
    return page(title, about, warnings, "".join(body) + more)


def end_to_end(runs: Runs) -> Array:
    """Windows that do not overlap, as rows of time, pose and twist. Each starts on the log, and NaN parts them."""
    track, rows, free_from = runs.track, [], 0
    for start, samples, states in zip(runs.starts, runs.samples, runs.states, strict=True):
        if start >= free_from:
            begun = np.concatenate([[start * track.step_s], track.pose[start], track.twist[start]])
            rows += [begun[None], np.column_stack([samples * track.step_s, states]), np.full((1, 14), np.nan)]
            free_from = samples[-1]
    return np.vstack(rows)


def _plots(runs: Runs, names: tuple[str, str]) -> Figure:
    track = runs.track
    logged = np.column_stack([track.times_s, track.pose, np.where(track.measured, track.twist, np.nan)])
    logged[~track.sound] = np.nan
    cells = [[{}, {"rowspan": 4}], [{}, None], [{}, None], [{}, None], [{}, {"rowspan": 2}], [{}, None]]
    figure = make_subplots(
        6, 2, specs=cells, column_widths=[0.66, 0.34], vertical_spacing=0.055, horizontal_spacing=0.07
    )
    for name, color, rows in zip(names, _COLORS, (logged, end_to_end(runs)), strict=True):
        kept = np.isnan(rows[:, 0]) | (np.arange(len(rows)) % math.ceil(len(rows) / _MOST_POINTS) == 0)
        rows = (rows[kept] - [0, *track.pose[0, :2], *[0] * 11]).astype(np.float32)
        lines = [
            *((0, 8 + axis, axis + 1, 1) for axis in range(6)),
            *[(1, 2, 1, 2)] * bool(track.located[0]),
            *[(0, 3, 5, 2)] * bool(track.located[2]),
        ]
        for index, (across, up, row, column) in enumerate(lines):
            style = {
                "mode": "lines",
                "line": {"color": color, "width": 1.2},
                "legendgroup": color,
                "showlegend": not index,
            }
            figure.add_scatter(x=rows[:, across], y=rows[:, up], name=escape(name), **style, row=row, col=column)
    for row, title in enumerate(_PANELS, 1):
        figure.update_yaxes(title=title, title_standoff=4, row=row, col=1)
        figure.update_xaxes(matches="x", showticklabels=row == 6, title="time, s" * (row == 6), row=row, col=1)
    figure.update_xaxes(title="east of the start, m", row=1, col=2)
    figure.update_yaxes(title="north, m", title_standoff=4, scaleanchor="x2", row=1, col=2)
    figure.update_xaxes(title="time, s", matches="x", row=5, col=2)
    figure.update_yaxes(title="up, m", title_standoff=4, row=5, col=2)
    return figure.update_layout(
        template="plotly_white", height=900, margin={"t": 50}, legend={"orientation": "h", "y": 1.05}
    )
