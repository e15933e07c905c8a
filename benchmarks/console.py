"""The console's frame rates, and the time from a stick to a changed thrust on its screen, as `scripts/start` runs it.

Usage: python benchmarks/console.py [PUSHES] [options of rov-sim run]. It needs Xvfb, and so renders in software.
"""

import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test"))
from rov_sim_viz.console import overlay
from rov_sim_viz.console.windows import tiles
from screens import start_x
from virtual_joysticks import virtual_joysticks

os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID="59")
SHOWS_PX = 3
"""By which the first thruster's bar must have grown."""


def first_bar(screen):
    """A column of pixels through it."""
    tile = tiles(1280, 800)[0]
    unit = min(tile.width / overlay.WIDTH, tile.height / overlay.HEIGHT)
    left, top, _, height = overlay.thrust_bars(tile.width / unit, tile.height / unit)
    return screen.live()[round(top * unit) : round((top + height) * unit), round((left + 4) * unit), 1]


def latency_s(sticks, bar, sense):
    time.sleep(1.2 + 0.1 * random.random())
    before = int((bar > 180).sum())
    pushed = time.monotonic()
    sticks.order(f"axis 0 1 {32767 * sense}")
    while int((bar > 180).sum()) < before + SHOWS_PX and time.monotonic() < pushed + 2:
        time.sleep(0.002)
    took_s = time.monotonic() - pushed
    time.sleep(0.3)
    sticks.order("axis 0 1 0")
    return took_s


def measure(pushes, *options):
    with contextmanager(start_x)(size="1920x1080") as screen, tempfile.TemporaryDirectory() as bag:
        command = [
            sys.executable,
            "-m",
            "rov_sim_cli",
            "run",
            "--json",
            "--no-joystick-driver",
            "--record",
            bag,
            *options,
        ]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | screen.env, **pipes) as session, virtual_joysticks() as sticks:
            try:
                sticks.order("plug pad")
                next(line for line in session.stderr if line.startswith("Running"))
                time.sleep(8)
                times_ms = sorted(1000 * latency_s(sticks, first_bar(screen), (-1) ** push) for push in range(pushes))
            finally:
                session.send_signal(signal.SIGINT)
            log = session.stderr.read()
            summary = json.loads(session.stdout.read())
    print(next(line for line in log.splitlines() if line.startswith("Console")))
    print("Physics: {real_time_factor:.3f} x real time; {late_ticks} of {ticks} ticks late".format_map(summary))
    print(
        f"Stick to thrust on screen: median {statistics.median(times_ms):.0f} ms, from {times_ms[0]:.0f} to "
        f"{times_ms[-1]:.0f}; {sum(time_ms >= 150 for time_ms in times_ms)} of {pushes} took 150 or more"
    )


if __name__ == "__main__":
    measure(int(sys.argv[1]) if sys.argv[1:] else 40, *sys.argv[2:])
