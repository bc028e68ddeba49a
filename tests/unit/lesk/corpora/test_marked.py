"""Text with `<WSD>` marks."""

import pytest
from helpers import FIXTURES

from wordsense import InputError
from wordsense.inputs.sources import Source
from wordsense.lesk import Lesk
from wordsense.lesk.corpora.registry import detect_corpus_format


def test_only_marked_words_are_predicted(classic):
    predictions = list(classic.predict_files(FIXTURES / "marked.txt"))
    assert [(p.word, p.lemma, p.pos, p.line, p.id) for p in predictions] == [
        ("geese", "goose", "n", 1, "marked.s000.t000"),
        ("planes", "plane", "n", 3, "marked.s001.t000"),
        ("took off", "take_off", "v", 3, "marked.s001.t001"),
        ("banks", "bank", "v", 4, "marked.s002.t000"),
    ]
    assert predictions[-1].text == "She banks online ."


def test_labels_are_gold_keys(classic, write):
    path = write("An <WSD>oboe</WSD>.\toboe%1:06:00::\nMore <WSD>oboes</WSD>.\toboe%1:99:00::\n")  # unknown key
    result = classic.evaluate(path).results[0]
    assert (result["targets"], result["f1"]) == (2, 0.5)


def test_glossary_ids_are_gold_keys(write):
    glossary = write("word,pos,sense,definition\nzorp,n,boat,a small boat\n", "senses.csv")
    path = write("The <WSD>zorp</WSD> sank. \t boat\n")
    assert Lesk("classic", glossary=glossary).evaluate(path).results[0]["f1"] == 1


@pytest.mark.parametrize(
    "text", ["FEWS marks a\n<WSD>word</WSD>\nin each\nexample.\n", '{"text": "A <WSD>bank</WSD>"}\n']
)
def test_prose_or_json_with_a_mark_is_not_a_corpus(text):
    assert detect_corpus_format(Source.from_text(text))[0] is None


@pytest.mark.parametrize(("line", "message"), [("A <WSD>bank", "must be closed"), ("A <WSD> </WSD>", "marks no word")])
def test_invalid_mark_error_names_the_line(classic, write, line, message):
    with pytest.raises(InputError, match=f":2: .*{message}"):
        list(classic.predict_files(write(f"A <WSD>dog</WSD>\n{line}\n")))
