"""The joystick node, with one of SDL's virtual gamepads plugged into its process.

Each line of input is `axis INDEX VALUE`, `button INDEX VALUE` or `unplug`.
"""

import ctypes
import select
import sys
from pathlib import Path

from rov_sim.session.observers import OBSERVERS
from rov_sim_core.wire import topics
from rov_sim_ros.dds_link import DdsLink
from rov_sim_teleop.sdl_driver import SdlDriver

SdlDriver()
sdl = ctypes.CDLL(
    next(line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "libSDL2-2" in line)
)
sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
GAME_CONTROLLER = 1
index = sdl.SDL_JoystickAttachVirtual(GAME_CONTROLLER, 6, 15, 0)
pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(index))
orders = open(sys.stdin.fileno(), "rb", buffering=0)  # noqa: SIM115


def obey():
    """Returns True when the input ends."""
    if not select.select([orders], [], [], 0)[0]:
        return False
    match orders.readline().decode().split():
        case ["axis", number, value]:
            sdl.SDL_JoystickSetVirtualAxis(pad, int(number), ctypes.c_int16(int(value)))
        case ["button", number, value]:
            sdl.SDL_JoystickSetVirtualButton(pad, int(number), int(value))
        case ["unplug"]:
            sdl.SDL_JoystickDetachVirtual(index)
        case _:
            return True
    return False


link = DdsLink("joystick")
link.advertise([topics.JOY])
OBSERVERS["joystick"].run(None, link, obey)
link.close()
