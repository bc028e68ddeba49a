"""Operations on rows of dense vectors."""

import numpy as np

_MANTISSA_BITS = 23  # of float32


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale to unit length along the last axis. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors, keepdims=True)), 1e-20)


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2


def round_to_bits(values: np.ndarray, bits: int, axis: int | None = -1) -> np.ndarray:
    """Round float32 `values` to a fixed-point grid with `bits` bits for the largest magnitude along `axis`.

    Sums of such products are exact, so BLAS gives a row the same result in any batch and on any number of threads.
    """
    _, exponent = np.frexp(np.maximum.reduce(np.abs(values), axis, keepdims=True))
    offset = np.ldexp(np.float32(1.5 * 2 ** (_MANTISSA_BITS - bits)), exponent)  # adding it drops the lower bits
    rounded = values + offset
    rounded -= offset
    return rounded
