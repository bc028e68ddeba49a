"""The classic method on a wordnet of five synsets, with scores worked out on paper."""

import math
import tarfile
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordsense import InputError, WordsenseError, lesk
from wordsense.lesk import Lesk
from wordsense.lesk.scorers.classic import SIMILARITIES
from wordsense.text.document import Sentence

NOUNS = """  1 WordNet 9.9 Copyright made up
00000001 17 n 01 bank 0 000 | land beside a river
00000002 14 n 02 bank 0 lender 0 000 | a firm that keeps money; "money in the bank"
00000003 06 n 01 bank 0 000 | a row
00000004 17 n 01 river 0 000 | water
"""
SENSES = """bank%1:17:00:: 00000001 1 9
bank%1:14:00:: 00000002 2 5
bank%1:06:00:: 00000003 3 0
lender%1:14:00:: 00000002 1 0
river%1:17:00:: 00000004 1 3
keep%2:40:00:: 00000001 1 7
"""
TEXT = "The Banks kept my money ."
MONEY, LAND, ROW = "bank%1:14:00::", "bank%1:17:00::", "bank%1:06:00::"


@pytest.fixture
def tiny_wordnet(write, tmp_path):
    files = {f"data.{part}": "" for part in ("adj", "adv")} | {f"{part}.exc": "" for part in ("noun", "adj", "adv")}
    files |= {"data.noun": NOUNS, "data.verb": "00000001 40 v 01 keep 0 000 01 + 08 00 | hold\n"}
    for name, content in (files | {"verb.exc": "kept keep\n", "index.sense": SENSES}).items():
        write(content, f"dict/{name}")
    return tmp_path / "dict"


def predict_scores(wordnet, text=TEXT, **options):
    [prediction] = Lesk("classic", wordnet=wordnet, **options).predict(text, "bank", k=3)
    return [(sense.key, sense.score) for sense in prediction.senses]


@pytest.mark.parametrize(
    ("options", "expected_score"),
    [
        ({}, 3 / 4),  # {bank keep money} against {firm keep money bank}
        ({"similarity": "cosine"}, 3 / math.sqrt(3 * 4)),
        ({"similarity": "overlap"}, 3),
        (
            {"context": "ALL_WORDS"},
            4 / 12,
        ),  # {the bank keep my money .} against {a firm that keep money ; " in the bank}
        ({"context": "pos"}, 3 / 4),
        ({"window": 3}, 3 / 10),  # {the bank keep}
        ({"window": 5}, 3 / 11),  # cut at the sentence's start: {the bank keep my}
        ({"context": "all", "signature": "no-stopwords"}, 3 / 7),
        ({"stopwords": ["KEPT", "keeps", "a"]}, 3 / 7),  # {the bank my money} against {firm that money in the bank}
    ],
)
def test_scores_match_worked_example(tiny_wordnet, options, expected_score):
    assert predict_scores(tiny_wordnet, **options) == [
        (MONEY, pytest.approx(expected_score, abs=1e-6)),
        (LAND, 0),
        (ROW, 0),
    ]


def test_empty_context_scores_zero_and_most_frequent_sense_wins(tiny_wordnet):
    assert predict_scores(tiny_wordnet, "the bank", stopwords=["the", "bank"]) == [(LAND, 0), (MONEY, 0), (ROW, 0)]


def test_explain_lists_shared_words(tiny_wordnet):
    [prediction] = Lesk("classic", wordnet=tiny_wordnet).predict(TEXT, index=1, explain=True)
    assert prediction.senses[0].evidence == ["bank", "keep", "money"]


COURSE = f""" {TEXT}
3
#1 Bank NOUN lender%1:14:00::,bank%1:17:00::;1:06:00::,bank%1:99:00::
#2 keep X keep%2:40:00::
#4 money NOUN money%1:21:00::
"""


