"""Drafts the mapping of an ArduSub log, by what its parameters and its estimator say."""

from typing import Any

import numpy as np

from rov_sim_analysis.logs.ardupilot import ArduPilotLog

Keys = dict[str, Any]
_STATE = {
    "position_m": (
        "XKF1[0].PN XKF1[0].PE XKF1[0].PD",
        "LOCAL_POSITION_NED.x LOCAL_POSITION_NED.y LOCAL_POSITION_NED.z",
    ),
    "rpy_deg": ("ATT.Roll ATT.Pitch ATT.Yaw",),
    "rpy_rad": ("ATTITUDE.roll ATTITUDE.pitch ATTITUDE.yaw",),
    "world_velocity_m_s": (
        "XKF1[0].VN XKF1[0].VE XKF1[0].VD",
        "LOCAL_POSITION_NED.vx LOCAL_POSITION_NED.vy LOCAL_POSITION_NED.vz",
    ),
    "angular_velocity_rad_s": (
        *("IMU[0].GyrX IMU[0].GyrY IMU[0].GyrZ", "IMU.GyrX IMU.GyrY IMU.GyrZ"),
        "ATTITUDE.rollspeed ATTITUDE.pitchspeed ATTITUDE.yawspeed",
    ),
}
_OUTPUTS = ("RCOU.C{}", "SERVO_OUTPUT_RAW.servo{}_raw", "SERVO_OUTPUT_RAW[0].servo{}_raw")
_MOTOR_FUNCTIONS = (*range(33, 41), *range(82, 86))
"""The values of SERVOn_FUNCTION that stand for motors 1 to 12."""
_MOTORS_OF_FRAME: dict[float, int] = {0: 6, 1: 6, 2: 8, 3: 8}
"""By FRAME_CONFIG: BlueROV1, vectored, and the two vectored frames with six degrees of freedom."""


def draft_ardusub(log: ArduPilotLog, columns: set[str]) -> Keys:
    """With several vehicles, the keys that suit them all."""
    if len(log.vehicles) > 1:
        first, *others = (
            draft_ardusub(log.of_vehicle(system), {name.removeprefix(f"vehicle{system}/") for name in columns})
            for system in log.vehicles
        )
        return {key: value for key, value in first.items() if all(other.get(key) == value for other in others)}
    choices = ((key, names.split()) for key, forms in _STATE.items() for names in forms)
    keys: Keys = {"world": "ned", "body": "frd"} | {key: names for key, names in choices if set(names) <= columns}
    _, located = log.horizontal_fixes
    if len(located) and np.mean(located) < 0.5:
        keys.pop("world_velocity_m_s", None)
        if position := keys.pop("position_m", None):
            keys["depth_m"] = position[2:]
    outputs = _motor_outputs(log.parameters)
    for form in _OUTPUTS:
        if set(names := [form.format(output) for output in outputs]) <= columns:
            keys["thruster_pwm_us"] = names
    backwards = [n for n in range(1, len(outputs) + 1) if log.parameters.get(f"MOT_{n}_DIRECTION") == -1]
    if "thruster_pwm_us" in keys and backwards:
        keys["reversed_thrusters"] = backwards
    return keys


def _motor_outputs(parameters: dict[str, float]) -> list[int]:
    """The output of each motor in turn. A radio link may lose some parameters, and the frame's count makes up."""
    by_function = {parameters.get(f"SERVO{output}_FUNCTION"): output for output in range(32, 0, -1)}
    named = {motor: by_function[code] for motor, code in enumerate(_MOTOR_FUNCTIONS, start=1) if code in by_function}
    count = _MOTORS_OF_FRAME.get(parameters.get("FRAME_CONFIG", -1)) or max(named, default=8)
    return [named.get(motor, motor) for motor in range(1, count + 1)]
