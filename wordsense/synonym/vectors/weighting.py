"""Turn co-occurrence counts into vectors: the handout's descriptors, or smoothed PPMI over three views.

A view is a weighted set of context positions: the two preceding words, the two following words, or the whole window.
"""

import numpy as np

from wordsense.arrays.ppmi import compute_positive_pmi
from wordsense.arrays.sparse import SparseRows
from wordsense.synonym.options import SENTENCE_WINDOW, Settings
from wordsense.synonym.vectors.pair_keys import Window, create_window

WEIGHT_SCALE = 100  # the integer weight of one full co-occurrence in a PPMI window
SMOOTHING = 0.2  # added to the observed and the expected count, so that rare pairs do not dominate
CONTEXT_POWER = 0.9  # flattens the context distribution, for the same reason
SELF_WEIGHT = 0.25  # a word is a feature of itself, so that words which co-occur are similar
VIEW_PROPORTIONS = (1 / 6, 1 / 6, 2 / 3)  # each view's contribution to the cosine
NEAR_WINDOW = 2  # the size of the first two views
FULL_WINDOW_WEIGHT = 0.6  # of an adjacent word in the last view; it decays with the square root of the distance
MAX_FEATURES = 2000  # per view and word
_MIN_FEATURE_VALUE = 1e-6


def select_window(settings: Settings) -> Window | None:
    """Return the context positions for `settings`, or None if the window is the sentence."""
    if settings.window == SENTENCE_WINDOW:
        return None
    size = int(settings.window)
    distances = range(-size, size + 1)
    if settings.method == "counts":
        return create_window({distance: 1 for distance in distances if distance})
    near_distances = range(1, min(size, NEAR_WINDOW) + 1)
    return create_window(
        {-distance: WEIGHT_SCALE // distance for distance in near_distances},
        {distance: WEIGHT_SCALE // distance for distance in near_distances},
        # Distance 0 has the minimum weight, which reserves the entry for SELF_WEIGHT.
        {d: round(FULL_WINDOW_WEIGHT * WEIGHT_SCALE / abs(d) ** 0.5) if d else 1 for d in distances},
    )


def drop_self_counts(counts: SparseRows, word_ids: np.ndarray) -> SparseRows:
    """Return the handout's descriptors, in which a word is not its own context."""
    return counts.filter_entries(counts.columns != np.repeat(word_ids.astype(np.int32), np.diff(counts.offsets)))


def compute_ppmi_vectors(
    counts: SparseRows, word_ids: np.ndarray, context_probabilities: np.ndarray, window: Window | None
) -> SparseRows:
    """Weight and prune each view, scale it to its proportion of unit length, and concatenate each word's views."""
    view_count = window.view_count if window else 1
    values = compute_positive_pmi(counts, context_probabilities, SMOOTHING * (WEIGHT_SCALE if window else 1))
    self_entries = _find_self_entries(counts, word_ids, view_count)
    values[self_entries] = 0
    thresholds = np.repeat(_compute_pruning_thresholds(values, counts.offsets), np.diff(counts.offsets))
    values[self_entries] = np.inf  # survives pruning, and marks the entries afterwards
    pruned = SparseRows(counts.offsets, counts.columns, values).filter_entries(values >= thresholds)

    self_entries = np.flatnonzero(np.isinf(pruned.values))
    pruned.values[self_entries] = 0
    norms = np.sqrt(pruned.to_ragged(pruned.values**2).sum_rows())
    self_rows = np.searchsorted(pruned.offsets, self_entries, "right") - 1
    pruned.values[self_entries] = SELF_WEIGHT * norms[self_rows]
    norms[self_rows] *= np.hypot(1, SELF_WEIGHT)

    lengths = np.diff(pruned.offsets)
    proportions = np.tile(VIEW_PROPORTIONS if window else [1], len(word_ids))
    scales = (np.sqrt(proportions) / np.maximum(norms, 1e-20)).astype(np.float32)
    column_offsets = (np.arange(len(pruned)) % view_count * len(context_probabilities)).astype(np.int32)
    return SparseRows(
        pruned.offsets[::view_count],
        pruned.columns + np.repeat(column_offsets, lengths),
        (pruned.values * np.repeat(scales, lengths)).astype(np.float16),
    )


def _find_self_entries(counts: SparseRows, word_ids: np.ndarray, view_count: int) -> np.ndarray:
    """Return the indices of the entries where a word is its own context in its last view."""
    self_columns = np.full((len(word_ids), view_count), -1, np.int32)
    self_columns[:, -1] = word_ids
    return np.flatnonzero(counts.columns == np.repeat(self_columns.ravel(), np.diff(counts.offsets)))


def _compute_pruning_thresholds(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return, for each row, the smallest value that is positive and among its MAX_FEATURES largest."""
    thresholds = np.zeros(len(offsets) - 1, np.float32)
    for row in np.flatnonzero(np.diff(offsets) > MAX_FEATURES).tolist():
        thresholds[row] = np.partition(values[offsets[row] : offsets[row + 1]], -MAX_FEATURES)[-MAX_FEATURES]
    return np.maximum(thresholds, _MIN_FEATURE_VALUE)
