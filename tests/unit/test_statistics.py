"""The statistics of `lesk usage`, on synthetic counts."""

import random

import pytest
from scipy.stats import binomtest

from training.labeled_uses import LabeledShare
from training.usage import fit_thresholds
from wordsense.report import compute_wilson_interval
from wordsense.statistics import (
    IntervalThresholds,
    SenseCounter,
    adjust_p_values,
    compute_calibrated_interval,
    compute_p_value,
    compute_sampling_interval,
)

THRESHOLDS = IntervalThresholds(plausible=10, confident=90)


def estimate_share(probabilities, uses_per_passage=1):
    """Return the estimate for sense `a` of a word with two senses, from its probability in each use."""
    counter = SenseCounter()
    for index, probability in enumerate(probabilities):
        top_sense = "a" if probability > 0.5 else "b"
        counter.add_use(index // uses_per_passage, top_sense, [("a", probability), ("b", 1 - probability)])
    return counter.estimate_share("a")


def test_calibrated_interval_spans_confident_to_plausible_uses():
    estimate = estimate_share([0.95] * 3 + [0.7] * 2 + [0.2] * 3 + [0.01] * 2)
    assert estimate.share == 0.5
    assert compute_calibrated_interval(estimate, THRESHOLDS) == (0.3, 0.8)


def test_calibrated_interval_does_not_shrink_with_more_uses():
    """3,000 confident uses less 5%; 8,000 plausible uses plus 2% of the other 2,000."""
    estimate = estimate_share(([0.95] * 3 + [0.7] * 2 + [0.2] * 3 + [0.01] * 2) * 1000)
    assert compute_calibrated_interval(estimate, THRESHOLDS) == (0.285, 0.804)


@pytest.mark.parametrize(("probability", "expected"), [(1, (0.95, 1)), (0, (0, 0.02))])
def test_calibrated_interval_allows_for_confident_errors(probability, expected):
    assert compute_calibrated_interval(estimate_share([probability] * 1000), THRESHOLDS) == expected


def test_calibrated_interval_contains_share_of_improbable_top_sense():
    counter = SenseCounter()
    counter.add_use(0, 0, [(sense, 0.05) for sense in range(20)])
    assert compute_calibrated_interval(counter.estimate_share(0), THRESHOLDS) == (0, 1)


def test_fitted_thresholds_give_the_narrowest_interval_that_covers():
    """Annotators always agree at 0.95 and 0.05, but go either way at 0.75 and 0.25."""
    labels = [(0.95, 1), (0.75, 1), (0.75, 0), (0.25, 1), (0.25, 0), (0.05, 0)]
    plausible, confident = fit_thresholds([LabeledShare(estimate_share([value]), gold) for value, gold in labels])
    assert 5 < plausible <= 25 and 75 < confident <= 95


def test_probabilities_are_normalized_over_senses():
    counter = SenseCounter()
    counter.add_use(0, "a", [("a", 0.03), ("b", 0.01)])
    counter.add_use(1, "a", [])
    assert counter.estimate_share("a").mean_probability == pytest.approx((0.75 + 1) / 2)


def test_merging_blocks_preserves_sums():
    estimate = estimate_share([0.9, 0.1, 0.1, 0.1] * 1000)
    assert (estimate.total, estimate.share, estimate.effective_size) == (4000, 0.25, 4000)
    assert estimate.weighted_mean == pytest.approx(0.3)


@pytest.mark.parametrize(("count", "total"), [(0, 7), (25, 100), (9, 9)])
def test_wilson_interval_matches_scipy(count, total):
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    assert compute_wilson_interval(count, total) == pytest.approx((100 * low, 100 * high), abs=1e-5)


def test_sampling_interval_is_wilson_interval_for_independent_uses():
    assert compute_sampling_interval(estimate_share([0, 0, 0, 1] * 25)) == pytest.approx((0.1755, 0.3430), abs=1e-4)


def test_sampling_interval_widens_for_clustered_uses():
    """Four passages with one sense each have a variance of 1/12, as three independent uses would."""
    estimate = estimate_share([1] * 50 + [0] * 50, uses_per_passage=25)
    assert compute_sampling_interval(estimate) == pytest.approx((0.1253, 0.8747), abs=1e-4)


def test_p_value_is_symmetric_and_one_for_equal_samples():
    """z = (0.2 - 0.1 / 50) / sqrt(0.24 * 200 / 199 / 50) = 2.851."""
    first, second = estimate_share([1, 0, 0, 1, 0, 0, 1, 0, 0, 0] * 10), estimate_share([1, 0] * 50)
    assert compute_p_value(first, second) == compute_p_value(second, first) == pytest.approx(0.0044, abs=1e-4)
    assert compute_p_value(first, first) == 1


def test_small_shift_in_probability_is_not_significant():
    """The shares are 100% and 0%, but a slight bias in the model would explain that."""
    assert compute_p_value(estimate_share([0.51] * 5000), estimate_share([0.49] * 5000)) == 1


def test_shift_in_probability_without_a_difference_in_counts_is_not_significant():
    assert compute_p_value(estimate_share([0.05] * 100), estimate_share([0.4] * 99 + [0.6])) > 0.3


def test_false_positive_rate_is_controlled_for_clustered_uses():
    """Uses come in runs of five. A test that assumed independence would reject about one time in three."""
    generator = random.Random(1)

    def draw_sample():
        return estimate_share([value for _ in range(24) for value in [generator.randrange(2)] * 5], 5)

    assert sum(compute_p_value(draw_sample(), draw_sample()) < 0.05 for _ in range(400)) <= 28


def test_holm_adjustment():
    assert adjust_p_values([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
