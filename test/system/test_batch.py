"""Campaigns on real Dask clusters, all on loopback."""

import csv
import json
import math
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pyarrow.parquet
import pytest
from pytest import approx

from builders import EXAMPLES
from commands import ROV_SIM, alive, result_of, rov_sim, wait_for

pytestmark = pytest.mark.xdist_group("batch")

FLOAT = """schema_version: 1
kind: vehicle
mass_kg: 102.5
volume_m3: 0.1
inertia_kg_m2: [5, 5, 5]
added_mass: [0, 0, 0, 0, 0, 0]
linear_drag: [50, 50, 50, 1, 1, 1]
"""
CAMPAIGN = """schema_version: 1
kind: campaign
scenario: {vehicles: [{model: float.yaml}]}
duration_s: 4
sweep:
  current_speed_m_s: [0.2, 0.6]
  current_towards_deg: [0, 120]
  ocean.depth_m: [100, 5]
draw:
  vehicle.model.linear_drag: {uniform: [0.5, 2], as_factor: true}
repeats: 2
"""
# It does nothing to the vehicle. In a run that goes south, it does what the test has asked of it.
PILOT = """import os, time
def pilot(observation):
    if observation.time_s == 1 and observation.truth.velocity_m_s[1] < -0.03:
        while os.path.exists(os.environ.get("HOLD", "")):
            open(os.environ["HOLD"] + f".{os.getpid()}", "w").close()
            time.sleep(0.05)
        if os.environ.get("CRASH") and observation.truth.velocity_m_s[1] < float(os.environ["CRASH"]):
            os._exit(1)
"""
BATCH = ("batch", "drift.yaml", "--pilot", "pilot.py")


