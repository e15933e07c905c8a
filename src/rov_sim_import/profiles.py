"""Currents and densities by depth, from tables and from a profiler's export."""

import re
from datetime import datetime, timedelta

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import Library
from rov_sim_core.files.fields import Block, FieldError
from rov_sim_core.files.importing import Keys
from rov_sim_core.files.table import Table, read_tables
from rov_sim_core.files.water import MOST_DEPTHS, MOST_TIMES, CurrentSource
from rov_sim_import import quantities
from rov_sim_import.quantities import BEARING, SPEED, TIME, find, measured

DEPTH, DENSITY = r"depth|^z\b", r"density|^rho"
_EAST, _NORTH, _SPEED, _DIRECTION = (
    r"east|^u(\b|_)",
    r"north|^v(\b|_)",
    r"speed|magnitude",
    r"direction|^dir|towards|from",
)
_TIME = r"time|^t\b"
_ENSEMBLE = ("sensordepth", "waterspeed", "waterdirection")

Profile = tuple[float, Array, Array]
"""A time, rising depths, and the current at each as east + i north."""


class _DensitySource(Block):
    file: str


def density_keys(keys: Keys, library: Library) -> Keys:
    table = read_tables(library.file(_DensitySource.model_validate(keys).file))[0]
    depths, densities = _depths(table), measured(table, DENSITY, "Density", quantities.DENSITY)
    levels, level = np.unique(depths, return_inverse=True)  # a cast passes each depth going down and coming up
    kept = _thinned(levels)
    means = np.interp(kept, levels, np.bincount(level, densities) / np.bincount(level))
    return {"depth_m": kept.tolist(), "density_kg_m3": means.tolist()}


def current_keys(keys: Keys, library: Library) -> Keys:
    source = CurrentSource.model_validate(keys)
    assert source.file
    table = read_tables(library.file(source.file))[0]
    profiles = _ensembles(table, source) if is_profiler_export(table) else _tabulated(table, source)
    times = np.array([time_s for time_s, _, _ in profiles])
    times -= times[0] + source.start_s
    if len(times) > 1 and times[-1] < 0:
        raise FieldError(f"the file ends after {times[-1] + source.start_s:g} s", "start_s")
    first = max(int(np.searchsorted(times, 0.0, side="right")) - 1, 0)
    profiles, times = profiles[first : first + MOST_TIMES], times[first : first + MOST_TIMES]
    depths = np.unique(np.concatenate([own for _, own, _ in profiles]))
    depths = (
        np.linspace(depths[0], depths[-1], 32) if len(depths) > MOST_DEPTHS and len(times) > 1 else _thinned(depths)
    )
    flows = np.array([np.interp(depths, own, flow) for _, own, flow in profiles]).round(6)
    return {
        "depth_m": depths.tolist(),
        "times_s": times.tolist(),
        "east_m_s": flows.real.tolist(),
        "north_m_s": flows.imag.tolist(),
    }


def is_profiler_export(table: Table) -> bool:
    return any(cells[-1].replace(" ", "") == "waterspeed" for cells in table.above)


def _thinned(depths: Array) -> Array:
    return depths[np.unique(np.linspace(0, len(depths) - 1, MOST_DEPTHS).round().astype(int))]


def _depths(table: Table) -> Array:
    depths = measured(table, DEPTH, "Depth", quantities.DEPTH)
    return np.abs(depths) if (depths <= 0).all() else np.maximum(depths, 0.0)


def _flow(speeds: Array, compass_deg: Array, comes_from: bool) -> Array:
    return speeds * np.exp(1j * np.radians(90 - compass_deg)) * (-1 if comes_from else 1)


def _tabulated(table: Table, source: CurrentSource) -> list[Profile]:
    east, direction = find(table, _EAST), find(table, _DIRECTION)
    if east is not None and (east != direction and find(table, _NORTH) not in (None, direction)):
        flows = measured(table, _EAST, "East", SPEED) + 1j * measured(table, _NORTH, "North", SPEED)
    elif direction is not None:
        says_from = bool(re.search(r"from(?! (true )?north)", table.header[direction]))
        speeds, bearings = measured(table, _SPEED, "Speed", SPEED), measured(table, _DIRECTION, "Direction", BEARING)
        flows = _flow(speeds, bearings, source.directions == "from" if source.directions else says_from)
    else:
        raise table.error("a current needs columns headed East and North, or Speed and Direction, beside Depth")
    timed = find(table, _TIME) is not None
    times = measured(table, _TIME, "Time", TIME) if timed else np.zeros(len(flows))
    depths = np.zeros(len(flows)) if timed and find(table, DEPTH) is None else _depths(table)
    order = np.lexsort((depths, times))
    for row in order[1:][(np.diff(times[order]) == 0) & (np.diff(depths[order]) == 0)]:
        raise table.error(f"depth {depths[row]:g} is given twice. Keep one row, or add a column headed Time", row)
    return [
        (times[rows[0]], depths[rows], flows[rows])
        for rows in np.split(order, np.flatnonzero(np.diff(times[order])) + 1)
    ]


def _ensembles(table: Table, source: CurrentSource) -> list[Profile]:
    """Each ensemble is a line for each heading: its number, six columns of date and time, then a value for each bin."""
    if source.first_bin_m is None or source.bin_m is None:
        raise ScenarioError(
            f"{table.label}: this is a profiler's export, which does not say where its bins are. "
            "Add `first_bin_m:` and `bin_m:` beside its `file:`, from the instrument's set-up."
        )
    names = [name for cells in table.above if (name := cells[-1].replace(" ", "")) and cells[0].startswith("num")]
    if not set(_ENSEMBLE) <= set(names):
        raise table.error("a profiler's export needs lines for SensorDepth, WaterSpeed and WaterDirection")
    numbers, profiles = table.column(0, "the ensemble's number"), list[Profile]()
    for first in range(0, len(numbers) - len(names) + 1, len(names)):
        if np.ptp(numbers[first : first + len(names)]):
            raise table.error(f"ensemble {numbers[first]:g} does not have its {len(names)} lines", first)
        sensor, speeds, directions = (table.values[first + names.index(name), 7:] for name in _ENSEMBLE)
        try:
            year, month, day, hour, minute = map(int, table.values[first, 1:6])
            when = datetime(year, month, day, hour, minute) + timedelta(seconds=table.values[first, 6])
        except (ValueError, OverflowError):
            raise table.error(
                "expected the year, month, day, hour, minute and second after the number", first
            ) from None
        time_s = (when - datetime(1970, 1, 1)).total_seconds()
        if profiles and time_s <= profiles[-1][0]:
            raise table.error("this ensemble is no later than the one before. List them in order", first)
        depths = sensor[0] + (source.first_bin_m + source.bin_m * np.arange(len(speeds))) * (
            -1 if source.looks == "up" else 1
        )
        good = np.flatnonzero((depths >= 0) & (np.abs(speeds) < 15) & (np.abs(directions) <= 360))
        if len(good := good[np.argsort(depths[good])]):
            profiles.append((time_s, depths[good], _flow(speeds[good], directions[good], source.directions == "from")))
    if not profiles:
        raise table.error("no bin under water has a reading. Check first_bin_m, bin_m and looks")
    return profiles
