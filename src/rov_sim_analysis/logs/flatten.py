"""From a ROS message to columns."""

from typing import Any

import numpy as np

from rov_sim_analysis.logs.log import Value

LONGEST_ARRAY, LONGEST_TEXT = 64, 1000
"""Longer ones, such as images and robot descriptions, are left out."""
_TIMES = ("builtin_interfaces/msg/Time", "builtin_interfaces/msg/Duration")
_LABELS = ("child_frame_id", "key", "name")
_FIELDS: dict[type, list[str]] = {}


def flatten(message: Any, prefix: str, into: dict[str, Value]) -> None:
    """An item of a list goes by its name if it has one, and a covariance gives its diagonal."""
    if message.__msgtype__ in _TIMES:
        into[prefix] = message.sec + message.nanosec / 1e9
        return
    if (keys := _FIELDS.get(type(message))) is None:
        keys = _FIELDS[type(message)] = [key for key in message.__dataclass_fields__ if key[0].islower()]
    for key in keys:
        value, column = getattr(message, key), f"{prefix}.{key}"
        if isinstance(value, float | int):
            into[column] = float(value)
        elif isinstance(value, str):
            if len(value) <= LONGEST_TEXT:
                into[column] = value
        elif not isinstance(value, list | np.ndarray):
            flatten(value, column, into)
        elif isinstance(value, np.ndarray):
            _numbers(value, column, getattr(message, "name", None), into)
        elif len(value) <= LONGEST_ARRAY and key != "name":
            _items(value, column, into)


def _numbers(values: Any, column: str, names: Any, into: dict[str, Value]) -> None:
    if len(values) > LONGEST_ARRAY or (values.dtype == np.uint8 and column.endswith(".data")):
        return
    numbers = values.astype(float).tolist()
    labels = names if isinstance(names, list) and len(names) == len(numbers) else range(len(numbers))
    every = round(len(numbers) ** 0.5) + 1 if column.endswith("covariance") else 1
    for label, number in zip(labels[::every], numbers[::every], strict=True):
        into[f"{column}[{label}]"] = number


def _items(items: list[Any], column: str, into: dict[str, Value]) -> None:
    for index, item in enumerate(items):
        if isinstance(item, str):
            into[f"{column}[{index}]"] = item[:LONGEST_TEXT]
            continue
        label = next((text for key in _LABELS if isinstance(text := getattr(item, key, None), str)), index)
        if item.__msgtype__ == "diagnostic_msgs/msg/KeyValue":
            into[f"{column}[{label}]"] = item.value[:LONGEST_TEXT]
        else:
            flatten(item, f"{column}[{label}]", into)
