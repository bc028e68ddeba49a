"""An in-memory corpus: strings, or lists of tokens."""

import re

import numpy as np
import pytest
from helpers import FIXTURES

from wordsense import InputError, WordsenseError, synonym

CORPUS, QUESTIONS = FIXTURES / "corpus.txt", FIXTURES / "questions.txt"
STRINGS = re.findall(r"\w[^.!?]*", CORPUS.read_text("utf-8"))
TOKENS = [[*sentence.split(), "."] for sentence in STRINGS]


@pytest.mark.parametrize("method", ["counts", "ppmi"])
@pytest.mark.parametrize("container", [list, iter, lambda items: np.array(items, object)])
@pytest.mark.parametrize("sentences", [["", *STRINGS], [[], *TOKENS]])
def test_in_memory_sentences_give_same_model_as_file(tmp_path, monkeypatch, sentences, container, method):
    monkeypatch.setattr("wordsense.synonym.corpus.sentences._BATCH_SIZE", 20)
    synonym.build(CORPUS, tmp_path / "file", method=method)
    synonym.build(container(sentences), tmp_path / "memory", method=method)
    assert (tmp_path / "memory").read_bytes() == (tmp_path / "file").read_bytes()


def test_custom_iterable_of_token_lists_is_accepted():
    class LineSentence:
        def __iter__(self):
            return map(str.split, STRINGS)

    model = synonym.build(LineSentence())
    assert model.neighbors("cat") == synonym.build(CORPUS).neighbors("cat")


def test_every_call_accepts_sentences_and_omits_them_from_report():
    for call in (synonym.test, synonym.sweep):
        report = call(QUESTIONS, corpus=iter(TOKENS))
        assert report.results == call(QUESTIONS, corpus=CORPUS).results
        assert report.settings["corpus"] == ["sentences in memory"]
    assert synonym.ask("cat", ["car", "kitten"], corpus=STRINGS).results[0]["choice"] == "kitten"


def test_tokens_are_not_split(tmp_path):
    model = synonym.build([["New_York", "C++", "3.5", "don't", ","], ["C", "ice\ncream"]], tmp_path / "m")
    assert (sorted(model.words), model.sentence_count) == (["3.5", "c", "c++", "don't", "ice cream", "new_york"], 2)
    assert [model.words[i] for term in ("new york", "C++") for i in model.find_word_ids(term)] == ["new_york", "c++"]


@pytest.mark.parametrize(
    "texts",
    [
        "The cat sleeps on the mat.",
        ["corpsu.txt"],
        ["war and peace.txt", "my books/swann's way.txt"],
        ["my old books"],
        ["novles", "brwon"],
        ["the first book", "the second book", str(CORPUS)],
    ],
)
def test_mistyped_path_is_not_read_as_sentence(texts):
    with pytest.raises(InputError, match="no such file"):
        synonym.build(texts)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["one cat", "two dogs", None], "sentence 2 must be a string"),
        ([["a", "b"], None], "sentence 1 must be a list of tokens"),
        ([["a", 1]], "not the int 1"),
        ([[["a"]]], "a token must be a string"),
        ({"one cat": 1, "two dogs": 2}, "not a dict"),
        ([[], [","]], "has no words"),
        ([["a"] * 20_001], "over 20,000 words"),
    ],
)
def test_invalid_corpus_is_rejected(texts, message):
    with pytest.raises(WordsenseError, match=message):
        synonym.build(texts)
