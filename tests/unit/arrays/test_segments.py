"""Reductions over segments."""

import numpy as np
import pytest

from wordsense.arrays.segments import max_segments, softmax_rows, softmax_segments


def test_softmax_normalizes_each_segment():
    logits = np.log([1, 3, 7, 1, 1, 2])
    assert softmax_segments(logits, np.array([0, 2, 2, 3, 6])) == pytest.approx([1 / 4, 3 / 4, 1, 1 / 4, 1 / 4, 1 / 2])
    assert logits[1] == pytest.approx(np.log(3))  # the input is not modified


def test_softmax_neither_overflows_nor_underflows():
    logits = np.array([[1000, 1000 + np.log(3)], [-1000, -1000]])
    assert softmax_rows(logits) == pytest.approx(np.array([[1 / 4, 3 / 4], [1 / 2, 1 / 2]]))


def test_maximum_may_be_negative_and_is_zero_for_empty_segment():
    assert max_segments(np.array([-3, -2, 5, 9, 4], np.float32), np.array([0, 2, 2, 5])).tolist() == [-2, 0, 9]
