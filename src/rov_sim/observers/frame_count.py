"""How many frames of one camera or sonar were due while someone listened, and how many went out."""

from rov_sim_files.imaging import ImagingSensor


class FrameCount:
    def __init__(self, sensor: ImagingSensor, step_s: float) -> None:
        self._sensor, self._step_s = sensor, step_s
        self._since_tick: int | None = None
        self._due_before = self._due_since = 0
        self.sent, self.was_wanted = 0, False

    @property
    def dropped(self) -> int:
        return max(self._due_before + self._due_since - self.sent, 0)

    def is_counted(self, tick: int) -> bool:
        """Whether a frame is to be made of this tick."""
        return self._since_tick is not None and tick >= self._since_tick and self._sensor.is_due(tick, self._step_s)

    def begin(self, tick: int) -> None:
        self.stop()
        self._since_tick, self.was_wanted = tick, True

    def reach(self, tick: int) -> None:
        """A frame is due once its latency has passed."""
        if self._since_tick is None:
            self.begin(tick)
        sensor = self._sensor
        step_s = self._step_s
        since = self._since_tick or 0
        latest = sensor.samples_by(tick - sensor.latency_ticks(step_s), step_s)
        self._due_since = max(latest - sensor.samples_by(since - 1, step_s), 0)

    def stop(self) -> None:
        self._due_before += self._due_since
        self._due_since = 0
        self._since_tick = None
