"""The records of MCAP files, as far as they can be read."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mcap import records
from mcap.stream_reader import StreamReader

from rov_sim_core.errors import ScenarioError

LARGEST_RECORD = 2**28


class McapFiles:
    def __init__(self, files: Sequence[Path], progress: Callable[[float], None] = lambda share: None) -> None:
        self._files, self._progress = files, progress
        self.cut_off = False
        """Known once the end has been reached."""

    def __iter__(self) -> Iterator[records.McapRecord]:
        for part, file in enumerate(self._files):
            try:
                stream, size = file.open("rb"), file.stat().st_size
            except OSError as error:
                raise ScenarioError(f"{file} cannot be read: {error.strerror}.") from None
            with stream:
                try:
                    reader = StreamReader(stream, validate_crcs=True, record_size_limit=LARGEST_RECORD)
                    for count, record in enumerate(reader.records):
                        if count % 4096 == 0:
                            self._progress((part + stream.tell() / size) / len(self._files))
                        yield record
                except Exception:  # the library and its decompressor raise many kinds for a broken tail
                    self.cut_off = True
