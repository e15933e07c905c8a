"""A log as one table, written as it is read."""

import csv
import math
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from rov_sim_analysis.logs.log import Log, Progress, Row, TopicSurvey, Value, Wanted
from rov_sim_analysis.spreadsheets import as_text, parquet_library
from rov_sim_core.errors import ScenarioError, suggest

_NOT_UNLESS_ASKED = ("/internal/*", "/session/manifest", "/session/snapshot", "*/robot_description", "/tf_static")
_CELLS_A_BATCH = 500_000
MOST_ROWS = 100_000_000
Cells = list[Value | None]


def chosen(patterns: Sequence[str]) -> Wanted:
    """By name, or with `*`. With none, all that are of the dive."""

    def wanted(topic: str) -> bool:
        matches = any(
            topic == pattern or fnmatchcase(topic, pattern.replace("[", "[[]"))
            for pattern in patterns or _NOT_UNLESS_ASKED
        )
        return matches if patterns else not matches

    return wanted


def surveyed(log: Log, patterns: Sequence[str], progress: Progress) -> dict[str, TopicSurvey]:
    """Raises `ScenarioError` if a topic that is asked for has nothing to give."""
    topics = log.survey(chosen(patterns), progress)
    for pattern in patterns:
        own = {name: survey for name, survey in topics.items() if chosen([pattern])(name)}
        if not own:
            raise ScenarioError(f"{log.path} has no topic {pattern}. {suggest(pattern, sorted(log.types))}")
        if not any(survey.count for survey in own.values()):
            unread = next((name for name in own if name in log.unread), None)
            cause = f"does not define {log.types[unread]}, so it cannot give" if unread else "has no messages on"
            raise ScenarioError(f"{log.path} {cause} {pattern}.")
    if not any(survey.columns for survey in topics.values()):
        raise ScenarioError(f"{log.path} has nothing to put in a table. Images and long arrays are left out.")
    return topics


class Export:
    def __init__(self, log: Log, topics: dict[str, TopicSurvey], rate_hz: float | None) -> None:
        self._log, self._topics, self._rate_hz = log, topics, rate_hz
        self.kinds: dict[str, type] = {"time_s": float}
        self.kinds |= {name: kind for survey in topics.values() for name, kind in survey.columns.items()}
        self.start_s = min(survey.first_s for survey in topics.values() if survey.count)
        self.duration_s = max(survey.last_s for survey in topics.values() if survey.count) - self.start_s
        if rate_hz and self.duration_s * rate_hz > MOST_ROWS:
            raise ScenarioError(f"{self.duration_s:g} s at {rate_hz:g} Hz is over {MOST_ROWS:,} rows. Lower --rate.")
        self.count = 0

    def write(self, path: Path, parquet: bool, progress: Progress) -> None:
        rows = self._log.rows(self._topics.__contains__, progress)
        (self._as_parquet if parquet else self._as_csv)(path, self._merged(rows))

    def _merged(self, rows: Iterable[Row]) -> Iterator[Cells]:
        """A row for each time at which something came; or at the rate, with the latest of each column by then."""
        places = {name: index for index, name in enumerate(self.kinds)}
        rate_hz = self._rate_hz
        cells: Cells = [None] * len(places)
        for _, logged_s, values in rows:
            time_s = round(logged_s - self.start_s, 6)
            given = [(places[name], value) for name, value in values.items() if self.kinds.get(name) is type(value)]
            if rate_hz:
                while self.count / rate_hz < time_s - 1e-9:
                    yield self._counted([self.count / rate_hz, *cells[1:]])
            elif (
                given and cells[0] is not None and (cells[0] != time_s or any(cells[at] is not None for at, _ in given))
            ):
                yield self._counted(cells)
                cells = [None] * len(places)
            for place, value in given:
                cells[0], cells[place] = time_s, value
        if not rate_hz:
            yield self._counted(cells)
        elif self.count / rate_hz <= self.duration_s + 1e-6:
            yield self._counted([self.count / rate_hz, *cells[1:]])

    def _counted(self, cells: Cells) -> Cells:
        self.count += 1
        return cells

    def _as_csv(self, path: Path, rows: Iterator[Cells]) -> None:
        texts = [index for index, kind in enumerate(self.kinds.values()) if kind is str]
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(map(as_text, self.kinds))
            for cells in rows:
                for index in texts:
                    if text := cells[index]:
                        cells[index] = as_text(str(text))
                writer.writerow(cells)

    def _as_parquet(self, path: Path, rows: Iterator[Cells]) -> None:
        pyarrow = parquet_library()
        types = [pyarrow.float64() if kind is float else pyarrow.string() for kind in self.kinds.values()]
        schema = pyarrow.schema(list(zip(self.kinds, types, strict=True)))
        with pyarrow.parquet.ParquetWriter(path, schema, compression="zstd", write_statistics=["time_s"]) as writer:
            while batch := list(islice(rows, math.ceil(_CELLS_A_BATCH / len(types)))):
                columns = list(map(pyarrow.array, zip(*batch, strict=True), types))
                writer.write_batch(pyarrow.record_batch(columns, schema=schema))
