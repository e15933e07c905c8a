"""Us beside our peers, and how our cost scales: the same work, in turn, in one run.

Each figure is the median of the rounds, with their range. Every measurement has a process of its own.
beside_release.py measures stepping, and has the targets for `nodes` and `start`, as ratios to the release.
"""

import argparse
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np

import gazebo_peer
import moordyn_peer
import sessions
import workloads
from checkout import OURS
from rounds import Measured, figures, in_turn, one_core, parse_cases, show, show_machine, show_pair


def ours(name: str, *arguments: object) -> Measured:
    return OURS.call("workloads", name, *arguments)


def our_wellhead() -> Measured:
    return OURS.call("flights", "wellhead")


def against_gazebo(asked: argparse.Namespace, tethered: bool) -> None:
    if not asked.gazebo:
        print(f"  {gazebo_peer.LEFT_OUT}")
        return
    keys = workloads.drifting_hull(tethered)
    sim_s = workloads.PEER_RUN_S[tethered]
    world = gazebo_peer.world_file(keys)
    steps = round(sim_s / keys["step_s"])
    with one_core():
        pair = in_turn(
            asked.rounds, lambda: ours("hull", tethered), lambda: gazebo_peer.run(asked.gazebo, world, steps)
        )
    show_pair(("rov-sim", "Gazebo"), pair, sim_s, "at least 100" if tethered else "at least 4")
    our_track = np.array(pair[0][0]["track"])
    apart_m, apart_deg = workloads.gaps(our_track, gazebo_peer.track(asked.gazebo, keys, sim_s))
    flown_m = np.linalg.norm(np.diff(our_track[:, :3], axis=0), axis=1).sum()
    print(f"  The hulls are at most {apart_m.max():.3f} m and {apart_deg.max():.2f} deg apart, over {flown_m:.1f} m.")
    if not apart_m.max() < 0.05 * flown_m:
        raise SystemExit("That is over 5 % of the way, so the two have not done the same work.")


def against_moordyn(asked: argparse.Namespace) -> None:
    if not find_spec("moordyn"):
        print("  Left out. Install MoorDyn with: pip install moordyn")
        return
    step_s = moordyn_peer.largest_step_s(workloads.CABLE)
    with one_core():
        pair = in_turn(asked.rounds, lambda: ours("cable"), lambda: moordyn_peer.run(workloads.CABLE, step_s))
    show_pair(("rov-sim", "MoorDyn"), pair, workloads.CABLE.duration_s, "at least 70")
    errors = np.divide(pair[0][0]["peaks_n"], pair[1][0]["tensions_n"].max(axis=0)) - 1
    print(f"  MoorDyn steps at {1e3 * step_s:.3f} ms. Our peaks are {errors[0]:+.2%} and {errors[1]:+.2%} from its.")
    if not np.abs(errors).max() < 0.02:
        raise SystemExit("That is over 2 %, so the two have not done the same work.")


def tenfold(asked: argparse.Namespace, work: str, count: int) -> None:
    with one_core():
        pair = in_turn(asked.rounds, lambda: ours(work, count), lambda: ours(work, 10 * count))
    show_pair((f"{count:,}", f"{10 * count:,}"), pair, pair[0][0]["sim_s"], "at most 12")


def nodes(asked: argparse.Namespace) -> None:
    pair = in_turn(
        asked.rounds, lambda: sessions.real_time(OURS, 30), lambda: sessions.real_time(OURS, 30, "--in-process")
    )
    for name, results in zip(("nodes", "in-process"), pair, strict=True):
        show(f"{name}, load", figures(results, "cores"), "cores")
        show(f"{name}, ticks on time", figures(results, "on_time"), "%", "at least 99")
        show(f"{name}, memory", figures(results, "memory_mb"), "MB")


def start(asked: argparse.Namespace) -> None:
    ways = {
        "rov_sim.make": lambda: sessions.python_start(OURS)["wall_s"],
        "rov-sim run --in-process": lambda: sessions.start_s(OURS, "--in-process"),
        "rov-sim run": lambda: sessions.start_s(OURS),
    }
    in_turn(1, *ways.values())  # which fills the caches
    for label, times_s in zip(ways, in_turn(asked.rounds, *ways.values()), strict=True):
        show(label, times_s, "s")


def two_over_one() -> float:
    """The most that this machine gives: its two cores may be one core's two threads."""
    alone = our_wellhead()
    with ThreadPoolExecutor() as threads:
        together = [threads.submit(our_wellhead) for _ in range(2)]
    return sum(alone["wall_s"] / flight.result()["wall_s"] for flight in together)


def campaign(asked: argparse.Namespace) -> None:
    path = workloads.EXAMPLES / "campaign.yaml"
    single, double = in_turn(asked.rounds, lambda: sessions.campaign(path, 1), lambda: sessions.campaign(path, 2))
    show("one worker, the whole command", figures(single, "wall_s"), "s")
    show("two workers, the whole command", figures(double, "wall_s"), "s")
    show("throughput of two over one", figures(single, "wall_s") / figures(double, "wall_s"), target="at least 1.7")
    show("the same, for two processes without Dask", [two_over_one() for _ in range(asked.rounds)])
    if len({result["rows"] for result in single + double}) > 1:
        raise SystemExit("The tables differ.")


CASES: dict[str, tuple[str, Callable[[argparse.Namespace], None]]] = {
    "tethered": ("A hull on 200 segments at 10 ms, beside Gazebo", lambda asked: against_gazebo(asked, True)),
    "hull": ("That hull alone, beside Gazebo", lambda asked: against_gazebo(asked, False)),
    "cable": ("examples/cable.yaml, beside MoorDyn", against_moordyn),
    "longer": ("Ten times the segments, in ten times the line", lambda asked: tenfold(asked, "longer", 200)),
    "segments": ("Ten times as fine, twisted and in contact", lambda asked: tenfold(asked, "segments", 200)),
    "vehicles": ("Ten times the vehicles, each with arms and a tether", lambda asked: tenfold(asked, "vehicles", 1)),
    "nodes": ("wellhead at real time, with the recorder", nodes),
    "start": ("A second start of wellhead, to the first step", start),
    "campaign": ("examples/campaign.yaml", campaign),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    gazebo_peer.add_option(parser)
    asked = parse_cases(parser, CASES, usual=CASES)
    show_machine()
    for name in asked.cases:
        title, run = CASES[name]
        print(f"\n{title}", flush=True)
        run(asked)


if __name__ == "__main__":
    main()
