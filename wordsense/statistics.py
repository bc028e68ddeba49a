"""Statistics for sense shares: a calibrated interval, a sampling interval and a two-corpus test.

A model's errors on one word are strongly correlated, so they do not average out over more uses. The calibrated
interval therefore counts the uses on either side of two fitted probability thresholds. Uses in one passage are
correlated too, so the sampling interval and the test work with an effective sample size.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wordsense.report import compute_wilson_interval

# These five constants were chosen on development data; see docs/usage.md.
CONFIDENT_ERROR_RATE = 0.05  # the lower bound discounts this proportion of the confident uses
IMPLAUSIBLE_ERROR_RATE = 0.02  # the upper bound adds this proportion of the implausible uses
PASSAGE_CORRELATION = 0.2  # intraclass correlation of a sense's probability within a passage
DOMAIN_SHIFT_TOLERANCE = 0.1  # in log-odds: how far a model's bias may differ between two corpora
CONTINUITY_CORRECTION = 0.1  # in uses; Yates's 0.5 is too conservative for probabilities

MAX_BLOCK_COUNT = 32

type Counts = int | np.ndarray


class IntervalThresholds(NamedTuple):
    """The fitted parameters of the calibrated interval, as probabilities in whole percent."""

    plausible: int
    confident: int


class ShareEstimate(NamedTuple):
    """Summary statistics of one sense of one word in one corpus."""

    top_count: int  # uses in which it is the most probable sense
    total: int  # uses of the word
    mean_probability: float
    mean_squared_probability: float
    weighted_mean: float  # mean probability, with uses that share a passage down-weighted
    effective_size: float  # sum of those weights
    block_variance: float  # cluster-robust variance of `weighted_mean`
    tail_counts: list[int]  # at index i, the number of uses with a probability of at least i percent

    @property
    def share(self) -> float:
        return self.top_count / self.total


@dataclass
class _Block:
    """Weighted sums over consecutive passages."""

    passage_count: int = 0
    weight: float = 0
    probability_sums: Counter[Hashable] = field(default_factory=Counter)

    def __add__(self, other: _Block) -> _Block:
        return _Block(
            self.passage_count + other.passage_count,
            self.weight + other.weight,
            self.probability_sums + other.probability_sums,
        )


class SenseCounter[SenseId: Hashable]:
    """Accumulates one word's uses in one corpus, in memory that is independent of their number."""

    def __init__(self) -> None:
        self.counts: Counter[SenseId] = Counter()  # of the most probable sense
        self._sums: defaultdict[SenseId, float] = defaultdict(float)
        self._squared_sums: defaultdict[SenseId, float] = defaultdict(float)
        self._histograms: defaultdict[SenseId, Counter[int]] = defaultdict(Counter)
        self._blocks: list[_Block] = []
        self._passages_per_block = 1
        self._passage: Hashable = None
        self._passage_use_count = 0
        self._passage_sums: defaultdict[SenseId, float] = defaultdict(float)

    def add_use(self, passage: Hashable, top_sense: SenseId, probabilities: Iterable[tuple[SenseId, float]]) -> None:
        """Count one use. Uses must be added in text order.

        Args:
            passage: An identifier that is equal for the uses in one passage.
            top_sense: The sense that the use counts for.
            probabilities: `(sense, probability)` pairs. They are normalized, because a model also gives probability
                to other parts of speech and to no sense. If there are none, `top_sense` gets probability 1.
        """
        if passage != self._passage:
            self._flush_passage()
            self._passage = passage
        self.counts[top_sense] += 1
        self._passage_use_count += 1
        scores = {sense: score for sense, score in probabilities if score > 0} or {top_sense: 1.0}
        score_sum = sum(scores.values())
        for sense, score in scores.items():
            probability = score / score_sum
            self._sums[sense] += probability
            self._squared_sums[sense] += probability**2
            self._passage_sums[sense] += probability
            self._histograms[sense][int(100 * probability)] += 1

    def _flush_passage(self) -> None:
        if not (use_count := self._passage_use_count):
            return
        use_weight = 1 / (1 + (use_count - 1) * PASSAGE_CORRELATION)
        sums = Counter[Hashable]({sense: use_weight * value for sense, value in self._passage_sums.items()})
        passage, blocks = _Block(1, use_weight * use_count, sums), self._blocks
        if blocks and blocks[-1].passage_count < self._passages_per_block:
            blocks[-1] += passage
        else:
            if len(blocks) == MAX_BLOCK_COUNT:
                blocks[:] = [first + second for first, second in zip(blocks[::2], blocks[1::2], strict=True)]
                self._passages_per_block *= 2
            blocks.append(passage)
        self._passage_use_count = 0
        self._passage_sums.clear()

    def estimate_share(self, sense: SenseId) -> ShareEstimate:
        """Summarize `sense`, after the last use has been added. The counter must not be empty."""
        self._flush_passage()
        total, blocks = self.counts.total(), self._blocks
        effective_size = sum(block.weight for block in blocks)
        weighted_mean = sum(block.probability_sums[sense] for block in blocks) / effective_size
        squared_error = sum((block.probability_sums[sense] - weighted_mean * block.weight) ** 2 for block in blocks)
        tail_counts = [0] * 102
        for percent in range(100, 0, -1):
            tail_counts[percent] = tail_counts[percent + 1] + self._histograms[sense][percent]
        return ShareEstimate(
            top_count=self.counts[sense],
            total=total,
            mean_probability=self._sums[sense] / total,
            mean_squared_probability=self._squared_sums[sense] / total,
            weighted_mean=weighted_mean,
            effective_size=effective_size,
            block_variance=len(blocks) / max(len(blocks) - 1, 1) * squared_error / effective_size**2,
            tail_counts=[total, *tail_counts[1:101]],
        )


