"""What a session is to do, settled before any process starts."""

import logging
import math
import re
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from rov_sim.bags.reader import Bag
from rov_sim.bags.writer import check_folder
from rov_sim.catalog import DEFAULT_SCENARIO, LIBRARY, load_scenario
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import Source
from rov_sim_core.files.imaging import ImagingSensor
from rov_sim_core.files.joystick import Joystick
from rov_sim_core.files.pilot import Pilot
from rov_sim_core.files.scenario import MOST_JOYSTICKS, Scenario
from rov_sim_teleop.script import check_joints
from rov_sim_viz.display import display_problem

CONSOLES = ("tiled", "windows", "off")
_log = logging.getLogger("rov_sim")


class Plan(BaseModel):
    """Every process of a session reads this from one file."""

    model_config = ConfigDict(frozen=True)

    scenario: Scenario
    source: Source | None = None
    """Of the scenario, so that a fault that only a node can find is reported with its line."""
    name: str
    seed: int = 0
    pilot: Pilot | None = None
    ticks: int | None = None
    """None runs until it is stopped."""
    speed: float | None = 1.0
    """None runs as fast as it can."""
    bag: Path | None = None
    """To record into, or to play."""
    replay: bool = False
    record_images: bool = False
    observers: tuple[str, ...] = ()
    console: str = "tiled"

    @property
    def duration_s(self) -> float | None:
        return self.ticks and self.ticks * self.scenario.step_s

    def write(self, folder: Path) -> Path:
        path = folder / "plan.json"
        path.write_text(self.model_dump_json(), encoding="utf-8")
        return path

    @classmethod
    def read(cls, path: Path) -> Self:
        plan = cls.model_validate_json(path.read_bytes())
        if plan.source:
            plan.scenario.attributed_to(plan.source)
        return plan


@dataclass(frozen=True)
class RunOptions:
    """As `rov-sim run` and the launch file take them."""

    scenario: str = DEFAULT_SCENARIO
    headless: bool = False
    duration_s: float | None = None
    speed: str = "1"
    seed: int = 0
    pilot: str | None = None
    record: Path | None = None
    no_record: bool = False
    force: bool = False
    record_images: bool = False
    joysticks: tuple[str, ...] = ()
    joystick_driver: bool = True
    console: str = "tiled"
    viewer: bool = True


def plan_run(options: RunOptions) -> Plan:
    from rov_sim.simulation import checked_seed

    if options.duration_s is not None and not 0 < options.duration_s < math.inf:
        raise ScenarioError(f"The duration must be a number of seconds above 0, not {options.duration_s:g}.")
    if options.record and options.no_record:
        raise ScenarioError("Give either --record or --no-record, not both.")
    if options.record_images and options.no_record:
        raise ScenarioError("Give either --record-images or --no-record, not both.")
    speed, seed, windows = _speed(options.speed), checked_seed(options.seed), _windows(options.console, options.viewer)
    scenario = _with_joysticks(load_scenario(options.scenario), options)
    if options.record_images and not scenario.fitted(ImagingSensor):
        raise scenario.error("it has no camera or sonar, so there are no images to record")
    for warning in scenario.warnings():
        _log.warning("%s", warning)
    name = Path(options.scenario).stem
    if options.record:
        check_folder(options.record, options.force)

    windowed = bool(windows) and not options.headless and _has_display()
    # With nobody at the controls and no end set, show the product. A timed headless run is for programs.
    unattended = not windowed and not ((options.headless or not windows) and options.duration_s)
    pilot = _pilot(options.pilot or ("demo" if unattended else "idle"), scenario)
    if unattended and not options.pilot:
        _log.info("Flying the scripted demo. To wait for commands instead, add --pilot idle.")
    duration_s = options.duration_s or (pilot.duration_s if pilot and not windowed else None)
    observers = (*windows, *(["joystick"] if options.joystick_driver else [])) if windowed else ()
    return Plan(
        scenario=scenario,
        source=scenario.source,
        name=name,
        seed=seed,
        pilot=pilot,
        ticks=None if duration_s is None else scenario.ticks(duration_s),
        speed=speed,
        bag=None if options.no_record else options.record or _new_folder(name),
        record_images=options.record_images,
        observers=(*observers, "imaging") if options.record_images else observers,
        console=options.console,
    )


def plan_replay(path: Path, headless: bool, speed: str, console: str = "tiled", viewer: bool = True) -> Plan:
    pace, windows, bag = _speed(speed), _windows(console, viewer), Bag(path)
    shown = {"observers": windows if windows and not headless and _has_display() else (), "console": console}
    return Plan(scenario=bag.scenario, name=bag.name, seed=bag.seed, speed=pace, bag=path, replay=True).model_copy(
        update=shown
    )


def _windows(console: str, viewer: bool) -> tuple[str, ...]:
    if console not in CONSOLES:
        raise ScenarioError(f"The console cannot be {console!r}. Choose from: {', '.join(CONSOLES)}.")
    return (*(["console"] if console != "off" else []), *(["viewer"] if viewer else []))


def _with_joysticks(scenario: Scenario, options: RunOptions) -> Scenario:
    """A profile that names no devices is for `/joy`. So is the first, if the driver is not ours: others name none."""
    given = [LIBRARY.load(Joystick, name) for name in options.joysticks]
    built_in = (LIBRARY.load(Joystick, name) for name in LIBRARY.names(Joystick.KIND))
    usual = next((one for one in given if not (one.devices and options.joystick_driver)), scenario.joystick)
    by_device = tuple(one for one in (*given, *scenario.joysticks, *built_in) if one.devices)
    return scenario.model_copy(update={"joystick": usual, "joysticks": by_device[:MOST_JOYSTICKS]})


def _has_display() -> bool:
    if problem := display_problem():
        _log.info("No windows: %s", problem)
    return problem is None


def _speed(text: str) -> float | None:
    if text.strip().lower() == "max":
        return None
    try:
        if 0.01 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ScenarioError(f"The speed must be a multiple of real time from 0.01 up, such as 2, or max; not {text!r}.")


def _pilot(choice: str, scenario: Scenario) -> Pilot | None:
    if choice == "idle":
        return None
    if choice == "demo":
        return scenario.demo
    try:
        LIBRARY.find(Pilot.KIND, choice)
    except ValueError:
        names = ", ".join(["demo", "idle", *LIBRARY.names(Pilot.KIND)])
        raise ScenarioError(f"There is no pilot or file called {choice!r}. Choose from: {names}, or a file.") from None
    pilot = LIBRARY.load(Pilot, choice)
    check_joints(pilot, scenario)
    return pilot


def _new_folder(name: str) -> Path:
    """A name that no other session has, nor can take."""
    stem = f"{re.sub(r'[^A-Za-z0-9_-]+', '-', name)}-{time.strftime('%Y%m%d-%H%M%S')}"
    for attempt in count(1):
        folder = Path("bags", stem if attempt == 1 else f"{stem}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise ScenarioError(
                f"Cannot record into {folder}: {error.strerror}. Use --record or --no-record."
            ) from None
        return folder
    raise AssertionError
