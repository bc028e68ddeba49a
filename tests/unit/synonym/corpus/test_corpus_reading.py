import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordsense.arrays.ragged import Ragged
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor
from wordsense.synonym.corpus.reading import read_corpus
from wordsense.synonym.corpus.tokenizer import tokenize
from wordsense.synonym.corpus.words import find_words


def read_sentences(*sources):
    corpus = read_corpus(sources, Executor(), split_lines=False)
    rows = Ragged.concatenate(corpus.chunks)
    return [[corpus.words[i] for i in rows[row]] for row in range(len(rows))]


def test_tokenizer_splits_unicode_words_and_sentences():
    text = (
        "Don't well-known snake_case x2!! It’s… Привет, ΚΌΣΜΕ हिन्दी? " + unicodedata.normalize("NFD", "CAFÉ") + " café"
    )
    assert read_sentences(Source.from_text(text), Source.from_text("next")) == [
        ["don", "t", "well", "known", "snake", "case", "x2"],
        ["it", "s", "привет", "κόσμε", "हिन्दी"],
        ["café", "café"],
        ["next"],
    ]


def test_words_with_common_prefix_stay_distinct():
    words = ["a" * length + end for length in (7, 8, 14, 15, 16, 40) for end in "xy"] * 3
    assert read_sentences(Source.from_text(" ".join(words))) == [words]


@given(st.text("abAÉ é\u0301—_'.!\n語", max_size=80), st.integers(1, 20))
def test_chunked_tokenizer_matches_words_in(text, size):
    text += " end"
    expected = [words for part in text.replace("!", ".").split(".") if (words := find_words(part))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordsense.synonym.corpus.reading.CHUNK_SIZE", size)
        assert read_sentences(Source.from_text(text)) == expected


def test_hash_collisions_do_not_merge_or_split_words():
    """There are more distinct words than slots in the tokenizer's hash table."""
    words = [f"w{index}" for index in range(140_000)] * 2
    chunk = tokenize(" ".join(words))
    assert [chunk.words[token] for token in chunk.tokens] == words


def test_tokenizer_matches_words_in_for_every_code_point():
    characters = [
        chr(code) for code in range(sys.maxunicode + 1) if unicodedata.category(chr(code)) not in ("Cn", "Co")
    ]
    text = " ".join(f"{character}a{character}" for character in characters)
    chunk = tokenize(text)
    assert [chunk.words[token] for token in chunk.tokens] == find_words(text)
