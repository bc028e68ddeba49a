"""Weight quantization."""

import numpy as np

from wordsense.arrays.quantization import dequantize, quantize


def test_quantization_error_is_at_most_half_the_scale():
    values = np.random.default_rng(0).normal(size=(5, 7)).astype(np.float32)
    assert 0 < np.abs(dequantize("x", quantize("x", values, 0.25).__getitem__) - values).max() <= 0.125
