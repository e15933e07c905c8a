"""A delay on all that the pilot sends."""

from dataclasses import dataclass, replace

from rov_sim_core.latch import Latch


@dataclass(frozen=True)
class DelayLine:
    """Commands that are on their way, each with the tick on which it was given."""

    in_transit: tuple[tuple[int, Latch], ...] = ()

    def carry(self, tick: int, latch: Latch, delay_ticks: int) -> tuple["DelayLine", Latch]:
        """The line after this tick, and the latch with the commands that arrive in place of its own."""
        if not (delay_ticks or self.in_transit):
            return self, latch
        outside = tuple(demand for demand in latch.demands if demand.kind == "external_wrench")
        given = (*self.in_transit, (tick, replace(latch, demands=tuple(d for d in latch.demands if d not in outside))))
        arrived = [one for sent, one in given if sent + delay_ticks <= tick]
        return DelayLine(given[len(arrived) :]), replace(
            latch,
            joy=tuple(sample for one in arrived for sample in one.joy),
            controls=next((one.controls for one in reversed(arrived) if one.controls), None),
            demands=(*(demand for one in arrived for demand in one.demands), *outside),
            trajectories=tuple(trajectory for one in arrived for trajectory in one.trajectories),
        )
