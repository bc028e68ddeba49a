"""Ragged arrays, and index arithmetic on flat arrays."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

_DOT_BLOCK_SIZE = 512


def compute_offsets(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Return the row offsets for row `lengths`: [2, 0, 3] -> [0, 2, 2, 5]."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def get_row_indices(offsets: np.ndarray) -> np.ndarray:
    """Return the row of each value: [0, 2, 2, 5] -> [0, 0, 2, 2, 2]."""
    return np.arange(len(offsets) - 1).repeat(offsets[1:] - offsets[:-1])


def concatenate_ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Concatenate integer ranges: starts [5, 0], lengths [2, 3] -> [5, 6, 0, 1, 2]."""
    return Ragged.from_ranges(starts, lengths).values


def mark_run_starts(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """Return whether any column differs from the previous row: [4, 4, 7] -> [True, False, True]."""
    differs = np.empty(len(first), bool)
    differs[:1] = True
    np.not_equal(first[1:], first[:-1], out=differs[1:])
    for column in others:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def find_run_starts(*columns: np.ndarray) -> np.ndarray:
    """Return the index at which each run of equal rows starts: [4, 4, 7] -> [0, 2]."""
    return mark_run_starts(*columns).nonzero()[0]


def sort_unique(values: np.ndarray) -> np.ndarray:
    """Return the distinct values, sorted. Several times faster than `np.unique` on integers."""
    ordered = np.sort(values)
    return ordered[find_run_starts(ordered)]


def renumber_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct ids, sorted, and each id's index among them: [9, 4, 9] -> [4, 9], [1, 0, 1]."""
    present = sort_unique(ids.ravel())
    new_ids = np.empty(present.max(initial=0) + 1, np.int32)
    new_ids[present] = np.arange(len(present))
    return present, new_ids[ids]


def split_by_cost(costs: np.ndarray, budget: float) -> Iterator[tuple[int, int]]:
    """Split items into consecutive (start, stop) groups that each cost about `budget`."""
    groups = compute_offsets(costs)[:-1] // budget
    return pairwise([*find_run_starts(groups).tolist(), len(costs)])


def batch_by_cost[T](items: Iterable[T], cost: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Group a stream of items into lists, ending each once its total `cost` reaches `budget`."""
    group: list[T] = []
    size = 0
    for item in items:
        group.append(item)
        size += cost(item)
        if size >= budget:
            yield group
            group, size = [], 0
    if group:
        yield group


def intern_items[H: Hashable](items: Sequence[H]) -> tuple[list[H], np.ndarray]:
    """Return the distinct items in order of appearance, and each item's index among them."""
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, items), np.int32, len(items))


