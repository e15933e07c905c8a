"""A campaign's report."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from rov_sim_analysis.campaign.runs import SPEED, TOWARDS, Runs
from rov_sim_analysis.campaign.table import Row, as_shown, kind_of
from rov_sim_analysis.pages import render
from rov_sim_files.campaign import Plot
from rov_sim_training.referee import UNFINISHED

_INK, _ACCENT = "#8a96a0", "#1f6fb2"
_PASS_COLORS = [(0.0, "#d9730d"), (0.5, "#f5efe6"), (1.0, "#5b9bd0")]
_FIGURES = ("percent", "sim_time_s", "farthest_m", "peak_tension_n", "hardest_contact_m_s", "saturated_s")
_PERCENTILES = (0, 5, 50, 95, 100)
_MOST_POINTS, _MOST_CAUSES, _BINS, _RUNS_A_BIN = 5000, 20, 8, 8


def outcome(rows: Sequence[Row]) -> str:
    parts = ["1 run" if len(rows) == 1 else f"{len(rows):,} runs"]
    if scored := [row["passed"] for row in rows if row["passed"] is not None]:
        parts.append(f"{sum(scored):,} of {len(scored):,} passed")
    if failed := sum(row["status"] == "failed" for row in rows):
        parts.append(f"{failed:,} failed to run")
    return "; ".join(parts) + "."


def doubts(runs: Runs, rows: Sequence[Row]) -> list[str]:
    done = [row for row in rows if row["status"] == "done"]
    said = []
    for key in runs.campaign.sweep:
        others = ["seed", *(other for other in runs.campaign.sweep if other != key)]
        ends = defaultdict(set)
        for row in done:
            setting = tuple(as_shown(row[other]) for other in others)
            ends[setting].add((row["state_digest"], row["percent"], row["passed"]))
        if len(ends) < len(done) and all(len(alike) == 1 for alike in ends.values()):
            said.append(f"{key} changed nothing in any run. A factor of 0, or a direction with no speed, does that.")
    if runs.campaign.duration_s and (cut := sum(row["reason"] == UNFINISHED for row in done)):
        said.append(f"duration_s ended {cut:,} runs before their exercise did. They count as not passed.")
    return said


def as_html(runs: Runs, rows: Sequence[Row]) -> str:
    done = [row for row in rows if row["status"] == "done"]
    plots, not_plotted = [], []
    for plot in runs.campaign.plots or _usual_plots(runs, done):
        if shown := [row for row in done if row[plot.value] is not None]:
            figures = _two_keys(runs, plot, shown) if len(plot.against) == 2 else [_one_key(runs, plot, shown)]
            plots.append((plot, [_styled(figure) for figure in figures]))
        elif runs.campaign.plots:
            not_plotted.append(plot.value)
    measured = {name: [row[name] for row in done if row[name] is not None] for name in _FIGURES}
    return render(
        "campaign.html",
        title=runs.name,
        description=runs.campaign.description,
        outcome=outcome(rows),
        warnings=runs.warnings() + doubts(runs, rows),
        plots=plots,
        not_plotted=not_plotted,
        spreads={name: np.percentile(values, _PERCENTILES).tolist() for name, values in measured.items() if values},
        not_passed=_causes("reason", [row for row in done if row["passed"] is False]),
        failed=_causes("cause", [row for row in rows if row["cause"]]),
    )


def wilson_interval(passed: int, count: int) -> tuple[float, float]:
    """That holds the true share 95 times in 100 (Wilson 1927)."""
    z = 1.959964
    half = z * math.sqrt(passed * (count - passed) / count + z * z / 4)
    return (passed + z * z / 2 - half) / (count + z * z), (passed + z * z / 2 + half) / (count + z * z)


def _usual_plots(runs: Runs, done: Sequence[Row]) -> Iterator[Plot]:
    keys = [key for key in runs.campaign.keys if len({as_shown(row[key]) for row in done}) > 1]
    pair = (TOWARDS, SPEED) if {SPEED, TOWARDS} <= set(keys) else tuple(keys[:2])
    values = ["passed" if runs.scored else "farthest_m", "peak_tension_n"]
    yield from (Plot(value=value, against=pair) for value in values if len(pair) == 2)
    yield from (Plot(value=values[0], against=(key,)) for key in keys)


def _causes(column: str, rows: Sequence[Row]) -> list[tuple[str, list[int]]]:
    """The commonest, each with the numbers of its rows."""
    numbers = defaultdict(list)
    for row in rows:
        numbers[row[column]].append(row["row"])
    return sorted(numbers.items(), key=lambda cause: -len(cause[1]))[:_MOST_CAUSES]


def _is_drawn(runs: Runs, key: str) -> bool:
    return key in runs.campaign.draw and not runs.campaign.draw[key].choice


def _along(key: str, rows: Sequence[Row]) -> list[Any]:
    numbers = kind_of(key, rows) is float
    return [row[key] if numbers else escape(as_shown(row[key]), quote=False) for row in rows]


def _values(plot: Plot, rows: Sequence[Row]) -> list[float]:
    return [100.0 * row["passed"] if plot.value == "passed" else row[plot.value] for row in rows]


def _grouped(places: Sequence[Any], values: Sequence[float]) -> dict[Any, list[float]]:
    groups = defaultdict(list)
    for place, value in zip(places, values, strict=True):
        groups[place].append(value)
    return dict(sorted(groups.items()))


def _title(runs: Runs, key: str) -> str:
    if key == "passed":
        return "passed, %"
    is_factor = key in runs.campaign.keys and runs.campaign.keys[key].as_factor
    return f"{escape(key)}, as a factor" if is_factor else escape(key)


def _one_key(runs: Runs, plot: Plot, rows: Sequence[Row]) -> Figure:
    """The mean at each value. Drawn values are put into bins that hold as many each."""
    key, figure = plot.against[0], Figure()
    places = _along(key, rows)
    values = _values(plot, rows)
    if plot.value != "passed":
        names = [f"row {row['row']}" for row in rows]
        marker = {"color": _INK, "size": 5}
        every = slice(None, None, math.ceil(len(rows) / _MOST_POINTS))
        figure.add_scatter(
            x=places[every], y=values[every], text=names[every], mode="markers", marker=marker, name="each run"
        )
    if _is_drawn(runs, key):
        drawn = np.unique(places)
        bins = np.array_split(drawn, min(_BINS, len(drawn), max(len(rows) // _RUNS_A_BIN, 1)))
        middles = {place: float(group.mean()) for group in bins for place in group.tolist()}
        places = [middles[place] for place in places]
    groups = _grouped(places, values)
    means = np.array([np.mean(group) for group in groups.values()])
    bars = None
    if plot.value == "passed":
        intervals = [wilson_interval(sum(map(bool, group)), len(group)) for group in groups.values()]
        low, high = 100 * np.transpose(intervals)
        bars = {"array": high - means, "arrayminus": means - low, "color": _INK}
        figure.update_yaxes(range=(-4, 104))
    mode = "markers" if isinstance(places[0], str) else "lines+markers"
    counts = [f"{len(group):,} runs" for group in groups.values()]
    figure.add_scatter(
        x=list(groups),
        y=means,
        error_y=bars,
        text=counts,
        mode=mode,
        line_color=_ACCENT,
        name="mean of a bin" if _is_drawn(runs, key) else "mean",
    )
    title = _title(runs, plot.value) + (", with its 95 % interval" if bars else "")
    return figure.update_layout(xaxis_title=_title(runs, key), yaxis_title=title, height=340, showlegend=not bars)


def _two_keys(runs: Runs, plot: Plot, rows: Sequence[Row]) -> Iterator[Figure]:
    """The mean at each pair of values: as a grid if both have a few, and round the compass if one is a bearing."""
    first, second = sorted(plot.against, key=lambda key: not key.endswith(("towards_deg", "from_deg")))
    groups = _grouped(list(zip(_along(first, rows), _along(second, rows), strict=True)), _values(plot, rows))
    means = {place: float(np.mean(group)) for place, group in groups.items()}
    scale: dict[str, Any] = {"colorbar_title": f"mean {_title(runs, plot.value)}", "colorscale": "Viridis"}
    if plot.value == "passed":
        scale = {"colorbar_title": _title(runs, plot.value), "colorscale": _PASS_COLORS, "cmin": 0, "cmax": 100}
    titles = {"xaxis_title": _title(runs, first), "yaxis_title": _title(runs, second)}
    gridded = not (_is_drawn(runs, first) or _is_drawn(runs, second))
    if gridded:
        across, up = (sorted({place[axis] for place in means}) for axis in range(2))
        cells = [[means.get((x, y)) for x in across] for y in up]
        text = "%{z:,.0f}" if min(map(abs, means.values())) >= 100 or plot.value == "passed" else "%{z:.3g}"
        figure = Figure().add_heatmap(x=across, y=up, z=cells, coloraxis="coloraxis", xgap=2, ygap=2, name="")
        figure.update_traces(texttemplate=text if len(means) <= 400 else None)
        yield figure.update_layout(coloraxis=scale, xaxis_type="category", yaxis_type="category", **titles)
    shown = list(means.items())[:: math.ceil(len(means) / _MOST_POINTS)]
    xs, ys = ([place[axis] for place, _ in shown] for axis in range(2))
    colors = [mean for _, mean in shown]
    outline = {"width": 1, "color": _INK}
    marker = {"color": colors, "coloraxis": "coloraxis", "size": 16 if gridded else 9, "line": outline}
    points = {"mode": "markers", "marker": marker, "text": [f"{mean:.4g}" for mean in colors], "name": ""}
    if first.endswith(("towards_deg", "from_deg")) and kind_of(second, rows) is float and min(ys) >= 0:
        compass = {
            "angularaxis": {"direction": "clockwise"},
            "radialaxis": {"range": (0, 1.1 * max(ys)), "angle": 67.5, "nticks": 4, "tickangle": 67.5},
        }
        title = {"text": f"{_title(runs, first)} round the compass, {_title(runs, second)} outwards", "font_size": 14}
        yield (
            Figure()
            .add_scatterpolar(theta=xs, r=ys, **points)
            .update_layout(coloraxis=scale, polar=compass, title=title)
        )
    elif not gridded:
        yield Figure().add_scatter(x=xs, y=ys, **points).update_layout(coloraxis=scale, **titles)


def _styled(figure: Figure) -> Figure:
    top = 70 if figure.layout.title.text else 20
    return figure.update_layout(
        template="plotly_white", margin={"t": top}, width=860, height=figure.layout.height or 440
    )
