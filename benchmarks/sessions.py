"""What whole commands cost: sessions at real time, starts, and campaigns."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

_ROV_SIM = [sys.executable, "-m", "rov_sim_cli"]


@contextmanager
def running(duration_s: float, *options: str) -> Iterator[tuple[subprocess.Popen[str], float]]:
    """`wellhead` with the recorder, once it has started; and how long that took."""
    with tempfile.TemporaryDirectory() as bag:
        command = [*_ROV_SIM, "run", "--headless", "--json", "--pilot", "demo", "--duration", str(duration_s)]
        started, pipe = time.monotonic(), subprocess.PIPE
        with subprocess.Popen([*command, "--record", bag, *options], stdout=pipe, stderr=pipe, text=True) as session:
            assert session.stderr
            next(line for line in session.stderr if line.startswith("Running"))
            yield session, time.monotonic() - started
            session.wait()


def real_time(duration_s: float, *options: str) -> dict[str, Any]:
    with running(duration_s, *options) as (session, _):
        processes = [psutil.Process(session.pid), *psutil.Process(session.pid).children()]
        before, began = sum(sum(one.cpu_times()[:2]) for one in processes), time.monotonic()
        time.sleep(0.95 * duration_s)
        cores = (sum(sum(one.cpu_times()[:2]) for one in processes) - before) / (time.monotonic() - began)
        memory_mb = sum(one.memory_full_info().pss for one in processes) / 1e6
        summary = json.loads(session.communicate()[0])
    if not (summary["nodes"] or options):
        raise SystemExit("ROS 2 is missing, so there are no nodes to measure. See: rov-sim doctor")
    return {"cores": cores, "memory_mb": memory_mb, "on_time": 100 * (1 - summary["late_ticks"] / summary["ticks"])}


def start_s(*options: str) -> float:
    """From the command to its first tick."""
    with running(0.02, *options) as (_, taken_s):
        return taken_s


def python_start_s() -> float:
    program = "import os, rov_sim; rov_sim.make('wellhead').step(); os._exit(0)"
    started = time.monotonic()
    subprocess.run([sys.executable, "-c", program], check=True)
    return time.monotonic() - started


def campaign(path: Path, workers: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        table, started = Path(folder, "rows.csv"), time.monotonic()
        command = [*_ROV_SIM, "batch", str(path), "--workers", str(workers), "-o", str(table), "--json"]
        subprocess.run(command, check=True, capture_output=True)
        return {"wall_s": time.monotonic() - started, "rows": table.read_text()}
