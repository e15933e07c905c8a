"""What every command does alike: `--json`, logging, errors and exit status."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import typer

from rov_sim_core.errors import RovSimError, ScenarioError, printable

BAD_INPUT, FAILED = 2, 1


def refuse_overwrite(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise ScenarioError(f"{path} already exists. Name another file, or add --force to replace it.")
    if not path.parent.is_dir():
        raise ScenarioError(f"Cannot write {path}: there is no folder {path.parent}.")


def check_output(path: Path, force: bool, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise ScenarioError(f"{path}: end its name with {' or '.join(suffixes)}.")
    refuse_overwrite(path, force)


def write_whole(path: Path, content: bytes) -> None:
    with drafted(path) as draft:
        draft.write_bytes(content)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A file to write that takes the place of `path` once it is whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise ScenarioError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


class Report:
    """A command's result: lines for a person, or one JSON object for a program."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.fields: dict[str, Any] = {}

    def say(self, text: str) -> None:
        print(printable(text), file=sys.stderr if self._as_json else sys.stdout)

    def grid(self, rows: list[list[str]]) -> None:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.say("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())

    def table(self, rows: Iterable[tuple[str, str]]) -> None:
        self.grid(list(map(list, rows)))


@contextmanager
def reporting(as_json: bool) -> Iterator[Report]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("rov_sim").setLevel(logging.INFO)
    report, status = Report(as_json), 0
    try:
        yield report
    except (RovSimError, KeyboardInterrupt) as error:
        status = BAD_INPUT if isinstance(error, ScenarioError) else FAILED
        report.fields["error"] = str(error) or "Interrupted."
        sys.stdout.flush()
        print(printable(report.fields["error"]), file=sys.stderr)
    if as_json:
        print(json.dumps(report.fields))
    raise typer.Exit(status)
