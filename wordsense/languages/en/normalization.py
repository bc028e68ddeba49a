"""Normalize words to the spellings that the lexicon has: `to-day` to `today`, `bank-approved` to two words."""

import re
from itertools import accumulate
from typing import NamedTuple

from wordsense.languages.en.tokenizer import INVISIBLE, split_words, tokenize
from wordsense.text.lexicon import Lexicon
from wordsense.text.spelling import normalize_form
from wordsense.text.stopwords import get_builtin_stopwords

_CHARACTER_FIXES = str.maketrans("`´", "''", INVISIBLE)
_BREAK_AFTER_HYPHEN = re.compile(r"(?<=[‐‑\xad-])\s+")
_LABEL_PREFIX = re.compile(r"\W*[@#](?=[^\W\d])")
_ZERO_WIDTH_SPACE = "\u200b"
_SEPARATOR = re.compile(rf"([‐‑-]\s*|{_ZERO_WIDTH_SPACE})")
# These keep their hyphen, so that `re` and `co` are not taken for rhenium and cobalt.
_PREFIXES = frozenset("anti bi co de ex inter mid multi neo non post pre pro re semi sub tri ultra un".split())


class Segment(NamedTuple):
    """One normalized token of an input word."""

    text: str
    leading_length: int = 0  # characters of the input word before it
    trailing_length: int = 0  # and after it


def is_handle_or_hashtag(word: str) -> bool:
    """Return whether `word` is a @handle or a #hashtag."""
    return not word.isalnum() and _LABEL_PREFIX.match(word) is not None


def normalize_word(word: str, lexicon: Lexicon) -> list[Segment]:
    """Return the tokens of one input word, which may have punctuation attached, as `str.split` leaves it."""
    if word.isalnum():
        return [Segment("p.m." if word == "pm" else word)]  # seldom promethium
    if prefix := _LABEL_PREFIX.match(word):
        end = prefix.end()
        return [
            Segment(word[end - 1], end - 1, len(word) - end),
            *_offset_segments(normalize_word(word[end:], lexicon), end, 0),
        ]
    cleaned = _normalize_characters(word)
    # A leading hyphen marks the Treebank's brackets, such as `-LRB-`.
    if not any(map(str.isalpha, word)) or word[0] == "-" or is_known_word(cleaned, lexicon):
        return [Segment(cleaned or word)]
    tokenized = tokenize(f"{word} .")  # an abbreviation keeps its period only if more text follows
    segments = []
    for token, offset in zip(tokenized.words[:-1], tokenized.get_text_offsets(), strict=False):
        trailing_length = len(word) - offset - len(token)
        if token.isalpha() and word.startswith(("'", "’"), offset + len(token)):
            segments.append(Segment(restore_dropped_g(token, lexicon), offset, trailing_length))
        else:
            segments += _offset_segments(_split_compound(token, lexicon), offset, trailing_length)
    return segments


def restore_dropped_g(word: str, lexicon: Lexicon) -> str:
    """Return `fishing` for `fishin`, and any other word unchanged. Callers check that an apostrophe follows."""
    if word.endswith(("in", "IN")) and len(word) > 3 and not is_known_word(word, lexicon):
        restored = word + ("G" if word.isupper() else "g")
        return restored if is_known_word(restored, lexicon) else word
    return word


def split_target(target: str, lexicon: Lexicon, headwords: Lexicon) -> tuple[str, list[str]]:
    """See `Language.split_target`."""
    words = split_words(target.replace("_", " ")) or [target]
    forms = [normalize_form(segment.text) for word in words for segment in normalize_word(word, lexicon)]
    headword = normalize_form("_".join(target.split()))
    if len(forms) > 1 and headwords.words.get_id(headword) >= 0:
        return headword, forms
    if word_indices := [index for index, form in enumerate(forms) if form[0].isalnum()]:
        forms = forms[word_indices[0] : word_indices[-1] + 1]  # strips the end of `loan.` and `bank's`
    # The target `top up` is the headword `top-up`, and finds both spellings.
    if len(forms) > 1 and (compound := headwords.find_compound("_".join(forms))) >= 0:
        return headwords.words.get_string(compound), forms
    return "_".join(forms), forms


def is_known_word(word: str, lexicon: Lexicon) -> bool:
    form = normalize_form(word)
    return form in get_builtin_stopwords() or lexicon.words.get_id(form) >= 0


def _split_compound(token: str, lexicon: Lexicon) -> list[Segment]:
    """Join or split a token at its hyphens and zero-width spaces, if the lexicon has it only that way."""
    pieces = _SEPARATOR.split(token)  # parts and separators alternate
    cleaned, parts = _normalize_characters(token), [_normalize_characters(part) for part in pieces[::2]]
    if is_known_word(cleaned, lexicon):
        return [Segment(cleaned)]
    if is_known_word("".join(parts), lexicon) and not is_known_word(" ".join(parts), lexicon):
        return [Segment("".join(parts))]
    if not (_ZERO_WIDTH_SPACE in token or all(_is_standalone(part, lexicon) for part in parts)):
        return [Segment(cleaned)]
    offsets = list(accumulate(map(len, pieces), initial=0))
    return [
        Segment(f"{part}-" if part.lower() in _PREFIXES and stop < len(token) else part, start, len(token) - stop)
        for part, start, stop in zip(parts, offsets[::2], offsets[1::2], strict=True)
        if part
    ]


def _is_standalone(part: str, lexicon: Lexicon) -> bool:
    """Most of WordNet's two-letter words are symbols, such as `tm` for thulium, so they do not count."""
    form = part.lower()
    is_grammatical = form.isdigit() or form in _PREFIXES or form in get_builtin_stopwords()
    return is_grammatical or (len(part) != 2 and is_known_word(part, lexicon))


def _offset_segments(segments: list[Segment], leading_length: int, trailing_length: int) -> list[Segment]:
    return [Segment(text, leading + leading_length, trailing + trailing_length) for text, leading, trailing in segments]


def _normalize_characters(word: str) -> str:
    return _BREAK_AFTER_HYPHEN.sub("", word).translate(_CHARACTER_FIXES)
