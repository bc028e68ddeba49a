"""Fit the thresholds of the interval that `lesk usage` prints; writes data/usage.json."""

import json
from collections.abc import Sequence

import numpy as np

from training.corpus import make_argument_parser
from training.labeled_uses import TRAINED_METHODS, LabeledShare, list_development_shares
from wordsense.lesk.options import LEVELS
from wordsense.lesk.usage import THRESHOLDS_PATH
from wordsense.statistics import IntervalThresholds, compute_count_bounds

TARGET_COVERAGE = 0.95
SIZE_BANDS = ((1, 9), (10, 29), (30, np.inf))  # uses of the word; each band must reach the target coverage


def fit_thresholds(shares: Sequence[LabeledShare]) -> IntervalThresholds:
    """Return the thresholds with the smallest mean width among those that reach `TARGET_COVERAGE` in every band."""
    tail_counts = np.array([share.estimate.tail_counts for share in shares]).T
    top_counts, totals, gold_counts = np.array([(each.top_count, each.total, gold) for each, gold in shares]).T
    bands = [band for low, high in SIZE_BANDS if (band := (low <= totals) & (totals <= high)).any()]
    # The lower bound depends only on the confident threshold and the upper only on the plausible one.
    lows, highs = compute_count_bounds(tail_counts, tail_counts, top_counts, totals)
    widths = {}
    for plausible in range(51):
        for confident in range(50, 101):
            is_covered = (lows[confident] <= gold_counts) & (gold_counts <= highs[plausible])
            if all(is_covered[band].mean() >= TARGET_COVERAGE for band in bands):
                width = (highs[plausible] - lows[confident]) / totals
                widths[IntervalThresholds(plausible, confident)] = sum(width[band].mean() for band in bands)
    return min(widths, key=widths.__getitem__)


def main() -> None:
    data = make_argument_parser(__doc__).parse_args().data
    thresholds = {
        method: {level: fit_thresholds(list_development_shares(method, level, data))._asdict() for level in LEVELS}
        for method in TRAINED_METHODS
    }
    THRESHOLDS_PATH.write_text(json.dumps(thresholds, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
