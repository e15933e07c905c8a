"""A campaign's rows as CSV or Parquet."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from rov_sim_analysis.campaign.flying import Result, result_columns
from rov_sim_analysis.campaign.runs import Run, Runs
from rov_sim_analysis.spreadsheets import as_text, parquet_library

Row = dict[str, Any]


def row_of(runs: Runs, run: Run, result: Result) -> Row:
    cells = result | {"row": run.row, "seed": run.seed, **run.values}
    return {name: cells.get(name) for name in runs.columns}


def kind_of(column: str, rows: Sequence[Row]) -> type:
    """A varied key's values are text unless all are numbers, or all are true or false."""
    if known := ({"row": int, "seed": int} | result_columns()).get(column):
        return known
    kinds = {type(row[column]) for row in rows}
    return float if kinds <= {int, float} else bool if kinds == {bool} else str


def as_shown(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_csv(rows: Sequence[Row]) -> bytes:
    """Numbers have all their digits."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, rows[0]))
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue().encode("utf-8", "backslashreplace")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return as_text(value) if isinstance(value, str) else as_shown(value)


def as_parquet(rows: Sequence[Row]) -> bytes:
    pyarrow = parquet_library()
    types = {int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_(), str: pyarrow.string()}
    columns, content = {}, io.BytesIO()
    for name in rows[0]:
        kind = kind_of(name, rows)
        values = [row[name] for row in rows]
        texts = [None if value is None else as_shown(value) for value in values]
        columns[name] = pyarrow.array(texts if kind is str else values, types[kind])
    pyarrow.parquet.write_table(pyarrow.table(columns), content, compression="zstd")
    return content.getvalue()
