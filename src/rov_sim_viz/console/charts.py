"""Live charts of the last half minute."""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from rov_sim_core.arrays import Array
from rov_sim_viz.console.drawing import DIM, GROUND, PANEL, RULE, TEXT, Pen
from rov_sim_viz.console.sonar import ring_step
from rov_sim_viz.console.telemetry import CHARTED_FORCES, HISTORY_S, Telemetry

_INKS = [(255, 128, 110), (110, 222, 150), (110, 184, 255), (255, 205, 96)]
_INKS += [(214, 150, 255), (96, 224, 224), (240, 160, 200), (190, 200, 210)]


@dataclass(frozen=True)
class _Chart:
    key: str
    title: str
    series: tuple[str, ...]
    least: float
    """The least span of its axis, so that noise does not fill it."""


_CHARTS = (
    _Chart("position", "FROM START m", ("east", "north", "up"), 1.0),
    _Chart("speed", "SPEED m/s", ("surge", "sway", "heave"), 0.2),
    _Chart("acceleration", "ACCEL m/s²", ("surge", "sway", "heave"), 0.2),
    _Chart("forces", "FORCES N", CHARTED_FORCES, 10.0),
    _Chart("load", "THRUSTER LOAD %", (), 40.0),
    _Chart("attitude", "ATTITUDE °", ("roll", "pitch", "turn/s"), 4.0),
)


def draw_charts(pen: Pen, telemetry: Telemetry) -> None:
    pen.surface.fill(GROUND)
    columns = min(
        (1, 2, 3), key=lambda count: abs(math.log(pen.width / count / (pen.height * count / len(_CHARTS)) / 2))
    )
    width = pen.width / columns
    height = pen.height * columns / len(_CHARTS)
    recent = [row for row in telemetry.history if 0 <= telemetry.time_s - row["time"][0] <= HISTORY_S]
    ago_s = np.array([telemetry.time_s - row["time"][0] for row in recent])
    for index, chart in enumerate(_CHARTS):
        values = np.array([row[chart.key] for row in recent]) if recent else np.zeros((0, 0))
        _draw(
            pen,
            chart,
            (index % columns * width + 1, index // columns * height + 1, width - 2, height - 2),
            ago_s,
            values,
        )


def _draw(pen: Pen, chart: _Chart, room: tuple[float, float, float, float], ago_s: Array, values: Array) -> None:
    left, top, width, height = room
    pen.box(PANEL, *room)
    pen.text(chart.title, left + 7, top + 6, 15, TEXT)
    x = left + width - 6
    for index, name in reversed(list(enumerate(chart.series))):
        x -= pen.text(name, x, top + 6, 15, _INKS[index], "topright") + 6
    low, high = (float(reduce(values, axis=None, initial=0.0)) for reduce in (np.fmin.reduce, np.fmax.reduce))
    short = max(chart.least - (high - low), 0.0)
    low, high = (low, high + short) if chart.key == "forces" else (low - short / 2, high + short / 2)
    step = ring_step(high - low, 4 if height < 200 else 7)
    low = step * math.floor(low / step + 1e-9)
    high = step * math.ceil(high / step - 1e-9)
    left, top, width, height = left + 38, top + 26, width - 45, height - 44
    for level in np.arange(low, high + step / 2, step).tolist():
        y = top + height * (high - level) / (high - low)
        pen.box(DIM if abs(level) < step / 2 else RULE, left, y, width, 1 / pen.unit)
        pen.text(f"{round(level, 9):zg}", left - 4, y + 1, 14, DIM, "midright")
    for share, label, anchor in ((0, f"-{HISTORY_S:g} s", "topleft"), (1, "now", "topright")):
        pen.text(label, left + share * width, top + height + 5, 14, DIM, anchor)
    across = pen.unit * (left + width * (1 - ago_s / HISTORY_S))
    for index, series in enumerate(values.T):
        points = np.column_stack([across, pen.unit * (top + height * (high - series) / (high - low))])
        for run in np.split(points, np.flatnonzero(np.diff(np.isnan(series))) + 1):
            if len(run) > 1 and not np.isnan(run[0, 1]):
                pygame.draw.aalines(pen.surface, _INKS[index % len(_INKS)], False, run.tolist())
