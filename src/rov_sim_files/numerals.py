"""A table's numbers, whose points and commas may mark decimals or thousands."""

import re
from contextlib import suppress

from rov_sim_core.errors import ScenarioError

_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<mark>[., '\u202f\u2009])\d{3}(?:(?P=mark)\d{3})*(?P<rest>(?!(?P=mark))[.,]\d+)?"
)
_FRACTION = re.compile(r"[-+\u2212]?[\d., '\u202f\u2009]*(?P<mark>[.,])\d+(?:[eE][-+]?\d+)?")
_HUNDREDS = re.compile(r"[-+\u2212]?[1-9]\d\d")
_PLAIN_SIGNS = str.maketrans("\N{MINUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH FULL STOP}", "--.")


def number(cell: str, decimal: str = "") -> float | None:
    """With no `decimal` mark given, it is the last point or comma in the cell."""
    if decimal != "," or "." not in cell:
        with suppress(ValueError):
            return float(cell)
    text = cell.translate(_PLAIN_SIGNS)
    if grouped := _GROUPED.fullmatch(text):
        mark = grouped["mark"]
        if mark not in ".," or text.count(mark) > 1 or grouped["rest"] or decimal not in ("", mark):
            text = text.replace(mark, "")
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def decimal_mark(label: str, rows: list[list[str]], separator: str) -> str:
    """1,200 and 1.200 can each be read two ways, so the other numbers decide.

    Failing those, the separator's usual mark is taken, unless the column also holds a whole number such as 950, as it
    would if the mark set thousands apart.
    """
    marks = {mark for mark in ".," if any(mark in "".join(cells) for cells in rows)}
    shown = set[str]()
    doubtful = list[tuple[int, int, str]]()
    for line, cells in enumerate(rows if marks else [], start=1):
        for column, cell in enumerate(cells):
            if not (found := _FRACTION.fullmatch(cell)) or cell.count(found["mark"]) > 1:
                continue
            grouped = _GROUPED.fullmatch(cell.translate(_PLAIN_SIGNS))
            if grouped and not grouped["rest"]:
                doubtful.append((line, column, cell))
            elif len(marks) == 1:
                return found["mark"]
            else:
                shown.add(found["mark"])
    if len(shown) == 1:
        return shown.pop()
    usual = "," if separator == ";" else "."
    hundreds = {i for cells in rows for i, cell in enumerate(cells) if doubtful and _HUNDREDS.fullmatch(cell)}
    for line, column, cell in doubtful:
        in_text = bool(separator)  # a workbook's numbers are not typed out
        if usual not in cell or (in_text and (shown or column in hundreds)):
            raise ScenarioError(
                f"{label}:{line}: the {'comma' if ',' in cell else 'point'} in {cell} may mark decimals or thousands. "
                f"Save column {column + 1} with no thousands separator, or with more or fewer than three decimals."
            )
    return usual if doubtful else "."
