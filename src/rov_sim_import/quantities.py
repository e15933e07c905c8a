"""A table's columns in SI units, by what their headings say."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.files.table import Table

FEET = r"ft|feet|foot|us ?(survey )?(ft|foot|feet)"
_LENGTHS = {r"m|met(re|er)s?": 1.0, FEET: 0.3048, "cm": 0.01, "mm": 0.001, "km": 1000.0, r"fathoms?|fm": 1.8288}
_TIMES = {r"s|secs?|seconds?": 1.0, "ms": 0.001, r"mins?|minutes?": 60.0, r"h|hrs?|hours?": 3600.0, r"d|days?": 86400.0}
_SPEEDS = {r"kn|knots?|kts?": 1852 / 3600, "mph": 0.44704, "kph": 1 / 3.6, r"mps|ms-1": 1.0} | {
    rf"({length})(?: ?/ ?| per | )({time})(?:\^?-1|⁻¹)?": metres / seconds
    for length, metres in _LENGTHS.items()
    for time, seconds in _TIMES.items()
}
_OF_SOMETHING_ELSE = r"wind|sound|wave|ship|vessel|boat|error|std|sensor|flag|quality"


@dataclass(frozen=True)
class Quantity:
    units: Mapping[str, float]
    """Each way of writing one, and its size."""
    choices: str
    limits: tuple[float, float] = (-math.inf, math.inf)


LENGTH = Quantity(_LENGTHS, "m, cm, ft or fathoms")
DEPTH = Quantity(_LENGTHS, "m, cm, ft or fathoms", (-12_000, 12_000))
TIME = Quantity(_TIMES, "s, ms, min, h or days")
SPEED = Quantity(_SPEEDS, "m/s, cm/s, ft/s, km/h or knots", (-15, 15))
BEARING = Quantity({r"°|deg(rees?)?( ?(t|true))?|°t": 1.0, r"rad(ians?)?": 180 / math.pi}, "deg or rad", (-180, 360))
DENSITY = Quantity(
    {r"kg ?[/ ] ?m\^?-?[3³]": 1.0, r"g ?[/ ] ?(cm\^?-?[3³]|ml|cc)|kg ?/ ?l": 1000.0}, "kg/m3 or g/cm3", (500, 2000)
)


def find(table: Table, pattern: str) -> int | None:
    """The column with such a heading that is about the water."""
    matches = [
        i for i, name in enumerate(table.header) if re.search(pattern, name) and not re.search(_OF_SOMETHING_ELSE, name)
    ]
    return min(matches, key=lambda i: "current" not in table.header[i], default=None)


def unit_of(table: Table, index: int, quantity: Quantity) -> float:
    """A unit in brackets must be a known one. With none, it is the first of its choices."""
    heading = "".join(table.header[index : index + 1]).replace("_", " ")
    found = [
        (len(said[0]), size)
        for words, size in quantity.units.items()
        if (said := re.search(rf"(?<![a-z/])({words})(?![a-z/])", heading[1:]))
    ]
    bracketed = re.search(r"[(\[]\s*(?!to|from|true)([^)\]]+)", heading)
    if bracketed and not found:
        raise table.error(
            f"the unit {bracketed[1]!r} in column {index + 1} is not known. Convert it to {quantity.choices}"
        )
    return max(found)[1] if found else 1.0


def measured(table: Table, pattern: str, name: str, quantity: Quantity) -> Array:
    index = find(table, pattern)
    if index is None:
        raise table.error(f"no column is headed {name}. Add it, or mend its heading")
    meaning = "the time since the start, not a date or clock time," if quantity is TIME else name.lower()
    values, (low, high) = table.column(index, meaning) * unit_of(table, index, quantity), quantity.limits
    for row in np.flatnonzero((values < low) | (values > high)):
        advice = f"Say its unit in the heading ({quantity.choices}), or remove the row if this marks a missing value"
        raise table.error(f"{name.lower()} {table.values[row, index]:g} is not from {low:g} to {high:g}. {advice}", row)
    return values
