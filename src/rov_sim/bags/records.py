"""The records of MCAP files, as far as they can be read."""

import fcntl
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import zstandard
from mcap import records
from mcap.stream_reader import StreamReader, breakup_chunk, get_chunk_data_stream
from mcap.writer import MCAP0_MAGIC

from rov_sim_core.errors import ScenarioError

LARGEST_RECORD = 2**28


def is_being_written(file: Path) -> bool:
    """Our writer holds a lock, which ends with it."""
    with suppress(OSError), file.open("rb") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def is_finished(file: Path) -> bool:
    """Whether its writer got as far as the mark that ends it."""
    with suppress(OSError), file.open("rb") as stream:
        stream.seek(-len(MCAP0_MAGIC), os.SEEK_END)
        return bool(stream.read() == MCAP0_MAGIC)
    return False


class McapFiles:
    def __init__(self, files: Sequence[Path], progress: Callable[[float], None] = lambda share: None) -> None:
        self._files, self._progress = files, progress
        self.cut_off, self.damaged = False, False
        """Known once the end has been reached: whether it came early, and whether more lies beyond it."""
        self.last_ns = 0
        """The last log time of the chunks that have been read whole."""

    def __iter__(self) -> Iterator[records.McapRecord]:
        return self._records(lambda chunk: breakup_chunk(chunk, validate_crc=True))

    def check(self) -> None:
        """Goes to the end, many times faster than by reading each message."""

        def checked(chunk: records.Chunk) -> list[records.McapRecord]:
            get_chunk_data_stream(chunk, validate_crc=True)
            return []

        for _ in self._records(checked):
            pass

    def _records(self, unpack: Callable[[records.Chunk], list[records.McapRecord]]) -> Iterator[records.McapRecord]:
        for part, file in enumerate(self._files):
            try:
                finished = is_finished(file)
                size = file.stat().st_size
                stream = file.open("rb")
            except OSError as error:
                raise ScenarioError(f"{file} cannot be read: {error.strerror}.") from None
            with stream:
                try:
                    for record in StreamReader(stream, emit_chunks=True, record_size_limit=LARGEST_RECORD).records:
                        if isinstance(record, records.Chunk):
                            self._progress((part + stream.tell() / size) / len(self._files))
                            _refuse_huge(record, file)
                            yield from unpack(record)
                            self.last_ns = max(self.last_ns, record.message_end_time)
                        else:
                            yield record
                except ScenarioError:
                    raise
                except Exception:  # the library and its decompressor raise many kinds for a broken tail
                    self.cut_off = True
                    self.damaged |= finished or stream.tell() < size


def _refuse_huge(chunk: records.Chunk, file: Path) -> None:
    """zstd goes by the size in its own frame, whatever the chunk says."""
    framed = zstandard.frame_content_size(chunk.data) if chunk.compression == "zstd" else 0
    if max(chunk.uncompressed_size, framed) > LARGEST_RECORD:
        raise ScenarioError(f"{file}: a chunk unpacks to more than the limit of {LARGEST_RECORD >> 20} MiB.")
