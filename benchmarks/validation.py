"""Draws the plots of docs/validation.md, and prints its tables of the tank logs. It needs ROV_SIM_REFERENCE_DATA."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np

from rov_sim.catalog import LIBRARY
from rov_sim_analysis.fitting import scoring
from rov_sim_analysis.fitting.loading import load_tracks
from rov_sim_analysis.fitting.page import end_to_end
from rov_sim_core.fields import square
from rov_sim_files.vehicle import Vehicle

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "test"))
import tank_logs  # noqa: E402
from cable_cases import bergdahl, low_and_langley  # noqa: E402

DATA = Path(os.environ.get("ROV_SIM_REFERENCE_DATA") or sys.exit("Set ROV_SIM_REFERENCE_DATA."))
THEIRS, OURS, PUBLISHED = "#1c2329", "#d9730d", "#7fb2dd"
GIVEN = LIBRARY.load(Vehicle, ROOT / "examples/bluerov2_published.yaml")
HEAVY, FITTED = (LIBRARY.load(Vehicle, name) for name in ("bluerov2-heavy", "bluerov2-heavy-fitted"))
WU = {  # Wu (2018)
    "mass_kg": 11.5,
    "volume_m3": 114.8 / 9810,
    "center_of_buoyancy_m": (0.0, 0.0, 0.02),
    "inertia_kg_m2": square(np.diag([0.16] * 3)),
    "added_mass": square(np.diag([5.5, 12.7, 14.57, 0.12, 0.12, 0.12])),
    "linear_drag": square(np.diag([4.03, 6.22, 5.18, 0.07, 0.07, 0.07])),
    "quadratic_drag": square(np.diag([18.18, 21.66, 36.99, 1.55, 1.55, 1.55])),
}


def save(figure: plt.Figure, name: str) -> None:
    figure.axes[0].legend(loc="lower left", bbox_to_anchor=(0, 1.12), ncols=3, frameon=False)
    figure.savefig(ROOT / "docs/validation" / name, dpi=80, metadata={"Software": None})


def tank(lab: str, logs: list[Path], columns: Path, shown_s: tuple[float, float], file: str) -> None:
    tracks = load_tracks(logs, columns)
    models = {"von Benzon et al. (2022)": GIVEN, "Wu (2018)": GIVEN.model_copy(update=WU)}
    models |= {FITTED.name: FITTED, HEAVY.name: HEAVY}
    runs = {
        name: [scoring.fly(track, model, 3, lambda share: None) for track in tracks] for name, model in models.items()
    }
    rows = {"Holding the start": scoring.rmse([run.hold_errors for run in runs[HEAVY.name]])}
    rows |= {name: scoring.rmse([run.errors for run in model_runs]) for name, model_runs in runs.items()}
    print(f"{lab}: {sum(len(run.starts) for run in runs[HEAVY.name])} windows")
    for name, errors in rows.items():
        print(f"| {name} | {' | '.join(f'{error:.4f}' for error in errors.values())} |")
    figure, panels = plt.subplots(4, figsize=(11, 7), sharex=True, layout="constrained")
    shown = (tracks[0].times_s > shown_s[0]) & (tracks[0].times_s < shown_s[1])
    for panel, (axis, title) in zip(
        panels, {0: "surge, m/s", 2: "heave, m/s", 4: "pitch, rad/s", 5: "yaw, rad/s"}.items(), strict=True
    ):
        panel.plot(tracks[0].times_s, tracks[0].twist[:, axis], THEIRS, label=f"Measured by {lab}")
        for name, color in (("von Benzon et al. (2022)", PUBLISHED), (HEAVY.name, OURS)):
            flown = end_to_end(runs[name][0])
            panel.plot(flown[:, 0], flown[:, 8 + axis], color, label=name, linewidth=1.2)
        panel.set(ylabel=title, xlim=shown_s, ylim=1.4 * np.abs(tracks[0].twist[shown, axis]).max() * np.array([-1, 1]))
    panels[-1].set_xlabel("time, s")
    save(figure, file)


def tanks() -> None:
    tank("Heriot-Watt University", *tank_logs.heriot_watt(DATA, tank_logs.HERIOT_WATT_LEFT_OUT), (90, 150), "tank.png")
    with TemporaryDirectory() as folder:
        tank("KTH and Saab", *tank_logs.kth(DATA, tank_logs.KTH_LEFT_OUT, Path(folder)), (0, 85), "second_tank.png")


def thruster() -> None:
    pulses_us, kgf = np.loadtxt(DATA / "thrusters/t200_16v.csv", delimiter=",", skiprows=1, usecols=(0, 5)).T
    figure, panel = plt.subplots(figsize=(8, 3.6), layout="constrained")
    panel.plot(pulses_us, kgf * 9.80665, ".", color=THEIRS, markersize=4, label="Measured by Blue Robotics")
    for vehicle, color in ((GIVEN, PUBLISHED), (HEAVY, OURS)):
        panel.plot(vehicle.thrusters[0].table.pwm_us, vehicle.thrusters[0].table.thrust_n, color, label=vehicle.name)
    panel.set(xlabel="pulse width, µs", ylabel="thrust, N")
    save(figure, "thruster.png")


def cables() -> None:
    figure, panels = plt.subplots(2, 2, figsize=(11, 6), layout="constrained")
    for panel, period_s in zip(panels[0], (1.25, 3.5), strict=True):
        for (times_s, tensions_n), color, label in zip(
            bergdahl(DATA, period_s), (THEIRS, OURS), ("Theirs", "Ours"), strict=True
        ):
            cycle = np.exp(-2j * np.pi * times_s / period_s) * (times_s < times_s[0] + 3 * period_s)
            peak_s = -np.angle(cycle @ tensions_n) / (2 * np.pi) * period_s % period_s  # their clock has its own zero
            panel.plot(
                times_s - peak_s - period_s * (times_s[0] // period_s + 1), tensions_n, color, label=label, linewidth=1
            )
        panel.set(title=f"Bergdahl et al., measured at {period_s} s", xlim=(0, 2 * period_s), ylabel="tension, N")
    for panel, case in zip(panels[1], (1, 3), strict=True):
        with TemporaryDirectory() as folder:
            theirs, ours = low_and_langley(DATA, Path(folder), case)
        panel.plot(*theirs, ".", color=THEIRS, markersize=4)
        panel.plot(*np.array(ours)[:, (ours[0] >= 0) & (ours[0] <= theirs[0][-1])], OURS, linewidth=1)
        panel.set(title=f"Low and Langley, case {case}", xlabel="time, s", ylabel="tension, kN")
    save(figure, "cables.png")


(ROOT / "docs/validation").mkdir(exist_ok=True)
for draw in (tanks, thruster, cables):
    draw()
