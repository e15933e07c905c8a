"""The lettering of the viewer and the console."""

from functools import cache

import pygame


@cache
def font(size: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, size)
