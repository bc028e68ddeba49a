"""Blocks of word vectors, sparse or dense, with the same operations. Field names are part of the model format."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wordsense.arrays.ragged import Ragged


def _widen_dtype(values: np.ndarray) -> np.ndarray:
    """Convert to 64 bits. Counts stay integers, so that their sums are exact."""
    return values.astype(np.int64 if values.dtype.kind in "iu" else np.float64, copy=False)


def _narrow_dtype(values: np.ndarray) -> np.ndarray:
    """Convert non-negative integers to the smallest dtype that holds them. Floats are returned unchanged."""
    if values.dtype.kind not in "iu":
        return values
    return values.astype(np.min_scalar_type(values.max(initial=0)), copy=False)


@dataclass(frozen=True)
class SparseRows:
    """Rows in compressed sparse row (CSR) layout."""

    offsets: np.ndarray
    columns: np.ndarray  # ascending within a row
    values: np.ndarray

    @classmethod
    def concatenate(cls, blocks: Sequence[SparseRows]) -> SparseRows:
        columns = Ragged.concatenate(Ragged(block.columns, block.offsets) for block in blocks)
        return cls(columns.offsets, columns.values, np.concatenate([block.values for block in blocks]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def to_ragged(self, values: np.ndarray) -> Ragged:
        """Group `values`, one for each entry, into this block's rows."""
        return Ragged(values, self.offsets)

    def take(self, rows: np.ndarray) -> SparseRows:
        columns = self.to_ragged(self.columns).take(rows)
        return SparseRows(columns.offsets, columns.values, self.to_ragged(self.values).take(rows).values)

    def filter_entries(self, mask: np.ndarray) -> SparseRows:
        indices = np.flatnonzero(mask)
        return SparseRows(np.searchsorted(indices, self.offsets), self.columns[indices], self.values[indices])

    def narrow_dtypes(self) -> SparseRows:
        return SparseRows(self.offsets, _narrow_dtype(self.columns), _narrow_dtype(self.values))

    def get_dense_row(self, row: int, width: int) -> np.ndarray:
        values = _widen_dtype(self.to_ragged(self.values)[row])
        vector = np.zeros(width, values.dtype)
        vector[self.to_ragged(self.columns)[row]] = values
        return vector

    def compute_dots(self, vector: np.ndarray) -> np.ndarray:
        return self.to_ragged(vector.take(self.columns) * self.values).sum_rows()

    def compute_squared_norms(self) -> np.ndarray:
        return self.to_ragged(_widen_dtype(self.values) ** 2).sum_rows()

    def compute_pair_dots(self, pairs: Sequence[tuple[int, int]], width: int) -> list[float]:
        """Return the dot product of each pair of rows. It is fastest if `pairs` is sorted."""
        offsets, values, columns = self.offsets.tolist(), _widen_dtype(self.values), self.columns.astype(np.intp)
        dense_row, dense_span = np.zeros(width, values.dtype), slice(0, 0)  # the current first row
        dots = []
        for first, second in pairs:
            if (span := slice(offsets[first], offsets[first + 1])) != dense_span:
                dense_row[columns[dense_span]] = 0
                dense_row[columns[span]], dense_span = values[span], span
            span = slice(offsets[second], offsets[second + 1])
            dots.append((dense_row[columns[span]] * values[span]).sum().item())
        return dots


@dataclass(frozen=True)
class DenseRows:
    values: np.ndarray

    @classmethod
    def concatenate(cls, blocks: Sequence[DenseRows]) -> DenseRows:
        return cls(np.concatenate([block.values for block in blocks]))

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray) -> DenseRows:
        return DenseRows(self.values[rows])

    def get_dense_row(self, row: int, width: int) -> np.ndarray:
        return self.values[row]

    def compute_dots(self, vector: np.ndarray) -> np.ndarray:
        return self.values @ vector

    def compute_squared_norms(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.values, self.values, dtype=np.float64)

    def compute_pair_dots(self, pairs: Sequence[tuple[int, int]], width: int) -> list[float]:
        first, second = np.array(pairs, int).reshape(-1, 2).T
        return np.einsum("ij,ij->i", self.values[first], self.values[second], dtype=np.float64).tolist()


Block = SparseRows | DenseRows
