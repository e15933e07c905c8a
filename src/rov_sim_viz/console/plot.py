"""The navigation plot: north up, round where the vehicle believes that it is."""

import math
from collections.abc import Callable

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_geometry.shapes import outlines
from rov_sim_geometry.sites import site_shapes
from rov_sim_viz.console.drawing import CAUTION, DIM, KEY, ON, PANEL, RULE, SET, TEXT, Pen
from rov_sim_viz.console.sonar import ring_step
from rov_sim_viz.console.telemetry import Telemetry

_MOST_SHAPES = 200
_GRID, _CHARTED, _TRACK = (22, 35, 45), (92, 116, 130), (52, 140, 104)


class NavigationPlot:
    def __init__(self, telemetry: Telemetry) -> None:
        self._telemetry, scenario = telemetry, telemetry.scenario
        shapes = (shape for _, shape in site_shapes(scenario.site, scenario.ocean.terrain))
        self._outlines = outlines(shapes, (0, 1), _MOST_SHAPES)
        self._size_m = scenario.vehicles[0].model.size_m

    def draw(self, pen: Pen, zoom: float) -> None:
        telemetry = self._telemetry
        middle = np.array([pen.width, pen.height]) / 2
        per_m = math.sqrt(pen.width * pen.height) / (max(22 * self._size_m[0], 20.0) * zoom)
        here = telemetry.pose[:2]
        pen.surface.fill(PANEL)

        def at(points_m: Array) -> Array:
            return middle + (points_m[..., :2] - here) * (per_m, -per_m)

        yaw = float(frames.rpy_from_quaternion(telemetry.pose[3:])[2])
        placed = telemetry.knows("position")
        if placed or telemetry.track:
            self._chart(pen, at, per_m)
            for fix in at(np.reshape(telemetry.fixes, (-1, 3))).tolist():
                pen.box(CAUTION, fix[0] - 1, fix[1] - 1, 2.5, 2.5)
            if not math.isnan(east_m := telemetry.set_point("east_m")):
                x, y = at(np.array([east_m, telemetry.set_point("north_m")])).tolist()
                pen.circle(SET, x, y, 6)
        else:
            self._rose(pen, *middle.tolist())
        length = max(self._size_m[0] * per_m, 14.0)
        ahead = np.array([math.cos(yaw), -math.sin(yaw)])
        aside = np.array([ahead[1], -ahead[0]])
        pen.line(DIM, middle.tolist(), (middle + ahead * min(middle) * 0.62).tolist(), weight=0)
        pen.polygon(
            ON if placed else DIM,
            *(middle + length * (a * ahead + b * aside) for a, b in ((0.7, 0), (-0.5, 0.4), (-0.25, 0), (-0.5, -0.4))),
        )
        pen.text("NAVIGATION", 10, 8, 17, DIM)
        reading = f"E {here[0]:z.1f}   N {here[1]:z.1f}" if placed else "NO POSITION"
        pen.text(reading, 10, pen.height - 8, 19, TEXT if placed else CAUTION, "bottomleft")

    def _chart(self, pen: Pen, at: Callable[[Array], Array], per_m: float) -> None:
        telemetry = self._telemetry
        step_m = ring_step(max(pen.width, pen.height) / per_m, 12)
        for line in range(-7, 8):
            x, y = at((np.round(telemetry.pose[:2] / step_m) + line) * step_m).tolist()
            pen.box(_GRID, x, 0, 1, pen.height)
            pen.box(_GRID, 0, y, pen.width, 1)
        charted = at(self._outlines)
        seen = (charted.max(axis=1) > 0).all(axis=1) & (charted.min(axis=1) < (pen.width, pen.height)).all(axis=1)
        for outline in charted[seen].clip(-3000, 3000).tolist():
            pen.polygon(_CHARTED, *outline)
        if telemetry.track:
            pen.line(_TRACK, *at(np.array([*telemetry.track, telemetry.pose[:2]])).clip(-3000, 3000).tolist(), weight=0)
        tether = telemetry.view.deployment.tether
        marks = [(view.deployment.name.upper()[:10], view.pose) for view in telemetry.world.vehicles[1:]]
        if tether and not tether.top_on and telemetry.view.tether is not None:
            marks.append(("TETHER TOP", telemetry.view.tether[0]))
        paths = sorted(map(np.array, telemetry.world.marks_m), key=lambda path: math.dist(path[0], telemetry.pose[:3]))
        marks += [("MARK", path[0]) for path in paths[:1]]
        for path in paths:
            x, y = at(path[0]).clip(-3000, 3000).tolist()
            pen.circle(KEY, x, y, 4)
            if len(path) > 1:
                pen.line(KEY, *at(path).clip(-3000, 3000).tolist())
        for label, place in marks:
            offset = at(place) - (pen.width / 2, pen.height / 2)  # one that is off the plot stays at its edge
            offset /= max(*(np.abs(offset) / np.maximum((pen.width / 2 - 12, pen.height / 2 - 34), 1)), 1.0)
            x, y = np.add(offset, (pen.width / 2, pen.height / 2)).tolist()
            pen.circle(KEY, x, y, 4, filled=True)
            text = f"{label} {math.dist(place[:2], telemetry.pose[:2]):.0f} m"
            pen.text(
                text, x + (12 if offset[0] <= 0 else -12), y + 1, 15, KEY, "midleft" if offset[0] <= 0 else "midright"
            )
        pen.box(PANEL, 0, 0, pen.width, 24)
        pen.text(f"grid {step_m:g} m, north up", pen.width - 8, 9, 15, DIM, "topright")

    @staticmethod
    def _rose(pen: Pen, x: float, y: float) -> None:
        radius = max(min(x, y - 16) - 22, 8.0)
        pen.circle(RULE, x, y, radius)
        for mark in range(0, 360, 10):
            east = math.sin(math.radians(mark))
            north = -math.cos(math.radians(mark))
            inner = radius - (8 if mark % 30 == 0 else 4)
            pen.line(DIM, (x + radius * east, y + radius * north), (x + inner * east, y + inner * north))
            if mark % 90 == 0:
                pen.text("NESW"[mark // 90], x + (radius + 11) * east, y + (radius + 11) * north, 18, TEXT, "center")
