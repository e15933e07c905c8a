"""Keeps simulated time in step with the wall clock."""

import time

MOST_CATCH_UP_S = 0.25


class Pacer:
    """`speed` is simulated seconds a second, or None for no waiting."""

    def __init__(self, speed: float | None) -> None:
        self.speed = speed
        self._started = self._origin = time.monotonic()

    def wait_until(self, sim_time_s: float) -> float:
        """Returns how many seconds late it already was."""
        if self.speed is None:
            return 0.0
        late_s = time.monotonic() - self._origin - sim_time_s / self.speed
        if late_s < 0:
            time.sleep(-late_s)
        elif late_s > MOST_CATCH_UP_S:  # racing to make up a long stall would throw the pilot
            self._origin += late_s - MOST_CATCH_UP_S
        return max(late_s, 0.0)

    def restart(self, speed: float | None, sim_time_s: float) -> None:
        """That time is now."""
        self.speed = speed
        self._origin = time.monotonic() - sim_time_s / (speed or 1.0)

    def leave_out(self, paused_s: float) -> None:
        self._started, self._origin = self._started + paused_s, self._origin + paused_s

    @property
    def elapsed_s(self) -> float:
        return time.monotonic() - self._started
