"""The vectors of a vocabulary: stored in blocks, or computed from the corpus on demand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from wordsense.arrays.ppmi import compute_context_probabilities
from wordsense.arrays.ragged import Ragged, compute_offsets, split_by_cost
from wordsense.arrays.sparse import Block, DenseRows, SparseRows
from wordsense.arrays.svd import compute_projection, to_csr_array
from wordsense.arrays.vectors import normalize_rows
from wordsense.parallel import Executor
from wordsense.progress import track
from wordsense.synonym.corpus.reading import count_tokens
from wordsense.synonym.options import Settings
from wordsense.synonym.vectors.cooccurrence import count_cooccurrences
from wordsense.synonym.vectors.weighting import CONTEXT_POWER, compute_ppmi_vectors, drop_self_counts, select_window

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_PAIRS_PER_BLOCK = 1 << 23  # the approximate limit on distinct pairs in one scan of the corpus
SVD_VOCABULARY_SIZE = 30_000  # only the most frequent words define the dimensions
SINGULAR_VALUE_POWER = 0.75


class Vectors(ABC):
    width: int
    _squared_norms: np.ndarray | None = None

    @abstractmethod
    def get_rows(self, word_ids: np.ndarray) -> Block:
        """Return the vectors of the ascending `word_ids`."""

    @abstractmethod
    def iter_blocks(self) -> Iterator[Block]:
        """Yield all vectors, in order."""

    def get_vector(self, word_id: int) -> np.ndarray:
        return self.get_rows(np.array([word_id])).get_dense_row(0, self.width)

    def materialize(self) -> StoredVectors:
        """Return the vectors in memory, with no reference to a file or to the corpus."""
        return StoredVectors.from_blocks(self.iter_blocks(), self.width)

    def compute_dots(self, vector: np.ndarray) -> np.ndarray:
        return np.concatenate([block.compute_dots(vector) for block in self.iter_blocks()])

    def compute_dots_and_squared_norms(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Compute both in one pass, because a pass may have to count the whole corpus. The norms are cached."""
        if self._squared_norms is not None:
            return self.compute_dots(vector), self._squared_norms
        results = [(block.compute_dots(vector), block.compute_squared_norms()) for block in self.iter_blocks()]
        dots, squared_norms = map(np.concatenate, zip(*results, strict=True))
        self._squared_norms = squared_norms
        return dots, squared_norms


class StoredVectors(Vectors):
    """Precomputed vectors. `read_block` returns a block by its index, so a saved model is read on demand."""

    def __init__(self, read_block: Callable[[int], Any], block_sizes: Sequence[int], width: int) -> None:
        self._read_block = read_block
        self._block_starts = compute_offsets(block_sizes)
        self.width = width

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block], width: int) -> StoredVectors:
        blocks = list(blocks)
        return cls(blocks.__getitem__, [len(block) for block in blocks], width)

    def get_rows(self, word_ids: np.ndarray) -> Block:
        block_indices = np.searchsorted(self._block_starts, word_ids, "right") - 1
        parts = [
            self._read_block(index).take(word_ids[block_indices == index] - self._block_starts[index])
            for index in sorted(set(block_indices.tolist())) or [0]
        ]
        return parts[0] if len(parts) == 1 else type(parts[0]).concatenate(parts)

    def iter_blocks(self) -> Iterator[Block]:
        return map(self._read_block, range(len(self._block_starts) - 1))


