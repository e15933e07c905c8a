"""One input device, read through its profile."""

import math
from dataclasses import dataclass, field

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.files.joystick import Binding, Joystick, button_index
from rov_sim_core.latch import STALE_AFTER_S, JoySample

_HEARD, _READY = range(2)


def shape(value: float, dead_zone: float, expo: float) -> float:
    """Zero within the dead zone, then rising without a jump to 1 at full travel."""
    travel = min(max(abs(value) - dead_zone, 0.0) / (1 - dead_zone), 1.0)
    return math.copysign((1 - expo) * travel + expo * travel**3, value) if travel else 0.0


@dataclass
class Reading:
    pressed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Device:
    """Gives no demand until it has been seen with every control centered, nor once it falls silent."""

    def __init__(self, name: str, profile: Joystick, stale_ticks: int) -> None:
        self.name, self.profile, self._stale_ticks = name, profile, stale_ticks
        axes = [index for binding in profile.bindings for index in (binding.axis, *(binding.triggers or ()))]
        buttons = [*profile.actions.values(), *(key for binding in profile.bindings for key in binding.buttons or ())]
        self._axes = np.zeros(1 + max((index for index in axes if index is not None), default=-1))
        self._buttons = np.zeros(1 + max(map(button_index, buttons), default=-1))
        self._rest = np.zeros_like(self._axes)
        self._status = np.zeros(2)  # the tick on which it was last heard, or 0; and whether it passed the check
        self.arrays: dict[str, Array] = {
            f"{name}/{key}": values
            for key, values in zip(
                ("axes", "buttons", "trigger_rest", "status"),
                (self._axes, self._buttons, self._rest, self._status),
                strict=True,
            )
        }

    @property
    def ready(self) -> bool:
        return bool(self._status[_READY])

    def check_neutral_again(self) -> None:
        self._status[_READY] = self._status[_HEARD] > 0 and self._centered()

    def take(self, tick: int, sample: JoySample, reading: Reading) -> None:
        if len(sample.axes) < len(self._axes) or len(sample.buttons) < len(self._buttons):
            reading.warnings.append(
                f"{self.name} has {len(sample.axes)} axes and {len(sample.buttons)} buttons, but its profile needs "
                f"{len(self._axes)} and {len(self._buttons)}. Choose the device's profile; `rov-sim list` shows them"
            )
            return
        if self._status[_HEARD]:  # a button already held when the device appears is not a press
            reading.pressed += [
                action
                for action, button in self.profile.actions.items()
                if sample.buttons[button_index(button)] and not self._buttons[button_index(button)]
            ]
        self._axes[:] = np.clip(sample.axes[: len(self._axes)], -1.0, 1.0)
        self._buttons[:] = np.not_equal(sample.buttons[: len(self._buttons)], 0)
        np.maximum(self._rest, self._axes, out=self._rest)
        self._status[_HEARD] = tick
        if not self.ready:
            self.check_neutral_again()
        if not self.ready:
            wait = (
                "its controls are centered. If they are, check its profile"
                if len(self._axes)
                else "its keys are let go"
            )
            reading.warnings.append(f"{self.name} is ignored until {wait}")

    def watch(self, tick: int, reading: Reading) -> None:
        if self._status[_HEARD] and tick - self._status[_HEARD] >= self._stale_ticks:
            reading.warnings.append(f"{self.name} has been silent for {STALE_AFTER_S} s; its demand is now zero")
            for values in self.arrays.values():
                values[:] = 0.0

    def value(self, binding: Binding) -> float:
        if binding.axis is not None:
            raw = float(self._axes[binding.axis])
        elif binding.triggers:
            raw = self._trigger(binding.triggers[0]) - self._trigger(binding.triggers[1])
        else:
            positive, negative = (float(self._buttons[button_index(button)]) for button in binding.buttons or ())
            raw = positive - negative
        return shape(-raw if binding.invert else raw, self.profile.dead_zone, self.profile.expo)

    def _trigger(self, axis: int) -> float:
        """0 to 1. A trigger rests at 0 or at +1, by driver, and may read 0 until first touched.

        So its rest is taken as the highest value that it has shown.
        """
        return float((self._rest[axis] - self._axes[axis]) / (self._rest[axis] + 1))

    def _centered(self) -> bool:
        return not any(map(self.value, self.profile.bindings))
