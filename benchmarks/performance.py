"""Us beside our peers and our own baselines: the same work, in turn, in one run.

Each figure is the median of the rounds, with their range. Every measurement has a process of its own.
"""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

import gazebo_peer
import moordyn_peer
import sessions
import workloads
from rov_sim_core import VERSION

Measured = dict[str, Any]


def ours(name: str, *arguments: object) -> Measured:
    command = [sys.executable, workloads.__file__, name, *map(json.dumps, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_turn(rounds: int, *sides: Callable[[], Any]) -> list[list[Any]]:
    """Each side's results. The order is turned round each time, so that a machine that drifts favours none."""
    results: list[list[Any]] = [[] for _ in sides]
    for number in range(rounds):
        for index in range(len(sides))[:: -1 if number % 2 else 1]:
            results[index].append(sides[index]())
    return results


def show(label: str, values: Sequence[float], unit: str = "", target: str = "") -> None:
    middle, low, high = (f"{one:,.0f}" if one >= 1000 else f"{one:.3g}" for one in np.percentile(values, [50, 0, 100]))
    print(
        f"  {label:<44}{f'{middle} ({low} to {high}) {unit}':<44}{target and 'target: '}{target}".rstrip(), flush=True
    )


def show_pair(names: tuple[str, str], pair: list[list[Measured]], sim_s: float, target: str) -> None:
    for name, results in zip(names, pair, strict=True):
        show(f"{name}, CPU", [1e3 * one["cpu_s"] / sim_s for one in results], "ms a simulated second")
        show(f"{name}, peak memory", [one["memory_mb"] for one in results], "MB")
    show(
        f"CPU of {names[1]} over {names[0]}", [b["cpu_s"] / a["cpu_s"] for a, b in zip(*pair, strict=True)], "", target
    )


def against_gazebo(asked: argparse.Namespace, tethered: bool) -> None:
    if not asked.gazebo:
        print("  Left out. Run: micromamba create -p DIR -c conda-forge gz-sim gz-math-python, and add --gazebo DIR")
        return
    keys, sim_s = workloads.drifting_hull(tethered), workloads.PEER_RUN_S[tethered]
    peer = asked.gazebo.absolute(), gazebo_peer.world_file(keys), round(sim_s / keys["step_s"])
    with one_core():
        pair = in_turn(asked.rounds, lambda: ours("hull", tethered), lambda: gazebo_peer.run(*peer))
    show_pair(("rov-sim", "Gazebo"), pair, sim_s, "at least 20" if tethered else "at least 1")
    own, theirs = np.array(pair[0][0]["track"]), np.array(gazebo_peer.run(*peer, tracked=True)["track"])
    apart_m, flown_m = (np.linalg.norm(one[:, :3], axis=1) for one in (own - theirs, np.diff(own, axis=0)))
    turn_deg = np.degrees(2 * np.arccos(np.minimum(np.abs((own[:, 3:] * theirs[:, 3:]).sum(axis=1)), 1)))
    print(
        f"  The hulls are at most {apart_m.max():.2f} m and {turn_deg.max():.1f} deg apart, over {flown_m.sum():.1f} m."
    )
    if not apart_m.max() < 0.05 * flown_m.sum():
        raise SystemExit("That is over 5 % of the way, so the two have not done the same work.")


def against_moordyn(asked: argparse.Namespace) -> None:
    if not find_spec("moordyn"):
        print("  Left out. Install MoorDyn with: pip install moordyn")
        return
    step_s = moordyn_peer.largest_step_s(workloads.CABLE)
    with one_core():
        pair = in_turn(asked.rounds, lambda: ours("cable"), lambda: moordyn_peer.run(workloads.CABLE, step_s))
    show_pair(("rov-sim", "MoorDyn"), pair, workloads.CABLE.duration_s, "at least 50")
    errors = np.divide(pair[0][0]["peaks_n"], pair[1][0]["tensions_n"].max(axis=0)) - 1
    print(f"  MoorDyn steps at {1e3 * step_s:.3f} ms. Our peaks are {errors[0]:+.2%} and {errors[1]:+.2%} from its.")
    if not np.abs(errors).max() < 0.02:
        raise SystemExit("That is over 2 %, so the two have not done the same work.")


def wellhead(asked: argparse.Namespace) -> None:
    with one_core():
        (results,) = in_turn(asked.rounds, lambda: ours("wellhead"))
    show("simulated time over CPU time", [one["sim_s"] / one["cpu_s"] for one in results], "", "at least 30")
    show("peak memory", [one["memory_mb"] for one in results], "MB")


def tenfold(asked: argparse.Namespace, work: str, count: int) -> None:
    with one_core():
        pair = in_turn(asked.rounds, lambda: ours(work, count), lambda: ours(work, 10 * count))
    show_pair((f"{count:,}", f"{10 * count:,}"), pair, pair[0][0]["sim_s"], "at most 12")


def nodes(asked: argparse.Namespace) -> None:
    pair = in_turn(asked.rounds, lambda: sessions.real_time(30), lambda: sessions.real_time(30, "--in-process"))
    for name, results, targets in zip(("nodes", "in-process"), pair, (("under 0.6", "99"), ("", "")), strict=True):
        show(f"{name}, load", [one["cores"] for one in results], "cores", targets[0])
        show(f"{name}, ticks on time", [one["on_time"] for one in results], "%", targets[1])
        show(f"{name}, memory", [one["memory_mb"] for one in results], "MB")


def start(asked: argparse.Namespace) -> None:
    ways = sessions.python_start_s, lambda: sessions.start_s("--in-process"), sessions.start_s
    in_turn(1, *ways)
    labels = ("rov_sim.make", "under 2"), ("rov-sim run --in-process", "under 2"), ("rov-sim run", "under 8")
    for (label, target), results in zip(labels, in_turn(asked.rounds, *ways), strict=True):
        show(label, results, "s", target)


def two_over_one() -> float:
    """The most that this machine gives: its two cores may be one core's two threads."""
    with ThreadPoolExecutor() as both:
        alone, beside = ours("wellhead"), list(both.map(ours, ["wellhead"] * 2))
    return sum(alone["wall_s"] / one["wall_s"] for one in beside)


def campaign(asked: argparse.Namespace) -> None:
    path = workloads.EXAMPLES / "campaign.yaml"
    pair = in_turn(asked.rounds, lambda: sessions.campaign(path, 1), lambda: sessions.campaign(path, 2))
    for name, results in zip(("one worker", "two workers"), pair, strict=True):
        show(f"{name}, the whole command", [one["wall_s"] for one in results], "s")
    show(
        "throughput of two over one",
        [a["wall_s"] / b["wall_s"] for a, b in zip(*pair, strict=True)],
        "",
        "at least 1.7",
    )
    show("the same, for two processes without Dask", [two_over_one() for _ in range(asked.rounds)])
    if len({one["rows"] for results in pair for one in results}) > 1:
        raise SystemExit("The tables differ.")


CASES: dict[str, tuple[str, Callable[[argparse.Namespace], None]]] = {
    "tethered": ("A hull on 200 segments at 10 ms, beside Gazebo", lambda asked: against_gazebo(asked, True)),
    "hull": ("That hull alone, beside Gazebo", lambda asked: against_gazebo(asked, False)),
    "cable": ("examples/cable.yaml, beside MoorDyn", against_moordyn),
    "wellhead": ("wellhead in-process, with arms, tether and navigation sensors", wellhead),
    "longer": ("Ten times the segments, in ten times the line", lambda asked: tenfold(asked, "longer", 200)),
    "segments": ("Ten times as fine, twisted and in contact", lambda asked: tenfold(asked, "segments", 200)),
    "vehicles": ("Ten times the vehicles, each with arms and a tether", lambda asked: tenfold(asked, "vehicles", 1)),
    "nodes": ("wellhead at real time, with the recorder", nodes),
    "start": ("A second start of wellhead, to the first step", start),
    "campaign": ("examples/campaign.yaml", campaign),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"By default, all: {', '.join(CASES)}.")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--gazebo", type=Path, metavar="DIR", help="A conda environment that holds gz-sim.")
    asked = parser.parse_args()
    if unknown := set(asked.cases) - set(CASES):
        parser.error(f"there is no case {min(unknown)}. Choose from: {', '.join(CASES)}")
    if asked.gazebo and not (asked.gazebo / "bin/python").exists():
        parser.error(f"{asked.gazebo} is no conda environment with Python")
    chip = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    print(f"rov-sim {VERSION}, Python {platform.python_version()}, {len(os.sched_getaffinity(0))} cores of {chip[0]}")
    for name in asked.cases or CASES:
        print(f"\n{CASES[name][0]}", flush=True)
        CASES[name][1](asked)


if __name__ == "__main__":
    main()
