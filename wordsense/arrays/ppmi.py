"""Positive pointwise mutual information (PPMI) of sparse counts."""

import numpy as np

from wordsense.arrays.sparse import SparseRows


def compute_context_probabilities(frequencies: np.ndarray, power: float) -> np.ndarray:
    """Return each context's probability. A `power` below 1 flattens them, so that rare contexts do not dominate."""
    smoothed = frequencies**power
    return (smoothed / max(smoothed.sum(), 1)).astype(np.float32)


def compute_positive_pmi(counts: SparseRows, context_probabilities: np.ndarray, smoothing: float) -> np.ndarray:
    """Return max(0, log((observed + smoothing) / (expected + smoothing))) for each entry of `counts`."""
    row_totals = counts.to_ragged(counts.values).sum_rows().astype(np.float32)
    expected = context_probabilities.take(counts.columns)
    expected *= np.repeat(row_totals, np.diff(counts.offsets))
    expected += smoothing
    ratios = counts.values.astype(np.float32)
    ratios += smoothing
    ratios /= expected
    return np.log(np.maximum(ratios, 1, out=ratios), out=ratios)
