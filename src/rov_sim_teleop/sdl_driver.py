"""Gamepads and joysticks through SDL, laid out as ROS's joy nodes lay them out."""

import os
from typing import Any

_CONTROLLER_AXES, _CONTROLLER_BUTTONS = 6, 21
_PYGAME_BUTTONS = 15  # SDL's first fifteen; the rest are paddles and the like


class SdlDriver:
    """Follows the first device plugged in.

    One that SDL knows as a game controller is read as `game_controller_node` reads it. Any other is
    read as `joy_node` reads it: its axes, then two for each hat. Left and up are positive in both.
    """

    def __init__(self) -> None:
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
        self._joystick: Any = None
        self._controller: Any = None

    @property
    def device(self) -> str | None:
        """The device's name and layout, if there is one."""
        if self._joystick is None:
            return None
        return f"{self._joystick.get_name()} ({'as a gamepad' if self._controller else 'with its own axis order'})"

    def read(self) -> tuple[list[float], list[int]] | None:
        """Axes and buttons, or None with no device. Unplugging gives one last, centered reading."""
        pygame = self._pygame
        for event in pygame.event.get():
            if event.type == pygame.JOYDEVICEREMOVED and self._joystick and event.instance_id == self._instance:
                self._joystick = self._controller = None
                return [0.0] * len(self._last[0]), [0] * len(self._last[1])
        if self._joystick is None:
            if not pygame.joystick.get_count():
                return None
            self._joystick = pygame.joystick.Joystick(0)
            self._instance: int = self._joystick.get_instance_id()
            self._controller = self._controllers.Controller(0) if self._controllers.is_controller(0) else None
        self._last: tuple[list[float], list[int]] = self._as_controller() if self._controller else self._as_joystick()
        return self._last

    def _as_controller(self) -> tuple[list[float], list[int]]:
        axes = [min(-self._controller.get_axis(axis) / 32767, 1.0) for axis in range(_CONTROLLER_AXES)]
        buttons = [int(self._controller.get_button(button)) for button in range(_PYGAME_BUTTONS)]
        return axes, buttons + [0] * (_CONTROLLER_BUTTONS - _PYGAME_BUTTONS)

    def _as_joystick(self) -> tuple[list[float], list[int]]:
        stick = self._joystick
        axes = [-stick.get_axis(axis) for axis in range(stick.get_numaxes())]
        for hat in range(stick.get_numhats()):
            right, up = stick.get_hat(hat)
            axes += [-float(right), float(up)]
        return axes, [int(stick.get_button(button)) for button in range(stick.get_numbuttons())]
