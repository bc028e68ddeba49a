"""The handout's top-K metrics and the standard scorer's; accuracy's interval, a paired test, and calibration."""

from collections.abc import Sequence
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from wordsense.arrays.ragged import Ragged, renumber_ids
from wordsense.lesk.evaluation.gold import mark_correct
from wordsense.report import compute_wilson_interval

_RESAMPLES, _PAIRED_RESAMPLES, _BINS = 2000, 10_000, 10


class MetricsRow(TypedDict):
    k: int
    targets: int
    precision: float
    recall: float
    f1: float
    accuracy: float
    ci_low: float
    ci_high: float
    calibration_error: NotRequired[float]  # for a method that gives probabilities
    scorer_precision: NotRequired[float]  # these three for an answer file
    scorer_recall: NotRequired[float]
    scorer_f1: NotRequired[float]


class TargetResults(NamedTuple):
    """One system's result on each target."""

    hits: np.ndarray  # correct senses among its top K
    is_correct: np.ndarray
    confidence: np.ndarray | None = None  # the probability that it gave its first answer
    credit: np.ndarray | None = None  # the standard scorer's; NaN where it gave no answer

    @classmethod
    def from_answers(
        cls, answers: Ragged, gold: Ragged, confidence: np.ndarray | None = None, credit: np.ndarray | None = None
    ) -> TargetResults:
        """Both hold synsets; the answers are best first."""
        correct = answers.with_values(mark_correct(answers, gold))
        return cls(correct.reduce(np.add, dtype=int), correct.get_first_values(), confidence, credit)

    @classmethod
    def concatenate(cls, parts: list[TargetResults]) -> TargetResults:
        columns = zip(*parts, strict=True)
        return cls._make(None if arrays[0] is None else np.concatenate(arrays) for arrays in columns)

    def summarize(self, targets: np.ndarray, k: int, key_counts: np.ndarray, sentences: np.ndarray) -> MetricsRow:
        """Return each metric, averaged over `targets`."""
        hits, keys, correct = self.hits[targets], key_counts[targets], self.is_correct[targets]
        low, high = compute_accuracy_interval(correct, sentences[targets])
        row: MetricsRow = {
            "k": k,
            "targets": len(hits),
            "precision": float(hits.mean() / k),
            "recall": float((hits / keys).mean()),
            "f1": float((2 * hits / (k + keys)).mean()),  # the harmonic mean of h/K and h/keys
            "accuracy": 100 * int(correct.sum()) / len(correct),
            "ci_low": low,
            "ci_high": high,
        }
        if self.confidence is not None:
            row["calibration_error"] = compute_calibration_error(self.confidence[targets], correct)
        if self.credit is not None:
            scorer_metrics = compute_scorer_metrics(self.credit[targets])
            row["scorer_precision"], row["scorer_recall"], row["scorer_f1"] = scorer_metrics
        return row


def compute_scorer_credit(answers: Sequence[Sequence[str]], gold: Sequence[Sequence[str]]) -> np.ndarray:
    """Return the proportion of each target's distinct answers that equal a gold key, as in Scorer.java."""
    pairs = zip(answers, gold, strict=True)
    return np.array([sum(key in correct for key in keys) / len(keys) if keys else np.nan for keys, correct in pairs])


def compute_scorer_metrics(credit: np.ndarray) -> tuple[float, float, float]:
    """Return percentages: the credit over the answered targets, over all targets, and their harmonic mean."""
    earned, answered = 100 * float(np.nansum(credit)), int(np.isfinite(credit).sum())
    return earned / max(answered, 1), earned / len(credit), 2 * earned / (answered + len(credit))


def compute_accuracy_interval(correct: np.ndarray, sentences: np.ndarray) -> tuple[float, float]:
    """Return the union of the bootstrap's and Wilson's: on few answers the bootstrap may have no variance."""
    lows, highs = zip(
        compute_bootstrap_interval(correct, sentences),
        compute_wilson_interval(int(correct.sum()), len(correct)),
        strict=True,
    )
    return min(lows), max(highs)


def compute_bootstrap_interval(correct: np.ndarray, sentences: np.ndarray) -> tuple[float, float]:
    """Return a 95% interval for accuracy, from resampling whole sentences.

    Sentences with as many targets and as many correct are interchangeable, so a resample is one
    multinomial draw over those types.
    """
    sentence = renumber_ids(sentences - sentences.min())[1]
    totals, hits = np.bincount(sentence), np.bincount(sentence, correct).astype(int)
    types, counts = np.unique(totals << 32 | hits, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(totals), counts / len(totals), _RESAMPLES)
    accuracies = np.sort(100 * (draws @ (types & 0xFFFFFFFF)) / (draws @ (types >> 32)))
    return float(accuracies[_RESAMPLES // 40]), float(accuracies[-1 - _RESAMPLES // 40])


def compute_paired_p_value(first: np.ndarray, second: np.ndarray, sentences: np.ndarray) -> float:
    """Return the two-sided p-value of the difference in correct answers, from resampling whole sentences.

    A few sentences that all favor one system have no variance, so it is never below the sign test's.
    """
    sentence = renumber_ids(sentences - sentences.min())[1]
    differences = np.bincount(sentence, first.astype(int) - second).astype(int)
    types, counts = np.unique(differences, return_counts=True)
    resampled = (
        np.random.default_rng(0).multinomial(len(differences), counts / len(differences), _PAIRED_RESAMPLES) @ types
    )
    extreme_count = int((np.abs(resampled - differences.sum()) >= abs(differences.sum())).sum())
    sign_test_p_value = 0.5 ** max(int(np.count_nonzero(differences)) - 1, 0)
    return max((extreme_count + 1) / (_PAIRED_RESAMPLES + 1), sign_test_p_value)


def compute_calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Return the mean difference between confidence and accuracy, over ten bins of confidence."""
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(correct))
