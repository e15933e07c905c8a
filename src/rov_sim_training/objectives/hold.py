from typing import Literal

from rov_sim_core.fields import Positive
from rov_sim_training.objectives.objective import TOO_LONG, Doubts, Progress, Share
from rov_sim_training.objectives.position import AtPosition
from rov_sim_training.situation import Situation


class Hold(AtPosition):
    """Stay at a place. Any stretch of time after the first arrival counts, and credit is for the best."""

    type: Literal["hold"]
    """What is asked."""
    for_s: Positive
    """The length of that stretch."""
    share: Share = 0.9
    """Of that time, how much must be within tolerance."""

    def advance(self, progress: Progress, now: Situation) -> bool:
        """Judges the last `for_s`, so that a poor start never counts against a good stretch after it."""
        progress.on_target = now.meets(self.provided) and self.is_met(now)
        if not (progress.on_target or progress.gone):
            return False
        step_s = now.scenario.step_s
        before_s = progress.gone
        progress.gone += step_s
        since_s = max(progress.gone - self.for_s, 0.0)
        lapses = progress.lapses_s = [lapse for lapse in progress.lapses_s if lapse[1] > since_s]
        if not progress.on_target:
            if lapses and lapses[-1][1] == before_s:
                lapses[-1][1] = progress.gone
            else:
                lapses.append([before_s, progress.gone])
        lapsed_s = sum(end_s - max(start_s, since_s) for start_s, end_s in lapses)
        progress.good = max(progress.gone - since_s - lapsed_s, 0.0)
        progress.credit = max(progress.credit, progress.good / self.for_s)
        long_enough = progress.gone > self.for_s - step_s / 2
        return long_enough and progress.good > self.share * self.for_s - step_s / 2

    def share_gone(self, progress: Progress) -> float:
        return min(progress.good / self.for_s, 1.0)

    def duration_terms(self) -> list[str]:
        return [f"for {self.share * 100:g} % of any {self.for_s:g} s"]

    def doubts(self, allowed_s: float) -> Doubts:
        if self.for_s > allowed_s:
            yield "for_s", TOO_LONG
        yield from super().doubts(allowed_s)