@dataclass(slots=True)
class Ragged:
    """Rows of unequal length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[int]]) -> Ragged:
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), compute_offsets([len(row) for row in rows]))

    @classmethod
    def from_ranges(cls, starts: np.ndarray, lengths: np.ndarray) -> Ragged:
        offsets = compute_offsets(lengths)
        values = (starts - offsets[:-1]).repeat(lengths)
        values += np.arange(len(values))
        return cls(values, offsets)

    @classmethod
    def from_row_indices(cls, rows: np.ndarray, values: np.ndarray, count: int) -> Ragged:
        """Build `count` rows from each value's row index. `values` must be in row order."""
        return cls(values, compute_offsets(np.bincount(rows, minlength=count)))

    @classmethod
    def concatenate(cls, parts: Iterable[Ragged]) -> Ragged:
        if len(parts := list(parts)) == 1:
            return parts[0]
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), compute_offsets(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def row_indices(self) -> np.ndarray:
        return get_row_indices(self.offsets)

    def get_first_values(self) -> np.ndarray:
        """Return each row's first value, or 0 for an empty row."""
        filled, firsts = self.lengths > 0, np.zeros(len(self), self.values.dtype)
        firsts[filled] = self.values[self.offsets[:-1][filled]]
        return firsts

    def with_values(self, values: np.ndarray) -> Ragged:
        """Return a ragged array of the same shape that holds `values`."""
        return Ragged(values, self.offsets)

    def take_ranges(self, starts: np.ndarray, stops: np.ndarray) -> Ragged:
        """Return a row for each (start, stop) range of the flat values."""
        positions = Ragged.from_ranges(starts, stops - starts)
        return positions.with_values(self.values.take(positions.values))

    def slice_rows(self, start: int, stop: int) -> Ragged:
        """Return rows `start` to `stop`, without copying."""
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, rows: np.ndarray) -> Ragged:
        return self.take_ranges(self.offsets[rows], self.offsets[1:][rows])

    def get_positions(self, rows: np.ndarray) -> Ragged:
        """Like `take`, but return the values' flat positions instead of the values."""
        starts = self.offsets[rows]
        return Ragged.from_ranges(starts, self.offsets[1:][rows] - starts)

    def filter_values(self, keep: np.ndarray) -> Ragged:
        """Return the values where `keep` is true. Rows that become empty are kept."""
        [kept] = keep.nonzero()
        return Ragged(self.values[kept], kept.searchsorted(self.offsets))

    def concatenate_rows(self, other: Ragged) -> Ragged:
        """Return each row followed by the same row of `other`."""
        if not len(other.values):
            return self
        interleaved = Ragged.concatenate([self, other]).take(np.arange(2 * len(self)).reshape(2, -1).T.ravel())
        return Ragged(interleaved.values, interleaved.offsets[::2])

    def drop_missing(self) -> Ragged:
        """Remove the values that are -1."""
        return self.filter_values(self.values >= 0)

    def unique_rows(self) -> Ragged:
        """Sort and deduplicate each row. The values must be non-negative and fit in 32 bits."""
        keys = sort_unique(self.row_indices << 32 | self.values)
        return Ragged(keys.astype(np.int32), keys.searchsorted(np.arange(len(self) + 1) << 32))

    def reduce(self, operation: np.ufunc, empty: float = 0, dtype: type | None = None) -> np.ndarray:
        """Reduce each row with `operation`. An empty row gives `empty`."""
        starts = self.offsets[:-1]
        filled = starts < self.offsets[1:]
        reduced = operation.reduceat(self.values, starts[filled], dtype=dtype)
        if len(reduced) == len(filled):
            return reduced
        result = np.full((len(self), *reduced.shape[1:]), empty, reduced.dtype)
        result[filled] = reduced
        return result

    def sum_rows(self) -> np.ndarray:
        return self.reduce(np.add)

    def sum_vectors(self, table: np.ndarray) -> np.ndarray:
        """Return the sum of `table[row]` for each row of ids. This is much faster than `reduceat`."""
        order = (-self.lengths).argsort(kind="stable")
        longer = len(self) - np.bincount(self.lengths).cumsum()[:-1]  # how many rows reach each column
        rows = Ragged.from_ranges(np.zeros_like(longer), longer)  # column by column, the longest row first
        by_column = self.values[self.offsets[order][rows.values] + rows.row_indices]
        sums = np.zeros((len(self), table.shape[1]), table.dtype)
        for start, stop in pairwise(rows.offsets.tolist()):
            sums[: stop - start] += table.take(by_column[start:stop], axis=0)
        return sums.take(order.argsort(), axis=0)

    def find_top_k(self, k: int) -> Ragged:
        """Return the flat positions of each row's `k` largest values, best first; ties go to the earliest."""
        rows, left = self.row_indices, self.values.astype(np.float64)
        offsets = compute_offsets(lengths := np.minimum(self.lengths, k))
        best = Ragged(np.empty(offsets[-1], int), offsets)
        for rank in range(lengths.max(initial=0)):  # for a small k, much faster than sorting
            [tied] = (left == self.with_values(left).reduce(np.fmax)[rows]).nonzero()
            first = tied[find_run_starts(rows[tied])]
            best.values[best.offsets[rows[first]] + rank] = first
            left[first] = np.nan
        return best


def compute_paired_dots(
    left: np.ndarray, left_rows: np.ndarray, right: np.ndarray, right_rows: np.ndarray
) -> np.ndarray:
    """Return `left[i] · right[j]` for each pair of row indices, in blocks that fit the CPU cache."""
    dots = np.empty(len(left_rows), np.float32)
    for start in range(0, len(dots), _DOT_BLOCK_SIZE):
        block = slice(start, start + _DOT_BLOCK_SIZE)
        np.vecdot(left.take(left_rows[block], axis=0), right.take(right_rows[block], axis=0), out=dots[block])
    return dots
