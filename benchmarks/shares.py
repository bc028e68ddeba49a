"""Measure `lesk usage` against annotators' labels: the interval's coverage, and the two-corpus test's error rates.

python -m benchmarks.shares DATA [--method NAME]... [--corpus NAME]... [--level supersense]
"""

import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from statistics import fmean

from scipy.stats import fisher_exact

from benchmarks.harness import print_table
from training.corpus import make_argument_parser
from training.labeled_uses import (
    CORPORA,
    TRAINED_METHODS,
    LabeledShare,
    Observation,
    count_observations,
    list_development_shares,
    list_shares,
    load_observations,
)
from wordsense.lesk.options import LEVELS
from wordsense.lesk.usage import SIGNIFICANCE_LEVEL, load_thresholds
from wordsense.statistics import compute_calibrated_interval, compute_p_value

MIN_USE_COUNTS = (1, 10, 30)
MIN_SAMPLE_SIZE = 10  # uses on each side of a comparison
SPLIT_COUNT = 10  # random splits of each word's uses
MIN_GOLD_DIFFERENCE, MAX_GOLD_P_VALUE = 0.25, 0.01  # the differences that the test should detect

type Words = dict[str, list[Observation]]
type SamplePair = tuple[list[Observation], list[Observation]]


def compute_coverage(shares: Sequence[LabeledShare], method: str, level: str) -> tuple[float, float]:
    """Return the proportion of intervals that contain the annotators' share, and their mean width."""
    thresholds = load_thresholds(method, level)
    assert thresholds, f"{method} has no fitted thresholds"
    is_covered, widths = [], []
    for estimate, gold_count in shares:
        low, high = compute_calibrated_interval(estimate, thresholds)
        is_covered.append(low <= gold_count / estimate.total <= high)
        widths.append(high - low)
    return fmean(is_covered), fmean(widths)


def format_coverage(shares: Sequence[LabeledShare], method: str, level: str) -> str:
    if not shares:
        return "-"
    coverage, mean_width = compute_coverage(shares, method, level)
    return f"{coverage:.1%}, {100 * mean_width:.1f} ({len(shares):,})"


def measure_coverage(method: str, corpus: str, level: str, data: Path) -> list[str]:
    if corpus == "development":
        shares = list_development_shares(method, level, data)
    else:
        shares = list_shares(load_observations(method, corpus, level, data), per_group=False)
    bands = ([share for share in shares if share.estimate.total >= minimum] for minimum in MIN_USE_COUNTS)
    return [method, corpus, *(format_coverage(band, method, level) for band in bands)]


def split_randomly(words: Words, get_unit: Callable[[Observation], Hashable]) -> Iterator[SamplePair]:
    """Assign each unit (a passage or a group) to either side with equal probability."""
    generator = random.Random(0)
    for observations in words.values():
        for _ in range(SPLIT_COUNT if len(observations) >= 2 * MIN_SAMPLE_SIZE else 0):
            is_first = {unit: generator.random() < 0.5 for unit in dict.fromkeys(map(get_unit, observations))}
            first = [each for each in observations if is_first[get_unit(each)]]
            yield first, [each for each in observations if not is_first[get_unit(each)]]


def match_gold_counts(pairs: Iterable[SamplePair]) -> Iterator[SamplePair]:
    """Subsample both sides so that the annotators' counts of every sense are equal."""
    generator = random.Random(0)

    def subsample(observations: list[Observation], counts: Counter[str]) -> list[Observation]:
        indices = []
        for sense, count in counts.items():
            indices += generator.sample([i for i, each in enumerate(observations) if each.gold == sense], count)
        return [observations[index] for index in sorted(indices)]

    for first, second in pairs:
        counts = Counter(each.gold for each in first) & Counter(each.gold for each in second)
        yield subsample(first, counts), subsample(second, counts)


def has_gold_difference(pair: SamplePair, sense: str) -> bool:
    counts = [(count := sum(each.gold == sense for each in side), len(side) - count) for side in pair]
    difference = counts[0][0] / len(pair[0]) - counts[1][0] / len(pair[1])
    return abs(difference) >= MIN_GOLD_DIFFERENCE and fisher_exact(counts).pvalue < MAX_GOLD_P_VALUE


def format_rejection_rate(pairs: Iterable[SamplePair], only_gold_differences: bool = False) -> str:
    """Return the proportion of senses that the test calls different, before Holm's correction, and their number."""
    is_rejected = []
    for pair in pairs:
        if min(map(len, pair)) >= MIN_SAMPLE_SIZE:
            first, second = map(count_observations, pair)
            for sense in first.counts | second.counts:
                if not only_gold_differences or has_gold_difference(pair, sense):
                    p_value = compute_p_value(first.estimate_share(sense), second.estimate_share(sense))
                    is_rejected.append(p_value < SIGNIFICANCE_LEVEL)
    return f"{fmean(is_rejected):.1%} ({len(is_rejected):,})"


def measure_test(method: str, level: str, data: Path) -> list[str]:
    semcor, definitions = (load_observations(method, corpus, level, data) for corpus in ("semcor", "definitions"))
    by_document = list(split_randomly(semcor, attrgetter("group")))
    by_domain = list(split_randomly(definitions, attrgetter("group")))
    by_domain += [(semcor[word], definitions[word]) for word in semcor if word in definitions]
    return [
        method,
        format_rejection_rate(split_randomly(semcor, attrgetter("passage"))),
        format_rejection_rate(by_document),
        format_rejection_rate(match_gold_counts(by_domain)),
        format_rejection_rate(by_document + by_domain, only_gold_differences=True),
    ]


def main() -> None:
    parser = make_argument_parser(__doc__)
    parser.add_argument("--method", action="append", choices=TRAINED_METHODS, help="default: all")
    parser.add_argument("--corpus", action="append", choices=["development", *CORPORA], help="default: ALL")
    parser.add_argument("--level", choices=LEVELS, default="sense")
    options = parser.parse_args()
    methods, level, data = options.method or TRAINED_METHODS, options.level, options.data
    print("Coverage, mean width in points (rows), by the word's number of uses")
    print_table(
        ["Method", "Corpus", *(f"{minimum} or more" for minimum in MIN_USE_COUNTS)],
        (measure_coverage(method, corpus, level, data) for corpus in options.corpus or ["ALL"] for method in methods),
    )
    print("\nFalse positive rate in three kinds of split, and power (comparisons)")
    print_table(
        ["Method", "Random passages", "Random documents", "Domains with equal shares", "Power"],
        (measure_test(method, level, data) for method in methods),
    )


if __name__ == "__main__":
    main()
