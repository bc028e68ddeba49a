"""Split English text into words by the Penn Treebank's conventions, keeping character offsets.

A loop handles plain words and punctuation. A regular expression handles the rest: clitics, hyphens, numbers, URLs.
"""

import re
import unicodedata
from functools import cache

import cython

from wordsense.text.document import Sentence

TITLES = "mr mrs ms dr prof sr jr st mt gen gov sen rep rev capt col lt sgt messrs vs".split()
ABBREVIATIONS = [*TITLES, *"etc inc ltd co corp dept ave approx vol pp cf al jan feb apr aug sept oct nov dec".split()]
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"  # soft hyphen, zero-width spaces and direction marks
_ABBREVIATION_SET = frozenset(ABBREVIATIONS)


def tokenize(text: str, base_offset: cython.Py_ssize_t = 0) -> Sentence:
    """Return the words of `text` with their offsets, counted from `base_offset`."""
    words: list[str] = []
    starts: list[int] = []
    start: cython.Py_ssize_t = 0
    while start < len(text):
        if text[start].isspace():
            start += 1
            continue
        stop: cython.Py_ssize_t = _match_plain_token(text, start)
        if stop == start:
            match = _compile_complex_token().match(text, start)
            if match is None:  # an invisible character outside a word
                start += 1
                continue
            stop = match.end()
        words.append(text[start:stop])
        starts.append(base_offset + start)
        start = stop
    return Sentence(words, starts)


def split_words(text: str) -> list[str]:
    return tokenize(text).words


@cython.cfunc
def _match_plain_token(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Return the end of a punctuation mark or an ASCII word at `start`, or `start` if it may be anything else."""
    length: cython.Py_ssize_t = len(text)
    if text[start] in ',;!?"“”()' or (text[start] == "." and not text.startswith(".", start + 1)):
        return start + 1
    stop: cython.Py_ssize_t = start
    while stop < length and ("a" <= text[stop] <= "z" or "A" <= text[stop] <= "Z"):
        stop += 1
    if stop == length or text[stop].isspace() or text[stop] in ",;!?”":
        return stop
    is_before_final_period = text[stop] == "." and (stop + 1 == length or text[stop + 1].isspace())
    return stop if is_before_final_period and text[start:stop].lower() not in _ABBREVIATION_SET else start


@cache
def _compile_complex_token() -> re.Pattern[str]:
    combining_marks = "".join([c for c in map(chr, range(0x300, 0x1000)) if unicodedata.category(c)[0] == "M"])
    letter = rf"(?:[^\W_]|[{combining_marks}]|(?<=\w)[{INVISIBLE}](?=\w))"
    clitic = r"['’`´](?:s|re|ve|ll|d|m)\b"
    negation = r"n['’`´]t\b"
    line_break = r"\r?\n[ \t]*"
    abbreviation = "|".join(ABBREVIATIONS)
    return re.compile(
        rf"""(?:(?:https?|ftp|file)://|www\.|(?<!\S)(?:[a-z]:\\|~?/\w+/))[^\s<>"]*[\w/]   # a URL or a path
          | \w[\w.+-]{{0,63}}+@[\w-]+(?:\.[\w-]+)+                               # an email address
          | \w[\w.-]{{0,63}}\.(?-i:com|org|net|edu|gov)\b(?:/[^\s<>"]*[\w/])?    # a domain
          | &(?:amp|lt|gt|quot|apos|nbsp);
          | (?:{abbreviation})\.(?=\s*\S)
          | [a-z](?:\.[a-z])+\b\.?                    # U.S.
          | \d+(?:[.,:/]\d+)+                         # 3.50
          | {letter}+?(?={negation}) | {negation}     # did n't
          | (?<=\w){clitic}
          | (?<![\w&])[@\#][^\W\d]\w*                 # a handle or a hashtag
          | {letter}+(?:(?!{clitic})(?:['’]|[‐‑-](?:{line_break})?|\xad{line_break}){letter}+)*   # well-known, o'clock
          | \.\.+ | --+ | [^{INVISIBLE}]""",
        re.VERBOSE | re.IGNORECASE,
    )
