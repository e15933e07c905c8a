"""A cable's shape and tension, as one page that loads nothing else."""

import html

import numpy as np
from plotly.graph_objects import Scatter
from plotly.subplots import make_subplots

from rov_sim_analysis.cable_study import CableStudy
from rov_sim_analysis.embedding import embedded

_START, _END, _SHAPE = "#1f6fb2", "#d9730d", "#19806b"
_MOST_POINTS = 4000


def as_html(result: CableStudy, title: str) -> str:
    titles = ("From the side", "From above", "Tension at the ends", "Tension along the line, over the run")
    figure, origin = make_subplots(2, 2, subplot_titles=titles, vertical_spacing=0.14), result.shapes[0][1][0, :2]
    spread = np.vstack([nodes[:, :2] - origin for _, nodes in result.shapes])
    heading = spread[np.argmax(np.linalg.norm(spread, axis=1))] + [1e-9, 0]
    for index, (time_s, nodes) in enumerate(result.shapes):
        points = np.insert(nodes, np.flatnonzero(np.diff(nodes[:, 5])) + 1, np.nan, axis=0)  # a gap at a break
        style = {"mode": "lines", "name": f"{time_s:g} s" if index else "at rest", "showlegend": index == 0}
        style["line"] = {"color": _SHAPE, "width": 1 if index else 3}
        figure.add_trace(
            Scatter(x=(points[:, :2] - origin) @ heading / np.linalg.norm(heading), y=points[:, 2], **style), 1, 1
        )
        figure.add_trace(Scatter(x=points[:, 0], y=points[:, 1], **(style | {"showlegend": False})), 1, 2)
    heights = np.concatenate([nodes[:, 2] for _, nodes in result.shapes])
    for level, name in (
        (0.0, "surface"),
        (result.cable.ocean.terrain.height_at(result.shapes[0][1][-1, :3]), "seabed"),
    ):
        if np.abs(heights - level).min() < 0.15 * result.cable.length_m:
            figure.add_hline(level, line={"color": "grey", "dash": "dot"}, annotation_text=name, row=1, col=1)
    for column, name, color in ((1, "start", _START), (2, "end", _END)):
        rows = _extremes(result.table[:, column])
        figure.add_trace(
            Scatter(x=result.table[rows, 0], y=result.table[rows, column], name=name, line_color=color, mode="lines"),
            2,
            1,
        )
    for name, values, fill in (("least", result.least_tension_n, None), ("peak", result.peak_tension_n, "tonexty")):
        figure.add_trace(
            Scatter(
                x=result.along_m, y=values, name=name, fill=fill, line_color="#777", mode="lines", showlegend=False
            ),
            2,
            2,
        )
    labels = (("from the start, m", "up, m"), ("east, m", "north, m"), ("time, s", "N"), ("from the start, m", "N"))
    for index, (across, up) in enumerate(labels):
        figure.update_xaxes(title=across, row=1 + index // 2, col=1 + index % 2)
        figure.update_yaxes(title=up, row=1 + index // 2, col=1 + index % 2)
    figure.update_layout(
        template="plotly_white", height=820, margin_t=50, yaxis_scaleanchor="x", yaxis2_scaleanchor="x2"
    )
    figures = result.figures
    notes = [
        f"Peak tension {figures['peak_start_tension_n']:.5g} N at the start "
        f"and {figures['peak_end_tension_n']:.5g} N at the end."
    ]
    notes += [f"Warning: {text}." for text in figures["warnings"]]
    return (
        f'<!doctype html><meta charset="utf-8"><title>{html.escape(title)}</title>'
        f'<body style="font-family: sans-serif; margin: 2em"><h1>{html.escape(title)}</h1>'
        + "".join(f"<p>{html.escape(note)}</p>" for note in notes)
        + embedded(figure)
    )


def _extremes(values: np.ndarray) -> np.ndarray:
    """Rows enough to draw, keeping every peak and trough."""
    runs = np.array_split(np.arange(len(values)), min(len(values), _MOST_POINTS // 2))
    return np.unique([run[pick(values[run])] for run in runs for pick in (np.argmin, np.argmax)])