def test_evaluation_matches_worked_example(tiny_wordnet, write):
    report = Lesk("classic", wordnet=tiny_wordnet).evaluate(write(COURSE), k=2, per_file=True)
    method, baseline, file = report.results
    # The targets have 2 of 4 keys, 1 of 1, and no candidate.
    expected = {"precision": (1 + 1 / 2) / 3, "recall": (1 / 2 + 1) / 3, "f1": (2 / 3 + 2 / 3) / 3, "accuracy": 200 / 3}
    assert {name: method[name] for name in expected} == pytest.approx(expected)
    assert (method["system"], baseline["system"], file["f1"]) == ("classic", "first-sense", method["f1"])
    counts = [report.settings[name] for name in ("wordnet", "no_candidates", "unknown_gold_keys", "no_known_gold_key")]
    assert counts == ["9.9", 1, 2, 1]


@pytest.mark.slow
def test_sweep_agrees_with_evaluating_each_setting():
    *rows, baseline = lesk.sweep(window=[3, 7], k=2).results
    assert (len(rows), baseline["system"]) == (5 * 3, "first-sense")
    for row in rows:
        expected = Lesk(**{name: row[name] for name in ("context", "window", "similarity")}).evaluate(k=2).results[0]
        assert expected.items() <= row.items()


def test_database_may_be_tar_and_is_recompiled_when_changed(tiny_wordnet, tmp_path):
    with tarfile.open(tmp_path / "WNdb.tar.gz", "w:gz") as archive:
        archive.add(tiny_wordnet, "dict")
    assert predict_scores(tmp_path / "WNdb.tar.gz") == predict_scores(tiny_wordnet)
    (tiny_wordnet / "data.noun").write_text(NOUNS.replace("a row", "bank money"))
    assert dict(predict_scores(tiny_wordnet))[ROW] == pytest.approx(2 / 3)
    (tiny_wordnet / "data.noun").write_text(NOUNS + "nonsense\n")
    with pytest.raises(InputError, match=r"data\.noun:6: "):
        predict_scores(tiny_wordnet)
    with pytest.raises(InputError, match="not a WordNet database"):
        predict_scores(tmp_path / "dict/verb.exc")


@pytest.mark.parametrize(
    "options", [{"window": 4}, {"window": 1}, {"window": 1003}, {"context": "pos", "window": 3}, {"context": "none"}]
)
def test_invalid_options_are_rejected(options):
    with pytest.raises(WordsenseError, match=r"window|context"):
        Lesk(**options)


def test_classic_options_select_classic_and_conflict_with_other_methods():
    assert Lesk(similarity="cosine").name == "classic"
    with pytest.raises(WordsenseError, match="option of the classic method"):
        Lesk("extended", window=3)


def compute_similarity(name, first, second):
    return SIMILARITIES[name](*np.array([[len(first & second)], [len(first)], [len(second)]]))[0]


@given(st.sets(st.integers(0, 12), min_size=1), st.sets(st.integers(0, 12), min_size=1))
def test_similarities_match_vector_formulas_and_are_symmetric(first, second):
    v, w = (np.array([word in words for word in first | second], int) for words in (first, second))
    by_formula = Fraction(int(np.minimum(v, w).sum()), int(np.maximum(v, w).sum()))
    assert by_formula == Fraction(len(first & second), len(v))
    assert compute_similarity("jaccard", first, second) == float(by_formula)
    assert compute_similarity("cosine", first, second) == pytest.approx(v @ w / math.sqrt(v.sum()) / math.sqrt(w.sum()))
    assert all(
        compute_similarity(name, first, second) == compute_similarity(name, second, first) for name in SIMILARITIES
    )


def test_small_inventory_does_not_limit_lemmatization(tiny_wordnet):
    language = Lesk("classic", wordnet=tiny_wordnet).pipeline.language
    assert language.analyze([Sentence(["geese", "were", "running"])]).list_lemmas()[0] == ["goose", "be", "run"]
