"""Removal of Project Gutenberg's header and license."""

import pytest

from wordsense.inputs.gutenberg import strip_boilerplate
from wordsense.synonym.corpus.words import find_words


def make_book(body, word="THE", license_text="licence words\n"):
    marker = f"*** %s OF {word} PROJECT GUTENBERG EBOOK X ***\n"
    return f"The Project Gutenberg eBook of X\nheader\n{marker % 'START'}{body}\n{marker % 'END'}{license_text}"


LONG_BODY = "own words here. " * 25_000
FULL_LICENSE = "terms " * 3000 + "our email newsletter to hear about new eBooks.\n"


@pytest.mark.parametrize("block_size", [997, 10**7])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (make_book("one"), "one"),
        (make_book("one", "THIS") + make_book("two"), "one two"),
        (make_book(LONG_BODY) + make_book(LONG_BODY), LONG_BODY + LONG_BODY),
        ("no marker at all", "no marker at all"),
        (LONG_BODY + "\n" + make_book("one", license_text=FULL_LICENSE) + LONG_BODY, LONG_BODY + "one " + LONG_BODY),
        (make_book("one").replace("X ***", "A LONG\nTITLE ***"), "one"),
    ],
    ids=["one", "two", "long", "none", "joined to other text", "wrapped title"],
)
def test_boilerplate_is_removed_at_any_block_size(text, expected, block_size):
    blocks = (text[i : i + block_size] for i in range(0, len(text), block_size))
    assert find_words("".join(strip_boilerplate(blocks))) == find_words(expected)
