"""Guesses a mapping from a log's names and types."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from rov_sim.bags.reader import Bag
from rov_sim_analysis.logs.ardupilot import ArduPilotLog
from rov_sim_analysis.logs.ardusub_draft import draft_ardusub
from rov_sim_analysis.logs.kinematics import agreement
from rov_sim_analysis.logs.log import Log, TopicSurvey
from rov_sim_analysis.logs.opening import TableLog
from rov_sim_analysis.logs.streams import QUANTITIES
from rov_sim_analysis.logs.track import read_track
from rov_sim_core.errors import ScenarioError
from rov_sim_files import units
from rov_sim_files.columns import Column, Heading
from rov_sim_files.document import restore
from rov_sim_files.log_columns import ATTITUDES, LogColumns
from rov_sim_instruments.topics import POSE, TWIST
from rov_sim_messages.wire import topics

Keys = dict[str, Any]
_DOWNWARD = {"world": "ned", "body": "frd"}
_POSE = {"position_m": "pose.position", "quaternion_xyzw": "pose.orientation"}
_TWIST = {"velocity_m_s": "twist.linear", "angular_velocity_rad_s": "twist.angular"}
_BY_TYPE: dict[str, Keys] = {
    topics.ODOMETRY: {key: f"{field.split('.')[0]}.{field}" for key, field in (_POSE | _TWIST).items()},
    POSE: {key: f"pose.{field}" for key, field in _POSE.items()},
    "geometry_msgs/msg/PoseStamped": _POSE,
    "sensor_msgs/msg/Imu": {"quaternion_xyzw": "orientation", "angular_velocity_rad_s": "angular_velocity"},
    TWIST: {"velocity_m_s": "twist.twist.linear"},
    "mavros_msgs/msg/RCOut": {"thruster_pwm_us": [f"channels[{index}]" for index in range(8)]},
}
_HEADINGS = {
    "position_m": (r"((.* )?(local|global)?pos(e|ition)? ?|p ?)?{}", "x|north,y|east,z|down"),
    "quaternion_xyzw": (r"(.* )?(q|quat|quaternion|orientation) ?{}", "x,y,z,w"),
    "quaternion_wxyz": (r"q ?{}", "0,1,2,3"),
    "rpy_rad": ("{}", "roll|phi,pitch|theta,yaw|psi|heading"),
    "velocity_m_s": (
        "b?{}",
        "u|surge|(v|vel|.*linear) ?x,v|sway|(v|vel|.*linear) ?y,w|heave|(v|vel|.*linear) ?z",
    ),
    "angular_velocity_rad_s": (
        "b?{}",
        "p|(w|gyro?|.*angular) ?x,q|(w|gyro?|.*angular) ?y,r|(w|gyro?|.*angular) ?z",
    ),
    "depth_m": ("{}", "depth"),
}
"""For each key, a pattern for the whole of a heading's words but its unit, and what stands in it for each column."""
_TIME = r"t|(.* )?(time|(time ?)?stamp)|time (boot|unix|utc|epoch|elapsed)|secs?|seconds"
_MOTOR = "pwm|servo|thruster|motor|demand"
_NUMBERED_MOTOR = rf"({_MOTOR}) ?\d+"
_NO_COMMAND = "current|rpm|temp|volt|power"


def draft(log: Log, surveyed: dict[str, TopicSurvey]) -> Keys:
    """The keys that it can guess, which may be too few."""
    columns = [name for survey in surveyed.values() for name, kind in survey.columns.items() if kind is float]
    if isinstance(log, TableLog):
        keys = _from_headings(log)
    elif isinstance(log, ArduPilotLog):
        keys = draft_ardusub(log, set(columns))
    else:
        keys = {"world": "enu", "body": "flu"}
        for kind, fields in _BY_TYPE.items():
            for topic in [name for name, survey in surveyed.items() if survey.type == kind and survey.count][:1]:
                own = {
                    key: f"{topic}.{at}" if isinstance(at, str) else [f"{topic}.{field}" for field in at]
                    for key, at in fields.items()
                }
                keys |= {key: value for key, value in own.items() if key not in keys}
    return {"schema_version": 1, "kind": LogColumns.KIND} | keys


