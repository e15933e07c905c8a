"""The debrief's plots. Plotly reads tags in its labels, so every name is escaped for it too."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from plotly.graph_objects import Figure, Mesh3d, Scatter, Scatter3d
from plotly.subplots import make_subplots

from rov_sim_analysis.debrief.attempt import Attempt
from rov_sim_analysis.design.page import COLORS
from rov_sim_core.arrays import Array
from rov_sim_geometry.meshes import joined, shape_mesh
from rov_sim_geometry.shapes import outlines
from rov_sim_geometry.sites import site_shapes
from rov_sim_geometry.world import unbroken
from rov_sim_messages.signals import AXES
from rov_sim_messages.wire import cdr, messages, topics

_MARKED = {"fault": ("#b3261e", "diamond"), "contact": ("#d9730d", "x"), "objective": ("#19806b", "circle")}
_MARKED |= {"penalty": ("#a23b9c", "square"), "bookmark": ("#1c2329", "cross")}
_MOST_TRIANGLES, _MOST_OUTLINES = 40_000, 300
_LOOK = {"template": "plotly_white", "margin": {"l": 60, "r": 20, "t": 30, "b": 40}}


def track_in_3d(attempt: Attempt) -> Figure:
    scenario, track, figure = attempt.bag.scenario, attempt.series("track").reshape(-1, 6), Figure()

    def line(points: Array, name: str, color: str, width: float, **keys: Any) -> None:
        style = {"mode": "lines", "name": name, "legendgroup": name, "line": {"color": color, "width": width}}
        figure.add_trace(
            Scatter3d(**_xyz(points), **style, showlegend=all(one.name != name for one in figure.data), **keys)
        )

    if shapes := [
        shape for _, shape in site_shapes(scenario.site, scenario.ocean.terrain) if shape.solid and shape.kind != "wall"
    ]:
        site = joined(map(shape_mesh, sorted(shapes, key=lambda shape: -max(shape.size))))
        faces = site.triangles[:_MOST_TRIANGLES]
        corners = dict(zip("ijk", faces.T, strict=True)) | _xyz(site.vertices[: faces.max() + 1])
        figure.add_trace(Mesh3d(**corners, color="#9aa7b0", name="structures", hoverinfo="skip", showlegend=True))
    line(track[:, 1:4], "track", COLORS[0], 5, text=[f"{time_s:.1f} s" for time_s in track[:, 0]], hoverinfo="text")
    for flight, stretch in enumerate(attempt.stretches):
        if rewound := [row[1:4] for row in stretch.series["track"] if row[0] > attempt.cut_s(flight)]:
            line(np.array(rewound), "rewound", "#b8c2c9", 3)
    for objective in attempt.bag.exercise.objectives if attempt.bag.exercise else ():
        if route_m := objective.route_m():
            line(np.array(route_m), "to follow", "#19806b", 2)
    points = topics.VehicleTopics(scenario, 0).tether_points
    for scene in [scene for scene in attempt.scenes if points in scene.heard and not scene.event] + attempt.scenes[-1:]:
        for piece in (
            unbroken(messages.read_cloud(cdr.decode(points, scene.heard[points]))) if points in scene.heard else ()
        ):
            last = scene is attempt.scenes[-1]
            name = f"tether at {scene.time_s:.0f} s" if last else "tether, earlier"
            line(
                piece[:, :3],
                name,
                "#a23b9c" if last else "#e2c3e0",
                4 if last else 2,
                text=f"{scene.time_s:.0f} s",
                hoverinfo="text",
            )
    for kind, (color, symbol) in _MARKED.items():
        if len(track) and (
            events := [one for one in attempt.events if one.kind == kind and one.time_s >= attempt.start_s]
        ):
            places = np.array(
                [[np.interp(one.time_s, track[:, 0], axis) for axis in track[:, 1:4].T] for one in events]
            )
            texts = [f"{one.time_s:.1f} s: {escape(one.text, quote=False)}" for one in events]
            marker = {"color": color, "symbol": symbol, "size": 3 if symbol == "x" else 5}
            figure.add_trace(
                Scatter3d(**_xyz(places), mode="markers", name=kind, marker=marker, text=texts, hoverinfo="text")
            )
    titles = {f"{axis}axis_title": f"{name}, m" for axis, name in zip("xyz", ("east", "north", "up"), strict=True)}
    camera = {"eye": {"x": -0.5, "y": -2.1, "z": 1.1}}
    return figure.update_layout(_LOOK, height=560, scene={"aspectmode": "data", "camera": camera, **titles})


def strips(attempt: Attempt) -> Figure:
    """Against one time axis, with a line at each event."""
    panels = {
        "depth, m": [("track", 3, "depth")],
        "speed, m/s": [("track", 5, "speed")],
        "sticks": [("sticks", column, name) for column, name in enumerate((*AXES, "winch", "arms"), 1)],
        "hardest thruster": [("thrust", 1, "thrust")],
        "tension, N": [("tether", 1, "tension")],
        "turns, wraps": [("tether", 2, "turns"), ("tether", 3, "wraps")],
    }
    series = {name: attempt.series(name) for name in ("track", "sticks", "thrust", "tether")}
    panels = {title: lines for title, lines in panels.items() if len(series[lines[0][0]])}
    figure = make_subplots(max(len(panels), 1), 1, shared_xaxes=True, vertical_spacing=0.025)
    for row, (title, lines) in enumerate(panels.items(), 1):
        for index, (source, column, name) in enumerate(lines):
            times, values = series[source][:, 0], series[source][:, column] * (-1 if name == "depth" else 1)
            if values.any() or index == 0:
                ink = {
                    "color": (*COLORS, "#8a6d00", "#00a0b8")[(index + 6 * (source == "tether")) % 8 * (len(lines) > 1)],
                    "width": 1.5,
                }
                figure.add_trace(
                    Scatter(x=times, y=values, name=name, mode="lines", line=ink, showlegend=len(lines) > 1), row, 1
                )
        shown = np.concatenate([series[source][:, column] for source, column, _ in lines])
        if title.startswith("depth"):  # with room to spare, so that a steady hand does not look wild
            span = [0.5 - shown.min(), -0.5 - shown.max()]
        else:
            span = [1.05 * min(shown.min(), -1.0 * (len(lines) > 1)), 1.05 * max(shown.max(), 1.0)]
        figure.update_yaxes(title=title, range=span, row=row, col=1)
    marks = [
        {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": one.time_s, "x1": one.time_s}
        | {"line": {"color": _MARKED[one.kind][0], "width": 1, "dash": "dot"}}
        for one in attempt.events[-200:]
        if one.kind in _MARKED and one.time_s >= attempt.start_s
    ]
    figure.update_xaxes(title="time, s", row=max(len(panels), 1), col=1)
    return figure.update_layout(_LOOK, height=80 + 125 * len(panels), shapes=marks, hovermode="x unified")


def side_by_side(attempts: Sequence[Attempt], labels: Sequence[str]) -> Figure:
    figure = make_subplots(1, 2, subplot_titles=("From above", "Depth"))
    scenario = attempts[0].bag.scenario
    if all(one.bag.scenario.site == scenario.site for one in attempts):
        shapes = outlines(
            (shape for _, shape in site_shapes(scenario.site, scenario.ocean.terrain)), (0, 1), _MOST_OUTLINES
        )
        east, north = np.concatenate([shapes, shapes[:, :1], np.nan * shapes[:, :1]], axis=1).reshape(-1, 2).T
        figure.add_trace(
            Scatter(x=east, y=north, mode="lines", line={"color": "#9aa7b0", "width": 1}, name="structures"), 1, 1
        )
    for index, (attempt, label) in enumerate(zip(attempts, labels, strict=True)):
        track, name = attempt.series("track").reshape(-1, 6), escape(label, quote=False)
        style = {"mode": "lines", "name": name, "legendgroup": str(index), "line_color": COLORS[index % len(COLORS)]}
        figure.add_trace(Scatter(x=track[:, 1], y=track[:, 2], **style), 1, 1)
        figure.add_trace(Scatter(x=track[:, 0], y=-track[:, 3], showlegend=False, **style), 1, 2)
    axes = {"xaxis_title": "east, m", "yaxis_title": "north, m", "xaxis2_title": "time, s", "yaxis2_title": "m"}
    return figure.update_layout(_LOOK, height=420, yaxis_scaleanchor="x", yaxis2_autorange="reversed", **axes)


def _xyz(points: Array) -> dict[str, Array]:
    return dict(zip("xyz", points.astype(np.float32).T, strict=True))
