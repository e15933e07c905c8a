"""Tables of numbers as people save them: text with any separator and decimal mark, or a workbook."""

import csv
import math
import re
import warnings
from collections.abc import Iterable, Iterator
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
_UNIT = re.compile(r"[(\[].*[)\]]|[-%nmsavw]|[uµμ]s|kg ?f?|lbf?|c?m/s|kn|deg|°|rpm|g/w|")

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
        found = [_table(str(path), "", (_split(line, separator) for line in lines))]
    tables = [table for table in found if table]
    if not tables:
        raise ScenarioError(f"{path}: there are no rows of numbers in it.")
    return tables


def _number(cell: str) -> float | None:
    try:
        return float(cell)
    except ValueError:
        text = cell.replace("\N{MINUS SIGN}", "-")
        grouping = "." if text.rfind(",") > text.rfind(".") else ","
        try:
            return float(text.replace(grouping, "").replace(",", "."))
        except ValueError:
            return None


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


def _table(label: str, sheet: str, rows: Iterable[Cells]) -> Table | None:
    above: list[tuple[int, Cells]] = []
    numbers: list[list[float]] = []
    lines: list[int] = []
    cells_read = 0
    for line, row in enumerate(rows, start=1):
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        values = [_number(cell) if cell else None for cell in cells]
        count, filled = len(values) - values.count(None), len(cells) - cells.count("")
        # Once the numbers have begun, a row with even one is meant as a row of the table. Notes have none.
        if (count and numbers) or (count > 1 and 2 * count > filled):
            numbers.append([math.nan if value is None else value for value in values])
            lines.append(line)
        elif filled and not numbers:
            above.append((line, [" ".join(cell.lower().split()) for cell in cells]))
        cells_read = max(cells_read + len(cells), len(numbers) * len(cells))
        if cells_read > MOST_CELLS:
            raise ScenarioError(f"{label}: more than the limit of {MOST_CELLS:,} cells. Cut it down.")
    if not numbers:
        return None
    width = max(map(len, numbers))
    table = np.array([row + [math.nan] * (width - len(row)) for row in numbers])
    header_line, header = _header(above) or (lines[0], [])
    margin = next(i for i in range(width) if np.isfinite(table[:, i]).any() or any(header[i : i + 1]) or i == width - 1)
    return Table(label, sheet, [cells for _, cells in above], header[margin:], header_line, table[:, margin:], lines)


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
