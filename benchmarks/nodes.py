"""What a real-time session costs as ROS 2 nodes with the recorder on, beside the same session in-process.

Usage: python benchmarks/nodes.py [SECONDS]
"""

import json
import resource
import subprocess
import sys
import tempfile
import time

import psutil


def measure(duration_s: float, *options: str) -> None:
    with tempfile.TemporaryDirectory() as bag:
        command = [sys.executable, "-m", "rov_sim_cli", "run", "--headless", "--json", "--pilot", "demo"]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        session = subprocess.Popen(
            [*command, "--duration", str(duration_s), "--record", bag, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert session.stderr
        next(line for line in session.stderr if line.startswith("Running"))
        start_s, launcher = time.monotonic() - started, psutil.Process(session.pid)
        processes = {"launcher": launcher} | {child.cmdline()[4]: child for child in launcher.children()}
        first = {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
        time.sleep(0.9 * duration_s)
        cores = {name: (sum(one.cpu_times()[:2]) - first[name]) / (0.9 * duration_s) for name, one in processes.items()}
        memory_mb = sum(process.memory_full_info().pss for process in processes.values()) / 1e6
        summary = json.loads(session.communicate()[0])
        after, wall_s = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic() - started
    cpu_s = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{'As nodes' if summary['nodes'] else 'In-process'}, {len(processes)} processes, {memory_mb:.0f} MB")
    print(f"  {summary['real_time_factor']:.3f} x real time; {summary['late_ticks']} of {summary['ticks']} ticks late")
    print(
        f"  while running: {sum(cores.values()):.2f} cores ("
        + ", ".join(f"{k} {v:.3f}" for k, v in cores.items())
        + ")"
    )
    print(f"  whole command: {cpu_s:.1f} s of CPU in {wall_s:.1f} s, {cpu_s / wall_s:.2f} cores")
    print(f"  first tick at {start_s:.1f} s")
    print(f"  state digest {summary['state_digest']}")


if __name__ == "__main__":
    seconds = float(sys.argv[1]) if sys.argv[1:] else 60.0
    measure(seconds)
    measure(seconds, "--in-process")
