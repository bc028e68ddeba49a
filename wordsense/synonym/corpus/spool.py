"""Token ids spooled to a temporary file, so that memory use is independent of the corpus size."""

import mmap
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, batch_by_cost
from wordsense.errors import WordsenseError

_TOKENS_PER_CHUNK = 1 << 20


class _Extent(NamedTuple):
    """The location of a chunk in the file: its int64 offsets, then its int32 tokens."""

    byte_offset: int
    offset_count: int
    token_count: int


class Spool:
    """Chunks of sentences that can be iterated any number of times, from any thread."""

    def __init__(self, chunks: Iterable[Ragged]) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  closed by the finalizer
        weakref.finalize(self, self._file.close)
        self._extents: list[_Extent] = []
        for batch in batch_by_cost(chunks, lambda chunk: len(chunk.values) + len(chunk), _TOKENS_PER_CHUNK):
            self._append(Ragged.concatenate(batch))

    def _append(self, chunk: Ragged) -> None:
        byte_offset = self._file.seek(-self._file.tell() % mmap.ALLOCATIONGRANULARITY, 1)
        try:
            for array in (chunk.offsets.astype(np.int64, copy=False), chunk.values.astype(np.int32, copy=False)):
                remaining = array.view(np.uint8).data
                while remaining:  # an unbuffered write may be partial
                    remaining = remaining[self._file.write(remaining) :]
        except OSError as error:
            raise WordsenseError(
                f"cannot write a temporary file in {tempfile.gettempdir()} ({error}); set TMPDIR to another directory"
            ) from error
        self._extents.append(_Extent(byte_offset, len(chunk.offsets), len(chunk.values)))

    def __iter__(self) -> Iterator[Ragged]:
        for byte_offset, offset_count, token_count in self._extents:
            size = 8 * offset_count + 4 * token_count
            view = mmap.mmap(self._file.fileno(), size, access=mmap.ACCESS_READ, offset=byte_offset)
            tokens = np.frombuffer(view, np.int32, token_count, 8 * offset_count)
            yield Ragged(tokens, np.frombuffer(view, np.int64, offset_count))

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, (list(self),)  # a Dask worker spools its own copy
