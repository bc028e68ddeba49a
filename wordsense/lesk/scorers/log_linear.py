"""A log-linear model over named features: a softmax of their weighted sum gives each sense's probability."""

import json
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import cython
import numpy as np

from wordsense.arrays.segments import max_segments, softmax_segments
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.embedding import Ablation, Embedder, EmbeddingsByName
from wordsense.lesk.features.prior import PriorFeatures
from wordsense.lesk.features.sense_vectors import SenseVectors
from wordsense.lesk.options import ConfidenceThresholds
from wordsense.lesk.scorers.base import Scores, SpanLogits
from wordsense.lesk.scorers.explanation import Explainer
from wordsense.storage.files import DATA_DIRECTORY

if TYPE_CHECKING:  # imported only when there is a glossary
    from wordsense.lesk.features.glossary import GlossaryScorer

WEIGHTS_PATH = DATA_DIRECTORY / "weights.json"
Weights = Mapping[str, Mapping[str, float]]  # for each field of `Features`, and for glossaries: a weight by name


class Features(NamedTuple):
    """Float32 arrays by feature name."""

    senses: dict[str, np.ndarray]  # for each candidate
    tags: dict[str, np.ndarray]  # [target, tag]
    support: dict[str, np.ndarray]  # for each target: how well its best sense fits
    phrases: dict[str, np.ndarray]  # for each target


class LogLinearScorer:
    are_probabilities = True

    def __init__(
        self,
        embedders: list[Embedder],
        sense_vectors: dict[str, SenseVectors],
        prior: PriorFeatures,
        glossary: "GlossaryScorer | None",
        weights: Weights,
        thresholds: ConfidenceThresholds,
        settings: dict[str, Any],
    ) -> None:
        """The first of `embedders` is the MLP. `sense_vectors` has an item for each of their names."""
        self.embedders, self.sense_vectors, self.prior, self.glossary = embedders, sense_vectors, prior, glossary
        self.weights, self._thresholds, self._settings = weights, thresholds, settings

    def get_settings(self) -> dict[str, Any]:
        return self._settings

    def score(self, batch: Batch) -> Scores:
        embeddings, weights = self.embed(batch), self.weights
        features = self.compute_features(batch, embeddings)
        logits = compute_weighted_sum(features.senses, weights["senses"])
        if self.glossary:
            logits = self.glossary.adjust_logits(batch, embeddings, logits)
        probabilities = softmax_segments(logits, batch.senses.offsets)
        span_logits = SpanLogits(
            compute_weighted_sum(features.tags, weights["tags"]),
            compute_weighted_sum(features.support, weights["support"]),
            compute_weighted_sum(features.phrases, weights["phrases"]),
            weights["phrases"]["matcher_log_odds"],
            self._thresholds,
        )
        explainer = Explainer(batch, probabilities, partial(self._compute_attributions, batch, embeddings, {}))
        return Scores(probabilities, True, explainer.explain, span_logits)

    def embed(self, batch: Batch) -> EmbeddingsByName:
        return {embedder.name: embedder.embed(batch) for embedder in self.embedders}

    def compute_features(self, batch: Batch, embeddings: EmbeddingsByName) -> Features:
        modernity, offsets = embeddings[self.embedders[0].name].modernity, batch.senses.offsets
        assert modernity is not None
        senses = self.prior.compute(batch, modernity)
        tags = {"tagger": batch.text.tag_logits.take(batch.start, axis=0)}
        support = {"modern_prior": max_segments(senses["modern_prior"], offsets)}
        phrases = {"bias": np.ones(len(batch), np.float32)}
        for name, embedded in embeddings.items():
            senses[name] = self.sense_vectors[name].compute_cosines(batch, embedded.vectors)
            tags[name], phrases[name] = embedded.tag_logits, embedded.phrase_log_odds
            support[name] = max_segments(senses[name], offsets)
        return Features(senses, tags, support, phrases)

    def _compute_attributions(
        self, batch: Batch, embeddings: EmbeddingsByName, ablations: dict[str, Ablation], target: int
    ) -> dict[str, np.ndarray]:
        """Return, for each context word, how much each candidate's logit falls without it, over all embedders.

        `ablations` is filled on first use, and shared by the batch's targets.
        """
        if self.glossary and (found := self.glossary.compute_attributions(batch, embeddings, target)) is not None:
            return found
        attributions: dict[str, np.ndarray] = {}
        for embedder in self.embedders:
            name = embedder.name
            if name not in ablations:
                ablations[name] = embedder.prepare_ablation(batch)
            table, original = self.sense_vectors[name], embeddings[name].vectors[target]
            senses = self.weights["senses"][name] * table.vectors[table.get_rows(batch.senses[target])]
            for word, vector in ablations[name](target).items():
                attributions[word] = attributions.get(word, 0) + senses @ (original - vector)
        return attributions


def read_weights(preset: str) -> Weights:
    return json.loads(WEIGHTS_PATH.read_text("utf-8"))[preset]


def compute_weighted_sum(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    """Return the float64 sum of float32 `features`, which have one shape, each times its weight."""
    total = np.zeros(next(iter(features.values())).shape)
    sums: cython.double[::1] = total.ravel().data
    index: cython.Py_ssize_t
    for name, feature in features.items():
        weight: float = weights[name]
        values: cython.const[cython.float][::1] = feature.ravel().data
        for index in range(len(sums)):
            sums[index] += weight * values[index]
    return total
