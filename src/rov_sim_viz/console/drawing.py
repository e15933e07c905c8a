"""The console's inks and lettering."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from rov_sim_viz.fonts import font

Ink = tuple[int, int, int]

GROUND = (6, 11, 16)
PANEL = (12, 21, 29)
RULE = (38, 56, 68)
DIM = (140, 165, 180)
TEXT = (236, 243, 246)
ON = (86, 222, 160)
CAUTION = (255, 190, 70)
ALARM = (255, 88, 76)
SET = (255, 140, 235)
KEY = (120, 214, 240)
_LONGEST = 300


@lru_cache(maxsize=1024)
def lettering(text: str, size: int, ink: Ink, wrap_px: int = 0) -> Surface:
    """Small letters are drawn large and shrunk, or they would be unevenly spaced."""
    over = 3 if size < 20 else 1
    letters = font(over * size).render(text[:_LONGEST].replace("\0", ""), True, ink, None, over * wrap_px)
    return pygame.transform.smoothscale_by(letters, 1 / over) if over > 1 else letters


@lru_cache(maxsize=64)
def _veil(size: tuple[int, int], opacity: int, radius: int) -> Surface:
    veil = Surface(size, pygame.SRCALPHA)
    pygame.draw.rect(veil, (*GROUND, opacity), veil.get_rect(), border_radius=radius)
    return veil


class Pen:
    """Draws on one display, in units that grow with it."""

    def __init__(self, surface: Surface, unit_px: float) -> None:
        self.surface, self.unit = surface, unit_px
        self.width, self.height = (side / unit_px for side in surface.get_size())

    def pixels(self, left: float, top: float, width: float, height: float) -> Rect:
        return Rect(*(round(value * self.unit) for value in (left, top, width, height)))

    def text(self, text: str, x: float, y: float, size: float, ink: Ink = TEXT, anchor: str = "topleft") -> float:
        """Returns its width."""
        letters = lettering(text, max(round(size * self.unit), 8), ink)
        return (
            self.surface.blit(letters, letters.get_rect(**{anchor: (x * self.unit, y * self.unit)})).width / self.unit
        )

    def span(self, text: str, size: float) -> float:
        return lettering(text, max(round(size * self.unit), 8), TEXT).get_width() / self.unit

    def paragraph(
        self, text: str, x: float, y: float, width: float, size: float, ink: Ink, ground: Ink | None = None
    ) -> float:
        """Centered on x. Returns its height."""
        size_px = max(round(size * self.unit), 8)
        wraps = lettering(text, size_px, ink).get_width() > width * self.unit
        letters = lettering(text, size_px, ink, max(round(width * self.unit), 80) if wraps else 0)
        place = letters.get_rect(midtop=(x * self.unit, (y + 4) * self.unit))
        if ground:
            pygame.draw.rect(self.surface, ground, place.inflate(16 * self.unit, 7 * self.unit), border_radius=3)
        self.surface.blit(letters, place)
        return place.height / self.unit + 10

    def line(self, ink: Ink, *points: Sequence[float], weight: float = 1.0, closed: bool = False) -> None:
        scaled = [(x * self.unit, y * self.unit) for x, y in points]
        if weight * self.unit < 1.6:
            pygame.draw.aalines(self.surface, ink, closed, scaled)
        else:
            pygame.draw.lines(self.surface, ink, closed, scaled, round(weight * self.unit))

    def polygon(self, ink: Ink, *points: Sequence[float]) -> None:
        pygame.draw.polygon(self.surface, ink, [(x * self.unit, y * self.unit) for x, y in points])
        self.line(ink, *points, closed=True, weight=0)

    def circle(self, ink: Ink, x: float, y: float, radius: float, filled: bool = False) -> None:
        pygame.draw.aacircle(
            self.surface, ink, (x * self.unit, y * self.unit), max(radius * self.unit, 1), int(not filled)
        )

    def box(self, ink: Ink, left: float, top: float, width: float, height: float, radius: int = 0) -> None:
        pygame.draw.rect(self.surface, ink, self.pixels(left, top, width, height), border_radius=radius)

    def veil(self, left: float, top: float, width: float, height: float, opacity: int = 140, radius: int = 5) -> None:
        """Darkens the picture behind lettering."""
        place = self.pixels(left, top, width, height)
        self.surface.blit(_veil((max(place.width, 1), max(place.height, 1)), opacity, radius), place)

    def lamp(self, label: str, left: float, top: float, width: float, ink: Ink | None) -> None:
        self.box(ink or RULE, left, top, width, 18, 3)
        self.text(label, left + width / 2, top + 10, 17, GROUND if ink else DIM, "center")
