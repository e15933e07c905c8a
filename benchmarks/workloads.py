"""Our side of each piece of work. Run as a script, it does one and prints what that cost, as JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import flights
import rov_sim
from memory import peak_memory_mb
from rov_sim.catalog import LIBRARY, load_scenario
from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.cable import Cable
from rov_sim_tether.cable import run_cable

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
CABLE = LIBRARY.load(Cable, EXAMPLES / "cable.yaml")
PEER_RUN_S = {False: 60.0, True: 30.0}
"""Without a tether, and with one."""
STEPS_A_POSE = 10
"""Of a track, here and in gazebo_driver.py."""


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
    """The work-class hull, let go with a heel in a current. It has only what Gazebo's own systems can give it too.

    So it states all that we might otherwise estimate, and feels the whole Munk moment. Alone, it starts
    at the water's speed, which lets Gazebo solve the same equations: see gazebo_peer.py.
    """
    keys = {"size_m", "mass_kg", "inertia_kg_m2", "added_mass", "linear_drag", "quadratic_drag"}
    model = load_scenario("wellhead").vehicles[0].model.model_dump(include=keys)
    model |= {"volume_m3": 3315 / 1025, "center_of_gravity_m": [0, 0, 0], "center_of_buoyancy_m": [0, 0, 0.4]}
    model |= {"munk_share": 1}
    current_m_s = [0.5, 0, 0]
    vehicle = {"model": model, "position_m": [150, 0, -150]}
    if tethered:
        section = CABLE.sections[0].model_dump() | {"bending_stiffness_n_m2": 0}
        vehicle["rpy_deg"] = [20, 0, 0]
        vehicle["tether"] = {"top_m": [0, 0, -50], "attachment_m": [0, 0, 0.9], "segments": 200, "sections": [section]}
    else:
        vehicle["rpy_deg"] = [20, 10, 0]  # with a trim too, it moves on all six axes
        world_from_body = frames.rotation_from_rpy_deg(vehicle["rpy_deg"])
        vehicle["velocity_m_s"] = (world_from_body.T @ current_m_s).tolist()
    return {"step_s": 0.01, "ocean": {"depth_m": 400, "current_m_s": current_m_s}, "vehicles": [vehicle]}


def drift(keys: dict[str, Any], duration_s: float) -> dict[str, Any]:
    """Its pose is read on every step, as a program would. A row of the track is a position and a quaternion."""
    with rov_sim.make(keys) as sim:
        sim.step()  # which loads the kernels
        sim.reset()
        track = []
        started = time.process_time()
        for step in range(1, round(duration_s / sim.step_s) + 1):
            truth = sim.step().truth
            if step % STEPS_A_POSE == 0:
                track.append([*truth.position_m.tolist(), *truth.quaternion_xyzw.tolist()])
        return {"cpu_s": time.process_time() - started, "sim_s": duration_s, "track": track}


def track_times_s(keys: dict[str, Any], duration_s: float) -> Array:
    interval_s = STEPS_A_POSE * keys["step_s"]
    return interval_s * np.arange(1, round(duration_s / interval_s) + 1)


def gaps(track: ArrayLike, other: ArrayLike) -> tuple[Array, Array]:
    """The distance in m and the angle in degrees between two tracks, at each pose."""
    track, other = np.asarray(track), np.asarray(other)
    apart_m = np.linalg.norm(track[:, :3] - other[:, :3], axis=1)
    lengths = np.linalg.norm(track[:, 3:], axis=1) * np.linalg.norm(other[:, 3:], axis=1)
    half_angle_cosine = np.abs(np.sum(track[:, 3:] * other[:, 3:], axis=1)) / lengths
    return apart_m, np.degrees(2 * np.arccos(np.minimum(half_angle_cosine, 1)))


def hull(tethered: bool) -> dict[str, Any]:
    return drift(drifting_hull(tethered), PEER_RUN_S[tethered])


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


def vehicles(count: int) -> dict[str, Any]:
    """Copies of the wellhead's vehicle and tether, side by side in open water, all flown as it is."""
    world = load_scenario("wellhead")
    first = world.vehicles[0]
    assert first.tether
    fleet = []
    for index in range(count):
        tether = first.tether.model_copy(update={"top_m": (-45, 60 * index - 25, -50)})
        fleet.append(dict(first) | {"name": f"rov{index}", "position_m": (-11, 60 * index, -70), "tether": tether})
    names = [vehicle["name"] for vehicle in fleet]
    scenario = {"ocean": world.ocean, "vehicles": fleet}
    return flights.timed(scenario, lambda time_s: dict.fromkeys(names, flights.sticks_and_arms(time_s)), 20.0)


if __name__ == "__main__":
    result = globals()[sys.argv[1]](*map(json.loads, sys.argv[2:]))
    print(json.dumps(result | {"memory_mb": peak_memory_mb()}))
