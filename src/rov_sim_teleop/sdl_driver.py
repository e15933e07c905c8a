"""Gamepads and joysticks through SDL, laid out as ROS's joy nodes lay them out."""

import os
from contextlib import suppress
from typing import Any

_CONTROLLER_AXES, _CONTROLLER_BUTTONS = 6, 21

Controls = tuple[list[float], list[int]]
"""Axes and buttons."""


class Stick:
    """One that SDL knows as a game controller is read as `game_controller_node` reads it. Any other is
    read as `joy_node` reads it: its axes, then two for each hat. Left and up are positive in both.
    """

    def __init__(self, joystick: Any, controller: Any) -> None:
        self._joystick, self._controller = joystick, controller
        self.name = str(joystick.get_name())
        self.instance = joystick.get_instance_id()
        self.is_gamepad = bool(controller)

    def __str__(self) -> str:
        return f"{self.name} ({'as a gamepad' if self.is_gamepad else 'with its own axis order'})"

    def read(self) -> Controls:
        if pad := self._controller:
            axes = [min(-pad.get_axis(axis) / 32767, 1.0) for axis in range(_CONTROLLER_AXES)]
            return axes, [int(pad.get_button(button)) for button in range(_CONTROLLER_BUTTONS)]
        stick = self._joystick
        axes = [-stick.get_axis(axis) for axis in range(stick.get_numaxes())]
        for hat in range(stick.get_numhats()):
            right, up = stick.get_hat(hat)
            axes += [-float(right), float(up)]
        return axes, [int(stick.get_button(button)) for button in range(stick.get_numbuttons())]


class SdlDriver:
    """Seats devices as they are plugged in. Each keeps its seat, and one that comes back gets its old seat."""

    def __init__(self, seats: int) -> None:
        os.environ.update(
            SDL_VIDEODRIVER="dummy",
            SDL_NO_SIGNAL_HANDLERS="1",
            SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS="1",
            PYGAME_HIDE_SUPPORT_PROMPT="1",
        )
        import pygame
        from pygame._sdl2 import controller

        self._pygame, self._controllers = pygame, controller
        pygame.display.init()
        pygame.joystick.init()
        controller.init()
        self._seated: list[Stick | None] = [None] * seats
        self._last_names = [""] * seats
        self._waiting = set[int]()
        self._looked = False

    def poll(self) -> list[Stick | None]:
        """Who is in each seat, with their controls brought up to date."""
        pygame, added = self._pygame, not self._looked
        for event in pygame.event.get():
            added |= event.type == pygame.JOYDEVICEADDED
            if event.type == pygame.JOYDEVICEREMOVED:
                self._seated = [
                    None if stick and stick.instance == event.instance_id else stick for stick in self._seated
                ]
        for index in range(pygame.joystick.get_count() if added else 0):
            with suppress(pygame.error):  # it went again before it could be opened
                self._seat(index)
        self._looked = True
        return list(self._seated)

    def _seat(self, index: int) -> None:
        joystick = self._pygame.joystick.Joystick(index)
        instance = joystick.get_instance_id()
        free = [seat for seat, stick in enumerate(self._seated) if stick is None]
        if instance in self._waiting or any(stick and stick.instance == instance for stick in self._seated):
            return
        if not free:  # it must not take over later, unasked
            self._waiting.add(instance)
            return
        stick = Stick(joystick, self._controllers.Controller(index) if self._controllers.is_controller(index) else None)
        seat = min(free, key=lambda seat: self._last_names[seat] != stick.name)
        self._seated[seat], self._last_names[seat] = stick, stick.name
