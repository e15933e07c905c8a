"""Each rewind starts a new take. In a bag they follow one another, since its log time never goes back."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Take:
    first_tick: int
    last_tick: int
    log_offset_ns: int
    """Log time, less the dive's."""

    @property
    def was_flown(self) -> bool:
        """If not, it was only a look at that moment."""
        return self.last_tick > self.first_tick


@dataclass
class Flight:
    """What was flown from the start or from a rewind, however often it was paused for a look back."""

    first_tick: int
    last_tick: int
    takes: list[int]
    """The indices of its takes, with the looks back that follow them."""


def flights_of(takes: Sequence[Take]) -> list[Flight]:
    flights = [Flight(takes[0].first_tick, takes[0].last_tick, [0])]
    for index, take in enumerate(takes[1:], 1):
        if take.was_flown and take.first_tick != flights[-1].last_tick:
            flights.append(Flight(take.first_tick, take.last_tick, []))
        flights[-1].takes.append(index)
        if take.was_flown:
            flights[-1].last_tick = take.last_tick
    return flights


def take_holding(takes: Sequence[Take], tick: int) -> int | None:
    """Which take flew this tick, in the dive as the last of them left it."""
    for index in reversed(range(len(takes))):
        take = takes[index]
        if take.first_tick <= tick <= take.last_tick:
            return index
        if take.first_tick < min(take.last_tick, tick):  # it was flown, and wiped out what lay beyond
            break
    return None
