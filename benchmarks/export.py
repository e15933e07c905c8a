"""The time and memory of exporting a bag, and one ten times as long. Usage: export.py [SECONDS]"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROV_SIM = str(Path(sys.executable).with_name("rov-sim"))
SHORT_S = float(sys.argv[1]) if sys.argv[1:] else 60.0


def cost(*arguments: object) -> tuple[float, float]:
    """CPU seconds, and peak megabytes."""
    process = subprocess.Popen([ROV_SIM, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


with TemporaryDirectory() as folder:
    bags = [Path(folder, name) for name in ("short", "long")]
    for bag, duration_s in zip(bags, (SHORT_S, 10 * SHORT_S), strict=True):
        cost("run", "--headless", "--in-process", "--speed", "max", "--duration", duration_s, "--record", bag)
    for suffix in (".csv", ".parquet"):
        (short_s, short_mb), (long_s, long_mb) = (cost("export", bag, "-o", bag.with_suffix(suffix)) for bag in bags)
        print(f"{suffix}: {short_s:.1f} s and {short_mb:.0f} MB; ten times as long, ", end="")
        print(f"{long_s / short_s:.1f} times the time and {long_mb / short_mb:.2f} times the memory")
