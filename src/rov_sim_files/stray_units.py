"""Signs, outside a column's heading, that it is not in the unit that it would be read in."""

import math
import re

import numpy as np

from rov_sim_core.errors import ScenarioError
from rov_sim_files.table import Table
from rov_sim_files.units import Quantity, is_unit, size_of

_AFTER_A_CUE = re.compile(r"(?:\b(?:in|are|units?|depths?|speeds?) |[(\[=:] ?)(?=([^\W\d][\w/^ -]{0,40}))")
_OF_UNITS = re.compile(r"(?P<of>.*?)[ _]?(units?|uom)", re.IGNORECASE)
_MOST_NOTES = 1000


def refuse_unit_in_notes(table: Table, name: str, quantity: Quantity, size: float) -> None:
    """A title such as "depths in feet" does not say for sure which columns it means, so it is not converted."""
    for line, text in list(table.notes.items())[:_MOST_NOTES]:
        for phrase in _AFTER_A_CUE.findall(text[:500].lower()):
            words = phrase.split()
            unit = next(filter(is_unit, (" ".join(words[:count]) for count in (4, 3, 2, 1))), "in")
            if unit != "in" and not math.isclose(size_of(unit, quantity) or size, size, rel_tol=1e-4):
                raise ScenarioError(
                    f"{table.label}:{line}: this line speaks of {unit}, but no unit is given for {name!r}. "
                    "Put each column's unit in its heading, in brackets."
                )


def refuse_column_of_units(table: Table, index: int, quantity: Quantity, size: float, stated: bool) -> None:
    """A column of units is that of the column it names, or else of the one before it, and perhaps of others too."""
    for place, cells in table.texts.items():
        if not (found := _OF_UNITS.fullmatch(table.name_of(place))):
            continue
        name = table.name_of(index)
        is_its_own = name.lower().startswith(found["of"].lower()) if found["of"] else place == index + 1
        for unit in dict.fromkeys(filter(None, cells)):
            given = size_of(unit, quantity)
            if given:
                differs = not math.isclose(given, size, rel_tol=1e-4) and (is_its_own or not (stated or found["of"]))
            else:
                differs = is_its_own and not stated and not is_unit(unit)
            if differs:
                cause = f"the unit {unit!r} is in a column of its own, and may be that of {name!r}"
                advice = f"Put each column's unit in its heading, in brackets, and remove column {place + 1}"
                raise table.error(f"{cause}. {advice}", cells.index(unit))


def refuse_clock_times(table: Table, index: int) -> None:
    """Such as 0930 or 093000: no minute or second reaches 60, and they start with a zero or pass an hour or minute."""
    rows = np.flatnonzero(np.isfinite(table.cells(index)))
    times = table.cells(index)[rows]
    if not len(times) or times.min() < 0 or times.max() >= 240_000:
        return
    fits_a_clock = (times % 100 < 60).all() and (times // 100 % 100 < 60).all()
    rolls_over = times.min() >= 100 and np.ptp(times // 100) > 0 and (times.max() < 2400 or times.min() >= 10_000)
    if fits_a_clock and (rolls_over or index in table.zero_padded):
        name = table.name_of(index)
        advice = f"Give the time since the start, and head it with its unit, as in '{name} (s)'"
        raise table.error(f"{name!r} seems to hold clock times, such as 0930 for 9:30. {advice}", rows[0])
