"""Top-K metrics, intervals and the paired test."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordsense.arrays.ragged import Ragged
from wordsense.lesk.evaluation.metrics import (
    TargetResults,
    compute_accuracy_interval,
    compute_bootstrap_interval,
    compute_calibration_error,
    compute_paired_p_value,
)

SYNSETS = st.lists(st.integers(0, 5), unique=True, max_size=3)


@given(st.lists(st.tuples(SYNSETS, SYNSETS.filter(len)), min_size=1, max_size=9))
def test_metrics_match_handout_formulas_and_stay_in_range(targets):
    answers, gold = (Ragged.from_lists(side) for side in zip(*targets, strict=True))
    row = TargetResults.from_answers(answers, gold).summarize(
        np.arange(len(targets)), 3, gold.lengths, np.arange(len(targets))
    )
    pairs = [(len({*a} & {*g}) / 3, len({*a} & {*g}) / len(g)) for a, g in targets]
    assert row["f1"] == pytest.approx(np.mean([2 * p * r / (p + r) if p else 0 for p, r in pairs]))
    assert all(0 <= row[name] <= 1 for name in ("precision", "recall", "f1"))
    assert 0 <= row["ci_low"] <= row["accuracy"] <= row["ci_high"] <= 100


def test_interval_resamples_sentences_and_calibration_error_is_mean_gap():
    is_correct = np.arange(10_000) < 5000
    assert compute_bootstrap_interval(is_correct, np.arange(10_000)) == pytest.approx((49.02, 50.98), abs=0.1)
    assert compute_bootstrap_interval(is_correct, np.arange(10_000) // 100) == pytest.approx((40.2, 59.8), abs=1)
    assert compute_accuracy_interval(is_correct, np.arange(10_000)) == pytest.approx((49.02, 50.98), abs=0.1)
    assert compute_accuracy_interval(is_correct, np.arange(10_000) // 100) == pytest.approx((40.2, 59.8), abs=1)
    assert compute_calibration_error(np.array([0.95, 0.95, 0.25, 0.25]), np.array([1, 0, 0, 0])) == pytest.approx(0.35)


@pytest.mark.parametrize(
    ("is_correct", "sentences", "expected"),
    [([1, 1, 1], [0, 1, 2], (43.85, 100)), ([0, 0, 0], [0, 1, 2], (0, 56.15)), ([1, 0], [0, 0], (9.45, 90.55))],
)
def test_interval_on_few_targets_has_positive_width(is_correct, sentences, expected):
    assert compute_accuracy_interval(np.array(is_correct, bool), np.array(sentences)) == pytest.approx(
        expected, abs=0.01
    )


def test_paired_p_value_matches_sign_test():
    sentences, all_wrong = np.arange(10_000), np.zeros(10_000, bool)
    # 549 wins against 451: the sign test's z is 98 / sqrt(1000), so p is 0.002.
    wins, losses = sentences < 549, (sentences >= 549) & (sentences < 1000)
    for first, second in ((wins, losses), (losses, wins)):
        assert compute_paired_p_value(first, second, sentences) == pytest.approx(0.002, abs=0.001)
    assert compute_paired_p_value(wins, losses, sentences // 100) > 0.5  # whole sentences win or lose together
    assert compute_paired_p_value(all_wrong, all_wrong, sentences) == 1
    assert (
        compute_paired_p_value(np.ones(3, bool), np.zeros(3, bool), np.arange(3)) == 0.25
    )  # the sign test on three sentences
