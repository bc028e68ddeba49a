"""Sentence splitting and tokenization."""

import pytest

from wordsense.languages.en.sentences import MAX_SENTENCE_LENGTH, split_sentences
from wordsense.languages.en.tokenizer import split_words


@pytest.mark.parametrize("apostrophe", "'’")
@pytest.mark.parametrize("space", " \xa0\n")
def test_sentences_and_offsets_do_not_depend_on_block_size(apostrophe, space):
    text = f"Dr. Lee paid $3.50.{space}She didn{apostrophe}t mind."
    sentences = list(split_sentences([text]))
    assert [s.words for s in sentences] == [
        ["Dr.", "Lee", "paid", "$", "3.50", "."],
        ["She", "did", f"n{apostrophe}t", "mind", "."],
    ]
    assert all(text.startswith(word, offset) for s in sentences for word, offset in zip(s.words, s.starts, strict=True))
    assert list(split_sentences(text)) == sentences  # a character at a time


def test_tokenizer_splits_clitics_and_keeps_compounds():
    assert split_words("John's well-known U.S. o'clock--ok") == "John 's well-known U.S. o'clock -- ok".split()


def test_long_sentence_is_split_without_losing_words():
    sentences = list(split_sentences(["word " * 3000] * 4))
    assert sum(len(s.words) for s in sentences) == 12_000
    assert max(len(s.words) for s in sentences) <= MAX_SENTENCE_LENGTH // 5


@pytest.mark.parametrize(
    "delimited_text",
    [
        "“Go!” |He went. |It's Ann's. |Really?... |Yes",
        "J. R. Smith came 3. in line, e.g. today... Or not. |5. |(No.) |Ok",
    ],
)
def test_sentence_boundaries_skip_abbreviations_and_ellipses(delimited_text):
    assert [
        sentence.get_text() for sentence in split_sentences([delimited_text.replace("|", "")])
    ] == delimited_text.split(" |")
