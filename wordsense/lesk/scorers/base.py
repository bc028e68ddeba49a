"""The `Scorer` protocol and its output."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from wordsense.lesk.batch import Batch
from wordsense.lesk.options import ConfidenceThresholds
from wordsense.lesk.types import WordSets


class SpanLogits(NamedTuple):
    """A scorer's evidence about each target's hypothesis, as opposed to its senses."""

    tags: np.ndarray  # [target, tag]
    support: np.ndarray  # for each target: how well its senses fit, relative to the span's other hypotheses
    phrase_bias: np.ndarray  # for each target: added to a phrase's log-odds after `phrase_scale` has multiplied them
    phrase_scale: float = 1
    thresholds: ConfidenceThresholds = ConfidenceThresholds()

    @classmethod
    def from_tagger(cls, batch: Batch) -> SpanLogits:
        """Return the logits for a scorer that has no evidence of its own."""
        return cls(batch.text.tag_logits[batch.start], np.zeros(len(batch)), np.zeros(len(batch)))


class Explanation(NamedTuple):
    evidence: list[str]  # the context words that favor a candidate
    word_sets: WordSets | None = None


class Scores(NamedTuple):
    values: np.ndarray  # for each candidate; higher is better
    are_probabilities: bool  # if so, they sum to 1 for each target
    explain: Callable[[int], Explanation]  # takes a candidate
    span_logits: SpanLogits | None = None


class Scorer(Protocol):
    are_probabilities: bool

    def get_settings(self) -> dict[str, Any]:
        """Return the settings that a report shows."""

    def score(self, batch: Batch) -> Scores:
        """Score every candidate. A score must not depend on the other documents in `batch`."""


class FirstSenseScorer:
    """The baseline: all candidates tie, so each target's first sense wins."""

    are_probabilities = False

    def get_settings(self) -> dict[str, Any]:
        return {}

    def score(self, batch: Batch) -> Scores:
        return Scores(np.zeros(len(batch.senses.values)), False, lambda _: Explanation([]))
