"""Jobs on a Dask cluster: one of our own on loopback, or the user's."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

from rov_sim_analysis.campaign.flying import Job, Result, failure, fly_on_worker
from rov_sim_core import VERSION
from rov_sim_core.errors import ScenarioError, SimulationError

_CONNECT_S = 10
_QUEUED_A_THREAD = 3
_log = logging.getLogger("rov_sim")
Done = Callable[[int, Job, Result], None]


def default_workers() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def connected(scheduler: str | None, workers: int) -> Iterator[Any]:
    """Gives a client. Our own workers have a process each, since a run holds Python's lock."""
    try:
        from distributed import Client
    except ImportError:
        raise ScenarioError("Campaigns run on Dask. Install it with: pip install '.[batch]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with ExitStack() as stack:
        if scheduler:
            try:
                client = Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                raise ScenarioError(
                    f"No Dask scheduler answers at {scheduler}: {error}. Give its address, such as tcp://HOST:8786."
                ) from None
        else:
            client = Client(_own_cluster(workers, stack), set_as_default=False)
        yield stack.enter_context(client)


def _own_cluster(workers: int, stack: ExitStack) -> Any:
    import dask
    from distributed import LocalCluster

    # Dask's profiler samples each run a hundred times a second, and its pages would be served to no one.
    settings = {"worker.profile.enabled": False, "admin.tick.interval": "500ms", "scheduler.allowed-failures": 1}
    settings |= {f"{part}.http.routes": [] for part in ("scheduler", "worker")}
    stack.enter_context(dask.config.set({f"distributed.{key}": value for key, value in settings.items()}))
    # The terminal's Ctrl-C must reach us alone. Dask's threads, and the workers that they start, inherit this
    # mask; starting the tracker would clear it.
    resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=None,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=stack.enter_context(TemporaryDirectory(prefix="rov-sim-")),
            silence_logs=logging.CRITICAL,
        )
        return stack.enter_context(cluster)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def fly_all(client: Any, jobs: Iterable[tuple[int, Job]], done: Done) -> None:
    """Calls `done` once for each row, in the order in which they end. Jobs are made only as they are needed.

    Dask moves a dead worker's jobs to another, and gives up on one that has been on several that died.
    That may be the crashing job's neighbour in the queue, so each such job gets a last try on its own.
    """
    try:
        _await_workers(client)
        suspects = list(_fly(client, iter(jobs), done, alone=False))
        for row, job in _fly(client, iter(suspects), done, alone=True):
            done(row, job, failure("Each worker that took this run died. Run it alone with --row to see why."))
    except OSError as error:
        raise SimulationError(f"The scheduler is gone: {error}.") from None


def _await_workers(client: Any) -> None:
    if not client.nthreads():
        _log.info("Waiting for a worker to join the scheduler.")
        client.wait_for_workers(1)

    def installed() -> str | None:
        """Nested, so that it travels as code: a worker with no rov-sim could not import it."""
        from importlib import import_module, util

        return import_module("rov_sim").__version__ if util.find_spec("rov_sim") else None

    for address, version in client.run(installed, on_error="ignore").items():
        if version != VERSION:
            has = f"rov-sim {version}" if version else "no rov-sim"
            raise ScenarioError(f"The worker at {address} has {has}. Install rov-sim {VERSION} on every worker.")


def _fly(client: Any, jobs: Iterator[tuple[int, Job]], done: Done, alone: bool) -> Iterator[tuple[int, Job]]:
    """Yields the jobs that Dask gave up on."""
    from distributed import CancelledError, KilledWorker, as_completed

    flying: dict[str, tuple[int, Job]] = {}
    ending = as_completed(loop=client.loop)
    campaign = uuid4().hex[:8]
    while True:
        most = 1 if alone else _QUEUED_A_THREAD * max(sum(client.nthreads().values()), 1)
        while len(flying) < most and (following := next(jobs, None)):
            key = f"rov-sim-{campaign}-{following[0]}"
            flying[key] = following
            ending.add(client.submit(fly_on_worker, following[1], VERSION, key=key, priority=-following[0]))
        if not flying:
            return
        future = next(ending)
        row, job = flying.pop(future.key)
        try:
            result = future.result()
        except KilledWorker:
            yield row, job
            continue
        except CancelledError:
            raise SimulationError("The scheduler is gone, or has cancelled the runs.") from None
        except Exception as error:  # whatever a worker raises belongs to its row
            if future.status != "error":
                raise
            result = failure(f"{type(error).__name__}: {error}")
        done(row, job, result)
