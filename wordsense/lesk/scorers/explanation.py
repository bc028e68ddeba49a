"""Explain a score by the context words whose removal most reduces a candidate's lead over its best competitor."""

from collections.abc import Callable

import numpy as np

from wordsense.lesk.batch import Batch
from wordsense.lesk.scorers.base import Explanation

_MAX_EVIDENCE_WORDS = 4
_MIN_RELATIVE_ATTRIBUTION = 1 / 5  # of the strongest word's, for another to be listed


class Explainer:
    def __init__(
        self, batch: Batch, probabilities: np.ndarray, compute_attributions: Callable[[int], dict[str, np.ndarray]]
    ) -> None:
        """`compute_attributions(target)` gives each context word's contribution to each candidate's logit."""
        self._batch, self._probabilities, self._compute_attributions = batch, probabilities, compute_attributions
        self._target, self._attributions = -1, {}  # a target's candidates are explained consecutively

    def explain(self, candidate: int) -> Explanation:
        target = self._batch.find_target(candidate)
        if target != self._target:
            self._target, self._attributions = target, self._compute_attributions(target)
        first, stop = self._batch.senses.offsets[target : target + 2]
        index, others = candidate - first, self._probabilities[first:stop].copy()
        others[index] = -1
        competitor = others.argmax()
        leads = {word: values[index] - values[competitor] for word, values in self._attributions.items()}
        threshold = max([0, *leads.values()]) * _MIN_RELATIVE_ATTRIBUTION
        strongest = sorted(leads, key=leads.__getitem__, reverse=True)[:_MAX_EVIDENCE_WORDS]
        return Explanation([word for word in strongest if leads[word] > threshold])
