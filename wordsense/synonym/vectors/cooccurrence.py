"""Count the co-occurrences of selected words in one scan of the corpus.

Weights are integers, so the sums do not depend on how the corpus is split into chunks.
"""

from collections.abc import Iterable

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.arrays.sparse import SparseRows
from wordsense.synonym.vectors.pair_keys import COLUMN_BITS, WEIGHT_BITS, Window, generate_pair_keys

MAX_BUFFERED_KEYS = 1 << 23


def count_cooccurrences(chunks: Iterable[Ragged], word_ids: np.ndarray, window: Window | None) -> SparseRows:
    """Return a row for each view of each of the ascending `word_ids`. With no window, the sentence is the only view."""
    view_count = window.view_count if window else 1
    first_word, last_word = (int(word_ids[0]), int(word_ids[-1])) if len(word_ids) else (0, -1)
    rows = np.full(last_word - first_word + 1, -1, np.int32)
    rows[word_ids - first_word] = np.arange(len(word_ids)) * view_count
    accumulator = _PairAccumulator()
    for chunk in chunks:
        for keys in generate_pair_keys(chunk, first_word, rows, window):
            accumulator.add(keys)
    accumulator.flush()
    offsets = np.searchsorted(accumulator.pairs, np.arange(len(word_ids) * view_count + 1) << COLUMN_BITS)
    columns = accumulator.pairs.astype(np.int32) & (2**COLUMN_BITS - 1)
    return SparseRows(offsets, columns, accumulator.totals)


class _PairAccumulator:
    """Sums the weights of equal (row, column) pairs, in memory proportional to the number of distinct pairs."""

    def __init__(self) -> None:
        self.pairs = self.totals = np.empty(0, np.int64)
        self._buffer: list[np.ndarray] = []
        self._buffered_count = 0

    def add(self, keys: np.ndarray) -> None:
        self._buffer.append(keys)
        self._buffered_count += len(keys)
        if self._buffered_count > max(MAX_BUFFERED_KEYS, 2 * len(self.pairs)):
            self.flush()

    def flush(self) -> None:
        """Merge the buffered keys into `pairs` and `totals`."""
        if not self._buffered_count:
            return
        keys = np.concatenate(self._buffer)
        self._buffer, self._buffered_count = [], 0
        keys.sort()
        weights = keys & (2**WEIGHT_BITS - 1)
        keys >>= WEIGHT_BITS
        pairs, totals = _sum_runs(keys, weights)
        if len(self.pairs):
            pairs, totals = np.concatenate([self.pairs, pairs]), np.concatenate([self.totals, totals])
            order = np.argsort(pairs, kind="stable")  # two sorted runs, so this is a single merge
            pairs, totals = _sum_runs(pairs[order], totals[order])
        self.pairs, self.totals = pairs, totals


def _sum_runs(sorted_pairs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct pairs with their total weights. Overwrites `weights`.

    Differences of a cumulative sum are several times faster than `np.add.reduceat`.
    """
    run_ends = np.flatnonzero(np.append(sorted_pairs[1:] != sorted_pairs[:-1], True))
    cumulative = np.cumsum(weights, out=weights).take(run_ends)
    totals = weights[: len(run_ends)]
    totals[0], totals[1:] = cumulative[0], cumulative[1:]
    totals[1:] -= cumulative[:-1]
    return sorted_pairs.take(run_ends, out=cumulative, mode="clip"), totals
