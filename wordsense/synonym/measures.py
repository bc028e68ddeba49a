"""The three similarity measures, each computed from the dot products u·v, u·u and v·v.

Counts are passed as Python integers, whose quotient is correctly rounded. Pairs that tie in exact arithmetic therefore
also tie here.
"""

import math
from collections.abc import Callable, Sequence

Measure = Callable[[float, float, float], float]


def compute_cosine(uv: float, uu: float, vv: float) -> float:
    return math.copysign(math.sqrt(min(uv * uv / (uu * vv), 1.0)), uv)


def compute_euclidean(uv: float, uu: float, vv: float) -> float:
    """Return the negated Euclidean distance."""
    return 0.0 - math.sqrt(max(uu + vv - 2 * uv, 0))


def compute_normalized_euclidean(uv: float, uu: float, vv: float) -> float:
    """Return the negated Euclidean distance between the vectors scaled to unit length."""
    return compute_euclidean(compute_cosine(uv, uu, vv), 1, 1)


MEASURES: dict[str, Measure] = {
    "cosine": compute_cosine,
    "euclidean": compute_euclidean,
    "euclidean-norm": compute_normalized_euclidean,
}


def find_best_index(scores: Sequence[float | None]) -> int:
    """Return the index of the highest score. The first wins a tie, and None ranks last."""
    comparable = [-math.inf if score is None else score for score in scores]
    return comparable.index(max(comparable))
