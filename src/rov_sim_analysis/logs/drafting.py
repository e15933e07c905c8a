"""Guesses a mapping from a log's names and types."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from rov_sim.bags.reader import Bag
from rov_sim_analysis.logs.kinematics import agreement
from rov_sim_analysis.logs.log import Log, TopicSurvey
from rov_sim_analysis.logs.opening import TableLog
from rov_sim_analysis.logs.track import read_track
from rov_sim_core.errors import ScenarioError
from rov_sim_core.files.document import restore
from rov_sim_core.files.log_columns import ATTITUDES, LogColumns
from rov_sim_core.wire import topics

Keys = dict[str, Any]
_DOWNWARD = {"world": "ned", "body": "frd"}
_ARDUPILOT = {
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
    "thruster_pwm_us": tuple(
        " ".join(map(form.format, range(1, 9))) for form in ("RCOU.C{}", "SERVO_OUTPUT_RAW.servo{}_raw")
    ),
}
_POSE = {"position_m": "pose.position", "quaternion_xyzw": "pose.orientation"}
_TWIST = {"velocity_m_s": "twist.linear", "angular_velocity_rad_s": "twist.angular"}
_BY_TYPE: dict[str, Keys] = {
    topics.ODOMETRY: {key: f"{field.split('.')[0]}.{field}" for key, field in (_POSE | _TWIST).items()},
    topics.POSE: {key: f"pose.{field}" for key, field in _POSE.items()},
    "geometry_msgs/msg/PoseStamped": _POSE,
    "sensor_msgs/msg/Imu": {"quaternion_xyzw": "orientation", "angular_velocity_rad_s": "angular_velocity"},
    topics.TWIST: {"velocity_m_s": "twist.twist.linear"},
    "mavros_msgs/msg/RCOut": {"thruster_pwm_us": [f"channels[{index}]" for index in range(8)]},
}
_HEADINGS = {
    "position_m": (r"(.*pos\w*[._ ]?|p)?{}(_m)?", "x|north y|east z|down"),
    "quaternion_xyzw": (r"(.*(q|quat|quaternion|orientation)[._ ]?){}", "x y z w"),
    "quaternion_wxyz": (r"q_?{}", "0 1 2 3"),
    "rpy_rad": (r"{}(_rad|_deg)?", "roll|phi pitch|theta yaw|psi|heading"),
    "velocity_m_s": (
        r"b?{}(_m_s)?",
        "u|surge|v_?x|vel_?x|.*linear.x v|sway|v_?y|vel_?y|.*linear.y w|heave|v_?z|vel_?z|.*linear.z",
    ),
    "angular_velocity_rad_s": (
        r"b?{}(_rad_s)?",
        "p|w_?x|gyro?_?x|.*angular.x q|w_?y|gyro?_?y|.*angular.y r|w_?z|gyro?_?z|.*angular.z",
    ),
    "depth_m": (r"{}(_m)?", "depth"),
}


def draft(log: Log, surveyed: dict[str, TopicSurvey]) -> Keys:
    """The keys that it can guess, which may be too few."""
    columns = [name for one in surveyed.values() for name, kind in one.columns.items() if kind is float]
    if isinstance(log, TableLog):
        keys = _from_headings(log)
    elif log.KIND.startswith("ROS"):
        keys = {"world": "enu", "body": "flu"}
        for kind, fields in _BY_TYPE.items():
            for topic in [name for name, one in surveyed.items() if one.type == kind and one.count][:1]:
                own = {
                    key: f"{topic}.{at}" if isinstance(at, str) else [f"{topic}.{one}" for one in at]
                    for key, at in fields.items()
                }
                keys |= {key: value for key, value in own.items() if key not in keys}
    else:
        choices = ((key, names.split()) for key, forms in _ARDUPILOT.items() for names in forms)
        keys = _DOWNWARD | {key: names for key, names in choices if set(names) <= set(columns)}
        if "thruster_pwm_us" in keys and (backwards := _reversed_motors(log)):
            keys["reversed_thrusters"] = backwards
    return {"schema_version": 1, "kind": LogColumns.KIND} | keys


def other_motors(log: Log) -> list[str]:
    """Where a table has several sets of columns that could be the commands: the first column of each."""
    firsts = [names[0] for names in _motor_sets(log) if len(names) > 1] if isinstance(log, TableLog) else []
    return firsts if len(firsts) > 1 else []


def _motor_sets(log: TableLog) -> list[list[str]]:
    sets: dict[str, list[str]] = {}
    for text, name in reversed(_bare_names(log).items()):
        if named := re.fullmatch(r"(.*(pwm|servo|thruster|motor|demand).*?)\d+", text):
            sets.setdefault(named[1], []).append(name)
    return list(sets.values())


def _bare_names(log: TableLog) -> dict[str, str]:
    return {re.sub(r"\s*[(\[].*[)\]]$", "", name).lower(): name for name in reversed(log.names)}


def _reversed_motors(log: Log) -> list[int]:
    """By ArduSub's parameters, as they were last logged."""
    senses = {}
    for _, _, values in log.rows(("PARM", "PARAM_VALUE").__contains__):
        name = values.get("PARM.Name", values.get("PARAM_VALUE.param_id"))
        if found := re.fullmatch(r"MOT_([1-8])_DIRECTION", str(name)):
            senses[int(found[1])] = values.get("PARM.Value", values.get("PARAM_VALUE.param_value"))
    return sorted(motor for motor, sense in senses.items() if sense == -1)


