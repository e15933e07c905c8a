"""Tables of numbers as people save them: text with any separator and decimal mark, or a workbook."""

import csv
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import SupportsIndex

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.yaml_text import read_text

MOST_BYTES = 50_000_000
MOST_CELLS = 6_000_000
WORKBOOKS = (".xlsx", ".xlsm")
_UNIT = re.compile(r"[(\[].*[)\]]|[-%nmsavw]|[uµμ]s|kg ?f?|lbf?|c?m/s|kn|(deg|rad|°)(/s)?|rpm|g/w|")
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<mark>[., '\u202f\u2009])\d{3}(?:(?P=mark)\d{3})*(?P<rest>(?!(?P=mark))[.,]\d+)?"
)
_FRACTION = re.compile(r"[-+\u2212]?[\d., '\u202f\u2009]*(?P<mark>[.,])\d+(?:[eE][-+]?\d+)?")
_PLAIN_SIGNS = str.maketrans("\N{MINUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}\N{FULLWIDTH FULL STOP}", "--.")

Cells = list[str]


@dataclass(frozen=True)
class Table:
    label: str
    """The file, and a workbook's sheet."""
    sheet: str
    above: list[Cells]
    """The rows above the first row of numbers, in lower case."""
    header: Cells
    """The last of those with more than one cell, with a row of units below it joined on."""
    names: Cells
    """That row as it is typed."""
    header_line: int
    values: Array
    """NaN where a cell is empty, or is not a number."""
    lines: list[int]

    def find(self, pattern: str) -> int | None:
        """The first column whose heading matches."""
        return next((index for index, name in enumerate(self.header) if re.search(pattern, name)), None)

    def column(self, index: int, meaning: str) -> Array:
        """A column that must have a number in every row."""
        values = self.values[:, index] if index < self.values.shape[1] else np.full(len(self.values), math.nan)
        if len(bad := np.flatnonzero(~np.isfinite(values))):
            raise self.error(f"expected a number for {meaning} in column {index + 1}. Mend or remove the row", bad[0])
        return values

    def error(self, message: str, row: SupportsIndex | None = None) -> ScenarioError:
        """At a row of numbers, or else at the header."""
        return ScenarioError(f"{self.label}:{self.header_line if row is None else self.lines[row]}: {message}.")


def read_tables(path: Path) -> list[Table]:
    """One for a text file, and one for each sheet of a workbook that has numbers in rows."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ScenarioError(f"{path}: this kind of workbook cannot be read. Save it as .xlsx or CSV.")
    if path.suffix.lower() in WORKBOOKS:
        found = [_table(f"{path} [{sheet}]", sheet, rows) for sheet, rows in _sheets(path)]
    else:
        lines = read_text(path, MOST_BYTES).splitlines()
        separator = _separator([line for line in lines[-200:] if line.strip()])
        found = [_table(str(path), "", (_split(line, separator) for line in lines), separator)]
    tables = [table for table in found if table]
    if not tables:
        raise ScenarioError(f"{path}: there are no rows of numbers in it.")
    return tables


def _number(cell: str, decimal: str = "") -> float | None:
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


def _decimal_mark(label: str, rows: list[Cells], separator: str) -> str:
    """1,200 can be read two ways, so the other numbers decide. Failing those, semicolons mean decimal commas."""
    doubtful = None
    for line, cells in enumerate(rows, start=1):
        for cell in cells:
            if found := _FRACTION.fullmatch(cell):
                grouped = _GROUPED.fullmatch(cell.replace("\N{MINUS SIGN}", "-"))
                if not grouped or grouped["rest"]:
                    return found["mark"]
                if cell.count(found["mark"]) == 1 and found["mark"] == ",":
                    doubtful = doubtful or (line, cell)
    if doubtful and separator == ";":
        return ","
    if doubtful:
        line, cell = doubtful
        advice = "Save the table with decimal points, and no thousands separator"
        raise ScenarioError(f"{label}:{line}: the comma in {cell} may mark decimals or thousands. {advice}.")
    return "."


def _split(line: str, separator: str) -> Cells:
    if separator == " ":
        return line.split()
    if '"' in line:
        return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _separator(lines: list[str]) -> str:
    """The one that makes the most rows of nothing but numbers."""

    def score(separator: str) -> float:
        rows = [[cell for cell in _split(line, separator) if cell.strip()] for line in lines]
        return sum(sum(_number(cell) is not None for cell in row) / len(row) for row in rows if len(row) > 1)

    return max(";\t, ", key=score)


def _table(label: str, sheet: str, rows: Iterable[Cells], separator: str = "") -> Table | None:
    read, widest = list[Cells](), 0
    for row in rows:
        read.append(cells := [cell.strip() for cell in row])
        while cells and not cells[-1]:
            cells.pop()
        widest = max(widest, len(cells))
        if len(read) * max(widest, 1) > MOST_CELLS:
            raise ScenarioError(f"{label}: more than the limit of {MOST_CELLS:,} cells. Cut it down.")
    decimal = _decimal_mark(label, read, separator)
    values = [[_number(cell, decimal) if cell else None for cell in cells] for cells in read]
    counts = [
        (len(own) - own.count(None), len(cells) - cells.count("")) for own, cells in zip(values, read, strict=True)
    ]
    first = next((i for i, (count, filled) in enumerate(counts) if count > 1 and 2 * count > filled), len(read))
    # Between the header and the end, a row with even one number is meant as a row of the table. Notes have none.
    header_at = max((i for i in range(first) if counts[i][1] > 1 and not counts[i][0]), default=first)
    if all(count or not filled for count, filled in counts[header_at + 1 : first]):
        first = min(header_at + 1, first)
    above = [(i + 1, [" ".join(cell.lower().split()) for cell in read[i]]) for i in range(first) if read[i]]
    lines = [i + 1 for i in range(first, len(read)) if counts[i][0]]
    numbers = [[math.nan if value is None else value for value in values[line - 1]] for line in lines]
    if not numbers:
        return None
    width = max(map(len, numbers))
    table = np.array([row + [math.nan] * (width - len(row)) for row in numbers])
    header_line, header = _header(above) or (lines[0], [])
    margin = next(i for i in range(width) if np.isfinite(table[:, i]).any() or any(header[i : i + 1]) or i == width - 1)
    names = [" ".join(cell.split()) for cell in read[header_line - 1][margin:]] if header else []
    above_cells = [cells for _, cells in above]
    return Table(label, sheet, above_cells, header[margin:], names, header_line, table[:, margin:], lines)


def _header(above: list[tuple[int, Cells]]) -> tuple[int, Cells] | None:
    wide = [(line, cells) for line, cells in above if len(cells) - cells.count("") > 1]
    if len(wide) > 1 and all(map(_UNIT.fullmatch, wide[-1][1])):
        (line, names), (_, units) = wide[-2:]
        return line, [f"{name} {unit}".strip() for name, unit in zip(names, [*units, *[""] * len(names)], strict=False)]
    return wide[-1] if wide else None


def _sheets(path: Path) -> Iterator[tuple[str, list[Cells]]]:
    import zipfile

    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ScenarioError(f"{path}: unpacked, it is larger than the limit of {MOST_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # of styles and charts that it skips
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                rows = sheet.iter_rows(values_only=True, max_col=min(sheet.max_column or 256, 256))
                yield sheet.title, [["" if cell is None else str(cell) for cell in row] for row in rows]
    except ScenarioError:
        raise
    except Exception as error:  # the library fails in many ways on a damaged file
        raise ScenarioError(f"{path}: cannot be read as a workbook ({str(error)[:80]}). Save it again.") from None
