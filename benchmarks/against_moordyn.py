"""Peak tensions beside MoorDyn's: in still water, in a current, and in a 3,300 kg vehicle's snap.

Usage: python benchmarks/against_moordyn.py
"""

import moordyn_peer
import rov_sim
from workloads import CABLE, changed, our_cable

PEER_STEP_S = 2.5e-4


def report(name: str, ours: float, theirs: float) -> None:
    print(f"{name}: {ours:.1f} N against MoorDyn's {theirs:.1f} N ({ours / theirs - 1:+.2%})")


def driven(name: str, current_m_s: list[float], duration_s: float, from_s: float) -> None:
    """MoorDyn starts from the shape in still water, so in a current only the later periods compare."""
    cable = changed(CABLE, ocean={"depth_m": 300, "current_m_s": current_m_s}, duration_s=duration_s)
    runs = our_cable(cable)[0], moordyn_peer.run(cable, PEER_STEP_S)["tensions_n"]
    ours, theirs = (tensions[round(from_s / cable.step_s) :].max(axis=0) for tensions in runs)
    for end in range(2):
        report(f"{name}, at the {('start', 'end')[end]}", ours[end], theirs[end])


def snap() -> None:
    """The vehicle hangs 30 m under a top that heaves faster than it can sink. Ours is the coupled graph, at 20 ms."""
    section = CABLE.sections[0].model_dump() | {"length_m": 30}
    mass_kg, volume_m3, heave = 3300, 3.0, {"amplitude_m": [0, 0, 0.6], "period_s": 4, "ramp_s": 4}
    wet_n_m = 9.81 * (1.1 - 1025 * 3.14159265 * 0.0175**2)
    depth_m = 20 + 30 * (1 + (9.81 * (mass_kg - 1025 * volume_m3) + 15 * wet_n_m) / 5e6)
    cable = changed(
        CABLE,
        sections=[section],
        segments=30,
        duration_s=9,
        fittings=[{"at_m": 0, "mass_kg": mass_kg, "volume_m3": volume_m3, "drag_area_m2": 0, "added_mass_kg": 0}],
        start={"position_m": [0, 0, -depth_m], "free": True},
        end={"position_m": [0, 0, -20], "motion": heave},
    )
    no_water = {"added_mass": [0] * 6, "quadratic_drag": [0] * 6}
    vehicle = {
        "model": {"mass_kg": mass_kg, "volume_m3": volume_m3, "inertia_kg_m2": [2000] * 3} | no_water,
        "position_m": [0, 0, -depth_m],
        "tether": {"top_m": [0, 0, -20], "top_motion": heave, "sections": [section], "segments": 30},
    }
    with rov_sim.make({"vehicles": [vehicle]}) as sim:
        tethers = [sim.step().tether for _ in range(round(cable.duration_s / sim.step_s))]
    ours = max(tether.top_tension_n for tether in tethers if tether)
    report("3,300 kg snap, at the top", ours, moordyn_peer.run(cable, PEER_STEP_S)["tensions_n"][:, 1].max())


if __name__ == "__main__":
    driven("still water", [0, 0, 0], 60, 0)
    driven("0.3 m/s across", [0, 0.3, 0], 320, 280)
    snap()