def rows_in(path):
    return list(csv.DictReader(path.open(newline="")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the table of one worker in it."""
    folder = tmp_path_factory.mktemp("campaign")
    for name, text in (("float.yaml", FLOAT), ("drift.yaml", CAMPAIGN), ("pilot.py", PILOT)):
        (folder / name).write_text(text)
    result = result_of(*BATCH, "--workers", 1, "-o", "one.csv", "-o", "one.parquet", "-o", "one.html", cwd=folder)
    assert (result["runs"], result["failed"], result["resumed"]) == (16, 8, 0)
    return folder


@contextmanager
def started(*command, cwd, env=None):
    pipe, environment = subprocess.PIPE, os.environ | (env or {})
    process = subprocess.Popen(
        list(map(str, command)), cwd=cwd, env=environment, stdout=pipe, stderr=pipe, text=True, process_group=0
    )
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def held_workers(hold):
    return [int(path.suffix[1:]) for path in hold.parent.glob(f"{hold.name}.*")]


def test_each_row_drifts_as_the_closed_form_says_or_has_its_cause(folder):
    rows = rows_in(folder / "one.csv")
    assert [int(row["row"]) for row in rows] == list(range(16))
    for row in rows:
        if row["ocean.depth_m"] == "5":
            assert (row["status"], "under the seabed" in row["cause"]) == ("failed", True)
            continue
        lag_s, bearing = 102.5 / (50 * float(row["vehicle.model.linear_drag"])), float(row["current_towards_deg"])
        drift_m = float(row["current_speed_m_s"]) * (4 - lag_s * (1 - math.exp(-4 / lag_s)))
        expected = drift_m * math.sin(math.radians(bearing)), drift_m * math.cos(math.radians(bearing)), drift_m
        assert [float(row[key]) for key in ("east_m", "north_m", "farthest_m")] == approx(expected, abs=1e-4)
    table = pyarrow.parquet.read_table(folder / "one.parquet").to_pydict()
    assert table["east_m"] == [float(row["east_m"]) if row["east_m"] else None for row in rows]
    assert "farthest_m against current_towards_deg and current_speed_m_s" in (folder / "one.html").read_text()
    assert not list(folder.glob("*.partial"))


def test_a_row_run_alone_is_the_same_and_leaves_a_bag(folder):
    alone, row = result_of(*BATCH, "--row", 13, "--record", "bag", cwd=folder), rows_in(folder / "one.csv")[13]
    assert (alone["state_digest"], alone["east_m"]) == (row["state_digest"], float(row["east_m"]))
    assert result_of("replay", "bag", "--verify", cwd=folder)["identical"]


def test_a_stopped_campaign_goes_on_and_two_workers_give_the_rows_of_one(folder, tmp_path):
    (hold := tmp_path / "hold").touch()
    command = [*BATCH, "--workers", 2, "-o", "two.csv"]
    with started(ROV_SIM, *command, cwd=folder, env={"HOLD": str(hold)}) as campaign:
        partial = folder / "two.csv.partial"
        wait_for(lambda: held_workers(hold) and partial.stat().st_size, "a run to end and another to hang")
        family = [psutil.Process(campaign.pid), *psutil.Process(campaign.pid).children(recursive=True)]
        assert {link.laddr.ip for one in family for link in one.net_connections()} == {"127.0.0.1"}
        os.killpg(campaign.pid, signal.SIGINT)  # as a terminal does
        errors = campaign.communicate(timeout=60)[1]
    assert (campaign.returncode, "The same command goes on" in errors, "Traceback" in errors) == (1, True, False), (
        errors
    )
    wait_for(lambda: not any(map(alive, family)), "the workers to end", 30)
    assert not (folder / "two.csv").exists()
    assert 0 < result_of(*command, cwd=folder)["resumed"] < 8
    assert (folder / "two.csv").read_bytes() == (folder / "one.csv").read_bytes()


def test_a_cluster_of_the_users_gives_the_same_rows_though_a_worker_is_killed(folder, tmp_path):
    """Its workers start in a folder that has none of the campaign's files."""
    (hold := tmp_path / "hold").touch()
    dask, card = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "scheduler", *local, "--port", 0, cwd=tmp_path))
        for _ in range(2):
            worker = [*dask, "worker", *local, "--nthreads", 1, "--no-nanny"]
            stack.enter_context(started(*worker, cwd=tmp_path, env={"HOLD": str(hold)}))
        address = json.loads(wait_for(lambda: card.exists() and card.read_text(), "the scheduler"))["address"]
        campaign = stack.enter_context(started(ROV_SIM, *BATCH, "--scheduler", address, "-o", "own.csv", cwd=folder))
        os.kill(wait_for(lambda: held_workers(hold), "a run to be under way")[0], signal.SIGKILL)
        hold.unlink()
        errors = campaign.communicate(timeout=120)[1]
    assert campaign.returncode == 0, errors
    assert (folder / "own.csv").read_bytes() == (folder / "one.csv").read_bytes()


def test_a_run_that_kills_its_workers_takes_no_other_with_it(folder):
    rows = rows_in(folder / "one.csv")
    speeds = {
        row["row"]: -0.3 * (1 - math.exp(-50 * float(row["vehicle.model.linear_drag"]) / 102.5)) for row in rows[12:14]
    }
    result_of(*BATCH, "--workers", 1, "-o", "crash.csv", cwd=folder, env={"CRASH": str(sum(speeds.values()) / 2)})
    changed = [new for new, old in zip(rows_in(folder / "crash.csv"), rows, strict=True) if new != old]
    assert [(row["row"], "died" in row["cause"]) for row in changed] == [(min(speeds, key=speeds.get), True)]


def test_an_exercises_row_is_the_session_that_run_flies(tmp_path):
    (tmp_path / "c.yaml").write_text("schema_version: 1\nkind: campaign\nscenario: hover\nduration_s: 3\nseed: 4")
    options = ["--pilot", "demo", "--duration", 3, "--seed", 4, "--speed", "max", "--in-process", "--no-record"]
    session, row = (
        result_of("run", "hover", *options, cwd=tmp_path),
        result_of("batch", "c.yaml", "--row", 0, cwd=tmp_path),
    )
    assert (row["state_digest"], row["percent"]) == (session["state_digest"], session["score"]["percent"])


def test_the_example_pilot_keeps_its_station():
    assert result_of("batch", "campaign.yaml", "--pilot", "hold_position.py", "--row", 0, cwd=EXAMPLES)["passed"]


def test_nothing_is_overwritten(folder):
    done = rov_sim(*BATCH, "-o", "one.csv", cwd=folder)
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
