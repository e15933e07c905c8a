"""A sonar's screen, with the vehicle's bow up."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame

from rov_sim_core.arrays import Indices
from rov_sim_files.imaging import ImagingSonar, ScanningSonar
from rov_sim_messages.readings import Ping
from rov_sim_messages.world_state import WorldState
from rov_sim_viz.console.drawing import DIM, ON, PANEL, TEXT, Pen

Sonar = ImagingSonar | ScanningSonar
Pinger = Callable[[WorldState, int, Sonar, int | None], Ping]
ZOOMS = (1.0, 0.5, 0.25)
_SHADES = [(0, 0, 0), (40, 14, 2), (132, 58, 6), (226, 138, 24), (255, 214, 110), (255, 252, 232)]
_PALETTE = np.column_stack([np.interp(range(255), [0, 30, 80, 135, 185, 240], ink) for ink in np.transpose(_SHADES)])
_OUTSIDE = 255
_RING = (96, 104, 92)


def ring_step(span: float, most: int) -> float:
    """The least of 1, 2 and 5 times a power of ten that gives no more than `most` steps."""
    decade = 10 ** math.floor(math.log10(span / most))
    return next(float(decade * factor) for factor in (1, 2, 5, 10) if decade * factor * most >= span * 0.999)


@lru_cache(maxsize=4)
def _cells(
    size: tuple[int, int], apex: tuple[float, float], radius: float, bins: int, beams: int, field: float, first: float
) -> Indices:
    """For each pixel, its cell in the polar image, or one past the last."""
    down, right = np.mgrid[: size[1], : size[0]]
    ahead, port = apex[1] - down - 0.5, apex[0] - right - 0.5
    row = (np.hypot(ahead, port) / radius * bins).astype(int)
    column = ((np.arctan2(port, ahead) - first) % math.tau / field * beams).astype(int)
    return np.where((row < bins) & (column < beams), row * beams + column, bins * beams)


class SonarScreen:
    def __init__(self, sonar: Sonar, zoom: float) -> None:
        self.sonar = sonar.model_copy(update={"max_range_m": max(sonar.max_range_m * zoom, 2 * sonar.min_range_m)})
        self._scans = isinstance(sonar, ScanningSonar)
        self._field = math.tau if isinstance(sonar, ScanningSonar) else math.radians(sonar.horizontal_fov_deg)
        self._first = -math.pi / sonar.beams if self._scans else -self._field / 2
        self._echoes = np.zeros(sonar.range_bins * sonar.beams + 1, np.uint8)
        self._echoes[-1], self._head = _OUTSIDE, 0.0
        self._since: int | None = None

    @property
    def is_wide(self) -> bool:
        return self._field <= math.pi

    def update(self, ping: Pinger, state: WorldState) -> None:
        if self._since is not None and state.tick < self._since:
            self._echoes[:-1], self._since = 0, None
        heard = ping(state, 0, self.sonar, self._since)
        self._since = state.tick
        columns = ((heard.bearings_rad - self._first) % math.tau / heard.beam_rad).astype(int) % self.sonar.beams
        self._echoes[:-1].reshape(-1, self.sonar.beams)[:, columns] = np.minimum(heard.image, _OUTSIDE - 1)
        self._head = float(heard.bearings_rad[-1]) if len(columns) else self._head

    def draw(self, pen: Pen) -> None:
        half, most_m = self._field / 2, self.sonar.max_range_m
        across = math.sin(min(half, math.pi / 2))
        astern = max(-math.cos(half), 0.0)
        radius = max(min((pen.width / 2 - 18) / across, (pen.height - 32) / (1 + astern)), 4.0)
        x, y = pen.width / 2, 12 + pen.height / 2 + radius * (1 - astern) / 2 - 4
        # Bins that are finer than a pixel are merged by their strongest, so that no thin target is lost.
        merged = max(int(self.sonar.range_bins / (radius * pen.unit) + 0.7), 1)
        echoes = self._echoes.copy()
        polar = self._echoes[:-1].reshape(-1, self.sonar.beams)
        for shift in range(1, merged):
            np.maximum(
                echoes[: -1 - shift * self.sonar.beams],
                polar[shift:].ravel(),
                out=echoes[: -1 - shift * self.sonar.beams],
            )
        size = pen.surface.get_size()
        cells = _cells(size, (x * pen.unit, y * pen.unit), radius * pen.unit, *polar.shape, self._field, self._first)
        picture = pygame.image.frombuffer(echoes.take(cells).data, size, "P")
        picture.set_palette([*_PALETTE.astype(int).tolist(), PANEL])
        pen.surface.blit(picture, (0, 0))

        def at(bearing: float, share: float) -> tuple[float, float]:
            return x - radius * share * math.sin(bearing), y - radius * share * math.cos(bearing)

        step_m = ring_step(most_m, 5)
        for range_m in np.arange(step_m, most_m * 1.001, step_m).tolist():
            pen.line(_RING, *(at(half * (i / 24 - 1), range_m / most_m) for i in range(49)), weight=0)
            left, top = at(-min(half, math.pi / 2), range_m / most_m)
            pen.text(f"{range_m:g}", left + 1, top + 3, 16, TEXT, "topleft" if self.is_wide else "topright")
        for bearing in (math.radians(30 * spoke) for spoke in range(-5, 7)):
            if abs(bearing) <= half + 1e-6:
                pen.line(_RING, at(bearing, 0.04), at(bearing, 1), weight=0)
        if self._scans:
            pen.line(ON, at(self._head, 0), at(self._head, 1))
        pen.text(f"{self.sonar.name.upper().replace('_', ' ')[:20]}   {most_m:g} m", 10, 8, 17, DIM)
