"""Runs the joystick node, or a `rov-sim` command, with SDL's virtual joysticks in its process.

Each line on the descriptor named by the first argument is `plug pad`, `plug NAME`, `unplug N`, `axis N INDEX VALUE`,
`button N INDEX VALUE` or `hat N VALUE`, where N counts the devices as they were plugged in.
"""

import ctypes
import os
import select
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

GAME_CONTROLLER, FLIGHT_STICK = 1, 4


class Description(ctypes.Structure):
    """SDL_VirtualJoystickDesc."""

    _fields_ = [
        *(
            (name, ctypes.c_uint16)
            for name in ("version", "type", "axes", "buttons", "hats", "vendor", "product", "pad")
        ),
        *((name, ctypes.c_uint32) for name in ("button_mask", "axis_mask")),
        ("name", ctypes.c_char_p),
        ("callbacks", ctypes.c_void_p * 7),
    ]


@contextmanager
def virtual_joysticks(*command, **options):
    """Gives the process, with `order` added."""
    theirs, ours = os.pipe()
    arguments = [sys.executable, __file__, str(theirs), *map(str, command)]
    with subprocess.Popen(arguments, pass_fds=[theirs], text=True, **options) as process:
        os.close(theirs)
        process.order = lambda line: os.write(ours, f"{line}\n".encode())
        try:
            yield process
        finally:
            os.close(ours)


def main(descriptor, *command):
    from rov_sim_teleop.sdl_driver import SdlDriver

    SdlDriver(1)
    maps = Path("/proc/self/maps").read_text().splitlines()
    sdl = ctypes.CDLL(next(line.rstrip("\n").split(maxsplit=5)[-1] for line in maps if "libSDL2-2" in line))
    sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
    orders, handles, poll = os.fdopen(int(descriptor), "rb", buffering=0), [], SdlDriver.poll

    def obey():
        match orders.readline().decode().split():
            case ["plug", "pad"]:
                handles.append(
                    ctypes.c_void_p(sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtual(GAME_CONTROLLER, 6, 15, 0)))
                )
            case ["plug", *name]:
                stick = Description(1, FLIGHT_STICK, 4, 12, 1, name=" ".join(name).encode())
                handles.append(
                    ctypes.c_void_p(sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(stick))))
                )
            case ["axis", device, number, value]:
                sdl.SDL_JoystickSetVirtualAxis(handles[int(device)], int(number), ctypes.c_int16(int(value)))
            case ["button", device, number, value]:
                sdl.SDL_JoystickSetVirtualButton(handles[int(device)], int(number), int(value))
            case ["hat", device, value]:
                sdl.SDL_JoystickSetVirtualHat(handles[int(device)], 0, int(value))
            case ["unplug", device]:
                present = list(map(sdl.SDL_JoystickGetDeviceInstanceID, range(sdl.SDL_NumJoysticks())))
                sdl.SDL_JoystickDetachVirtual(present.index(sdl.SDL_JoystickInstanceID(handles[int(device)])))
            case _:
                os._exit(0)

    def obeying_poll(driver):
        if select.select([orders], [], [], 0)[0]:
            obey()
        return poll(driver)

    SdlDriver.poll = obeying_poll
    if command:
        from rov_sim_cli.main import app

        app(list(command))
    from rov_sim.observers.table import OBSERVERS
    from rov_sim_ros.dds_link import DdsLink

    link = DdsLink("joystick")
    link.advertise(OBSERVERS["joystick"].writes(None))
    OBSERVERS["joystick"].run(None, link, lambda: False)


if __name__ == "__main__":
    main(*sys.argv[1:])