def _from_headings(log: TableLog) -> Keys:
    bare = _bare_names(log)
    values = dict(zip(log.names, log.table.values.T, strict=True))

    def first(pattern: str) -> str | None:
        return next((bare[text] for text in reversed(bare) if re.fullmatch(pattern, text)), None)

    found = {
        key: [first(form.format(f"({part})")) for part in parts.split()] for key, (form, parts) in _HEADINGS.items()
    }
    keys: Keys = {key: names for key, names in found.items() if all(names)}
    for key in [key for key in ATTITUDES if key in keys][1:]:
        del keys[key]
    if "rpy_rad" in keys and np.nanmax(np.abs([values[name] for name in keys["rpy_rad"]]), initial=0) > 7:
        keys["rpy_deg"] = keys.pop("rpy_rad")
    for motors in _motor_sets(log)[:1]:
        keys["thruster_pwm_us" if np.nanmax(values[motors[0]], initial=0) > 500 else "thruster_demand"] = motors
    downward = "position_m" in keys and np.nansum(np.sign(values[keys["position_m"][2] or ""])) > 0
    keys = (_DOWNWARD if downward else {"world": "enu", "body": "flu"}) | keys
    if time := first(r"t|.*time.*|.*stamp|secs?|seconds"):
        step = np.nanmedian(np.diff(values[time]))
        scale = next((factor for factor in (1, 1e-3, 1e-6) if not step * factor > 1.5), 1e-9)
        return {"time_s": time} | keys | ({"scale": {time: scale}} if scale != 1 else {})
    with suppress(ScenarioError):
        if (turning := agreement(read_track(log, restore(LogColumns, keys | {"rate_hz": 10}, "")), True)) and turning[
            0
        ] > 0.7:
            return {"rate_hz": float(f"{10 / turning[1]:.2g}")} | keys
    return {"rate_hz": 10} | keys


def own_columns(bag: Bag) -> LogColumns:
    """For the first vehicle in a bag of ours. A tick's demand is stamped with its end."""
    world, names = bag.scenario, topics.VehicleTopics(bag.scenario, 0)
    keys: Keys = {key: f"{names.odom.name}.{field}" for key, field in _BY_TYPE[topics.ODOMETRY].items()}
    keys |= {"water_density_kg_m3": world.ocean.density_kg_m3, "current_m_s": world.ocean.current_m_s}
    if any(topic == names.demand for topic, _, _ in bag.between([names.demand], 0, 10**9)):
        model = world.vehicles[0].model
        asked = [f"{names.demand.name}.position[{index}]" for index in range(len(model.thrusters) + len(model.fins))]
        thrusters, fins = asked[: len(model.thrusters)], asked[len(model.thrusters) :]
        keys |= {"thruster_demand": thrusters or None, "fins_rad": fins or None, "command_delay_s": -world.step_s}
    return restore(LogColumns, keys, str(bag.path))
