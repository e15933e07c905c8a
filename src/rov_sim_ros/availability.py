"""Whether ROS can be used here, and on which domain."""

import logging
import os
import socket
import sys
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version

from rov_sim_core.errors import ScenarioError

MESSAGE_PACKAGES = ("std", "geometry", "sensor", "nav", "trajectory", "diagnostic", "visualization", "rosgraph")
_HIGHEST_SAFE_DOMAIN = 101


def ros_problem() -> str | None:
    """Why the nodes cannot run, or None."""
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
    return (
        f"rclpy {version('ros-rclpy')} from pip" if _wheels_installed() else f"ROS 2 {os.environ.get('ROS_DISTRO', '')}"
    )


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
