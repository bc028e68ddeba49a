"""Fitting the weights of the log-linear model."""

import numpy as np
import pytest

from training.fitting import Dataset, fit_weights, make_binary_dataset
from training.modern import read_homographs, read_literal_examples
from training.weights import FIXED_WEIGHTS, make_phrase_dataset, make_pos_dataset, make_sense_dataset
from wordsense.arrays.ragged import Ragged


def test_fitted_weight_is_the_log_odds_of_the_feature():
    """The candidate with the feature is correct in three of four examples."""
    is_correct = Ragged(np.array([1, 0, 1, 0, 1, 0, 0, 1], bool), np.arange(0, 9, 2))
    weights = fit_weights([Dataset(is_correct, {"marked": np.array([1, 0] * 4)})])
    assert weights == {"marked": pytest.approx(np.log(3), abs=0.01)}


def test_fitted_bias_is_the_log_odds_of_a_positive_label():
    weights = fit_weights([make_binary_dataset(np.array([False, False, False, True]), {"bias": np.ones(4)})])
    assert weights == {"bias": pytest.approx(-np.log(3), abs=0.01)}


def test_datasets_have_the_features_of_the_shipped_weights(extended):
    scorer, inventory, documents = extended.pipeline.scorer, extended.inventory, read_homographs()
    senses = fit_weights([make_sense_dataset(scorer, documents, inventory, 1, is_semcor=True)])
    support = fit_weights([make_pos_dataset(scorer, documents, scorer.weights["tags"], inventory)])
    phrases = make_phrase_dataset(scorer, [read_literal_examples()], inventory)
    assert senses["mlp"] > 5
    names = {"senses": {*senses, *FIXED_WEIGHTS}, "support": set(support), "phrases": set(phrases.features)}
    assert names == {part: set(scorer.weights[part]) for part in names}
