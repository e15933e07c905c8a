"""Each rewind starts a new take. In a bag they follow one another, since its log time never goes back."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Take:
    first_tick: int
    last_tick: int
    log_offset_ns: int
    """Log time, less the dive's."""


def take_holding(takes: Sequence[Take], tick: int) -> int | None:
    """Which take flew this tick, in the dive as the last of them left it."""
    for index in reversed(range(len(takes))):
        take = takes[index]
        if take.first_tick <= tick <= take.last_tick:
            return index
        if take.first_tick < min(take.last_tick, tick):  # it was flown, and wiped out what lay beyond
            break
    return None
