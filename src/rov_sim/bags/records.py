"""The records of MCAP files, as far as they can be read."""

import fcntl
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import zstandard
from mcap import records
from mcap.stream_reader import StreamReader, breakup_chunk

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


class McapFiles:
    def __init__(self, files: Sequence[Path], progress: Callable[[float], None] = lambda share: None) -> None:
        self._files, self._progress = files, progress
        self.cut_off, self.unread_bytes = False, 0
        """Known once the end has been reached. Bytes are left unread only after damage, not after a cut."""

    def __iter__(self) -> Iterator[records.McapRecord]:
        for part, file in enumerate(self._files):
            try:
                stream, size = file.open("rb"), file.stat().st_size
            except OSError as error:
                raise ScenarioError(f"{file} cannot be read: {error.strerror}.") from None
            with stream:
                try:
                    for record in StreamReader(stream, emit_chunks=True, record_size_limit=LARGEST_RECORD).records:
                        if isinstance(record, records.Chunk):
                            self._progress((part + stream.tell() / size) / len(self._files))
                            _refuse_huge(record, file)
                            yield from breakup_chunk(record, validate_crc=True)
                        else:
                            yield record
                except ScenarioError:
                    raise
                except Exception:  # the library and its decompressor raise many kinds for a broken tail
                    self.cut_off, self.unread_bytes = True, self.unread_bytes + size - stream.tell()


def _refuse_huge(chunk: records.Chunk, file: Path) -> None:
    """zstd goes by the size in its own frame, whatever the chunk says."""
    framed = zstandard.frame_content_size(chunk.data) if chunk.compression == "zstd" else 0
    if max(chunk.uncompressed_size, framed) > LARGEST_RECORD:
        raise ScenarioError(f"{file}: a chunk unpacks to more than the limit of {LARGEST_RECORD >> 20} MiB.")
