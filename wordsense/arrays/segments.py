"""Reductions over segments of a flat array. A segment's result is independent of the rest of its batch."""

import cython
import numpy as np

if cython.compiled:
    from cython.cimports.libc.math import exp  # ty: ignore[import-not-found]
else:
    from math import exp


def softmax_segments(logits: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the float64 softmax of each segment `logits[offsets[i]:offsets[i + 1]]`."""
    probabilities = logits.astype(np.float64)
    values: cython.double[::1] = probabilities.data
    bounds: cython.const[cython.longlong][::1] = offsets.data
    segment: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for segment in range(len(bounds) - 1):
        start: cython.Py_ssize_t = bounds[segment]
        stop: cython.Py_ssize_t = bounds[segment + 1]
        maximum: float = -1e300
        total: float = 0
        for index in range(start, stop):
            maximum = max(maximum, values[index])
        for index in range(start, stop):
            values[index] = exp(values[index] - maximum)
            total += values[index]
        for index in range(start, stop):
            values[index] /= total
    return probabilities


def softmax_rows(logits: np.ndarray) -> np.ndarray:
    """Return the float64 softmax of each row of a matrix."""
    return softmax_segments(logits.ravel(), np.arange(0, logits.size + 1, logits.shape[1])).reshape(logits.shape)


def max_segments(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Return the maximum of each segment of float32 `values`, or 0 for an empty segment."""
    maxima = np.zeros(len(offsets) - 1, np.float32)
    output: cython.float[::1] = maxima.data
    inputs: cython.const[cython.float][::1] = values.data
    bounds: cython.const[cython.longlong][::1] = offsets.data
    segment: cython.Py_ssize_t
    index: cython.Py_ssize_t
    for segment in range(len(output)):
        for index in range(bounds[segment], bounds[segment + 1]):
            if index == bounds[segment] or inputs[index] > output[segment]:
                output[segment] = inputs[index]
    return maxima
