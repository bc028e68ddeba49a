"""The synonym handout's functions, and the model compared with a reference implementation."""

import math
import re
from collections import Counter

import pytest
from helpers import FIXTURES
from hypothesis import given
from hypothesis import strategies as st

from wordsense import synonym
from wordsense.synonym.measures import compute_cosine

HANDOUT_TEXT = (
    "I am a sick man. I am a spiteful man. I am an unattractive man. I believe my liver is diseased. "
    "However, I know nothing at all about my disease, and do not know for certain what ails me."
)
CORPORA = st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=7), max_size=12)


def compute_reference_descriptors(sentences):
    words = {word for sentence in sentences for word in sentence}
    return {w: dict(Counter(o for s in sentences if w in s for o in set(s) - {w})) for w in words}


def test_descriptors_match_handout_examples(write):
    descriptors = synonym.build_semantic_descriptors_from_files([write(HANDOUT_TEXT)])
    assert descriptors["man"] == {"i": 3, "am": 3, "a": 2, "sick": 1, "spiteful": 1, "an": 1, "unattractive": 1}
    assert descriptors["liver"] == {"i": 1, "believe": 1, "my": 1, "is": 1, "diseased": 1}
    assert synonym.cosine_similarity(descriptors["man"], descriptors["liver"]) == pytest.approx(3 / math.sqrt(130))
    assert round(synonym.cosine_similarity({"a": 1, "b": 2, "c": 3}, {"b": 4, "c": 5, "d": 6}), 2) == 0.70
    assert (type(descriptors), type(descriptors["man"]), type(descriptors["man"]["i"])) == (dict, dict, int)


def test_empty_inputs_give_empty_descriptors_and_unknown_score():
    assert synonym.build_semantic_descriptors([[]]) == synonym.build_semantic_descriptors([]) == {}
    assert synonym.build_semantic_descriptors([["alone", "alone"]]) == {"alone": {}}
    assert synonym.cosine_similarity({}, {"a": 1}) == -1


def test_euclidean_measures_match_known_values():
    assert synonym.euclidean_similarity({"a": 3}, {"b": 4}) == -5
    assert synonym.euclidean_norm_similarity({"a": 3}, {"b": 4}) == pytest.approx(-math.sqrt(2))


def test_unknown_word_scores_minus_one_and_first_choice_wins_tie():
    descriptors = {"w": {"x": 9}, "far": {"y": 9}, "same": {"x": 1}, "also": {"x": 7}}
    assert synonym.most_similar_word("w", ["far", "same", "also"], descriptors, synonym.cosine_similarity) == "same"
    assert synonym.most_similar_word("w", ["same", "absent"], descriptors, synonym.euclidean_similarity) == "absent"
    assert synonym.most_similar_word("absent", ["far", "same"], descriptors, synonym.cosine_similarity) == "far"
    assert synonym.most_similar_word("w", ["same", "also"], descriptors, lambda u, v: sum(v.values())) == "also"


def test_run_similarity_test_returns_percentage_correct():
    descriptors = synonym.build_semantic_descriptors_from_files([FIXTURES / "corpus.txt"])
    assert synonym.run_similarity_test(FIXTURES / "questions.txt", descriptors, synonym.cosine_similarity) == 100.0
    assert synonym.run_similarity_test(FIXTURES / "questions.txt", descriptors, lambda u, v: 0) == 50.0


@given(st.integers(1, 10**6), st.integers(1, 10**6), st.integers(2, 10**4))
def test_rounding_preserves_exact_ties(x, y, scale):
    assert compute_cosine(x + y, 2, x * x + y * y) == compute_cosine(scale * (x + y), 2, scale**2 * (x * x + y * y))


@given(CORPORA)
def test_descriptors_match_reference_implementation(sentences):
    assert synonym.build_semantic_descriptors(sentences) == compute_reference_descriptors(sentences)


@given(CORPORA)
def test_model_scores_match_reference_implementation(tmp_path_factory, sentences):
    sentences = [["a", "b"], *sentences]
    (path := tmp_path_factory.getbasetemp() / "random.txt").write_text(". ".join(map(" ".join, sentences)))
    model, expected = synonym.build(path), compute_reference_descriptors(sentences)
    others = {word: row for word, row in expected.items() if row and word != "a"}
    measures = {
        "cosine": synonym.cosine_similarity,
        "euclidean": synonym.euclidean_similarity,
        "euclidean-norm": synonym.euclidean_norm_similarity,
    }
    for name, measure in measures.items():
        scores = {word: measure(expected["a"], row) for word, row in others.items()}
        assert {word: model.similarity("a", word, name) for word in others} == scores
        assert dict(model.neighbors("a", 99, name)) == scores
        assert model.neighbors("a", 1, name)[0][1] == max(scores.values())


def test_descriptors_keep_callers_tokenization(write):
    """A literal solution splits only at the handout's punctuation, and keeps the Gutenberg header."""
    path = write(
        "Title: header\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nI don't (quite) know--it’s odd, I know!"
    )
    text = re.sub(r"""[-,:;"']""", " ", path.read_text("utf-8").lower())
    sentences = [sentence.split() for sentence in re.split("[.!?]", text)]
    descriptors = synonym.build_semantic_descriptors(sentences)
    assert descriptors == compute_reference_descriptors(sentences)
    assert {"header", "(quite)", "it’s"} <= descriptors.keys() - synonym.build_semantic_descriptors_from_files(
        [path]
    ).keys()
