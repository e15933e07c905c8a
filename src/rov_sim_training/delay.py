"""A delay on all that the pilot sends."""

from dataclasses import dataclass, field, replace

from rov_sim_messages.inputs import STALE_AFTER_S, Demand, Inputs, JoySample


@dataclass(frozen=True)
class DelayLine:
    in_transit: tuple[tuple[int, Inputs], ...] = ()
    """Commands that are on their way, each with the tick on which it was given."""
    standing: dict[object, tuple[int, JoySample | Demand]] = field(default_factory=dict)
    """The last to have arrived from each device and topic, likewise."""

    def carry(self, tick: int, inputs: Inputs, delay_s: float, step_s: float) -> tuple["DelayLine", Inputs]:
        """The line after this tick, and the latch with the commands that arrive in place of its own."""
        if not (delay_s or self.in_transit):
            lasting = inputs.joy or (inputs.demands and not all(one.once for one in inputs.demands))
            return DelayLine((), self._with([(tick, inputs)])) if lasting else self, inputs
        outside = tuple(demand for demand in inputs.demands if demand.kind == "external_wrench")
        given = (
            *self.in_transit,
            (tick, replace(inputs, demands=tuple(d for d in inputs.demands if d not in outside))),
        )
        arrived = [(sent, one) for sent, one in given if sent + round(delay_s / step_s) <= tick]
        past_inputs = [one for _, one in arrived] or [self._repeated(given[0][0] - STALE_AFTER_S / step_s)]
        return DelayLine(given[len(arrived) :], self._with(arrived)), replace(
            inputs,
            joy=tuple(sample for one in past_inputs for sample in one.joy),
            controls=next((one.controls for one in reversed(past_inputs) if one.controls), None),
            demands=(*(demand for one in past_inputs for demand in one.demands), *outside),
            trajectories=tuple(trajectory for one in past_inputs for trajectory in one.trajectories),
        )

    def _with(self, arrived: list[tuple[int, Inputs]]) -> dict[object, tuple[int, JoySample | Demand]]:
        standing = dict(self.standing)
        for sent, inputs in arrived:
            standing |= {sample.device: (sent, sample) for sample in inputs.joy}
            standing |= {(one.vehicle, one.kind): (sent, one) for one in inputs.demands if not one.once}
        return standing

    def _repeated(self, since_tick: float) -> Inputs:
        """While the line fills, what was live stands, or its watchdog would take the delay for silence."""
        live = [one for sent, one in self.standing.values() if sent > since_tick]
        return Inputs(
            joy=tuple(one for one in live if isinstance(one, JoySample)),
            demands=tuple(one for one in live if isinstance(one, Demand)),
        )
