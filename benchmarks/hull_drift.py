"""How far our lone hull and Gazebo's stray from a tight solution of Fossen's equations, in 200 s."""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

import gazebo_peer
import workloads
from rov_sim_core.arrays import Array

sys.path.append(str(Path(__file__).resolve().parent.parent / "test"))
import fossen_ode

DURATION_S = 200.0
SHOWN_S = (20, 40, 60, 80, 100, 200)


def solved_track(keys: dict[str, Any], times_s: Array, added_mass_feels_current: bool = True) -> Array:
    (vehicle,) = keys["vehicles"]
    model = vehicle["model"]
    drag = {key: np.diag(model[key]) for key in ("linear_drag", "quadratic_drag")}
    rates = fossen_ode.equations(model | drag, keys["ocean"]["current_m_s"], np.zeros(6), added_mass_feels_current)
    attitude = Rotation.from_euler("xyz", vehicle["rpy_deg"], degrees=True).as_quat()
    start = np.concatenate([vehicle["position_m"], attitude, vehicle["velocity_m_s"], np.zeros(3)])
    return fossen_ode.solve(rates, start, times_s)[:, :7]


def show_gaps(label: str, track: Array, reference: Array, times_s: Array) -> None:
    apart_m, apart_deg = workloads.gaps(track, reference)
    shown = [np.abs(times_s - time_s).argmin() for time_s in SHOWN_S]
    for title, gaps, unit in ((label, apart_deg, "deg"), ("", 1e3 * apart_m, "mm")):
        cells = "".join(f"{gap:>10.4f}" if gap < 1 else f"{gap:>10.1f}" for gap in [*gaps[shown], gaps.max()])
        print(f"  {title:<44}{unit:<4}{cells}", flush=True)


def compare(title: str, keys: dict[str, Any], gazebo: Path | None) -> None:
    times_s = workloads.track_times_s(keys, DURATION_S)
    columns = "".join(f"{time_s:>8} s" for time_s in SHOWN_S)
    print(f"\n{title:<50}{columns}{'most':>10}")
    solved = solved_track(keys, times_s)
    show_gaps("rov-sim from the ODE", workloads.drift(keys, DURATION_S)["track"], solved, times_s)
    if not gazebo:
        return
    track = gazebo_peer.track(gazebo, keys, DURATION_S)
    show_gaps("Gazebo from the ODE", track, solved, times_s)
    if not gazebo_peer.starts_with_the_water(keys):
        altered = solved_track(keys, times_s, added_mass_feels_current=False)
        show_gaps("Gazebo from one with added mass over ground", track, altered, times_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    gazebo_peer.add_option(parser)
    gazebo = parser.parse_args().gazebo
    if not gazebo:
        print(gazebo_peer.LEFT_OUT)
    drifting = workloads.drifting_hull(tethered=False)
    at_rest = drifting["vehicles"][0] | {"rpy_deg": [20, 0, 0], "velocity_m_s": [0, 0, 0]}
    compare("Let go at rest, with the current on both sides", drifting | {"vehicles": [at_rest]}, gazebo)
    compare("Let go adrift, with Gazebo in the water's frame", drifting, gazebo)


if __name__ == "__main__":
    main()
