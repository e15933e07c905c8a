"""A campaign's report."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from rov_sim_analysis.campaign.runs import SPEED, TOWARDS, Runs
from rov_sim_analysis.campaign.table import Row, as_shown, kind_of
from rov_sim_analysis.embedding import embedded, page, table
from rov_sim_files.campaign import Plot
from rov_sim_training.referee import UNFINISHED

_INK, _ACCENT = "#8a96a0", "#1f6fb2"
_PASS_COLORS = [(0.0, "#d9730d"), (0.5, "#f5efe6"), (1.0, "#5b9bd0")]
_FIGURES = ("percent", "sim_time_s", "farthest_m", "peak_tension_n", "hardest_contact_m_s", "saturated_s")
_MOST_POINTS, _MOST_CAUSES, _BINS, _RUNS_A_BIN = 5000, 20, 8, 8


def outcome(rows: Sequence[Row]) -> str:
    failed, scored = sum(row["status"] == "failed" for row in rows), [row for row in rows if row["passed"] is not None]
    passed = f"; {sum(row['passed'] for row in scored):,} of {len(scored):,} passed" if scored else ""
    return f"{len(rows):,} run{'s' * (len(rows) != 1)}{passed}{f'; {failed:,} failed to run' * bool(failed)}."


def doubts(runs: Runs, rows: Sequence[Row]) -> list[str]:
    done, said = [row for row in rows if row["status"] == "done"], []
    for key in runs.campaign.sweep:
        others = [(row["seed"], *(as_shown(row[one]) for one in runs.campaign.sweep if one != key)) for row in done]
        ends = {
            (place, row["state_digest"], row["percent"], row["passed"]) for place, row in zip(others, done, strict=True)
        }
        if len(ends) == len(set(others)) < len(done):
            said.append(f"{key} changed nothing in any run. A factor of 0, or a direction with no speed, does that.")
    if runs.campaign.duration_s and (cut := sum(row["reason"] == UNFINISHED for row in done)):
        said.append(f"duration_s ended {cut:,} runs before their exercise did. They count as not passed.")
    return said


def as_html(runs: Runs, rows: Sequence[Row]) -> str:
    done, body = [row for row in rows if row["status"] == "done"], list[str]()
    empty = []
    for plot in runs.campaign.plots or _usual_plots(runs, done):
        if shown := [row for row in done if row[plot.value] is not None]:
            figures = _two_keys(runs, plot, shown) if len(plot.against) == 2 else [_one_key(runs, plot, shown)]
            heading = f"{'Success' if plot.value == 'passed' else plot.value} against {' and '.join(plot.against)}"
            drawn = [embedded(_styled(one), not (body or index)) for index, one in enumerate(figures)]
            body += [f"<h2>{escape(heading)}</h2>", *drawn]
        elif runs.campaign.plots:
            empty.append(f"<p>No run has a {escape(plot.value)}, so that is not plotted.</p>")
    body += empty
    spreads = [(name, [row[name] for row in done if row[name] is not None]) for name in _FIGURES]
    lines = [(name, *(f"{one:.4g}" for one in np.percentile(own, [0, 5, 50, 95, 100]))) for name, own in spreads if own]
    body += ["<h2>Over all runs</h2>", table(("", "least", "5 %", "median", "95 %", "most"), lines)] * bool(lines)
    body += _causes("Why runs did not pass", "reason", [row for row in done if row["passed"] is False])
    body += _causes("Runs that failed, which the plots leave out", "cause", [row for row in rows if row["cause"]])
    about = f"{runs.campaign.description}\n{outcome(rows)} To run one again, add --row N to the same command."
    return page(
        runs.name,
        about.replace("\n", ". " if runs.campaign.description[-1:].isalnum() else " "),
        runs.warnings() + doubts(runs, rows),
        "".join(body),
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


def _causes(heading: str, column: str, rows: Sequence[Row]) -> list[str]:
    counts = Counter(row[column] for row in rows).most_common(_MOST_CAUSES)
    lines = [
        (f"{count:,}", ", ".join([str(row["row"]) for row in rows if row[column] == cause][:5]), cause)
        for cause, count in counts
    ]
    return [f"<h2>{heading}</h2>", table(("Runs", "First rows", "Cause"), lines)] if lines else []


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
    factor = key in runs.campaign.keys and runs.campaign.keys[key].as_factor
    return "passed, %" if key == "passed" else escape(key) + ", as a factor" * factor


def _one_key(runs: Runs, plot: Plot, rows: Sequence[Row]) -> Figure:
    """The mean at each value. Drawn values are put into bins that hold as many each."""
    key, figure = plot.against[0], Figure()
    places, values = _along(key, rows), _values(plot, rows)
    if plot.value != "passed":
        names, marker = [f"row {row['row']}" for row in rows], {"color": _INK, "size": 5}
        every = slice(None, None, math.ceil(len(rows) / _MOST_POINTS))
        figure.add_scatter(
            x=places[every], y=values[every], text=names[every], mode="markers", marker=marker, name="each run"
        )
    if _is_drawn(runs, key):
        drawn = np.unique(places)
        bins = np.array_split(drawn, min(_BINS, len(drawn), max(len(rows) // _RUNS_A_BIN, 1)))
        middles = {place: float(own.mean()) for own in bins for place in own.tolist()}
        places = [middles[place] for place in places]
    groups = _grouped(places, values)
    means, bars = np.array([np.mean(own) for own in groups.values()]), None
    if plot.value == "passed":
        low, high = 100 * np.transpose([wilson_interval(sum(map(bool, own)), len(own)) for own in groups.values()])
        bars = {"array": high - means, "arrayminus": means - low, "color": _INK}
        figure.update_yaxes(range=(-4, 104))
    mode = "markers" if isinstance(places[0], str) else "lines+markers"
    counts = [f"{len(own):,} runs" for own in groups.values()]
    figure.add_scatter(
        x=list(groups),
        y=means,
        error_y=bars,
        text=counts,
        mode=mode,
        line_color=_ACCENT,
        name="mean of a bin" if _is_drawn(runs, key) else "mean",
    )
    title = _title(runs, plot.value) + ", with its 95 % interval" * bool(bars)
    return figure.update_layout(xaxis_title=_title(runs, key), yaxis_title=title, height=340, showlegend=not bars)


def _two_keys(runs: Runs, plot: Plot, rows: Sequence[Row]) -> Iterator[Figure]:
    """The mean at each pair of values: as a grid if both have a few, and round the compass if one is a bearing."""
    first, second = sorted(plot.against, key=lambda key: not key.endswith(("towards_deg", "from_deg")))
    groups = _grouped(list(zip(_along(first, rows), _along(second, rows), strict=True)), _values(plot, rows))
    means = {place: float(np.mean(own)) for place, own in groups.items()}
    scale: dict[str, Any] = {
        "colorbar_title": "mean " * (plot.value != "passed") + _title(runs, plot.value),
        "colorscale": "Viridis",
    }
    scale |= {"colorscale": _PASS_COLORS, "cmin": 0, "cmax": 100} if plot.value == "passed" else {}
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
    colors, outline = [mean for _, mean in shown], {"width": 1, "color": _INK}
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
