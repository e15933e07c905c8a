"""Stand-ins for the scenarios that come with HoloOcean's Ocean package: its sensors, in plain open water."""

from copy import deepcopy
from typing import Any

from rov_sim.holoocean.config import UnsupportedError

__all__ = ["get_scenario"]

WORLDS = ("SimpleUnderwater", "OpenWater", "PierHarbor", "Dam")
_IMU = {"AccelSigma": 0.00277, "AngVelSigma": 0.00123, "AccelBiasSigma": 0.00141, "AngVelBiasSigma": 0.00388}
_USUAL = [
    {"sensor_type": "PoseSensor", "socket": "IMUSocket"},
    {"sensor_type": "VelocitySensor", "socket": "IMUSocket"},
    {"sensor_type": "IMUSensor", "socket": "IMUSocket", "configuration": _IMU | {"ReturnBias": True}},
    {"sensor_type": "GPSSensor", "Hz": 5, "configuration": {"Sigma": 0.5, "Depth": 1, "DepthSigma": 0.25}},
    {
        "sensor_type": "DVLSensor",
        "socket": "DVLSocket",
        "configuration": {"VelSigma": 0.02626, "RangeSigma": 0.1, "MaxRange": 50},
    },
    {"sensor_type": "DepthSensor", "socket": "DepthSocket", "configuration": {"Sigma": 0.255}},
]
_CAMERAS = [
    {"sensor_type": "RGBCamera", "sensor_name": f"{side}Camera", "socket": f"Camera{side}Socket", "Hz": 5}
    for side in ("Left", "Right")
]
_SONAR = {"sensor_type": "ImagingSonar", "socket": "SonarSocket", "Hz": 10}
_FAN = {"Azimuth": 120, "Elevation": 20, "RangeMin": 1, "RangeMax": 40, "RangeBins": 512, "AzimuthBins": 512}
_KINDS: dict[str, tuple[str, list[Any]]] = {
    "Hovering": ("HoveringAUV", []),
    "HoveringCamera": ("HoveringAUV", _CAMERAS),
    "HoveringImagingSonar": ("HoveringAUV", [_SONAR | {"configuration": _FAN}]),
    "Torpedo": ("TorpedoAUV", []),
}


def get_scenario(scenario_name: str) -> dict[str, Any]:
    world, _, kind = str(scenario_name).partition("-")
    if world not in WORLDS or kind not in _KINDS:
        advice = f"Join one of {', '.join(WORLDS)} and one of {', '.join(_KINDS)} with a hyphen, or give scenario_cfg."
        raise UnsupportedError(f"the scenario {scenario_name!r}", advice)
    agent_type, extras = _KINDS[kind]
    agent = {"agent_name": "auv0", "agent_type": agent_type, "control_scheme": 0, "location": [0.0, 0.0, -10.0]}
    agents = [agent | {"rotation": [0.0, 0.0, 0.0], "sensors": deepcopy([*_USUAL, *extras])}]
    return {
        "name": kind,
        "world": world,
        "package_name": "Ocean",
        "main_agent": "auv0",
        "ticks_per_sec": 30,
        "agents": agents,
    }


def __getattr__(name: str) -> Any:
    raise UnsupportedError(f"packagemanager.{name}")
