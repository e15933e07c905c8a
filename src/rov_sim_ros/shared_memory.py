"""Clears away the files that Fast DDS leaves in shared memory when a process is killed."""

import fcntl
import os
import re
import signal
from contextlib import suppress
from pathlib import Path

FOLDER = Path("/dev/shm")
_NAME = re.compile(r"(?:sem\.)?fast(?:dds|rtps)_(?:[0-9a-f]{16}|port(?P<port>\d+))(?:_el|_sl|_mutex)?")
_FIRST_PORT, _PORTS_A_DOMAIN = 7400, 250
"""RTPS's own numbering. Fast DDS also takes ports below these, for any domain."""


def sweep(domain: int) -> None:
    """Only what is this user's, and that no process has open. Another domain's ports are left to its next session."""
    for path in FOLDER.glob("*fast*"):
        found = _NAME.fullmatch(path.name)
        port = int(found["port"] or 0) if found else 0
        if found and (port < _FIRST_PORT or (port - _FIRST_PORT) // _PORTS_A_DOMAIN == domain):
            with suppress(OSError):
                _remove_if_unused(path)


def _remove_if_unused(path: Path) -> None:
    """Linux grants a write lease only on a file that nobody else has open or mapped, in any container."""
    if path.lstat().st_uid != os.getuid():
        return
    with path.open("rb") as file:
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # to break the lease, SIGIO would be sent, and would end us
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        path.unlink()
