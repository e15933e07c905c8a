"""What whole commands cost: sessions at real time, starts, and campaigns."""

import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from checkout import OURS, Checkout


@contextmanager
def running(checkout: Checkout, duration_s: float, *options: str) -> Iterator[tuple[subprocess.Popen[str], float]]:
    """`wellhead` with the recorder, once it has started; and how long that took."""
    with tempfile.TemporaryDirectory() as bag:
        command = [*checkout.rov_sim, "run", "--headless", "--json", "--pilot", "demo", "--duration", str(duration_s)]
        command += ["--record", bag, *options]
        pipe = subprocess.PIPE
        started = time.monotonic()
        with subprocess.Popen(command, env=checkout.environment, stdout=pipe, stderr=pipe, text=True) as session:
            _wait_until_running(session)
            yield session, time.monotonic() - started
            session.wait()


def _wait_until_running(session: subprocess.Popen[str]) -> None:
    assert session.stderr
    said = ""
    for line in session.stderr:
        if line.startswith("Running"):
            return
        said += line
    raise SystemExit(f"The session did not start:\n{said}")


def _summary(session: subprocess.Popen[str], options: tuple[str, ...]) -> dict[str, Any]:
    summary = json.loads(session.communicate()[0])
    if not summary["nodes"] and "--in-process" not in options:
        raise SystemExit("ROS 2 is missing, so there are no nodes to measure. See: rov-sim doctor")
    return summary


def _cpu_s(processes: list[psutil.Process]) -> float:
    times = [process.cpu_times() for process in processes]
    return sum(spent.user + spent.system for spent in times)


def real_time(checkout: Checkout, duration_s: float, *options: str) -> dict[str, Any]:
    with running(checkout, duration_s, *options) as (session, _):
        parent = psutil.Process(session.pid)
        processes = [parent, *parent.children(recursive=True)]
        cpu_before_s = _cpu_s(processes)
        began = time.monotonic()
        time.sleep(0.95 * duration_s)
        cores = (_cpu_s(processes) - cpu_before_s) / (time.monotonic() - began)
        memory_mb = sum(process.memory_full_info().pss for process in processes) / 1e6
        summary = _summary(session, options)
    return {"cores": cores, "memory_mb": memory_mb, "on_time": 100 * (1 - summary["late_ticks"] / summary["ticks"])}


def start_s(checkout: Checkout, *options: str) -> float:
    """From the command to its first tick."""
    with running(checkout, 0.02, *options) as (session, taken_s):
        _summary(session, options)
        return taken_s


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def python_start(checkout: Checkout) -> dict[str, float]:
    """From starting Python to the end of the first step."""
    cpu_before_s = _children_cpu_s()
    started = time.monotonic()
    checkout.output("-c", "import os, rov_sim; rov_sim.make('wellhead').step(); os._exit(0)")
    return {"wall_s": time.monotonic() - started, "cpu_s": _children_cpu_s() - cpu_before_s}


def campaign(path: Path, workers: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "rows.csv")
        command = [*OURS.rov_sim, "batch", str(path), "--workers", str(workers), "-o", str(table), "--json"]
        started = time.monotonic()
        subprocess.run(command, env=OURS.environment, check=True, capture_output=True)
        return {"wall_s": time.monotonic() - started, "rows": table.read_text()}
