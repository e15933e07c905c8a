"""What any log holds, as one page of plots."""

from html import escape

import numpy as np
from plotly.graph_objects import Figure

from rov_sim_analysis.embedding import embedded, page, table
from rov_sim_analysis.logs.log import Log, Progress, TopicSurvey

_BINS, _MOST_LINES, _MOST_PLOTS = 1000, 16, 60
_ABOUT_TIME = ("stamp", "TimeUS", "time_boot_ms", "time_usec", "header.seq")


def as_html(log: Log, topics: dict[str, TopicSurvey], notes: list[str], progress: Progress) -> str:
    """Each line keeps the lowest and the highest value in each thousandth of the log, so that no spike is lost."""
    plotted = {name: one for name, one in topics.items() if one.count > 1}
    start_s = min((one.first_s for one in plotted.values()), default=0.0)
    span_s = max((one.last_s for one in plotted.values()), default=0.0) - start_s or 1.0
    kept: dict[str, dict[int, list[tuple[float, float]]]] = {
        name: {}
        for one in plotted.values()
        for name, kind in one.columns.items()
        if kind is float and not name.endswith(_ABOUT_TIME)
    }
    for _, time_s, values in log.rows(plotted.__contains__, progress):
        slot = min(max(int((time_s - start_s) / span_s * _BINS), 0), _BINS)
        for name, value in values.items():
            if name in kept and isinstance(value, float) and np.isfinite(value):
                point = value, time_s - start_s
                low, high = kept[name].get(slot) or (point, point)
                kept[name][slot] = [min(low, point), max(high, point)]
    plots: list[str] = []
    for topic, one in sorted(plotted.items(), key=lambda item: -item[1].count):
        lines = {
            name: sorted({point[::-1] for pair in kept[name].values() for point in pair})
            for name in one.columns
            if name in kept
        }
        varying = [name for name, points in lines.items() if len({value for _, value in points}) > 1]
        if varying and len(plots) < _MOST_PLOTS:
            figure = Figure(
                layout={"template": "plotly_white", "height": 320, "margin": {"t": 10, "b": 40}, "showlegend": True}
            )
            for name in varying[:_MOST_LINES]:
                times_s, numbers = np.array(lines[name]).T
                label = escape(name.removeprefix(f"{topic}."))
                figure.add_scatter(x=times_s.astype(np.float32), y=numbers, name=label, mode="lines", line_width=1.2)
            more = f"<p>{len(varying) - _MOST_LINES} more columns vary.</p>" * (len(varying) > _MOST_LINES)
            figure.update_xaxes(title="time, s" if topic else "row")
            plots.append(f"<h2>{escape(topic)}</h2>{more}{embedded(figure, with_library=not plots)}")
    rows = [
        [
            name,
            one.type,
            f"{one.count:,}",
            f"{one.rate_hz:.3g}" if one.rate_hz else "",
            f"{one.longest_gap_s:.2f}" * (one.count > 1),
        ]
        for name, one in topics.items()
    ]
    listed = table(["Topic", "Type", "Messages", "Hz", "Longest gap, s"], rows) * ("" not in topics)
    about = f"Columns that vary are plotted, for up to {_MOST_PLOTS} topics. Click a name to hide its line."
    return page(log.path.absolute().name, about, notes, listed + "".join(plots))
