"""The MLP's trained arrays, and its word vectors, which other features share."""

from collections.abc import Sequence

import numpy as np

from wordsense.arrays.quantization import dequantize
from wordsense.arrays.strings import StringTable, unpack_lines
from wordsense.arrays.vectors import normalize_rows, round_to_bits
from wordsense.storage.archive import Archive, NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code

TRAINED_PATH = DATA_DIRECTORY / "extended.npz"
_WEIGHT_BITS = 9


def load_trained_arrays() -> Archive:
    """Return the MLP's arrays, which are dequantized into the cache on first use."""
    trained = Archive(TRAINED_PATH)
    fingerprint = compute_fingerprint(fingerprint_code("lesk.features.mlp.words"), trained.header["digest"])
    return load_or_build("mlp", fingerprint, lambda: _dequantize_arrays(trained))


def _dequantize_arrays(trained: Archive) -> NamedArrays:
    for name in ("words", "forms"):
        yield name, StringTable.from_strings(unpack_lines(trained[name])).array
    for name in trained.header["tensors"]:
        tensor = dequantize(name, trained.__getitem__)
        is_embedding = name in ("word_vectors", "senses")
        yield name, normalize_rows(tensor) if is_embedding else round_to_bits(tensor, _WEIGHT_BITS, None)
    yield "importance", trained["importance"].astype(np.float32)
    yield "synsets", trained["synsets"]


class WordVectors:
    """Each table has a last row of zeros, for the id -1."""

    def __init__(self, words: StringTable, vectors: np.ndarray, importance: np.ndarray) -> None:
        self.words = words  # lemmas
        self.vectors = vectors  # of unit length
        self.importance = importance  # scaled inverse document frequency; 0 for a function word

    @classmethod
    def from_archive(cls, arrays: Archive) -> WordVectors:
        return cls(StringTable(arrays["words"]), arrays["word_vectors"], arrays["importance"])

    def get_weighted_vectors(self, ids: np.ndarray) -> np.ndarray:
        return self.vectors[ids] * self.importance[ids, None]

    def compute_topics(self, sentences: Sequence[Sequence[str]]) -> np.ndarray:
        """Return a topic vector for each sentence of lemmas."""
        topics = np.empty((len(sentences), self.vectors.shape[1]), np.float32)
        for row, lemmas in enumerate(sentences):
            topics[row] = self.compute_topic(self.words.get_ids(lemmas))
        return topics

    def compute_topic(self, ids: np.ndarray) -> np.ndarray:
        """Return the sum of the words' vectors, weighted by importance."""
        return self.importance.take(ids) @ self.vectors.take(ids, axis=0)
