"""The runs that have ended, kept on disk as they come, so that a campaign that is stopped can go on."""

import fcntl
import json
from contextlib import suppress
from pathlib import Path

from rov_sim_analysis.campaign.flying import Result
from rov_sim_core.errors import ScenarioError


class Ledger:
    """One line a run, found by its job's digest: a result is used again only for the very same job."""

    def __init__(self, path: Path) -> None:
        self.path, self._kept = path, dict[str, Result]()
        try:
            self._file = path.open("a+b", buffering=0)
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            content = path.read_bytes()
        except BlockingIOError:
            raise ScenarioError(f"Another campaign is writing {path}. Wait for it, or name another table.") from None
        except OSError as error:
            raise ScenarioError(f"Cannot write {path}: {error.strerror}.") from None
        for line in content.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # the last may be cut short
                entry = json.loads(line)
                self._kept[entry["job"]] = dict(entry["result"])
        if content and not self._kept and not content.lstrip().startswith(b'{"job'):
            raise ScenarioError(f"{path} is not a campaign's. Move it, or name another table.")

    def find(self, digest: str) -> Result | None:
        return self._kept.get(digest)

    def add(self, digest: str, result: Result) -> None:
        """A run that failed is tried again, since its worker may have been at fault."""
        try:
            if result["status"] == "done":
                self._file.write(b"\n" + json.dumps({"job": digest, "result": result}).encode())
        except OSError as error:
            raise ScenarioError(f"Cannot write {self.path}: {error.strerror}.") from None

    def close(self, finished: bool) -> None:
        if finished or not self.path.stat().st_size:
            self.path.unlink()
        self._file.close()
