"""What every command does alike: `--json`, logging, errors and exit status."""

import errno
import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from rov_sim_cli import interrupts
from rov_sim_core.drafts import draft_of
from rov_sim_core.errors import RovSimError, ScenarioError, SimulationError, printable
from rov_sim_files.files_read import was_read

BAD_INPUT, FAILED = 2, 1
_BAG_FILES = (".mcap", ".db3", ".zstd")


def refuse_input(*paths: Path | None) -> None:
    """Every output is checked as it is written. A long command also calls this once it has read its inputs."""
    for path in filter(None, paths):
        if was_read(path):
            raise ScenarioError(f"{path} is an input of this command, so not even --force replaces it. Name another.")
        if path.name == "metadata.yaml" and any(neighbour.suffix in _BAG_FILES for neighbour in path.parent.glob("*")):
            raise ScenarioError(f"{path} is part of a bag, so not even --force replaces it. Name another.")


def refuse_overwrite(path: Path, force: bool) -> None:
    refuse_input(path)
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
    refuse_input(path)
    try:
        with draft_of(path) as draft:
            yield draft
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError) -> RovSimError:
    """A full disk is not the fault of the input."""
    kind = RovSimError if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO) else ScenarioError
    return kind(f"Cannot write {path}: {error.strerror or error}.")


class Report:
    """A command's result: lines for a person, or one JSON object for a program."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.fields: dict[str, Any] = {}

    def say(self, text: str) -> None:
        print(printable(text), file=sys.stderr if self._as_json else sys.stdout, flush=True)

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
    except BrokenPipeError:  # such as into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = FAILED
    except (Exception, KeyboardInterrupt) as error:
        if (said := _explained(error)) is None:
            raise
        status = BAD_INPUT if isinstance(error, ScenarioError) and not interrupts.came() else FAILED
        report.fields["error"] = said
        print(printable(said), file=sys.stderr)
    if as_json:
        print(json.dumps(report.fields))
    raise typer.Exit(status)


def _explained(error: BaseException) -> str | None:
    """None for a fault of our own. A library that is interrupted as it loads raises whatever it likes."""
    if isinstance(error, KeyboardInterrupt) or (interrupts.came() and not isinstance(error, SimulationError)):
        return interrupts.SAID
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory."
    return str(error) if isinstance(error, RovSimError) else None
