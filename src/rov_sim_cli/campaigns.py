"""`batch`."""

import logging
import shlex
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from rov_sim.bags.writer import check_folder
from rov_sim.catalog import LIBRARY
from rov_sim.user_code import USUAL_TIMEOUT_S
from rov_sim_analysis.campaign import cluster, table
from rov_sim_analysis.campaign.flying import Job, Result, failure, fly
from rov_sim_analysis.campaign.ledger import Ledger
from rov_sim_analysis.campaign.page import as_html, doubts, outcome
from rov_sim_analysis.campaign.runs import Runs
from rov_sim_analysis.spreadsheets import parquet_library
from rov_sim_cli.output import Report, check_output, write_whole
from rov_sim_core.errors import ScenarioError, SimulationError, printable
from rov_sim_files.campaign import Campaign
from rov_sim_import.progress import progress_bar

MOST_WORKERS = 256
_FAILURES_SHOWN = 5
_log = logging.getLogger("rov_sim")


def load(path: Path, pilot: str | None = None, timeout_s: float = USUAL_TIMEOUT_S) -> Runs:
    return Runs(LIBRARY.load(Campaign, path), pilot, timeout_s)


def run(
    runs: Runs, outputs: Sequence[Path], scheduler: str | None, workers: int | None, force: bool, report: Report
) -> None:
    if scheduler and workers is not None:
        raise ScenarioError("A scheduler has its own workers. Give either --scheduler or --workers, not both.")
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise ScenarioError(f"--workers takes 1 to {MOST_WORKERS}, not {workers}.")
    outputs = outputs or [Path(f"{runs.name}.csv"), Path(f"{runs.name}.html")]
    for path in outputs:
        check_output(path, force, ".csv", ".parquet", ".html")
        if path.suffix.lower() == ".parquet":
            parquet_library()
    for warning in (warnings := runs.warnings()):
        _log.warning("%s", warning)
    ledger = Ledger(outputs[0].with_name(f"{outputs[0].name}.partial"))
    finished = False
    try:
        rows = _fly_all(runs, ledger, scheduler, workers or cluster.default_workers(), report)
        for path in outputs:
            kind = path.suffix.lower()
            content = as_html(runs, rows).encode() if kind == ".html" else None
            write_whole(path, content or (table.as_csv if kind == ".csv" else table.as_parquet)(rows))
        finished = True
    except (KeyboardInterrupt, SimulationError) as error:
        raise SimulationError(
            f"{str(error) or 'Stopped.'} The same command goes on from the runs that have ended."
        ) from None
    finally:
        ledger.close(finished)
    failed = [row for row in rows if row["status"] == "failed"]
    report.fields |= {"runs": len(rows), "failed": len(failed), "files": [str(path.absolute()) for path in outputs]}
    report.fields["passed"] = sum(bool(row["passed"]) for row in rows) if runs.scored else None
    report.say(f"{outcome(rows)} Wrote {' and '.join(map(str, outputs))}.")
    report.fields["warnings"] = warnings + (doubted := doubts(runs, rows))
    for warning in doubted:
        report.say(f"Warning: {warning}")
    for row in failed[:_FAILURES_SHOWN]:
        report.say(f"  row {row['row']}: {row['cause']}")
    if len(failed) == len(rows):
        raise SimulationError("Every run failed.")


def run_row(runs: Runs, number: int, bag: Path | None, force: bool, report: Report) -> None:
    """Here, with no cluster."""
    if not 0 <= number < len(runs):
        raise ScenarioError(f"There is no row {number}. Choose from 0 to {len(runs) - 1}.")
    job = runs.job(runs[number])
    if bag:
        check_folder(bag, force)
    row = table.row_of(runs, runs[number], fly(job, bag))
    report.fields |= row
    report.table((name, table.as_shown(value)) for name, value in row.items() if value is not None and name != "cause")
    if bag and bag.exists():
        report.say(f"Watch it again: rov-sim replay {shlex.quote(str(bag))}")
    if row["cause"]:
        raise SimulationError(row["cause"])


def _fly_all(runs: Runs, ledger: Ledger, scheduler: str | None, workers: int, report: Report) -> list[table.Row]:
    results: dict[int, Result] = {}
    resumed: list[int] = []

    def waiting() -> Iterator[tuple[int, Job]]:
        for row in range(len(runs)):
            try:
                job = runs.job(runs[row])
            except ScenarioError as error:
                results[row] = failure(str(error))
                continue
            if kept := ledger.find(job.digest):
                results[row] = kept
                resumed.append(row)
            else:
                yield row, job

    def done(row: int, job: Job, result: Result) -> None:
        ledger.add(job.digest, result)
        results[row] = result
        progress(len(results) / len(runs))

    jobs = waiting()
    where = f"the scheduler at {printable(scheduler)}" if scheduler else f"{workers} worker{'s' if workers > 1 else ''}"
    with progress_bar(f"Flying {len(runs):,} run{'s' if len(runs) > 1 else ''} on {where}") as progress:
        if first := next(jobs, None):
            with cluster.connected(scheduler, min(workers, len(runs) - len(results))) as client:
                cluster.fly_all(client, chain([first], jobs), done)
    if resumed:
        report.say(f"Kept {len(resumed):,} that had ended before.")
    report.fields["resumed"] = len(resumed)
    return [table.row_of(runs, runs[row], results[row]) for row in range(len(runs))]