class CooccurrenceVectors(Vectors):
    """Count or PPMI vectors, computed from the corpus on demand. An evaluation needs only a few of them."""

    def __init__(self, chunks: Iterable[Ragged], vocabulary_size: int, settings: Settings, executor: Executor) -> None:
        self.chunks = chunks
        self.vocabulary_size = vocabulary_size
        self.settings = settings
        self.executor = executor
        self.window = select_window(settings)
        self.width = vocabulary_size * (self.window.view_count if self.window else 1)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"executor": Executor()}

    @cached_property
    def frequencies(self) -> np.ndarray:
        return count_tokens(self.chunks, self.vocabulary_size)

    @cached_property
    def context_probabilities(self) -> np.ndarray:
        return compute_context_probabilities(self.frequencies, CONTEXT_POWER)

    @cached_property
    def max_pair_counts(self) -> np.ndarray:
        """An upper bound on the number of nonzero counts of each word."""
        if self.window:
            return np.minimum(self.frequencies * len(self.window.distances), self.width)
        pair_counts = np.zeros(self.vocabulary_size, np.int64)
        for chunk in self.chunks:
            np.add.at(pair_counts, chunk.values, np.repeat(chunk.lengths, chunk.lengths))
        return np.minimum(pair_counts, self.width)

    def get_rows(self, word_ids: np.ndarray) -> SparseRows:
        return SparseRows.concatenate(list(self.compute_blocks(word_ids)))

    def iter_blocks(self) -> Iterator[SparseRows]:
        return self.compute_blocks(np.arange(self.vocabulary_size))

    def compute_blocks(self, word_ids: np.ndarray) -> Iterator[SparseRows]:
        """Yield the vectors of the ascending `word_ids`, with one scan of the corpus for each block."""
        batches = [word_ids]
        if len(word_ids) * self.width > MAX_PAIRS_PER_BLOCK:
            ranges = split_by_cost(self.max_pair_counts[word_ids], MAX_PAIRS_PER_BLOCK)
            batches = [word_ids[start:stop] for start, stop in ranges]
        return track(self.executor.map(_compute_block, batches, self), "Counting", len(batches))


def _compute_block(word_ids: np.ndarray, vectors: CooccurrenceVectors) -> SparseRows:
    counts = count_cooccurrences(vectors.chunks, word_ids, vectors.window)
    if vectors.settings.method == "counts":
        return drop_self_counts(counts, word_ids).narrow_dtypes()
    return compute_ppmi_vectors(counts, word_ids, vectors.context_probabilities, vectors.window).narrow_dtypes()


class SvdVectors(Vectors):
    """PPMI vectors, projected onto the top `dim` singular vectors of the most frequent words' matrix."""

    def __init__(self, ppmi: CooccurrenceVectors, dim: int) -> None:
        self.ppmi = ppmi
        self.width = dim

    def get_rows(self, word_ids: np.ndarray) -> DenseRows:
        if not len(word_ids):
            return DenseRows(np.zeros((0, self.width), np.float32))
        if word_ids[-1] < SVD_VOCABULARY_SIZE:
            return self._project(self._frequent_rows[word_ids])
        return self._project(self._select_frequent_columns(self.ppmi.get_rows(word_ids)))

    def iter_blocks(self) -> Iterator[Block]:
        yield self._project(self._frequent_rows)
        if self.ppmi.vocabulary_size > SVD_VOCABULARY_SIZE:
            for block in self.ppmi.compute_blocks(np.arange(SVD_VOCABULARY_SIZE, self.ppmi.vocabulary_size)):
                yield self._project(self._select_frequent_columns(block))

    def _project(self, matrix: "csr_array") -> DenseRows:
        return DenseRows(normalize_rows(matrix @ self._projection))

    def _select_frequent_columns(self, rows: SparseRows) -> "csr_array":
        context_ids = np.arange(self.ppmi.width) % self.ppmi.vocabulary_size
        return to_csr_array(rows, self.ppmi.width)[:, context_ids < SVD_VOCABULARY_SIZE]

    @cached_property
    def _frequent_rows(self) -> "csr_array":
        word_ids = np.arange(min(self.ppmi.vocabulary_size, SVD_VOCABULARY_SIZE))
        return self._select_frequent_columns(self.ppmi.get_rows(word_ids))

    @cached_property
    def _projection(self) -> np.ndarray:
        return compute_projection(self._frequent_rows, self.width, SINGULAR_VALUE_POWER)


def create_lazy_vectors(
    chunks: Iterable[Ragged], vocabulary_size: int, settings: Settings, executor: Executor
) -> Vectors:
    vectors = CooccurrenceVectors(chunks, vocabulary_size, settings, executor)
    return SvdVectors(vectors, settings.dim) if settings.dim else vectors
