"""The argument types that the Python API accepts, and `min_score`."""

import json
import logging

import numpy as np
import pandas as pd
import polars as pl
import pytest

from wordsense import WordsenseError
from wordsense.lesk import Query

LOAN = "The bank approved my loan"


def get_answered_words(results):
    return [[prediction.word for prediction in each if prediction.senses] for each in results]


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        (None, "the text is missing"),
        (float("nan"), "the text is missing"),
        (np.float32("nan"), "the text is missing"),
        (pd.NA, "the text is missing"),
        ((None, "bank"), "the text is missing"),
        ([None, "bank"], "the text is missing"),
        ((LOAN, ""), "the target is empty"),
        ((LOAN, float("nan")), "the target is empty"),
        ((LOAN, 1), "a target is a word"),
        ((LOAN, "bank", "nuon"), "pos must be one of"),
        (Query(LOAN, position=-1), "index must be"),
        (7, "not int"),
        (LOAN.encode(), "not bytes"),
        (["The", None], "a token is a string"),
        ([("The", "DT"), ("bank", "Substantiv")], "neither a Penn nor a Universal tag"),
        ("Der Hund ist nicht mit der Katze auf das Dach geklettert.", "not in English"),
    ],
)
def test_invalid_query_does_not_affect_rest_of_batch(classic, query, problem):
    before, [invalid], after = classic.predict_batch([("a dog", "dog"), query, ("a cat", "cat")])
    assert problem in invalid.problem
    assert get_answered_words([before, [invalid], after]) == [["dog"], [], ["cat"]]


def test_token_lists_are_sentences_and_rows_are_queries(classic):
    sentences = [["the", "dog"], ["the", "dog", "."], np.array(["a", "dog"]), ("it", "is", "only", "a", "dog")]
    tagged = [[("a", "DT"), ("dog", "NN")], (("a", "DET"), ("dog", "NOUN"))]
    rows = [["a cat or dog", "dog"], [["cat", "dog"], "dog"], (["cat", "dog"], "dog", np.nan), ("the dog", None)]
    assert get_answered_words(classic.predict_batch(sentences + tagged + rows)) == [["dog"]] * 10


@pytest.mark.parametrize("table", [{"text": [LOAN]}, pd.DataFrame({"text": [LOAN]}), pl.DataFrame({"text": [LOAN]})])
def test_table_argument_error_names_predict_table(classic, table):
    for call in classic.predict, classic.predict_batch, lambda table: classic.predict_batch([table]):
        with pytest.raises(WordsenseError, match=r"not a (dictionary|DataFrame); predict_table"):
            call(table)


def test_list_of_texts_is_not_read_as_tokens(classic):
    with pytest.raises(WordsenseError, match="use predict_batch"):
        classic.predict([LOAN, "We fished from the bank"])


def test_numpy_values_and_series_are_accepted(classic):
    expected = classic.predict(LOAN, "bank", k=2)
    for predictions in (
        classic.predict(np.str_(LOAN), np.str_("bank"), k=np.int64(2), min_score=np.float32(0)),
        classic.predict(LOAN, np.array(["bank"]), k=2),
        classic.predict(LOAN, index=np.int32(1), k=2),
        classic.predict_batch(np.array([[LOAN, "bank"]]), k=2)[0],
        classic.predict_batch(zip(pd.Series([LOAN]), pl.Series(["bank"]), strict=True), k=2)[0],
    ):
        assert json.dumps(predictions[0].row()) == json.dumps(expected[0].row())


@pytest.mark.parametrize(("tag", "pos"), [("NN", "n"), ("VB", "v"), ("NOUN", "n"), ("verb", "v")])
def test_given_tag_determines_pos(extended, tag, pos):
    assert extended.predict([("the", "DT"), ("bank", tag), ("closed", None)], "bank")[0].pos == pos


def test_all_targets_are_predicted_and_absent_ones_logged(classic, caplog):
    with caplog.at_level(logging.WARNING, "wordsense"):
        predictions = classic.predict("The planes took off from the bank", ["bank", "take", "plane", "Bank", "zebra"])
    assert [prediction.word for prediction in predictions] == ["planes", "took off", "bank"]
    assert caplog.messages == ["'zebra' is not in the text"]
    with pytest.raises(WordsenseError, match="'cat', 'zebra' are not in the text"):
        classic.predict(LOAN, ["cat", "zebra"])


def test_min_score_drops_low_scoring_words_and_senses(extended):
    unfiltered = extended.predict(LOAN, k=20)
    for min_score in sorted(sense.score for prediction in unfiltered for sense in prediction.senses[:2]):
        kept = [
            (prediction.word, [sense for sense in prediction.senses if sense.score >= min_score])
            for prediction in unfiltered
        ]
        answers = [
            (prediction.word, prediction.senses) for prediction in extended.predict(LOAN, k=20, min_score=min_score)
        ]
        assert answers == [(word, senses) for word, senses in kept if senses]


def test_requested_word_below_min_score_has_problem(extended):
    [prediction] = extended.predict("a bank", "bank", min_score=1)
    assert (prediction.senses, prediction.lemma, prediction.start) == ([], "bank", 2)
    assert "under the min-score of 1" in prediction.problem


@pytest.mark.parametrize("min_score", [-1, 80, float("nan"), "0.5"])
def test_invalid_min_score_is_rejected(extended, min_score):
    with pytest.raises(WordsenseError, match="min-score must be"):
        extended.predict(LOAN, min_score=min_score)
