"""Runs a library that can crash, hang or print on a bad file in a process of its own."""

import importlib.util
import subprocess
import sys
import tempfile
from pathlib import Path

from rov_sim_core.errors import ScenarioError

REFUSED = 2
"""A worker's exit status once it has written the reason in place of its result."""
_INSTALL = "scripts/prepare installs it; so does: pip install '.[cad]'"


def require(module: str, purpose: str) -> None:
    if not importlib.util.find_spec(module):
        raise ScenarioError(f"{purpose} needs rov-sim's `cad` extra. {_INSTALL}")


def run_worker(worker: str, label: str, limit_s: float, request: bytes) -> bytes:
    """A worker is a module of `workers`. It reads `request`, and writes to the file that its argument names."""
    with tempfile.TemporaryDirectory(prefix="rov-sim-") as folder:
        result = Path(folder, "result")
        script = Path(__file__).with_name("workers") / f"{worker}.py"
        try:
            command = [sys.executable, "-P", str(script), str(result)]
            done = subprocess.run(command, input=request, capture_output=True, timeout=limit_s, check=False)
        except subprocess.TimeoutExpired:
            raise ScenarioError(f"{label}: not done within the limit of {limit_s:g} s. Simplify it.") from None
        if done.returncode == 0:
            return result.read_bytes()
        if done.returncode == REFUSED and result.exists():
            raise ScenarioError(f"{label}: {result.read_text(encoding='utf-8')}")
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:120] or "its reader crashed"
        raise ScenarioError(f"{label}: cannot be read ({last}). Export it again.")
