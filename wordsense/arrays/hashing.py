"""Feature hashing: map conjunctions of attributes to rows of a weight table."""

from collections.abc import Iterable, Sequence
from typing import Any
from zlib import crc32

import cython
import numpy as np

from wordsense.arrays.ragged import compute_offsets

# The fitted weights depend on these three constants.
_ATTRIBUTE_MULTIPLIER = np.uint32(0x85EBCA6B)
_HASH_MULTIPLIER = cython.declare(cython.uint, 0x9E3779B1)
_SEED_STEP = 7919
_LOW_32_BITS = cython.declare(cython.uint, 0xFFFFFFFF)

Template = Sequence[tuple[int, int]]  # the (column, row offset) of each attribute in a feature


def hash_word(word: str) -> int:
    return crc32(word.encode("utf-8", "replace"))


@cython.cclass
class FeatureHasher:
    """Hashes feature templates over a table of 32-bit attributes."""

    _seeds: cython.uint[::1]
    _bounds: cython.longlong[::1]  # where each template's parts start in `_parts`, and where the last ends
    _parts: Any  # [part]: (row offset, column)
    _shift: cython.int

    def __init__(self, templates: Iterable[tuple[int, Template]], bits: int) -> None:
        """Take (seed, template) pairs. Templates with one seed share their weights. The table has 2**`bits` rows."""
        seeds, parts = zip(*templates, strict=True)
        self._seeds = (np.array(seeds, np.uint32) * _SEED_STEP).data
        self._bounds = compute_offsets(list(map(len, parts))).data
        self._parts = np.array([(row_offset, column) for each in parts for column, row_offset in each], np.int64)
        self._shift = 32 - bits

    @cython.boundscheck(False)
    @cython.wraparound(False)
    def hash_features(self, attributes: np.ndarray, item_rows: Sequence[int]) -> np.ndarray:
        """Return the weight row of each [template, item]. `item_rows` has each item's row in `attributes`.

        Bounds are not checked: `attributes` must have every row and column that the templates reach.
        """
        width: cython.Py_ssize_t = attributes.shape[1]
        table: cython.uint[::1] = (attributes * _ATTRIBUTE_MULTIPLIER).ravel().data
        part_offsets: cython.longlong[::1] = (self._parts @ (width, 1)).data  # in `table`, from an item's row
        features = np.empty((len(self._seeds), len(item_rows)), np.int64)
        output: cython.longlong[:, ::1] = features.data
        item: cython.Py_ssize_t
        row: cython.Py_ssize_t
        template: cython.Py_ssize_t
        part: cython.Py_ssize_t
        for item, row in enumerate(item_rows):
            for template in range(len(self._seeds)):
                code: cython.uint = self._seeds[template]
                for part in range(self._bounds[template], self._bounds[template + 1]):
                    code = ((code ^ table[row * width + part_offsets[part]]) * _HASH_MULTIPLIER) & _LOW_32_BITS
                output[template, item] = code >> self._shift
        return features
