# cython: boundscheck=False, wraparound=False
"""Enumerate the co-occurrences in sentences as 64-bit keys. Compiled by Cython.

A key packs three fields, from the high bits down: the row, the column (the context word) and the weight. Sorting keys
therefore groups equal (row, column) pairs.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cython
import numpy as np

from wordsense.arrays.ragged import Ragged

WEIGHT_BITS, COLUMN_BITS = 8, 30
_BATCH_SIZE = 1 << 17  # keys


class Window(NamedTuple):
    """The context positions that are counted, as parallel int64 arrays. Each view is a separate row of counts."""

    distances: np.ndarray
    weights: np.ndarray  # up to 255
    views: np.ndarray

    @property
    def view_count(self) -> int:
        return int(self.views.max()) + 1


def create_window(*views: dict[int, int]) -> Window:
    """Create a window from a `{distance: weight}` mapping for each view."""
    positions = [(distance, weight, index) for index, view in enumerate(views) for distance, weight in view.items()]
    return Window(*np.array(positions, np.int64).T.copy())


def generate_pair_keys(
    sentences: Ragged, first_word: int, rows: np.ndarray, window: Window | None
) -> Iterator[np.ndarray]:
    """Yield batches of keys for every occurrence of the selected words.

    Args:
        sentences: Sentences of word ids.
        first_word: The lowest selected word id.
        rows: The row of the first view of word `first_word + i`, or -1 if that word is not selected.
        window: The context positions. With None, every token of the sentence is a context, with weight 1.
    """
    tokens = np.ascontiguousarray(sentences.values, np.int32).data
    offsets = np.ascontiguousarray(sentences.offsets, np.int64).data
    max_keys_per_token = len(window.distances) if window else int(sentences.lengths.max(initial=0))
    distances, key_increments = np.zeros((2, 0), np.int64)
    if window:
        distances, key_increments = window.distances, (window.views << WEIGHT_BITS + COLUMN_BITS) + window.weights
    keys = np.empty(_BATCH_SIZE + max_keys_per_token, np.int64)
    sentence, index = 0, 0
    while index < len(tokens):
        key_count, sentence, index = _fill_keys(
            keys.data, tokens, offsets, first_word, rows.data, distances.data, key_increments.data, sentence, index
        )
        yield keys[:key_count].copy()


def _fill_keys(
    keys: cython.longlong[::1],
    tokens: cython.const[cython.int][::1],
    offsets: cython.const[cython.longlong][::1],
    first_word: cython.longlong,
    rows: cython.const[cython.int][::1],
    distances: cython.const[cython.longlong][::1],
    key_increments: cython.const[cython.longlong][::1],
    sentence: cython.Py_ssize_t,
    first_index: cython.Py_ssize_t,
):
    """Write keys, starting at token `first_index`, until the batch is full or the tokens end.

    Return the number of keys, and the sentence and the token index at which to resume.
    """
    batch_size: cython.Py_ssize_t = _BATCH_SIZE
    column_shift: cython.int = WEIGHT_BITS
    row_shift: cython.int = WEIGHT_BITS + COLUMN_BITS
    token_count: cython.Py_ssize_t = len(tokens)
    end_word: cython.longlong = first_word + len(rows)
    window_size: cython.Py_ssize_t = len(distances)

    key_count: cython.Py_ssize_t = 0
    index: cython.Py_ssize_t = first_index - 1
    position: cython.Py_ssize_t
    context_index: cython.Py_ssize_t
    context: cython.longlong
    with cython.nogil:
        for index in range(first_index, token_count):
            word: cython.int = tokens[index]
            if word < first_word or word >= end_word or rows[word - first_word] < 0:
                continue
            while offsets[sentence + 1] <= index:
                sentence += 1
            start: cython.Py_ssize_t = offsets[sentence]
            end: cython.Py_ssize_t = offsets[sentence + 1]
            row: cython.longlong = rows[word - first_word]
            row_key: cython.longlong = row << row_shift
            if window_size == 0:
                for context_index in range(start, end):
                    context = tokens[context_index]
                    keys[key_count] = row_key + (context << column_shift) + 1
                    key_count += 1
            for position in range(window_size):
                context_index = index + distances[position]
                if start <= context_index < end:
                    context = tokens[context_index]
                    keys[key_count] = row_key + (context << column_shift) + key_increments[position]
                    key_count += 1
            if key_count >= batch_size:
                break
    return key_count, sentence, index + 1
