"""Flies every built-in for 5 s, here and in another checkout, and fails if any position differs by over 1 mm.

It is for a change that should leave the physics alone.
"""

import argparse
import json
import math
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from checkout import OURS, Checkout, folder_with_venv, other_checkout
from flights import in_open_water
from rov_sim.catalog import load_scenario
from rov_sim_files.scenario import Deployment

MOST_APART_M = 1e-3
STICKS = [0.4, -0.3, 0.2, 0.1, -0.1, 0.25]


def command_for(vehicle: Deployment) -> dict[str, Any]:
    """The keys of a `Command` that moves all that this vehicle has."""
    keys: dict[str, Any] = {}
    if vehicle.model.thrusters:
        keys["pilot"] = STICKS
    if vehicle.model.joints:
        keys["joints"] = {
            name: np.average(joint.limits, weights=[2, 3]) for name, joint in vehicle.model.joints.items()
        }
    if vehicle.tether and vehicle.tether.winch:
        keys["winch_m_s"] = 0.3
    return keys


def plan_for(reference: str | dict[str, Any]) -> dict[str, Any]:
    scenario = load_scenario(reference)
    return {
        "scenario": reference,
        "bodies": [body.name for body in scenario.bodies],
        "commands": {vehicle.name: command_for(vehicle) for vehicle in scenario.vehicles},
    }


def built_in_plans(checkout: Checkout) -> dict[str, dict[str, Any]]:
    listed = json.loads(checkout.output("-m", "rov_sim_cli", "list", "--json"))
    plans = {name: plan_for(name) for name in listed["scenarios"] + listed["exercises"]}
    return plans | {name: plan_for(in_open_water(name)) for name in listed["vehicles"]}


def largest_gap(ours: np.ndarray, theirs: np.ndarray) -> float:
    """Between matching rows. It is infinite if the rows do not match up, or hold a NaN."""
    if ours.shape != theirs.shape:
        return math.inf
    gap = np.linalg.norm(ours - theirs, axis=1).max(initial=0.0)
    return math.inf if math.isnan(gap) else float(gap)


def compare(names: list[str], ours: Any, theirs: Any) -> list[str]:
    """Prints a table, and returns the names of those that are too far apart."""
    print(f"{'The largest difference':<24}{'bodies, mm':>14}{'tethers, mm':>14}{'joints, mrad or mm':>22}")
    apart = []
    for name in names:
        bodies_m, tethers_m, joints = (
            largest_gap(ours[f"{name}.{part}"], theirs[f"{name}.{part}"]) for part in ("bodies", "tethers", "joints")
        )
        print(f"{name:<24}{1e3 * bodies_m:>14.3g}{1e3 * tethers_m:>14.3g}{1e3 * joints:>22.3g}")
        if max(bodies_m, tethers_m) > MOST_APART_M:
            apart.append(name)
    return apart


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="By default, all that the other checkout lists.")
    parser.add_argument("--other", type=folder_with_venv, metavar="DIR", help="A checkout with its own .venv.")
    parser.add_argument("--other-cache", type=Path, metavar="DIR", help="Its XDG_CACHE_HOME. By default, an empty one.")
    parser.add_argument(
        "--tracks", type=Path, metavar="FILE", help="Keeps the other's tracks. If it exists, it stands for --other."
    )
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        our_file = Path(folder, "ours.npz")
        their_file = asked.tracks or Path(folder, "theirs.npz")
        if their_file.exists():
            print(f"The other side is read from {their_file}.")
        elif asked.other:
            with other_checkout(asked.other, asked.other_cache) as other:
                other.call("flights", "save_tracks", built_in_plans(other), str(their_file))
        else:
            parser.error("give --other, or --tracks with a file that an earlier run wrote")
        theirs = np.load(their_file)
        plans = json.loads(theirs["plans"].item())
        if unknown := set(asked.names) - set(plans):
            parser.error(f"there is no built-in {min(unknown)}. Choose from: {', '.join(plans)}")
        names = asked.names or list(plans)
        OURS.call("flights", "save_tracks", {name: plans[name] for name in names}, str(our_file))
        apart = compare(names, np.load(our_file), theirs)
    if apart:
        raise SystemExit(f"Over {1e3 * MOST_APART_M:g} mm apart: {', '.join(apart)}")


if __name__ == "__main__":
    main()
