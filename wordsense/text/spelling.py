# cython: annotation_typing=False
"""Spelling normalization (case, accents, quotes) and orthographic word shapes.

Callers may pass subclasses of `str`, such as numpy's, which Cython would reject if it enforced the annotations.
"""

import re
import unicodedata

import cython  # noqa: F401  marks the module for compilation

LOWER, TITLE, UPPER, NUMERIC, HYPHENATED, SYMBOL = SHAPES = range(6)

_STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”", "'''\"\"")
_ASCII_HYPHENS = str.maketrans("‐‑", "--")
_ALPHANUMERIC = re.compile(r"[^\W_]")


def straighten_quotes(text: str) -> str:
    return text if text.isascii() else text.translate(_STRAIGHT_QUOTES)


def normalize_form(word: str) -> str:
    """Return `word` as a lexicon spells it: lower case, no accents, `_` for a space."""
    word = word.lower().replace(" ", "_")
    if word.isascii():
        return word
    word = straighten_quotes(word).translate(_ASCII_HYPHENS)
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return unaccented if unaccented and unaccented.isascii() else unicodedata.normalize("NFC", word)


def is_punctuation(word: str) -> bool:
    return not word.isalnum() and not _ALPHANUMERIC.search(word)


def get_shape(word: str) -> int:
    """Return the one of `SHAPES` that describes `word`."""
    if not word[:1].isalnum():
        return SYMBOL
    if word[0].isdigit():
        return NUMERIC
    if word[0].isupper():
        return UPPER if word.isupper() else TITLE
    return HYPHENATED if "-" in word else LOWER
