"""A dive's past: snapshots and the inputs between them, from which any tick can be had again."""

import logging
import pickle
import zlib
from bisect import bisect_right
from contextlib import suppress
from tempfile import TemporaryFile

from rov_sim.engine.engine import Engine
from rov_sim.engine.orders import Pending
from rov_sim.engine.snapshot import Snapshot
from rov_sim_messages.inputs import Inputs
from rov_sim_training.delay import DelayLine

_Ticks = list[tuple[Inputs, DelayLine]]
"""Each tick's inputs, and the commands still on their way after them."""


class History:
    """All but the latest stretch waits in a nameless file, so that a long dive takes no more memory."""

    def __init__(self, first: Snapshot) -> None:
        self._file = TemporaryFile(buffering=0)  # noqa: SIM115
        self._stored: list[tuple[int, int, int]] = []
        """For each stretch: its first tick, and its place and size in the file."""
        self._snapshot, self._inputs = first, _Ticks()

    @property
    def first_tick(self) -> int:
        return self._stored[0][0] if self._stored else self._snapshot._tick

    @property
    def last_tick(self) -> int:
        return self._snapshot._tick + len(self._inputs)

    def note(self, tick: int, inputs: Inputs, line: DelayLine | None = None) -> None:
        """After a rewind, the first tick that is flown wipes out what had followed."""
        if tick <= self.last_tick:
            self._snapshot, past_inputs = self._stretch(tick - 1)
            self._inputs = past_inputs[: tick - 1 - self._snapshot._tick]
            self._stored = [stretch for stretch in self._stored if stretch[0] < self._snapshot._tick]
        self._inputs.append((inputs, line or DelayLine()))

    def keep(self, snapshot: Snapshot) -> None:
        """Of the latest tick."""
        content = zlib.compress(pickle.dumps((self._snapshot, self._inputs)), 1)
        place = sum(self._stored[-1][1:]) if self._stored else 0
        written = 0
        with suppress(OSError):
            self._file.seek(place)
            written = self._file.write(content)
        if written == len(content):
            self._stored.append((self._snapshot._tick, place, written))
        elif self._stored:
            logging.getLogger("rov_sim").warning("The temporary folder is full, so the dive so far cannot be rewound.")
            self._stored = []
        self._snapshot, self._inputs = snapshot, []

    def go_to(self, tick: int, engine: Engine) -> DelayLine:
        snapshot, past_inputs = self._stretch(tick)
        engine.start(snapshot)
        for inputs, _ in past_inputs[: tick - snapshot._tick]:
            engine.step(inputs)
        if tick == self.first_tick:
            return DelayLine()
        snapshot, past_inputs = self._stretch(tick - 1)
        return past_inputs[tick - 1 - snapshot._tick][1]

    def ordered_at(self, tick: int) -> Pending:
        """What the tick after this one carried out, if that has been flown."""
        if tick >= self.last_tick:
            return Pending()
        snapshot, past_inputs = self._stretch(tick)
        inputs, _ = past_inputs[tick - snapshot._tick]
        return Pending(inputs.orders, inputs.placements)

    def close(self) -> None:
        self._file.close()

    def _stretch(self, tick: int) -> tuple[Snapshot, _Ticks]:
        if tick >= self._snapshot._tick:
            return self._snapshot, self._inputs
        _, place, size = self._stored[bisect_right(self._stored, tick, key=lambda stretch: stretch[0]) - 1]
        self._file.seek(place)
        return pickle.loads(zlib.decompress(self._file.read(size)))
