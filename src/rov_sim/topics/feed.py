"""One public topic, and how it is made from the signals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from rov_sim_messages.layout import Signal
from rov_sim_messages.link import Topic


@dataclass(frozen=True)
class Feed:
    topic: Topic
    source: type[Signal]
    """Whose component publishes it."""
    every: int
    """In ticks."""
    encode: Callable[..., bytes | None]
    """From the time in nanoseconds, the signal, and any in `also`. None if there is nothing to say."""
    also: tuple[type[Signal], ...] = ()
    """Signals of the same tick, from among those that the component reads."""
    is_due: Callable[[Any], bool] | None = None
    """From the signal, for what comes when it comes."""

    def message(
        self, tick: int, time_ns: int, signals: Mapping[type, Any], wants: Callable[[Topic], bool], first: bool = False
    ) -> bytes | None:
        """On the `first` tick of a take, all is sent, so that displays show it while the clock stands still."""
        if (
            (tick % self.every and not first)
            or (self.is_due and not self.is_due(signals[self.source]))
            or not wants(self.topic)
        ):
            return None
        return self.encode(time_ns, signals[self.source], *(signals[other] for other in self.also))
