"""The faults and placements that wait for the next tick."""

from rov_sim.engine.orders import Pending
from rov_sim_core.errors import ScenarioError
from rov_sim_messages.inputs import FaultOrder, Placement

_MOST_WAITING = 1000


class OrderQueue:
    def __init__(self, pending: Pending) -> None:
        self.replace(pending)
        self._set_aside: dict[int, Pending] = {}
        """What was pending at each tick that has been left for a look at another, until the clock runs."""

    @property
    def pending(self) -> Pending:
        return Pending(self.faults, self.placements)

    @property
    def is_in_use(self) -> bool:
        return bool(self.faults or self.placements or self._set_aside)

    def replace(self, pending: Pending) -> None:
        self.faults, self.placements = pending.orders, pending.placements

    def add_faults(self, faults: tuple[FaultOrder, ...]) -> None:
        if len(self.faults) >= _MOST_WAITING:
            raise ScenarioError(f"{_MOST_WAITING} orders are waiting for the next tick, which is the limit.")
        self.faults += faults

    def place(self, placement: Placement) -> None:
        """It replaces any earlier one of the same body."""
        others = (earlier for earlier in self.placements if earlier.body != placement.body)
        self.placements = (*others, placement)

    def hand_over(self) -> tuple[tuple[FaultOrder, ...], tuple[Placement, ...]]:
        """What has been ordered for the tick that now runs."""
        given = self.faults, self.placements
        self.faults, self.placements = (), ()
        self._set_aside.clear()
        return given

    def clear(self) -> None:
        self.faults, self.placements = (), ()

    def set_aside(self, tick: int) -> None:
        self._set_aside[tick] = self.pending

    def take_up(self, tick: int, carried_out: Pending) -> None:
        """What was set aside at this tick is pending again; or else, what the tick after it once carried out."""
        pending = self._set_aside.get(tick, carried_out)
        self.faults = (*pending.orders, *self.faults)
        self.placements = pending.placements
