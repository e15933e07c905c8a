"""ArduSub's onboard `.BIN` logs and a ground station's `.tlog`, through pymavlink."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from rov_sim_analysis.logs.flatten import LONGEST_ARRAY
from rov_sim_analysis.logs.log import DAMAGED, Log, Progress, Row, Value, Wanted
from rov_sim_analysis.logs.senders import Senders, Source
from rov_sim_core.arrays import Array, Mask
from rov_sim_core.errors import ScenarioError

_ABOUT_THE_FORMAT = ("FMT", "FMTU", "UNIT", "MULT")
HORIZONTAL_ESTIMATES = {
    *(f"LOCAL_POSITION_NED.{field}" for field in ("x", "y", "vx", "vy")),
    *(f"XKF1[0].{field}" for field in ("PN", "PE", "VN", "VE")),
}
_ESTIMATOR_FLAGS = {"EKF_STATUS_REPORT": "flags", "ESTIMATOR_STATUS": "flags", "XKF4[0]": "SS"}
_HAS_HORIZONTAL_POSITION = 8 | 16  # relative or absolute, in MAVLink's EKF_STATUS_FLAGS
_PARAMETERS = {"PARM": ("Name", "Value"), "PARAM_VALUE": ("param_id", "param_value")}


class ArduPilotLog(Log):
    """A topic is a type of message, with its instance if it has several: `ATT`, `IMU[0]`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._onboard = path.suffix.lower() == ".bin"
        self.KIND = "ArduPilot log" if self._onboard else "MAVLink log"
        self._picked: int | None = None

    @property
    def vehicles(self) -> list[int]:
        if self._picked is not None:
            return [self._picked]
        return [] if self._onboard else self._senders.vehicles

    def of_vehicle(self, system_id: int) -> Self:
        own = type(self)(self.path)
        own._picked, own._senders = system_id, self._senders
        return own

    @property
    def parameters(self) -> dict[str, float]:
        """As they were last logged."""
        return self._status[0]

    @property
    def horizontal_fixes(self) -> tuple[Array, Mask]:
        """When the estimator reported, and whether it then knew where it was. Without that, its x and y stand still."""
        times_s, flags = np.reshape(self._status[1], (-1, 2)).T
        return times_s, (flags.astype(int) & _HAS_HORIZONTAL_POSITION) != 0

    @cached_property
    def _status(self) -> tuple[dict[str, float], list[tuple[float, float]]]:
        parameters, reports = {}, []
        for topic, time_s, values in self.rows({*_PARAMETERS, *_ESTIMATOR_FLAGS}.__contains__):
            if topic in _PARAMETERS:
                name, value = (values.get(f"{topic}.{field}") for field in _PARAMETERS[topic])
                if isinstance(value, float):
                    parameters[str(name)] = value
            elif isinstance(flags := values.get(f"{topic}.{_ESTIMATOR_FLAGS[topic]}"), float):
                reports.append((time_s, flags))
        return parameters, sorted(reports)

    @cached_property
    def _senders(self) -> Senders:
        return Senders(self._messages(lambda share: None))

    def rows(self, wanted: Wanted, progress: Progress = lambda share: None) -> Iterator[Row]:
        self.unread.clear()
        topics = {} if self._onboard else self._senders.topics(self._picked)
        for message in self._messages(progress):
            kind = topic = message.get_type()
            if kind in _ABOUT_THE_FORMAT:
                continue
            if self._onboard:
                if instance := message.fmt.instance_field:
                    topic = f"{kind}[{getattr(message, instance)}]"
            elif kind != DAMAGED and not (topic := topics.get(Source.of(message))):
                continue
            self.types[topic] = kind
            if not wanted(topic):
                continue
            if kind == DAMAGED or kind.startswith("UNKNOWN"):
                self.unread[topic] += 1
                continue
            values: dict[str, Value] = {}
            for key in message.get_fieldnames():
                if isinstance(value := getattr(message, key), int | float | str):
                    values[f"{topic}.{key}"] = value if isinstance(value, str) else float(value)
                elif isinstance(value, list) and len(value) <= LONGEST_ARRAY:
                    values |= {f"{topic}.{key}[{index}]": float(item) for index, item in enumerate(value)}
            yield topic, float(message._timestamp), values
        if self.types.keys() <= {DAMAGED}:
            raise ScenarioError(f"{self.path} holds no message that ArduPilot or a ground station would write.")

    def _messages(self, progress: Progress) -> Iterator[Any]:
        try:
            from pymavlink import DFReader, mavutil
        except ImportError:
            raise ScenarioError(f"{self.path}: reading it needs pymavlink. Run: pip install '.[logs]'") from None
        try:
            # Not `mavlink_connection`, which would take a name such as udp:x.tlog for an address, or run a program.
            with _quiet():
                reader = (DFReader.DFReader_binary if self._onboard else mavutil.mavlogfile)(str(self.path))
            with closing(reader):
                while True:
                    with _quiet():
                        batch = [message for _ in range(2000) if (message := reader.recv_msg()) is not None]
                    if not batch:
                        return
                    progress(reader.percent / 100)
                    yield from batch
        except OSError as error:
            raise ScenarioError(f"{self.path} cannot be read: {error.strerror}.") from None
        except Exception:  # the library fails in many ways on a damaged file
            self.cut_off = True


@contextmanager
def _quiet() -> Iterator[None]:
    """It prints a line for each damaged byte, from Python and from C."""
    sys.stderr.flush()
    kept = os.dup(2)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            sys.stderr.flush()
            os.dup2(kept, 2)
            os.close(kept)
