"""ArduSub's onboard `.BIN` logs and a ground station's `.tlog`, through pymavlink."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from rov_sim_analysis.logs.flatten import LONGEST_ARRAY
from rov_sim_analysis.logs.log import DAMAGED, Log, Progress, Row, Value, Wanted
from rov_sim_core.errors import ScenarioError

_ABOUT_THE_FORMAT = ("FMT", "FMTU", "UNIT", "MULT")
_PARTED_BY = {"NAMED_VALUE_FLOAT": "name", "NAMED_VALUE_INT": "name"}


class ArduPilotLog(Log):
    """A topic is a type of message, with its instance if it has several: `ATT`, `IMU[0]`."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._onboard = path.suffix.lower() == ".bin"
        self.KIND = "ArduPilot log" if self._onboard else "MAVLink log"

    def rows(self, wanted: Wanted, progress: Progress = lambda share: None) -> Iterator[Row]:
        self.unread.clear()
        for message in self._messages(progress):
            kind = topic = message.get_type()
            if kind in _ABOUT_THE_FORMAT:
                continue
            if instance := message.fmt.instance_field if self._onboard else _PARTED_BY.get(kind):
                topic = f"{kind}[{getattr(message, instance)}]"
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
                    values |= {f"{topic}.{key}[{index}]": float(one) for index, one in enumerate(value)}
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
