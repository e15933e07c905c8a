"""Runs a one-section cable in MoorDyn, from its own static solution."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import moordyn
import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.files.cable import Cable


def input_file(cable: Cable, step_s: float) -> str:
    """The end is driven. The start is fixed or, if free, carries the cable's one fitting."""
    (section,), ocean = cable.sections, cable.ocean
    line_type = [section.diameter_m, section.mass_kg_m, section.axial_stiffness_n, -0.8, section.bending_stiffness_n_m2]
    line_type += [section.normal_drag, section.normal_added_mass, section.tangential_drag, 0]
    options = {"dtM": step_s, "WtrDpth": ocean.depth_m, "rho": ocean.density_kg_m3, "g": ocean.gravity_m_s2}
    options |= {"writeLog": 0, "disableOutput": 1, "disableOutTime": 1, "TmaxIC": 0}
    options |= {"Currents": int(any(ocean.current_m_s))}
    weight = (cable.fittings[0].mass_kg, cable.fittings[0].volume_m3) if cable.start.free else (0, 0)
    rows = [
        "--- MoorDyn input ---",
        "A cable with a driven end",
        "--- LINE TYPES ---",
        "TypeName Diam Mass/m EA BA/-zeta EI Cd Ca CdAx CaAx",
        "(name) (m) (kg/m) (N) (N-s/-) (N-m^2) (-) (-) (-) (-)",
        "cable " + " ".join(map(str, line_type)),
        "--- POINTS ---",
        "ID Attachment X Y Z Mass Volume CdA Ca",
        "(#) (-) (m) (m) (m) (kg) (m^3) (m^2) (-)",
        "1 {} {} {} {} {} {} 0 0".format("Free" if cable.start.free else "Fixed", *cable.start.position_m, *weight),
        "2 Coupled {} {} {} 0 0 0 0".format(*cable.end.position_m),
        "--- LINES ---",
        "ID LineType AttachA AttachB UnstrLen NumSegs Outputs",
        "(#) (name) (#) (#) (m) (-) (-)",
        f"1 cable 1 2 {section.length_m} {cable.segments} -",
        "--- OPTIONS ---",
        *(f"{value} {key}" for key, value in options.items()),
        "--- need this line ---",
    ]
    return "\n".join(rows) + "\n"


def current_file(cable: Cable) -> str:
    rows = ["{} {} {} {}".format(z, *cable.ocean.current_m_s) for z in (-cable.ocean.depth_m, 0)]
    return "\n".join(["--- A steady current ---", "Uniform with depth", "z ux uy uz", *rows, ""])


@contextmanager
def _quiet() -> Iterator[None]:
    kept = [os.dup(1), os.dup(2)]
    with open(os.devnull, "w") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        for descriptor, original in zip((1, 2), kept, strict=True):
            os.dup2(original, descriptor)
            os.close(original)


def run(cable: Cable, step_s: float) -> tuple[Array, float]:
    """The tensions at both ends after each of the cable's steps, and the CPU seconds of stepping.

    Raises RuntimeError if MoorDyn diverges at `step_s`.
    """
    motion, center = cable.end.motion, np.array(cable.end.position_m)
    assert motion
    times = np.arange(round(cable.duration_s / cable.step_s) + 1) * cable.step_s
    path = center + np.array([motion.displacement(now) for now in times])
    speeds = np.diff(path, axis=0) / cable.step_s
    with tempfile.TemporaryDirectory() as folder, _quiet():
        Path(folder, "lines.txt").write_text(input_file(cable, step_s))
        Path(folder, "current_profile.txt").write_text(current_file(cable))
        system = moordyn.Create(str(Path(folder, "lines.txt")))
        try:
            moordyn.Init(system, center.tolist(), [0.0] * 3)
            line, forces, started = moordyn.GetLine(system, 1), [], time.process_time()
            for now, position, speed in zip(times.tolist(), path.tolist(), speeds.tolist(), strict=False):
                moordyn.Step(system, position, speed, now, cable.step_s)
                forces.append([moordyn.GetLineNodeForce(line, node) for node in (0, cable.segments)])
            cpu_s = time.process_time() - started
        finally:
            moordyn.Close(system)
    return np.linalg.norm(forces, axis=2), cpu_s