def other_motors(log: Log) -> list[str]:
    """Where a table has several sets of columns that could be the commands: the first column of each."""
    firsts = [names[0] for names in _motor_sets(log) if len(names) > 1] if isinstance(log, TableLog) else []
    return firsts if len(firsts) > 1 else []


def passed_over(log: Log, keys: Keys) -> list[str]:
    """Why a table's columns that start like those of a key are not in its draft."""
    if not isinstance(log, TableLog):
        return []
    wanted = {"time_s": [_TIME]}
    for key, (form, parts) in _HEADINGS.items():
        if key in QUANTITIES and not (key in ATTITUDES and keys.keys() & set(ATTITUDES)):
            wanted[key] = [form.format(f"({part})") for part in parts.split(",")]
    said = []
    if _has_compass(keys) and (axes := _unnamed_axes(_found(log))):
        outcome = "It takes x as north: check that" if "position_m" in keys else "It maps only the depth"
        said.append(
            f"A heading is clockwise from north, so the draft is ned and frd, but it does not know which way {axes} "
            f"point. {outcome}. position_m takes north, east and down, and a scale of -1 turns a column round."
        )
    for key, patterns in wanted.items():
        columns = [Column(key, pattern, QUANTITIES[key]) for pattern in patterns]
        if all(column.is_hinted_in(log.table) for column in columns):
            lacking = [column for column in columns if not column.is_in(log.table)]
            said += [f"The draft has no {key}. {column.why_not_in(log.table)}." for column in lacking[:1]]
    for name in log.names:
        heading = Heading.of(name)
        if (
            heading.endings(_NUMBERED_MOTOR)
            and not _is_command(heading, _NUMBERED_MOTOR)
            and not _motor_is_mapped(heading, keys)
        ):
            said.append(
                f"The draft leaves out {name!r}: what follows its number is not a unit of a command (us, ms or %)."
            )
    return said


def _motor_is_mapped(heading: Heading, keys: Keys) -> bool:
    """As `motor1` is, beside `motor1_current`."""
    mapped = keys.get("thruster_pwm_us") or keys.get("thruster_demand") or []
    return any(Heading.of(name).words[0] == heading.words[0] for name in mapped)


def _is_command(heading: Heading, names: str) -> bool:
    return heading.is_called(names, units.PULSE) or heading.is_called(names, units.FRACTION)


def _motor_sets(log: TableLog) -> list[list[str]]:
    """Each in the order of its numbers. Those with the plainest names come first."""
    sets: dict[str, dict[int, str]] = {}
    numbered = rf"(.*(?:{_MOTOR})\D*?) ?(\d+)"
    for name in log.names:
        named = re.match(numbered, " ".join(Heading.of(name).words))
        if named and not re.search(_NO_COMMAND, named[1]) and _is_command(Heading.of(name), numbered):
            sets.setdefault(named[1], {}).setdefault(int(named[2]), name)
    stems = sorted(sets, key=lambda stem: not re.fullmatch(_MOTOR, stem))
    return [[name for _, name in sorted(sets[stem].items())] for stem in stems]


def _called(log: TableLog, pattern: str, key: str) -> str | None:
    """The heading with the fewest words before its unit, so `pos_x` and not `target_pos_x`."""
    quantity = QUANTITIES.get(key, units.FRACTION)
    found = {name: heading for name in log.names if (heading := Heading.of(name)).is_called(pattern, quantity)}

    def length(name: str) -> int:
        return len(found[name].words) - len(found[name].endings(pattern)[-1].split())

    return min(found, key=length, default=None)


def _has_unit(name: str, quantity: units.Quantity) -> bool:
    return any(units.size_of(unit, quantity) for unit in Heading.of(name).units(quantity))


