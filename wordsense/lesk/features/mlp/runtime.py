"""Run the MLP on a batch, or on one target with each word of its context removed."""

from contextlib import nullcontext
from functools import partial

import numpy as np

from wordsense.arrays.blas import limit_blas_threads
from wordsense.arrays.ragged import mark_run_starts
from wordsense.arrays.strings import StringTable
from wordsense.arrays.vectors import normalize_rows, round_to_bits, sigmoid
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.embedding import Ablation, Embeddings
from wordsense.lesk.features.mlp import layers
from wordsense.lesk.features.mlp.context import SCOPES, ContextFeatures, extract_context_features, get_scopes
from wordsense.lesk.features.mlp.words import WordVectors, load_trained_arrays
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code

_LAYERS = ("word_vectors", "form_vectors", "traits", "pooling", "target", "topics", "bias", "slots", "output")
_BLOCK_SIZE = 512  # targets whose tokens fit the CPU cache
_MIN_THREADED_TARGETS = 64  # for fewer, waking BLAS threads costs more than they save
_INPUT_BITS = 10  # with the weights' bits, few enough for a layer's sums to be exact


class ContextMLP:
    """The default method's `Embedder`."""

    name = "mlp"

    def __init__(self) -> None:
        self._arrays = arrays = load_trained_arrays()
        self.words, self._forms = WordVectors.from_archive(arrays), StringTable(arrays["forms"])
        self.synsets, self.synset_vectors = arrays["synsets"], arrays["senses"]
        self._weights = {name: arrays[name] for name in _LAYERS}

    @property
    def fingerprint(self) -> str:
        return compute_fingerprint(self._arrays.header["fingerprint"], fingerprint_code("lesk.features.mlp.runtime"))

    def extract_features(self, batch: Batch) -> ContextFeatures:
        return extract_context_features(batch, self.words, self._forms)

    def embed(self, batch: Batch) -> Embeddings:
        """The hypotheses of one span are adjacent targets, and share one forward pass."""
        is_new_span = mark_run_starts(batch.start, batch.stop)
        outputs = self._forward(self.extract_features(batch), is_new_span.nonzero()[0])
        outputs = outputs.take(is_new_span.cumsum() - 1, axis=0)
        vectors, modernity = normalize_rows(outputs[:, layers.VECTOR]), sigmoid(outputs[:, layers.MODERNITY])
        return Embeddings(vectors, outputs[:, layers.TAGS], outputs[:, layers.PHRASE], modernity)

    def prepare_ablation(self, batch: Batch) -> Ablation:
        return partial(self._ablate_words, batch, self.extract_features(batch))

    def _ablate_words(self, batch: Batch, features: ContextFeatures, target: int) -> dict[str, np.ndarray]:
        sentence, contexts, offsets = batch.sentence[target], batch.sentence_contexts, batch.text.sentence_offsets
        first, stop = (contexts.searchsorted(contexts[sentence], side) for side in ("left", "right"))
        words = np.setdiff1d(
            features.lemmas[offsets[first] : offsets[stop]], features.lemmas[batch.start[target] : batch.stop[target]]
        )
        words = words[self.words.importance[words] > 0]
        counts = np.zeros((len(words), len(SCOPES)), np.float32)  # of each word in each scope
        for other in range(first, stop):
            occurrences = features.lemmas[offsets[other] : offsets[other + 1]] == words[:, None]
            counts[:, get_scopes(sentence, other)] += occurrences.sum(axis=1, keepdims=True)

        # One variant of the target for each word, with that word's tokens masked and its vector out of the topics.
        own = features.select(np.array([target]))
        removed = counts[:, : own.topics.shape[1], None] * self.words.get_weighted_vectors(words)[:, None]
        windows = np.where(own.lemmas[own.windows] == words[:, None], -1, own.windows)
        variants = own._replace(topics=own.topics - removed, windows=windows, sentences=np.arange(len(words)))
        vectors = normalize_rows(self._forward(variants, variants.sentences)[:, layers.VECTOR])
        return dict(zip(self.words.words.get_strings(words), vectors, strict=True))

    def _forward(self, features: ContextFeatures, targets: np.ndarray) -> np.ndarray:
        outputs = np.empty((len(targets), self._weights["output"].shape[1]), np.float32)
        with limit_blas_threads() if len(targets) < _MIN_THREADED_TARGETS else nullcontext():
            for start in range(0, len(targets), _BLOCK_SIZE):
                block = features.select(targets[start : start + _BLOCK_SIZE])
                outputs[start : start + _BLOCK_SIZE] = layers.forward(self._weights, block, _gather, _multiply_exactly)
        return outputs


def _gather(table: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return table.take(ids, axis=0)


def _multiply_exactly(inputs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return round_to_bits(inputs, _INPUT_BITS) @ weights
