"""For the processes that are measured, some of which run in a peer's own Python."""

import re
from pathlib import Path


def peak_memory_mb() -> float:
    """`getrusage` would give the parent's peak, if that was higher."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6
