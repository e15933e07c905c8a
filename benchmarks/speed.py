"""CPU time on one core: the whole graph against real time, and the tether against MoorDyn.

Usage: python benchmarks/speed.py [ROUNDS]. Each round runs every case in turn.
"""

import math
import os
import sys
import time
from pathlib import Path

import numpy as np

import moordyn_peer
import rov_sim
from rov_sim.catalog import LIBRARY
from rov_sim_core.arrays import Array
from rov_sim_core.files.cable import Cable
from rov_sim_tether.cable import run_cable

CABLE = LIBRARY.load(Cable, Path(__file__).resolve().parent.parent / "examples/cable.yaml")


def changed(cable: Cable, **keys: object) -> Cable:
    return LIBRARY.load(Cable, cable.model_dump() | keys)


def twisted_and_touching(segments: int) -> Cable:
    """The same line with two turns of twist, clamped, its bight dragging over a pipe. MoorDyn has neither."""
    section = CABLE.sections[0].model_dump() | {"torsional_stiffness_n_m2": 15}
    pipe = {"name": "pipe", "pipe_m": {"radius": 0.5, "points": [[85, -30, 179], [85, 30, 179]]}}
    end = CABLE.end.model_dump() | {"twist_deg": 720, "direction": [-0.6, 0, -0.8]}
    keys = {"site": {"structures": [pipe]}, "route_m": [[85, 0, -119]], "segments": segments}
    return changed(CABLE, sections=[section], end=end, **keys)


def wellhead_real_time_factor(duration_s: float = 60.0) -> float:
    """Flying on all axes in the current, on 200 segments, with both arms moving."""
    with rov_sim.make("wellhead") as sim:
        started = time.process_time()
        for step in range(round(duration_s / sim.step_s)):
            swing = math.sin(0.4 * step * sim.step_s)
            joints = {
                "right_shoulder": 0.6 + 0.5 * swing,
                "right_azimuth": -0.5 * swing,
                "left_boom": 0.15 + 0.1 * swing,
            }
            sim.step(rov_sim.Command(pilot=[-0.1, 0.3 * swing, 0.1, 0, 0, 0.2 * swing], joints=joints))
        return duration_s / (time.process_time() - started)


def our_cable(cable: Cable) -> tuple[Array, float]:
    steps = run_cable(cable)
    next(steps)
    started = time.process_time()
    forces = [line.end_force_n.copy() for _, line in steps]
    return np.linalg.norm(forces, axis=2), time.process_time() - started


def moordyns_largest_step() -> float:
    """The largest whole division of the cable's step at which MoorDyn's peaks are those of a much finer one."""
    converged = moordyn_peer.run(CABLE, CABLE.step_s / 80 * (1 + 1e-9))[0].max(axis=0)
    for pieces in range(20, 80):
        try:
            tensions, _ = moordyn_peer.run(CABLE, CABLE.step_s / pieces * (1 + 1e-9))
        except RuntimeError:
            continue
        if np.allclose(tensions.max(axis=0), converged, rtol=0.01):
            return CABLE.step_s / pieces * (1 + 1e-9)
    raise SystemExit("MoorDyn diverged at every step tried.")


def spread(values: list[float]) -> str:
    return f"{np.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def main(rounds: int) -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    wellhead_real_time_factor(1.0)  # compile first
    our_cable(changed(CABLE, duration_s=1.0))
    peer_step_s = moordyns_largest_step()
    full, fine = twisted_and_touching(200), twisted_and_touching(2000)
    touching = np.mean([line.nodes["grip_n"].any() for _, line in run_cable(full)])
    factors, ours_ms, theirs_ms, full_ms, fine_ms = [], [], [], [], []
    for _ in range(rounds):
        factors.append(wellhead_real_time_factor())
        (ours, our_s), (theirs, their_s) = our_cable(CABLE), moordyn_peer.run(CABLE, peer_step_s)
        ours_ms.append(1e3 * our_s / CABLE.duration_s)
        theirs_ms.append(1e3 * their_s / CABLE.duration_s)
        full_ms.append(1e3 * our_cable(full)[1] / CABLE.duration_s)
        fine_ms.append(1e3 * our_cable(fine)[1] / CABLE.duration_s)
    print(f"wellhead in-process: {spread(factors)} times real time")
    print(f"examples/cable.yaml, CPU ms a simulated second: rov-sim {spread(ours_ms)}; ", end="")
    print(f"MoorDyn at {peer_step_s * 1e3:.3f} ms {spread(theirs_ms)}")
    print(f"  MoorDyn's CPU over ours: {spread(list(np.divide(theirs_ms, ours_ms)))}")
    for end, our_n, their_n in zip(("start", "end"), ours.max(axis=0), theirs.max(axis=0), strict=True):
        print(f"  peak at the {end}: {our_n:.1f} N against {their_n:.1f} N ({our_n / their_n - 1:+.2%})")
    print(f"with torsion, and in contact {touching:.0%} of the time: {spread(full_ms)} ms a simulated second")
    print(f"  MoorDyn's CPU on the plain case over ours: {spread(list(np.divide(theirs_ms, full_ms)))}")
    print(f"  2,000 segments over 200: {spread(list(np.divide(fine_ms, full_ms)))}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