def compute_count_bounds(
    plausible_count: Counts, confident_count: Counts, top_count: Counts, total: Counts
) -> tuple[np.ndarray, np.ndarray]:
    """Return bounds on the number of uses that annotators would label with a sense. Arguments broadcast."""
    low = np.rint(confident_count * (1 - CONFIDENT_ERROR_RATE))
    high = np.rint(plausible_count + IMPLAUSIBLE_ERROR_RATE * (total - plausible_count))
    return np.minimum(low, top_count), np.maximum(high, top_count)


def compute_calibrated_interval(estimate: ShareEstimate, thresholds: IntervalThresholds) -> tuple[float, float]:
    """Return a 95% interval, as fractions, for the share that annotators would give the sense in these uses."""
    plausible_count, confident_count = (estimate.tail_counts[percent] for percent in thresholds)
    low, high = compute_count_bounds(plausible_count, confident_count, estimate.top_count, estimate.total)
    return float(low) / estimate.total, float(high) / estimate.total


def compute_sampling_interval(estimate: ShareEstimate) -> tuple[float, float]:
    """Return Wilson's 95% interval, as fractions, on the effective sample size. It excludes model error."""
    size, variance = estimate.effective_size, estimate.weighted_mean * (1 - estimate.weighted_mean)
    if 0 < variance < size * estimate.block_variance:
        size = variance / estimate.block_variance
    low, high = compute_wilson_interval(estimate.share * size, size)
    return low / 100, high / 100


def compute_p_value(first: ShareEstimate, second: ShareEstimate) -> float:
    """Return the two-sided p-value for a difference in a sense's share between two corpora.

    The counts and the mean probabilities must both differ, in the same direction, so this is the larger p-value.
    """
    if (first.weighted_mean - second.weighted_mean) * (first.share - second.share) <= 0:
        return 1.0
    return max(_test_counts(first, second), _test_probabilities(first, second))


def _test_counts(first: ShareEstimate, second: ShareEstimate) -> float:
    """Apply the pooled two-proportion z test. `_test_probabilities` allows for correlated uses, so this need not."""
    pooled_share = (first.top_count + second.top_count) / (first.total + second.total)
    variance = pooled_share * (1 - pooled_share) * (1 / first.total + 1 / second.total)
    return math.erfc(abs(first.share - second.share) / math.sqrt(2 * variance))


def _test_probabilities(first: ShareEstimate, second: ShareEstimate) -> float:
    """Apply a z test to the weighted means, with the larger of the pooled and the cluster-robust variance.

    The null hypothesis includes any difference that `DOMAIN_SHIFT_TOLERANCE` explains.
    """
    estimates, total = (first, second), first.total + second.total
    pooled_mean = sum(each.total * each.mean_probability for each in estimates) / total
    pooled_mean_square = sum(each.total * each.mean_squared_probability for each in estimates) / total
    pooled_variance = total / (total - 1) * (pooled_mean_square - pooled_mean**2)
    inverse_size = 1 / first.effective_size + 1 / second.effective_size
    variance = max(pooled_variance * inverse_size, first.block_variance + second.block_variance)
    # The mean of p(1 - p) is the derivative of the mean probability with respect to a shift in log-odds.
    sensitivity = sum(each.mean_probability - each.mean_squared_probability for each in estimates) / 2
    difference = abs(first.weighted_mean - second.weighted_mean)
    excess = difference - DOMAIN_SHIFT_TOLERANCE * sensitivity - CONTINUITY_CORRECTION * inverse_size
    return math.erfc(excess / math.sqrt(2 * variance)) if excess > 0 else 1.0


def adjust_p_values(p_values: Sequence[float]) -> list[float]:
    """Apply Holm's correction, which controls the family-wise error rate."""
    adjusted, running_max = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = running_max = max(running_max, min((len(p_values) - rank) * p_values[index], 1))
    return adjusted
