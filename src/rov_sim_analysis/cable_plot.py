"""A cable's shape and tension, as one page that loads nothing else."""

import numpy as np
from plotly.graph_objects import Figure
from plotly.subplots import make_subplots

from rov_sim_analysis.cable_study import CableStudy
from rov_sim_analysis.pages import render

_START, _END, _SHAPE = "#1f6fb2", "#d9730d", "#19806b"
_MOST_POINTS = 4000


def as_html(result: CableStudy, title: str) -> str:
    titles = ("From the side", "From above", "Tension at the ends", "Tension along the line, over the run")
    figure = make_subplots(2, 2, subplot_titles=titles, vertical_spacing=0.14)
    _draw_shapes(figure, result)
    _draw_tensions(figure, result)
    labels = (("from the start, m", "up, m"), ("east, m", "north, m"), ("time, s", "N"), ("from the start, m", "N"))
    for index, (across, up) in enumerate(labels):
        figure.update_xaxes(title=across, row=1 + index // 2, col=1 + index % 2)
        figure.update_yaxes(title=up, row=1 + index // 2, col=1 + index % 2)
    figure.update_layout(
        template="plotly_white", height=820, margin_t=50, yaxis_scaleanchor="x", yaxis2_scaleanchor="x2"
    )
    warnings = [f"Warning: {text}." for text in result.figures["warnings"]]
    return render("cable.html", title=title, warnings=warnings, figures=result.figures, figure=figure)


def _draw_shapes(figure: Figure, result: CableStudy) -> None:
    """The side view looks across the line's farthest reach."""
    _, at_rest = result.shapes[0]
    origin = at_rest[0, :2]
    spread = np.vstack([nodes[:, :2] - origin for _, nodes in result.shapes])
    reach = spread[np.argmax(np.linalg.norm(spread, axis=1))] + [1e-9, 0]
    for index, (time_s, nodes) in enumerate(result.shapes):
        points = np.insert(nodes, np.flatnonzero(np.diff(nodes[:, 5])) + 1, np.nan, axis=0)  # a gap at a break
        name, width = (f"{time_s:g} s", 1) if index else ("at rest", 3)
        style = {"mode": "lines", "name": name, "line": {"color": _SHAPE, "width": width}}
        along_m = (points[:, :2] - origin) @ reach / np.linalg.norm(reach)
        figure.add_scatter(x=along_m, y=points[:, 2], showlegend=index == 0, row=1, col=1, **style)
        figure.add_scatter(x=points[:, 0], y=points[:, 1], showlegend=False, row=1, col=2, **style)
    heights = np.concatenate([nodes[:, 2] for _, nodes in result.shapes])
    levels_m = {"surface": 0.0, "seabed": result.cable.ocean.terrain.height_at(at_rest[-1, :3])}
    for name, level_m in levels_m.items():
        if np.abs(heights - level_m).min() < 0.15 * result.cable.length_m:
            figure.add_hline(level_m, line={"color": "grey", "dash": "dot"}, annotation_text=name, row=1, col=1)


def _draw_tensions(figure: Figure, result: CableStudy) -> None:
    for column, name, color in ((1, "start", _START), (2, "end", _END)):
        rows = result.table[_extremes(result.table[:, column])]
        figure.add_scatter(x=rows[:, 0], y=rows[:, column], name=name, line_color=color, mode="lines", row=2, col=1)
    style = {"line_color": "#777", "mode": "lines", "showlegend": False, "row": 2, "col": 2}
    figure.add_scatter(x=result.along_m, y=result.least_tension_n, name="least", **style)
    figure.add_scatter(x=result.along_m, y=result.peak_tension_n, name="peak", fill="tonexty", **style)


def _extremes(values: np.ndarray) -> np.ndarray:
    """Rows enough to draw, keeping every peak and trough."""
    runs = np.array_split(np.arange(len(values)), min(len(values), _MOST_POINTS // 2))
    return np.unique([run[pick(values[run])] for run in runs for pick in (np.argmin, np.argmax)])
