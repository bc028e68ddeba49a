"""Fit a linear model over hashed features, by AdaGrad."""

from typing import NamedTuple

import numpy as np

BATCH_SIZE = 512  # examples


class HashedExamples(NamedTuple):
    features: np.ndarray  # [example, template]: a row of the weights, or -1 for a feature that the example lacks
    probabilities: np.ndarray  # [example, class]: the gold distribution
    loss_weights: np.ndarray  # for each example


def fit_hashed(
    examples: HashedExamples, hash_bits: int, epochs: int, learning_rate: float, dropout: float
) -> np.ndarray:
    """Return the [row, class] weights of a softmax. `dropout` is the probability that a step omits a feature."""
    features, probabilities, loss_weights = examples
    rng, class_count = np.random.default_rng(0), probabilities.shape[1]
    weights = np.zeros((2**hash_bits, class_count), np.float32)
    squared_gradients = np.full(len(weights), 0.1, np.float32)
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(len(features)), max(len(features) // BATCH_SIZE, 1)):
            rows = features[batch].astype(np.intp)
            mask = ((rng.random(rows.shape, np.float32) > dropout) & (rows >= 0)) / np.float32(1 - dropout)
            odds = np.exp(np.einsum("nf,nft->nt", mask, weights[rows]))
            errors = (odds / odds.sum(axis=1, keepdims=True) - probabilities[batch]) * loss_weights[batch, None]
            np.add.at(squared_gradients, rows.ravel(), (mask * (errors**2).sum(axis=1, keepdims=True)).ravel())
            step_sizes = learning_rate * mask / np.sqrt(squared_gradients[rows])
            for column in range(class_count):
                np.subtract.at(weights[:, column], rows.ravel(), (step_sizes * errors[:, column, None]).ravel())
    return weights


def quantize_int8(weights: np.ndarray, scale: float) -> np.ndarray:
    return np.clip(np.round(weights * scale), -127, 127).astype(np.int8)
