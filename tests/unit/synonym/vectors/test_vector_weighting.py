"""Counts, PPMI and SVD vectors."""

import math
from collections import Counter

import numpy as np
import pytest
from helpers import FIXTURES

from wordsense import synonym
from wordsense.synonym.vectors import weighting

CORPUS = FIXTURES / "corpus.txt"


def get_vector(model, word):
    return model.vectors.get_vector(*model.find_word_ids(word))


def test_window_stops_at_sentence_boundary(write):
    model = synonym.build(write("a b c b d. e b"), window=1)
    assert dict(zip(model.words, get_vector(model, "b").tolist(), strict=True)) == {
        "a": 1,
        "b": 0,
        "c": 2,
        "d": 1,
        "e": 1,
    }


def test_ppmi_matches_its_documented_formula(write):
    sentences = np.random.default_rng(0).choice(list("abcdefgh"), (30, 6), p=np.arange(1, 9) / 36).tolist()
    model = synonym.build(write(". ".join(map(" ".join, sentences))), method="ppmi", window=3, lemmatize=False)
    probabilities = model.vocabulary.counts**0.9 / (model.vocabulary.counts**0.9).sum()
    wide = {d: round(0.6 / abs(d) ** 0.5, 2) if d else 0.01 for d in range(-3, 4)}
    expected = []
    for window, fraction in (({-1: 1, -2: 0.5}, 1 / 6), ({1: 1, 2: 0.5}, 1 / 6), (wide, 2 / 3)):
        counts = Counter()
        for s in sentences:
            for i, d in ((i, d) for i in range(6) for d in window if s[i] == "c" and 0 <= i + d < 6):
                counts[s[i + d]] += window[d]
        seen = np.array([counts[word] for word in model.words])
        view = np.maximum(np.log((seen + 0.2) / (seen.sum() * probabilities + 0.2)), 0)
        if window is wide:
            view[model.words.index("c")] = 0
            view[model.words.index("c")] = 0.25 * np.linalg.norm(view)
        expected += list(view / np.linalg.norm(view) * math.sqrt(fraction))
    assert get_vector(model, "c") == pytest.approx(expected, abs=1e-3)


def test_ppmi_keeps_largest_features_of_each_view(monkeypatch):
    options = {"method": "ppmi", "window": "sentence", "min_count": 1}
    full = get_vector(synonym.build(CORPUS, **options), "cat")
    monkeypatch.setattr(weighting, "MAX_FEATURES", 3)
    pruned = get_vector(synonym.build(CORPUS, **options), "cat")
    assert 3 < np.count_nonzero(pruned) < np.count_nonzero(full)
    assert set(np.argsort(-full)[:3]) <= set(np.flatnonzero(pruned))


def test_svd_preserves_cosines_at_full_rank_and_projects_rare_words(monkeypatch):
    monkeypatch.setattr("wordsense.synonym.vectors.stores.SINGULAR_VALUE_POWER", 1)
    sparse, dense = (synonym.build(CORPUS, method=method) for method in ("ppmi", "svd"))
    assert dense.similarity("cat", "kitten") == pytest.approx(sparse.similarity("cat", "kitten"), abs=1e-3)
    monkeypatch.setattr("wordsense.synonym.vectors.stores.SVD_VOCABULARY_SIZE", 16)
    assert synonym.build(CORPUS, method="svd", dim=12).ask("truck", ["milk", "car"]) == "car"


def test_phrase_vector_is_sum_of_word_vectors(write):
    report = synonym.test(write('cat "warm kitten" road-car "warm kitten"'), corpus=CORPUS, details=True)
    model = synonym.build(CORPUS)
    cat, phrase = get_vector(model, "cat"), get_vector(model, "warm") + get_vector(model, "kitten")
    expected = cat @ phrase / np.linalg.norm(cat) / np.linalg.norm(phrase)
    assert report.results[0]["details"][0]["scores"]["warm kitten"] == pytest.approx(expected)
    assert "sum of their words" in report.notes[0]
