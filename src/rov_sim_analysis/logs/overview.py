"""What any log holds, as one page of plots."""

from html import escape

import numpy as np
from plotly.graph_objects import Figure

from rov_sim_analysis.logs.log import Log, Progress, TopicSurvey
from rov_sim_analysis.pages import render

_BINS, _MOST_LINES, _MOST_PLOTS = 1000, 16, 60
_ABOUT_TIME = ("stamp", "TimeUS", "time_boot_ms", "time_usec", "header.seq")

_Line = list[tuple[float, float]]
"""Times and values."""


def as_html(log: Log, topics: dict[str, TopicSurvey], notes: list[str], progress: Progress) -> str:
    plotted = {name: topic for name, topic in topics.items() if topic.count > 1}
    lines = _varying_lines(log, plotted, progress)
    plots: list[tuple[str, Figure, int]] = []
    for name, topic in sorted(plotted.items(), key=lambda item: -item[1].count):
        columns = [column for column in topic.columns if column in lines]
        if columns and len(plots) < _MOST_PLOTS:
            figure = _figure(name, {column: lines[column] for column in columns[:_MOST_LINES]})
            plots.append((name, figure, len(columns) - _MOST_LINES))
    title = log.path.absolute().name
    return render("log.html", title=title, warnings=notes, topics=topics, plots=plots, most_plots=_MOST_PLOTS)


def _varying_lines(log: Log, topics: dict[str, TopicSurvey], progress: Progress) -> dict[str, _Line]:
    """Each keeps the lowest and the highest value in each thousandth of the log, so that no spike is lost."""
    start_s = min((topic.first_s for topic in topics.values()), default=0.0)
    span_s = max((topic.last_s for topic in topics.values()), default=0.0) - start_s or 1.0
    extremes: dict[str, dict[int, list[tuple[float, float]]]] = {
        column: {}
        for topic in topics.values()
        for column, kind in topic.columns.items()
        if kind is float and not column.endswith(_ABOUT_TIME)
    }
    for _, time_s, values in log.rows(topics.__contains__, progress):
        slot = min(max(int((time_s - start_s) / span_s * _BINS), 0), _BINS)
        for column, value in values.items():
            if column in extremes and isinstance(value, float) and np.isfinite(value):
                point = value, time_s - start_s
                low, high = extremes[column].get(slot) or (point, point)
                extremes[column][slot] = [min(low, point), max(high, point)]
    lines = {}
    for column, slots in extremes.items():
        line = sorted({(time_s, value) for pair in slots.values() for value, time_s in pair})
        if len({value for _, value in line}) > 1:
            lines[column] = line
    return lines


def _figure(topic: str, lines: dict[str, _Line]) -> Figure:
    figure = Figure().update_layout(template="plotly_white", height=320, margin={"t": 10, "b": 40}, showlegend=True)
    for column, line in lines.items():
        times_s, values = np.array(line).T
        label = escape(column.removeprefix(f"{topic}."))
        figure.add_scatter(x=times_s.astype(np.float32), y=values, name=label, mode="lines", line_width=1.2)
    return figure.update_xaxes(title="time, s" if topic else "row")
