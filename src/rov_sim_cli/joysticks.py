"""`map`."""

import os
import select
import shlex
import sys
import time
from pathlib import Path

from rov_sim.catalog import LIBRARY
from rov_sim_cli.output import Report, refuse_overwrite, write_whole
from rov_sim_core.errors import RovSimError
from rov_sim_files import yaml_text
from rov_sim_files.joystick import Joystick
from rov_sim_teleop.mapping import Mapper
from rov_sim_teleop.sdl_driver import SdlDriver, Stick

_POLL_S, _SETTLES_S, _WAITS_S = 0.01, 0.3, 10.0
_MOST_DEVICES = 8


def map_device(output: Path, force: bool, report: Report) -> None:
    refuse_overwrite(output, force)
    driver = SdlDriver(_MOST_DEVICES)
    stick = _chosen(driver, report)
    mapper = Mapper(stick.read(), stick.is_gamepad)
    asked = None
    typing = True
    report.say(f"Mapping {stick.name}. Move each control fully, then let go. Enter skips one, and Ctrl-C gives up.")
    while mapper.prompt:
        if mapper.prompt != asked:
            report.say(f"{(asked := mapper.prompt)}:")
        if stick not in driver.poll():
            raise RovSimError(f"{stick.name} was unplugged. Nothing was written.")
        if said := mapper.feed(stick.read()):
            report.say(f"  {said}")
        if select.select([sys.stdin] if typing else [], [], [], _POLL_S)[0]:
            key = os.read(sys.stdin.fileno(), 1)
            typing = bool(key)
            if key == b"\n":
                mapper.skip()
    keys = mapper.profile("".join(filter(str.isprintable, stick.name))[:100] or "joystick")
    if not (keys.get("fly") or keys.get("gripper")):
        raise RovSimError("No control was mapped, so nothing was written.")
    LIBRARY.load(Joystick, keys)
    write_whole(output, yaml_text.dump(keys).encode())
    report.fields |= {"file": str(output.absolute()), "device": stick.name}
    report.say(f"Wrote {output}. Fly with it: rov-sim run --joystick {shlex.quote(str(output))}")


def _chosen(driver: SdlDriver, report: Report) -> Stick:
    """With its controls at rest."""
    deadline = time.monotonic() + _WAITS_S
    if not any(driver.poll()):
        report.say("Plug in the joystick.")
    while not (sticks := [stick for stick in driver.poll() if stick]):
        if time.monotonic() > deadline:
            raise RovSimError(
                "No joystick is plugged in, or this user may not read it: see the group of /dev/input/event*."
            )
        time.sleep(_POLL_S)
    chosen = sticks[0]
    if sticks[1:]:
        report.say(f"Press a button on the one to map: {'; '.join(stick.name for stick in sticks)}.")
        held = {stick: stick.read()[1] for stick in sticks}

        def pressed() -> list[Stick]:
            still_there = [stick for stick in driver.poll() if stick and stick in held]
            return [stick for stick in still_there if sum(stick.read()[1]) > sum(held[stick])]

        while not (candidates := pressed()):
            time.sleep(_POLL_S)
        chosen = candidates[0]
        while chosen in pressed():
            time.sleep(_POLL_S)
    time.sleep(_SETTLES_S)
    driver.poll()
    return chosen
