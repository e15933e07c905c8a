"""How an end of a line is moved: a sine, or a record such as a ship's."""

import math
import os
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from rov_sim_core.arrays import Array
from rov_sim_files.columns import Column
from rov_sim_files.document import folder_of
from rov_sim_files.fields import ORIGIN, Block, FieldError, NonNegative, Number, Positive, Vector, check_columns
from rov_sim_files.stray_units import refuse_unit_in_notes
from rov_sim_files.table import read_tables
from rov_sim_files.units import LENGTH, TIME

MOST_ROWS = 200_000
_OF_A_POINT = "((pos|position|displacement) )?({})( (pos|position|displacement))?"
COLUMNS = (
    Column("Time", "t|(elapsed )?time|(time ?)?stamp|seconds", TIME),
    Column("East", _OF_A_POINT.format("d?x|east|easting|surge"), LENGTH),
    Column("North", _OF_A_POINT.format("d?y|north|northing|sway"), LENGTH),
    Column("Up", _OF_A_POINT.format("d?z|up|heave|height|elevation"), LENGTH),
)
DOWN = Column("Down", _OF_A_POINT.format("down|depth"), LENGTH)
COAST_S = 1.0
_EASE_PERIODS, _LONGEST_EASE_S = 1.5, 15.0


class Motion(Block):
    """A displacement: amplitude x sin(2 pi t / period + phase), or a record. A CSV file's path can stand for it."""

    amplitude_m: Vector | None = None
    """East, north, up."""
    period_s: Positive | None = None
    """Of the sine."""
    phase_deg: Vector = ORIGIN
    """For each axis. A quarter turn between two makes a circle."""
    ramp_s: NonNegative = 0.0
    """It is eased in over this time, by 3 s^2 - 2 s^3."""
    times_s: Annotated[tuple[Number, ...] | None, Field(min_length=2, max_length=MOST_ROWS)] = None
    """A record's times, rising. The run starts at the first."""
    positions_m: tuple[Vector, ...] | None = None
    """The position at each. The end moves as they move from the first, on a smooth curve. If they start on the
    move, it gathers way over a swing and a half, or 15 s at most. It coasts to a stop after the last."""

    @property
    def _record(self) -> tuple[tuple[float, ...], tuple[Vector, ...]]:
        """The times and the positions."""
        return self.times_s or (), self.positions_m or ()

    def displacement(self, time_s: float) -> Array:
        s = min(time_s / self.ramp_s, 1.0) if self.ramp_s else 1.0
        eased = s * s * (3 - 2 * s)
        if self.amplitude_m and self.period_s:
            angle = math.tau * time_s / self.period_s
            x, y, z = self.amplitude_m
            east, north, up = map(math.radians, self.phase_deg)
            sines = x * math.sin(angle + east), y * math.sin(angle + north), z * math.sin(angle + up)
            return np.array((eased * sines[0], eased * sines[1], eased * sines[2]))
        times, positions = self._record
        # A record that starts or ends on the move would give the line a jolt that the ship never did.
        moved = self._recorded(time_s)
        if not self.ramp_s:
            moved -= self._held_back(time_s)
        if (past_s := times[0] + time_s - times[-1]) > 0:
            speed = np.subtract(positions[-1], positions[-2]) / (times[-1] - times[-2])
            moved -= speed * COAST_S * math.expm1(-past_s / COAST_S)
        return eased * moved

    def _held_back(self, time_s: float) -> Array:
        """What is taken from a record so that it starts from rest: the swing that its first speed begins, fading.

        So a sine only grows to its height, and the end goes no faster at the start than it does later.
        """
        times, positions = self._record
        frequency = self._early_frequency_rad_s
        share = min(time_s / min(_EASE_PERIODS * math.tau / frequency, _LONGEST_EASE_S), 1.0)
        speed = np.subtract(positions[1], positions[0]) / (times[1] - times[0])
        return speed * math.sin(frequency * time_s) / frequency * (1 - share) ** 4 * (1 + 4 * share)

    @cached_property
    def _early_frequency_rad_s(self) -> float:
        """At which the record swings while it is eased in: its RMS speed over its RMS displacement."""
        times, all_positions = self._record
        rows = max(bisect_right(times, times[0] + 2 * _LONGEST_EASE_S), 2)
        positions = np.array(all_positions[:rows])
        speeds = np.diff(positions, axis=0) / np.diff(times[:rows])[:, None]
        return max(math.sqrt((speeds**2).mean(axis=0).sum() / (positions.var(axis=0).sum() + 1e-12)), 1e-3)

    def _recorded(self, time_s: float) -> Array:
        """A cubic through the rows: straight lines would jerk the end at each."""
        times, positions = self._record
        last = len(times) - 1
        now = min(times[0] + time_s, times[-1])
        i = min(bisect_right(times, now), last) - 1
        rows = (max(i - 1, 0), i, i + 1, min(i + 2, last))
        before, start, end, after = np.array([positions[row] for row in rows])
        span = times[i + 1] - times[i]
        leaving = (end - before) * span / (times[i + 1] - times[rows[0]])
        arriving = (after - start) * span / (times[rows[3]] - times[i])
        u = (now - times[i]) / span
        curve = start + (end - start) * u * u * (3 - 2 * u) + (leaving * (1 - u) - arriving * u) * u * (1 - u)
        return curve - positions[0]

    @model_validator(mode="after")
    def _check(self) -> Self:
        partner = "period_s" if self.one_of("amplitude_m", "times_s") == "amplitude_m" else "positions_m"
        if getattr(self, partner) is None:
            raise FieldError(f"{partner} is missing. Add it here")
        if self.times_s:
            check_columns(self, "times_s", "positions_m")
        if self.displacement(0.0).any():
            raise FieldError("with this phase, the end would jump at the start. Add a ramp_s", "phase_deg")
        return self


def _from_csv(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str | os.PathLike):
        return value
    return read_motion(folder_of(info) / value)


def read_motion(path: Path) -> dict[str, Any]:
    """Time, east, north, and up or down: by their headings, or in that order if it has none."""
    table = read_tables(path)[0]
    if len(table.names) == 4 or any(column.is_hinted_in(table) for column in COLUMNS):
        *others, up = COLUMNS
        is_downward = DOWN.is_hinted_in(table) and not up.is_in(table)
        heights = -DOWN.read(table) if is_downward else up.read(table)
        record = np.column_stack([*(column.read(table) for column in others), heights])
    else:
        refuse_unit_in_notes(table, "column 1", TIME, 1.0)
        refuse_unit_in_notes(table, "column 2", LENGTH, 1.0)
        record, given = table.values[:, :4], np.isfinite(table.values)
        for row in np.flatnonzero((given.sum(axis=1) != 4) | (given[:, :4].sum(axis=1) != 4)):
            raise table.error("expected four numbers: time in s, then east, north and up in m", row)
    times = record[:, 0]
    for row in np.flatnonzero(np.diff(times) <= 0):
        raise table.error(f"time {times[row + 1]:g} follows {times[row]:g}. List the rows in order", row + 1)
    if len(times) < 2:
        raise table.error("expected at least two rows of time in s, then east, north and up in m")
    return {"times_s": times.tolist(), "positions_m": record[:, 1:].tolist()}


MotionOrFile = Annotated[Motion, BeforeValidator(_from_csv)]
