"""Stopword lists: the built-in one, or the user's."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from os import PathLike

from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.storage.files import DATA_DIRECTORY, StrPath
from wordsense.text.spelling import straighten_quotes

BUILTIN_STOPWORDS = DATA_DIRECTORY / "stopwords.txt"
Stopwords = StrPath | Iterable[str]


def load_stopwords(stopwords: Stopwords, encoding: str = "utf-8") -> frozenset[str]:
    """Return normalized stopwords from an iterable of words, a file, or the name `builtin` or `none`."""
    if stopwords == "builtin":
        return get_builtin_stopwords()
    if stopwords == "none":
        return frozenset()
    if isinstance(stopwords, str | PathLike):
        if not (words := list(_read_stopwords(Source.from_file(stopwords, encoding)))):
            raise InputError(stopwords, None, "has no words; for no stopwords, give the name none")
        stopwords = words
    return frozenset(unicodedata.normalize("NFC", straighten_quotes(word.lower())) for word in stopwords)


@cache
def get_builtin_stopwords() -> frozenset[str]:
    return load_stopwords(BUILTIN_STOPWORDS)


def _read_stopwords(source: Source) -> Iterable[str]:
    for line in source.lines():
        if re.match(r"\s*#.*\w", line):  # a comment; a lone # is an entry
            continue
        for entry in line.split():
            if not re.search(r"\w", entry):
                yield entry
            else:  # typed as a list, perhaps with quotes: "a","an"
                yield from (re.sub(r"""^(["'])(.+)\1$""", r"\2", word) for word in re.split("[,;]", entry) if word)
