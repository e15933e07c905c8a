"""Whether a window can open here."""

import ctypes
import os
from importlib import import_module

SYSTEM_LIBRARIES = "libegl1 libgl1 libgl1-mesa-dri libgomp1 libusb-1.0-0 libx11-6"


def display_problem() -> str | None:
    if not os.environ.get("DISPLAY"):
        if os.environ.get("WAYLAND_DISPLAY"):
            return "this Wayland session has no X server. Install Xwayland, and log in again."
        return "there is no display."
    try:
        x11 = ctypes.CDLL("libX11.so.6")
    except OSError:
        return f"libX11 is missing. On Debian or Ubuntu: sudo apt-get install {SYSTEM_LIBRARIES}"
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = x11.XOpenDisplay(None)
    if not connection:
        return f"the display {os.environ['DISPLAY']} does not answer."
    x11.XCloseDisplay(ctypes.c_void_p(connection))
    return None


def open3d_problem() -> str | None:
    try:
        import_module("open3d")
    except ModuleNotFoundError:
        return "Open3D is not installed. Run: pip install open3d"
    except (ImportError, OSError) as error:
        return f"Open3D does not load ({error}). On Debian or Ubuntu: sudo apt-get install {SYSTEM_LIBRARIES}"
    return None


def prefer_x11() -> None:
    """Open3D opens no window on native Wayland, but does through Xwayland."""
    os.environ.pop("WAYLAND_DISPLAY", None)
    os.environ["XDG_SESSION_TYPE"] = "x11"
