"""Every entry point gives foreign sentences no senses, and still answers the English ones."""

import pytest

from wordsense import WordsenseError
from wordsense.nltk import lesk as nltk_lesk

FRENCH = "Le chat dort sur la table dans la cuisine."
GERMAN = "Der Hund ist nicht mit der Katze auf das Dach geklettert."
ENGLISH = "The cat sleeps on the table in the kitchen."
PROBLEM = "the text is not in English"


@pytest.mark.parametrize("target", [None, "table"])
def test_predict_raises_and_batch_and_table_report_the_same_problem(extended, target):
    with pytest.raises(WordsenseError, match=PROBLEM):
        extended.predict(FRENCH, target)
    [french], english = extended.predict_batch([(FRENCH, target), (ENGLISH, target)])
    assert (french.senses, french.problem) == ([], PROBLEM)
    french_row, *english_rows = extended.predict_table([{"text": FRENCH}, {"text": ENGLISH}], target=target)
    assert (french_row["key"], french_row["problem"]) == (None, PROBLEM)
    assert [row["key"] for row in english_rows] == [prediction.senses[0].key for prediction in english] != []


@pytest.mark.parametrize("tokenize", [str, str.split])
def test_drop_in_returns_none(tokenize):
    assert nltk_lesk(tokenize(FRENCH), "table") is None
    assert nltk_lesk(tokenize(ENGLISH), "table").lexname() == "noun.artifact"


def test_spacy_component_assigns_no_senses():
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.add_pipe("wordsense")
    french, english = nlp.pipe([FRENCH, ENGLISH])
    assert [token for token in french if token._.wordsenses] == []
    assert [span.text for span in english.spans["wordsense"]] == ["cat", "sleeps", "table", "kitchen"]


def test_file_has_one_problem_for_each_run_of_foreign_sentences(extended, write):
    path = write(" ".join([FRENCH, GERMAN, ENGLISH, FRENCH]))
    rows = [
        (prediction.sentence, prediction.lemma or prediction.problem) for prediction in extended.predict_files(path)
    ]
    assert rows == [(0, PROBLEM), (2, "cat"), (2, "sleep"), (2, "table"), (2, "kitchen"), (3, PROBLEM)]
