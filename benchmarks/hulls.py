"""What a mesh hull and a moving sea cost a step, each as a ratio to a plainer case in the same run.

Usage: hulls.py [ROUNDS]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import trimesh

import rov_sim
from rov_sim.catalog import load_scenario

STEPS = 1500
ROUGH = {
    "waves": {"type": "jonswap", "height_m": 2, "period_s": 8, "spread_deg": 20},
    "current": {"depth_m": [0, 60], "east_m_s": [0.3, 0], "north_m_s": [0, 0]},
    "gusts": {"speed_m_s": 0.05},
    "seabed": {"relief_m": 0.3},
}


def ring(folder: Path, triangles: int) -> dict[str, object]:
    """A ring-shaped hull, which shields parts of itself."""
    around = round((triangles / 5) ** 0.5)
    mesh = trimesh.creation.torus(0.3, 0.1, major_sections=around * 5 // 2, minor_sections=around)
    assert len(mesh.faces) == triangles
    path = folder / f"ring-{triangles}.stl"
    mesh.export(path)
    part = {"name": "ring", "mesh": path, "units": "m", "density_kg_m3": 1025}
    model = {"parts": [part], "added_mass": "from_geometry", "quadratic_drag": "from_geometry"}
    return {"ocean": {"depth_m": 1000}, "vehicles": [{"model": model, "position_m": [0, 0, -500]}]}


def cost_s(sim: rov_sim.Simulation) -> float:
    command = rov_sim.Command(external_wrench=[20, 5, 3, 0.5, 0.3, 1])
    sim.reset()
    started = time.process_time()
    for _ in range(STEPS):
        sim.step(command)
    return (time.process_time() - started) / STEPS


def compare(title: str, case: object, baseline: object, rounds: int) -> None:
    sims = [rov_sim.make(case), rov_sim.make(baseline)]
    costs = [[cost_s(sim) for sim in sims] for _ in range(rounds + 1)][1:]
    ratios = [ours / plain for ours, plain in costs]
    step_us = 1e6 * statistics.median(ours for ours, _ in costs)
    print(f"{title}: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}); {step_us:.0f} us a step")


def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        fine, coarse = ring(Path(folder), 200_000), ring(Path(folder), 2000)
        compare("200,000 triangles over 2,000", fine, coarse, rounds)
        typed = {"mass_kg": 60, "volume_m3": 60 / 1025, "inertia_kg_m2": [3, 3, 6], "quadratic_drag": [80] * 6}
        compare("2,000 triangles over typed coefficients", coarse, coarse | {"vehicles": [{"model": typed}]}, rounds)
    calm = load_scenario("wellhead").model_dump()
    compare("wellhead in a rough sea over a calm one", calm | {"ocean": calm["ocean"] | ROUGH}, calm, rounds)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
