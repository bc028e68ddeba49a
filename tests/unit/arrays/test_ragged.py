"""Ragged arrays and their helpers."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wordsense.arrays.ragged import (
    Ragged,
    batch_by_cost,
    compute_paired_dots,
    concatenate_ranges,
    find_run_starts,
    renumber_ids,
    split_by_cost,
)

ROWS = st.lists(st.lists(st.integers(0, 9), max_size=6), max_size=8)


def to_lists(ragged):
    return [ragged[i].tolist() for i in range(len(ragged))]


def test_array_helpers_match_worked_examples():
    assert concatenate_ranges(np.array([5, 9, 0]), np.array([2, 0, 3])).tolist() == [5, 6, 0, 1, 2]
    assert find_run_starts(np.array([4, 4, 4, 7]), np.array([1, 1, 2, 2])).tolist() == [0, 2, 3]
    assert [part.tolist() for part in renumber_ids(np.array([9, 4, 9]))] == [[4, 9], [1, 0, 1]]
    assert list(split_by_cost(np.array([3, 3, 9, 1, 1]), 5)) == [(0, 2), (2, 3), (3, 5)]
    assert list(batch_by_cost("abcde", lambda _: 1, 2)) == [["a", "b"], ["c", "d"], ["e"]]
    table = np.array([[1, 2], [3, 4]], np.float32)
    assert compute_paired_dots(table, np.array([0, 1]), table, np.array([1, 1])).tolist() == [11, 25]


@given(ROWS, st.integers(1, 7))
def test_ragged_operations_match_lists(rows, k):
    ragged = Ragged.from_lists(rows)
    assert to_lists(ragged.unique_rows()) == [sorted(set(row)) for row in rows]
    assert ragged.sum_rows().tolist() == [sum(row) for row in rows]
    assert ragged.get_first_values().tolist() == [row[0] if row else 0 for row in rows]
    assert ragged.sum_vectors(np.arange(10.0)[:, None])[:, 0].tolist() == [sum(row) for row in rows]
    assert to_lists(ragged.filter_values(ragged.values > 4)) == [[x for x in row if x > 4] for row in rows]
    assert to_lists(ragged.take(np.arange(len(rows))[::-1])) == rows[::-1]
    assert to_lists(ragged.concatenate_rows(Ragged.from_lists(rows[::-1]))) == [
        a + b for a, b in zip(rows, rows[::-1], strict=True)
    ]
    best = [
        [position - start for position in top]
        for top, start in zip(to_lists(ragged.find_top_k(k)), ragged.offsets, strict=False)
    ]
    assert best == [sorted(range(len(row)), key=lambda i: -row[i])[:k] for row in rows]
