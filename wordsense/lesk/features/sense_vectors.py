"""An embedder's vector for each sense of an inventory, and its cosine with each target."""

import cython
import numpy as np

from wordsense.arrays.ragged import compute_paired_dots
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch


class SenseVectors:
    def __init__(self, inventory: Inventory, synsets: np.ndarray, vectors: np.ndarray) -> None:
        """`vectors` has a unit vector for each of `synsets`."""
        self._inventory = inventory
        self.vectors = vectors if len(vectors) else np.zeros((1, vectors.shape[1]), np.float32)  # for the row -1
        self._synset_rows = np.full(len(inventory), -1, np.int32)
        self._synset_rows[synsets] = np.arange(len(synsets))

    def get_rows(self, senses: np.ndarray) -> np.ndarray:
        """Return each sense's row in `vectors`, or -1 for an unambiguous sense or a glossary's own."""
        return self._synset_rows.take(self._inventory.sense_synset.take(senses))

    def compute_cosines(self, batch: Batch, target_vectors: np.ndarray) -> np.ndarray:
        """Return each candidate's cosine. One with no vector gets the mean over its target's other candidates."""
        rows = self.get_rows(batch.senses.values)
        cosines = compute_paired_dots(target_vectors, batch.senses.row_indices, self.vectors, rows)
        _fill_missing(cosines.data, rows.data, batch.senses.offsets.data)
        return cosines


@cython.cfunc
def _fill_missing(
    cosines: cython.float[::1], rows: cython.int[::1], offsets: cython.const[cython.longlong][::1]
) -> None:
    target: cython.Py_ssize_t
    candidate: cython.Py_ssize_t
    for target in range(len(offsets) - 1):
        total: float = 0
        count: cython.int = 0
        for candidate in range(offsets[target], offsets[target + 1]):
            if rows[candidate] >= 0:
                total += cosines[candidate]
                count += 1
        for candidate in range(offsets[target], offsets[target + 1]):
            if rows[candidate] < 0:
                cosines[candidate] = total / max(count, 1)
