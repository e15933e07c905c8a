"""A copy of rov-sim to measure, in processes of its own: this one, or another beside it."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@dataclass(frozen=True)
class Checkout:
    python: Path
    cache: Path | None = None
    """Its XDG_CACHE_HOME, where compiled kernels are kept. None is the usual folder."""

    @property
    def rov_sim(self) -> list[str]:
        """The start of a command line."""
        return [str(self.python), "-m", "rov_sim_cli"]

    @property
    def environment(self) -> dict[str, str]:
        environment = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or every start would compile its Python again
        environment.pop("_ROS_WHEELS_BOOTSTRAP_COMPLETE", None)  # without it Python starts twice, as from a shell
        if self.cache:
            environment["XDG_CACHE_HOME"] = str(self.cache.absolute())
        return environment

    def output(self, *arguments: str) -> str:
        """What its Python prints. Its standard error is shown only if it fails."""
        command = [self.python, *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{self.python} ended with status {done.returncode}:\n{done.stderr}")
        return done.stdout

    def call(self, module: str, function: str, *arguments: object) -> Any:
        """Runs a function of a module in this folder. Its arguments and its result travel as JSON."""
        script = Path(__file__).with_name(f"{module}.py")
        return json.loads(self.output(str(script), function, *map(json.dumps, arguments)))


OURS = Checkout(Path(sys.executable))


def folder_with_venv(text: str) -> Path:
    """For argparse."""
    if not Path(text, ".venv/bin/python").exists():
        raise argparse.ArgumentTypeError(f"{text} has no .venv. Run scripts/test there first")
    return Path(text).resolve()


@contextmanager
def other_checkout(folder: Path, cache: Path | None) -> Iterator[Checkout]:
    """With no `cache` it gets an empty one, and so compiles first."""
    with TemporaryDirectory() as empty:
        other = Checkout(folder / ".venv/bin/python", cache or Path(empty))
        source = Path(other.output("-c", "import rov_sim; print(rov_sim.__file__)").strip())
        if not source.resolve().is_relative_to(folder):
            raise SystemExit(f"{other.python} imports {source}, which is not its own. Is PYTHONPATH set?")
        yield other
