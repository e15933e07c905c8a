"""Tells the kinds of log apart."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from rov_sim.bags.recovery import mend_if_cut_off
from rov_sim_analysis.logs.ardupilot import ArduPilotLog
from rov_sim_analysis.logs.log import Log, Progress, Row, TopicSurvey, Wanted
from rov_sim_analysis.logs.ros_bags import RosBag
from rov_sim_core.errors import ScenarioError
from rov_sim_files.table import WORKBOOKS, read_tables
from rov_sim_messages.wire import topics

_BAGS = (".mcap", ".db3", ".bag")
_ARDUPILOT = (".bin", ".tlog")
_TABLES = (".csv", ".tsv", ".txt", ".dat", ".xls", ".ods", *WORKBOOKS)
_OF_A_DIVE = re.compile(
    r"^(q_?[wxyz0-4]|quat|roll|pitch|yaw|heading|phi\b|theta\b|psi\b|(pwm|servo|thruster|motor)_?\d)|orientation"
)


class TableLog(Log):
    KIND = "table of a dive"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        table = max(read_tables(path), key=lambda table: table.values.size)
        width = max(table.values.shape[1], len(table.names))  # the last columns may be empty
        self.table = replace(table, values=np.column_stack([table.cells(index) for index in range(width)]))
        self.types = {"": "rows"}
        names = [*self.table.names, *[""] * self.table.values.shape[1]]
        self.names = [names[index] or str(index + 1) for index in range(self.table.values.shape[1])]
        """A column with no heading goes by its number."""
        ragged = list(self.table.ragged)
        if 2 * len(ragged) > len(self.table.values):
            self.table.refuse_ragged_rows()
        self.table.values[ragged] = math.nan  # they keep their places, since a row's place may be its time
        lines = ", ".join(str(self.table.lines[row]) for row in ragged[:10]) + (" and more" if len(ragged) > 10 else "")
        self.left_out = [f"rows with too few or too many cells are left out: lines {lines}"] if ragged else []

    def notes(self, topics: dict[str, TopicSurvey]) -> list[str]:
        return [*(f"{self.path}: {note}." for note in self.left_out), *super().notes(topics)]

    def rows(self, wanted: Wanted, progress: Progress = lambda share: None) -> Iterator[Row]:
        for index, row in enumerate(self.table.values.tolist()):
            yield "", float(index), dict(zip(self.names, row, strict=True))


def open_log(path: Path) -> Log:
    suffix = path.suffix.lower()
    if not os.path.exists(path):
        raise ScenarioError(f"There is no log or bag at {path}.")
    if path.is_dir() or suffix in _BAGS or path.name == "metadata.yaml":
        mend_if_cut_off(path)
        try:
            return RosBag(path)
        except OSError as error:
            raise ScenarioError(f"{path} cannot be read: {error.strerror}.") from None
    if suffix in _ARDUPILOT:
        return ArduPilotLog(path)
    if suffix in _TABLES:
        return TableLog(path)
    raise ScenarioError(
        f"{path} is not a log. Give a bag's folder, or one of: {', '.join((*_BAGS, *_ARDUPILOT))}, .csv, .xlsx."
    )


def is_ours(log: Log) -> bool:
    """Whether it is the bag of a session, which begins with its manifest."""
    return isinstance(log, RosBag) and next(log.rows(lambda topic: True), ("",))[0] == topics.MANIFEST.name


def foreign_log(path: Path) -> Log | None:
    """None for a bag of ours, and for a file or a table of any other kind."""
    suffix = path.suffix.lower()
    if not os.path.exists(path):
        return None
    if not (path.is_dir() or path.name == "metadata.yaml" or suffix in (*_BAGS, *_ARDUPILOT, *_TABLES)):
        return None
    log = open_log(path)
    if isinstance(log, TableLog):
        return log if sum(bool(_OF_A_DIVE.search(name.lower())) for name in log.table.names) >= 3 else None
    return None if is_ours(log) else log