def _found(log: TableLog) -> dict[str, list[str | None]]:
    return {
        key: [_called(log, form.format(f"({part})"), key) for part in parts.split(",")]
        for key, (form, parts) in _HEADINGS.items()
    }


def _has_compass(keys: Keys) -> bool:
    angles = keys.get("rpy_rad") or keys.get("rpy_deg")
    return angles is not None and "heading" in Heading.of(angles[2]).words


def _unnamed_axes(found: dict[str, list[str | None]]) -> str:
    """The level position's two headings, unless they say which is north."""
    first, second, _ = found["position_m"]
    return f"{first!r} and {second!r}" if first and second and "north" not in first.lower() else ""


def _from_headings(log: TableLog) -> Keys:
    values = {name: column[np.isfinite(column)] for name, column in zip(log.names, log.table.values.T, strict=True)}
    found = _found(log)
    keys: Keys = {key: names for key, names in found.items() if all(names)}
    for key in [key for key in ATTITUDES if key in keys][1:]:
        del keys[key]
    bare_angles = [name for name in keys.get("rpy_rad", ()) if not _has_unit(name, units.ANGLE)]
    if any(np.abs(values[name]).max(initial=0) > 7 for name in bare_angles):
        keys["rpy_deg"] = keys.pop("rpy_rad")
    for motors in _motor_sets(log)[:1]:
        are_pulses = _has_unit(motors[0], units.PULSE) or values[motors[0]].max(initial=0) > 500
        keys["thruster_pwm_us" if are_pulses else "thruster_demand"] = motors
    downward = "position_m" in keys and np.sign(values[keys["position_m"][2]]).sum() > 0
    if _has_compass(keys) and "position_m" in keys and not downward:
        height = keys["position_m"][2]
        if "down" not in height.lower():
            keys["scale"] = {height: -1}
        if _unnamed_axes(found):
            del keys["position_m"]
            keys.setdefault("depth_m", [height])
    keys = (_DOWNWARD if downward or _has_compass(keys) else {"world": "enu", "body": "flu"}) | keys
    if time := _called(log, _TIME, "time_s"):
        if Heading.of(time).units(units.TIME) or len(values[time]) < 2:
            return {"time_s": time} | keys
        step = np.median(np.diff(values[time]))
        scale = next((factor for factor in (1, 1e-3, 1e-6) if not step * factor > 1.5), 1e-9)
        return {"time_s": time} | keys | ({"scale": keys.get("scale", {}) | {time: scale}} if scale != 1 else {})
    with suppress(ScenarioError):
        if (turning := agreement(read_track(log, restore(LogColumns, keys | {"rate_hz": 10}, "")), True)) and turning[
            0
        ] > 0.7:
            return {"rate_hz": float(f"{10 / turning[1]:.2g}")} | keys
    return {"rate_hz": 10} | keys


def own_columns(bag: Bag) -> LogColumns:
    """For the first vehicle in a bag of ours. A tick's demand is stamped with its end."""
    scenario = bag.scenario
    names = topics.VehicleTopics(bag.scenario, 0)
    keys: Keys = {key: f"{names.odom.name}.{field}" for key, field in _BY_TYPE[topics.ODOMETRY].items()}
    keys |= {"water_density_kg_m3": scenario.ocean.density_kg_m3, "current_m_s": scenario.ocean.current_m_s}
    if any(topic == names.demand for topic, _, _ in bag.between([names.demand], 0, 10**9)):
        model = scenario.vehicles[0].model
        asked = [f"{names.demand.name}.position[{index}]" for index in range(len(model.thrusters) + len(model.fins))]
        thrusters = asked[: len(model.thrusters)]
        fins = asked[len(model.thrusters) :]
        keys |= {"thruster_demand": thrusters or None, "fins_rad": fins or None, "command_delay_s": -scenario.step_s}
    return restore(LogColumns, keys, str(bag.path))
