"""Our side of each piece of work. Run as a script, it does one and prints what that cost, as JSON."""

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import rov_sim
from memory import peak_memory_mb
from rov_sim.catalog import LIBRARY, load_scenario
from rov_sim_core.arrays import Array
from rov_sim_files.cable import Cable
from rov_sim_tether.cable import run_cable

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
CABLE = LIBRARY.load(Cable, EXAMPLES / "cable.yaml")
PEER_RUN_S = {False: 60.0, True: 30.0}
"""Without a tether, and with one."""


def changed(cable: Cable, **keys: object) -> Cable:
    return LIBRARY.load(Cable, cable.model_dump() | keys)


def our_cable(cable: Cable) -> tuple[Array, float]:
    """The tensions at both ends, and the CPU seconds of stepping."""
    steps = run_cable(cable)
    next(steps)
    forces = [next(steps)[1].end_force_n.copy()]  # which loads the kernels
    started = time.process_time()
    forces += [line.end_force_n.copy() for _, line in steps]
    return np.linalg.norm(forces, axis=2), time.process_time() - started


def drifting_hull(tethered: bool) -> dict[str, Any]:
    """The work-class hull, let go with a heel in a current. It has only what Gazebo's own systems can give it too."""
    keys = {"size_m", "mass_kg", "inertia_kg_m2", "added_mass", "linear_drag", "quadratic_drag"}
    model = load_scenario("wellhead").vehicles[0].model.model_dump(include=keys)
    model |= {"volume_m3": 3315 / 1025, "center_of_buoyancy_m": [0, 0, 0.4]}
    vehicle = {"model": model, "position_m": [150, 0, -150], "rpy_deg": [20, 0, 0]}
    if tethered:
        section = CABLE.sections[0].model_dump() | {"bending_stiffness_n_m2": 0}
        vehicle["tether"] = {"top_m": [0, 0, -50], "attachment_m": [0, 0, 0.9], "segments": 200, "sections": [section]}
    return {"step_s": 0.01, "ocean": {"depth_m": 400, "current_m_s": [0.5, 0, 0]}, "vehicles": [vehicle]}


def hull(tethered: bool) -> dict[str, Any]:
    """Its pose is read on every step, as a program would."""
    with rov_sim.make(drifting_hull(tethered)) as sim:
        track, started = [], time.process_time()
        for step in range(1, round(PEER_RUN_S[tethered] / sim.step_s) + 1):
            truth = sim.step().truth
            if step % 10 == 0:
                track.append([*truth.position_m.tolist(), *truth.quaternion_xyzw.tolist()])
        return {"cpu_s": time.process_time() - started, "sim_s": PEER_RUN_S[tethered], "track": track}


def cable() -> dict[str, Any]:
    tensions, cpu_s = our_cable(CABLE)
    return {"cpu_s": cpu_s, "sim_s": CABLE.duration_s, "peaks_n": tensions.max(axis=0).tolist()}


def segments(count: int) -> dict[str, Any]:
    """The same line with two turns of twist, clamped, its bight dragging over a pipe."""
    section = CABLE.sections[0].model_dump() | {"torsional_stiffness_n_m2": 15}
    pipe = {"name": "pipe", "pipe_m": {"radius": 0.5, "points": [[85, -30, 179], [85, 30, 179]]}}
    end = CABLE.end.model_dump() | {"twist_deg": 720, "direction": [-0.6, 0, -0.8]}
    keys = {"site": {"structures": [pipe]}, "route_m": [[85, 0, -119]], "segments": count, "duration_s": 30}
    return {"cpu_s": our_cable(changed(CABLE, sections=[section], end=end, **keys))[1], "sim_s": 30}


def longer(count: int) -> dict[str, Any]:
    """The same segments and sag in a longer line, so that only their number changes."""
    times = count / CABLE.segments
    section = CABLE.sections[0].model_dump() | {"length_m": times * CABLE.length_m}
    end = CABLE.end.model_dump() | {"position_m": [150 * times, 0, -50 - 30 * times]}
    keys = {"ocean": {"depth_m": 300 * times}, "segments": count, "duration_s": 30}
    return {"cpu_s": our_cable(changed(CABLE, sections=[section], end=end, **keys))[1], "sim_s": 30}


def _command(time_s: float) -> rov_sim.Command:
    swing = math.sin(0.4 * time_s)
    joints = {"right_shoulder": 0.6 + 0.5 * swing, "right_azimuth": -0.5 * swing, "left_boom": 0.15 + 0.1 * swing}
    return rov_sim.Command(pilot=[-0.1, 0.3 * swing, 0.1, 0, 0, 0.2 * swing], joints=joints)


def _flown(scenario: Any, command: Callable[[float], Any], duration_s: float) -> dict[str, Any]:
    with rov_sim.make(scenario) as sim:
        started, began = time.process_time(), time.monotonic()
        for step in range(round(duration_s / sim.step_s)):
            sim.step(command(step * sim.step_s))
        return {"cpu_s": time.process_time() - started, "wall_s": time.monotonic() - began, "sim_s": duration_s}


def wellhead() -> dict[str, Any]:
    """Flying on all axes in the current, on 200 segments, with both arms moving."""
    return _flown("wellhead", _command, 60.0)


def vehicles(count: int) -> dict[str, Any]:
    """Copies of the wellhead's vehicle and tether, side by side in open water, all flown as it is."""
    world = load_scenario("wellhead")
    first, fleet = world.vehicles[0], []
    assert first.tether
    for index in range(count):
        tether = first.tether.model_copy(update={"top_m": (-45, 60 * index - 25, -50)})
        fleet.append(dict(first) | {"name": f"rov{index}", "position_m": (-11, 60 * index, -70), "tether": tether})
    names = [one["name"] for one in fleet]
    return _flown({"ocean": world.ocean, "vehicles": fleet}, lambda now: dict.fromkeys(names, _command(now)), 20.0)


if __name__ == "__main__":
    result = globals()[sys.argv[1]](*map(json.loads, sys.argv[2:]))
    print(json.dumps(result | {"memory_mb": peak_memory_mb()}))
