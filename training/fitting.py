"""Fit the weights of a softmax over named features, by L-BFGS."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from wordsense.arrays.ragged import Ragged
from wordsense.arrays.segments import softmax_segments

_L2_PENALTY = 1e-4  # on the weights of standardized features
_EPSILON = 1e-300


class Dataset(NamedTuple):
    """Examples, each of which is a choice among its own candidates."""

    is_correct: Ragged  # a row for each example, with a value for each candidate
    features: Mapping[str, np.ndarray]  # for each candidate
    loss_weight: float = 1  # of its mean loss, relative to the other datasets
    base_logits: np.ndarray | float = 0  # added to each candidate's weighted features


def fit_weights(datasets: Sequence[Dataset]) -> dict[str, float]:
    """Return the weight of each feature that minimizes the cross-entropy on `datasets`."""
    names = list(datasets[0].features)
    matrices = [np.stack([dataset.features[name] for name in names], axis=1).astype(float) for dataset in datasets]
    feature_std = np.concatenate(matrices).std(axis=0) + 1e-9

    def compute_loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total_loss, gradient = _L2_PENALTY * float(weights @ weights), 2 * _L2_PENALTY * weights
        for dataset, matrix in zip(datasets, matrices, strict=True):
            logits = dataset.base_logits + matrix @ (weights / feature_std)
            loss, logit_gradient = _compute_cross_entropy(dataset.is_correct, logits)
            total_loss += dataset.loss_weight * loss
            gradient += dataset.loss_weight * (logit_gradient @ matrix) / feature_std
        return total_loss, gradient

    result = minimize(compute_loss_and_gradient, np.zeros(len(names)), jac=True, method="L-BFGS-B")
    return dict(zip(names, (result.x / feature_std).round(4).tolist(), strict=True))


def make_binary_dataset(labels: np.ndarray, features: Mapping[str, np.ndarray]) -> Dataset:
    """Return a logistic regression on boolean `labels`, as a choice between two candidates."""
    is_correct = Ragged(np.stack([labels, ~labels], axis=1).ravel(), 2 * np.arange(len(labels) + 1))
    return Dataset(is_correct, {name: np.outer(values, [1, 0]).ravel() for name, values in features.items()})


def _compute_cross_entropy(is_correct: Ragged, logits: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the mean loss and its gradient for each logit. An example with no correct candidate adds nothing."""
    probabilities = softmax_segments(logits, is_correct.offsets) + _EPSILON
    correct_probabilities = probabilities * is_correct.values
    likelihoods = is_correct.with_values(correct_probabilities).sum_rows()
    row_likelihoods = likelihoods[is_correct.row_indices]
    posteriors = correct_probabilities / np.maximum(row_likelihoods, _EPSILON)
    gradient = np.where(row_likelihoods > 0, probabilities - posteriors, 0)
    return -np.log(likelihoods[likelihoods > 0]).sum() / len(is_correct), gradient / len(is_correct)
