"""Split English text into sentences."""

import re
from collections.abc import Iterable, Iterator

import cython

from wordsense.languages.en.tokenizer import ABBREVIATIONS, tokenize
from wordsense.text.document import Sentence

MAX_SENTENCE_LENGTH = 10_000  # characters; a longer sentence is split at a space
_INITIALISMS = "e.g i.e a.m p.m u.s u.k u.n u.s.a ph.d b.c a.d d.c".split()
_NON_FINAL_WORDS = frozenset([*ABBREVIATIONS, *_INITIALISMS])
_MAX_ABBREVIATION_LENGTH = 12
_LINE_BREAK = re.compile(r"\n")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_CANDIDATE_BOUNDARY = re.compile(
    r"""[.!?] (?:(?<!\.)\.++)?  # `re` searches much faster for a pattern that starts with a set
    (?: ["“”'‘’ʼ)\]}»]++ (?=\s|--) | (?=[\s(\[]) )  # with the quotes and brackets that close the sentence
    (?=\s*+(?P<next>\S))""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"\W?\d[\d,.-]*")


def split_sentences(blocks: Iterable[str], split_lines: bool = False) -> Iterator[Sentence]:
    """Yield the sentences of a text that arrives in `blocks`. A blank line always ends a sentence."""
    hard_break = _LINE_BREAK if split_lines else _BLANK_LINE
    text, base_offset = "", 0
    for block in blocks:
        text += block
        spans = _find_sentence_spans(text, hard_break)
        remainder = spans.pop()[0]  # the last sentence may continue in the next block
        yield from _tokenize_spans(text, spans, base_offset)
        text, base_offset = text[remainder:], base_offset + remainder
    yield from _tokenize_spans(text, _find_sentence_spans(text, hard_break), base_offset)


def _tokenize_spans(text: str, spans: list[tuple[int, int]], base_offset: int) -> Iterator[Sentence]:
    for start, stop in spans:
        sentence = tokenize(text[start:stop], base_offset + start)
        if sentence.words:
            yield sentence


def _find_sentence_spans(text: str, hard_break: re.Pattern[str]) -> list[tuple[int, int]]:
    """Return consecutive spans that cover `text`, one for each sentence."""
    spans, start = [], 0
    for stop in _find_boundaries(text, hard_break):
        while stop - start > MAX_SENTENCE_LENGTH:
            limit = start + MAX_SENTENCE_LENGTH
            space = max(text.rfind(" ", start + 1, limit), text.rfind("\n", start + 1, limit))
            spans.append((start, space if space > 0 else limit))
            start = spans[len(spans) - 1][1]
        spans.append((start, stop))
        start = stop
    return spans


def _find_boundaries(text: str, hard_break: re.Pattern[str]) -> list[int]:
    boundaries, start = [], 0
    for stop in [*[match.end() for match in hard_break.finditer(text)], len(text)]:
        for candidate in _CANDIDATE_BOUNDARY.finditer(text, start, stop):
            if _is_boundary(text, candidate.start(), candidate["next"]):
                boundaries.append(candidate.start("next"))
        boundaries.append(stop)
        start = stop
    return boundaries


def _is_boundary(text: str, mark: cython.Py_ssize_t, next_character: str) -> bool:
    """A period ends a sentence unless it belongs to an abbreviation, an ellipsis, an initial or an ordinal."""
    if text[mark] != ".":
        return True
    start: cython.Py_ssize_t = mark
    limit: cython.Py_ssize_t = max(mark - _MAX_ABBREVIATION_LENGTH, 0)
    while start > limit and not (text[start - 1].isspace() or text[start - 1] in '"“”()[]{}*:;@!?'):
        start -= 1
    word = text[start:mark].lstrip("'‘’ʼ")
    if word.endswith(".") or word.lower().rpartition("-")[2] in _NON_FINAL_WORDS:
        return False
    continues = next_character.islower() or next_character in ";:,.!?"
    if len(word) == 1 and word.isalpha():
        return not (continues or next_character.isupper())
    return not (continues and _NUMBER.fullmatch(word))
