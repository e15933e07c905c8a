"""Whether ROS can be used here, and on which domain."""

import logging
import os
import socket
import sys
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from rov_sim_core.errors import ScenarioError, printable

MESSAGE_PACKAGES = ("std", "geometry", "sensor", "nav", "trajectory", "diagnostic", "visualization", "rosgraph")
_HIGHEST_SAFE_DOMAIN = 101
_WHEELS_MIDDLEWARE = "rmw_fastrtps_cpp"
"""Their rcl is linked to it, and can load no other."""
_MIDDLEWARE_INDEX = "share/ament_index/resource_index/rmw_typesupport"


@cache
def settle_middleware() -> str | None:
    """Takes out of our environment a choice of middleware that this ROS lacks, and says what was done.

    It must come before rclpy is imported, or rcl would end the process.
    """
    present, notes = _middlewares(), []
    for variable in ("RMW_IMPLEMENTATION", "RCL_ASSERT_RMW_ID_MATCHES"):
        if present and (asked := os.environ.get(variable)) and asked not in present:
            del os.environ[variable]
            notes.append(f"{variable} asks for {printable(asked[:60])}, which this ROS lacks")
    return f"{notes[0]}, so the nodes use {present[0] if len(present) == 1 else 'its default'}" if notes else None


def _middlewares() -> list[str]:
    if _wheels_installed():
        return [_WHEELS_MIDDLEWARE]
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    listed = {entry.name for prefix in prefixes for entry in Path(prefix, _MIDDLEWARE_INDEX).glob("*")}
    return sorted(listed - {"rmw_implementation"})


def ros_problem() -> str | None:
    """Why the nodes cannot run, or None."""
    settle_middleware()
    if _wheels_installed() and os.environ.get("ROS_DISTRO") and os.environ.get("AMENT_PREFIX_PATH"):
        try:
            mixed = not str(import_module("rclpy").__file__).startswith(sys.prefix)
        except Exception:
            mixed = True
        if mixed:
            return (
                "ROS 2 is both sourced and installed from pip, and the two do not mix. "
                "Use a shell where ROS is not sourced, or an environment without the `ros` extra"
            )
    try:
        import_module("rclpy.node")
        import_module("std_srvs.srv")
        for package in MESSAGE_PACKAGES:
            import_module(f"{package}_msgs.msg")
    except Exception as error:  # a half-installed ROS raises more than ImportError
        cause = str(error).partition("\n")[0]
        return f"ROS 2 does not import ({cause}). Source ROS 2 Jazzy or later, or run: pip install '.[ros]'"
    return None


def ros_source() -> str:
    distro = os.environ.get("ROS_DISTRO", "")
    source = f"rclpy {version('ros-rclpy')} from pip" if _wheels_installed() else f"ROS 2 {distro}"
    return f"{source}. {note}" if (note := settle_middleware()) else source


def _wheels_installed() -> bool:
    try:
        return bool(version("ros-rclpy"))
    except PackageNotFoundError:
        return False


def claim_domain() -> tuple[socket.socket, dict[str, str]]:
    """Reserve a ROS domain while the socket is open, and return the environment that nodes need.

    Two sessions on one domain would take each other's ticks. Discovery stays on this host unless
    ROS_AUTOMATIC_DISCOVERY_RANGE is set to something else. A sourced ROS sets it to SUBNET by
    itself, so there that takes ROV_SIM_DISCOVERY_RANGE.
    """
    asked = os.environ.get("ROS_DOMAIN_ID", "").strip()
    if asked and not (asked.isdecimal() and int(asked) <= 232):
        raise ScenarioError(f"ROS_DOMAIN_ID is {asked!r}. Set it to a number from 0 to {_HIGHEST_SAFE_DOMAIN}.")
    reach = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE") or "LOCALHOST"
    if reach == "SUBNET" and os.environ.get("ROS_DISTRO"):
        reach = "LOCALHOST"
    reach = os.environ.get("ROV_SIM_DISCOVERY_RANGE") or reach
    claim = socket.socket(socket.AF_UNIX)
    for domain in [int(asked)] if asked else range(_HIGHEST_SAFE_DOMAIN + 1):
        try:
            claim.bind(f"\0rov-sim-domain-{domain}")  # the kernel frees the name when we die
        except OSError:
            continue
        if domain and not asked:
            logging.getLogger("rov_sim").warning(
                "Another session is running, so this one uses ROS_DOMAIN_ID=%d.", domain
            )
        return claim, {"ROS_DOMAIN_ID": str(domain), "ROS_AUTOMATIC_DISCOVERY_RANGE": reach}
    claim.close()
    raise ScenarioError(f"Another rov-sim session is using ROS_DOMAIN_ID={asked}. End it, or choose another number.")
