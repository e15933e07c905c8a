"""Runs a one-section cable in MoorDyn, from its own static solution."""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from rov_sim_files.cable import Cable
from rov_sim_tether.motion import EndMotion, displacement


def input_file(cable: Cable, step_s: float) -> str:
    """The end is driven. The start is fixed or, if free, carries the cable's one fitting."""
    (section,) = cable.sections
    ocean = cable.ocean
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


def run(cable: Cable, step_s: float) -> dict[str, Any]:
    """`tensions_n` at both ends after each of the cable's steps, `cpu_s` of stepping, and `memory_mb`.

    Raises RuntimeError if MoorDyn diverges at `step_s`.
    """
    assert cable.end.motion
    times = np.arange(round(cable.duration_s / cable.step_s) + 1) * cable.step_s
    motion = EndMotion(cable.end.motion)
    path = cable.end.position_m + np.array([displacement(motion, now) for now in times])
    asked = {"path": path.tolist(), "speeds": (np.diff(path, axis=0) / cable.step_s).tolist()}
    asked |= {"step_s": cable.step_s, "segments": cable.segments}
    with tempfile.TemporaryDirectory() as folder:
        lines, result = Path(folder, "lines.txt"), Path(folder, "result.json")
        lines.write_text(input_file(cable, step_s))
        Path(folder, "current_profile.txt").write_text(current_file(cable))
        command = [sys.executable, Path(__file__).with_name("moordyn_driver.py"), lines, result]
        done = subprocess.run(command, input=json.dumps(asked), capture_output=True, text=True, check=False)
        if not result.exists():
            raise RuntimeError(f"MoorDyn failed: {done.stderr[-500:]}")
        measured = json.loads(result.read_text())
    return measured | {"tensions_n": np.linalg.norm(measured.pop("forces"), axis=2)}


def largest_step_s(cable: Cable) -> float:
    """The largest whole division of the cable's step at which MoorDyn is stable.

    A little above that it survives, but rings. So its peaks must be within 1 % of those of a much finer step.
    """
    converged = run(cable, cable.step_s / 60 * (1 + 1e-9))["tensions_n"].max(axis=0)
    for pieces in range(25, 60):
        step_s = cable.step_s / pieces * (1 + 1e-9)
        with suppress(RuntimeError):
            if np.allclose(run(cable, step_s)["tensions_n"].max(axis=0), converged, rtol=0.01):
                return step_s
    raise SystemExit("MoorDyn diverged at every step tried.")
