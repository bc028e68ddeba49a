"""Detect a sentence that is not English.

The English lexicon is checked first, and decides nearly every English sentence. py3langid scores the rest. Its score
alone would flag menus, names and medical terms, so it must also outweigh the lexicon's evidence for English.
The constants were chosen on the development sets of `benchmarks/language_detection.py`.
"""

import re
from collections.abc import Callable, Sequence

import cython

from wordsense.text.document import Sentence

_MAX_TOKENS = 64  # a longer sentence is sampled at equal intervals
_MAX_TOKEN_LENGTH = 100

# A sentence is English as soon as its known words outnumber its weighted unknown tokens by `_ENGLISH_BALANCE`.
_ENGLISH_BALANCE = 3
_UNKNOWN_TOKEN_WEIGHT = 2
_MIN_KNOWN_LENGTH = 3  # WordNet has most two-letter strings as symbols: `la`, `de`, `en`
_MAX_WORDS_PER_UNKNOWN = 6
_MIN_WORDS = 2
_MAX_KNOWN_PROPORTION = 2 / 3  # of the words of a foreign sentence in a foreign passage

# Log-likelihood ratios against English, in nats. Each penalty raises the threshold.
_BASE_THRESHOLD = 13.0
_LONG_KNOWN_WORD_PENALTY = 10.0
_NAME_PENALTY = 3.0
_COMMA_PENALTY = 8.0  # a list of dishes or diagnoses is often all loanwords
_UPPERCASE_PENALTY = 4.0  # names and acronyms cannot be excluded from an uppercase sentence
_OTHER_LANGUAGE_PENALTY = 15.0  # among 130 more languages, one often fits an English abbreviation by chance
_LONG_WORD_LENGTH = 5

_PRIMARY_LANGUAGES = ("es", "fr", "de", "it", "pt", "nl")
_ENGLISH_LABELS = ("en", "pcm", "zxx")  # Nigerian Pidgin matches informal English; `zxx` is non-linguistic content

_LATIN_LETTERS = "[a-zA-ZÀ-ÖØ-öø-ɏə\u0300-\u036f\u1e00-\u1eff]++"
# A word with optional punctuation around it. Handles, hashtags, paths, options and identifiers do not match.
_LATIN_WORD = re.compile(rf"[^\w@#/\\$<-]*+({_LATIN_LETTERS}(?:['’-]{_LATIN_LETTERS})*+)\W*+")
_WORD_SEPARATOR = re.compile("['’-]")
# From Greek to Korean, without phonetic and mathematical letters. A single character is usually a symbol.
_NON_LATIN_WORD = re.compile("[\u0370-\u1cff\u1f00-\u1fff\u3040-\ud7af]{2,}")


def mark_foreign(sentences: Sequence[Sentence], is_known: Callable[[str], bool]) -> list[bool]:
    """Return whether each sentence of a passage is foreign.

    Where most of the passage is, a sentence that is too short to identify is foreign too, unless its words are English.
    """
    flags = [detect_foreign_language(sentence.words, is_known) is not None for sentence in sentences]
    lengths = [(len(sentence.words), is_foreign) for sentence, is_foreign in zip(sentences, flags, strict=True)]
    if not any(flags) or sum([length if is_foreign else -length for length, is_foreign in lengths]) <= 0:
        return flags
    for index, sentence in enumerate(sentences):
        are_known = [is_known(word) for word in sentence.words if word.isalpha()]
        flags[index] = flags[index] or sum(are_known) <= _MAX_KNOWN_PROPORTION * len(are_known)
    return flags


def detect_foreign_language(words: list[str], is_known: Callable[[str], bool]) -> str | None:
    """Return the ISO 639 code of a sentence's language, or None if it may be English.

    Args:
        words: The tokens of one sentence. Punctuation may be attached to them.
        is_known: Whether the English lexicon has a token, in any letter case.

    Returns:
        A code such as `fr`, or None. On a short sentence the code may be that of a related language.
    """
    if len(words) > _MAX_TOKENS:
        words = words[:: len(words) // _MAX_TOKENS + 1]
    balance: cython.int = 0
    has_unknown_token: bool = False
    for token in words:
        if is_known(token):
            if len(token) >= _MIN_KNOWN_LENGTH and token.islower() and token.isascii():  # not `marché`
                balance += 1
                if balance >= _ENGLISH_BALANCE:
                    return None
        elif len(token) > 1:
            balance -= _UNKNOWN_TOKEN_WEIGHT
            has_unknown_token = True
    return _classify_tokens(words, is_known) if has_unknown_token else None


def _classify_tokens(tokens: list[str], is_known: Callable[[str], bool]) -> str | None:
    latin_words: list[str] = []
    non_latin_words: list[str] = []
    comma_count: int = 0
    for token in tokens:
        comma_count += token.endswith(",")
        token = token[:_MAX_TOKEN_LENGTH]
        if token.isascii() and token.isalpha():
            latin_words.append(token)
        elif match := _LATIN_WORD.fullmatch(token):
            latin_words.append(match[1])
        else:
            non_latin_words += _NON_LATIN_WORD.findall(token)
    if non_latin_words and len("".join(non_latin_words)) > len("".join(latin_words)):
        return _identify_language(non_latin_words, 0.0)
    return _classify_latin_words(latin_words, is_known, comma_count)


def _classify_latin_words(words: list[str], is_known: Callable[[str], bool], comma_count: int) -> str | None:
    """Classify the words that are not names, since English text has names from every language."""
    is_uppercase = "".join(words).isupper()
    threshold = _BASE_THRESHOLD + comma_count * _COMMA_PENALTY + (_UPPERCASE_PENALTY if is_uppercase else 0.0)
    common_words: list[str] = []
    unknown_count: int = 0
    for index, word in enumerate(words):
        if not (is_uppercase or word.islower() or (index == 0 and word[1:] == word[1:].lower())):
            threshold += _NAME_PENALTY
            continue
        common_words.append(word)
        if not (is_known(word) or _has_known_parts(word, is_known)):
            unknown_count += 1
        elif len(word) >= _LONG_WORD_LENGTH:
            threshold += _LONG_KNOWN_WORD_PENALTY
    if not _MIN_WORDS <= len(common_words) <= unknown_count * _MAX_WORDS_PER_UNKNOWN:
        return None
    return _identify_language(common_words, threshold)


def _has_known_parts(word: str, is_known: Callable[[str], bool]) -> bool:
    """Return whether `word` is a contraction or a compound of known words, such as `don't` or `bank-approved`."""
    return not word.isalpha() and all(map(is_known, _WORD_SEPARATOR.split(word)))


def _identify_language(words: list[str], threshold: float) -> str | None:
    """Return the most likely language of `words`, if its log-likelihood exceeds that of English by `threshold`."""
    from wordsense.languages.identification import load_language_identifier

    # The outer spaces give the first and last words their boundary n-grams.
    ranking = load_language_identifier().rank(f" {' '.join(words).lower()} ")
    scores = dict(ranking)
    language, score = ranking[0]
    score -= _OTHER_LANGUAGE_PENALTY
    for primary_language in _PRIMARY_LANGUAGES:
        if scores[primary_language] > score:
            language, score = primary_language, scores[primary_language]
    return language if score - scores["en"] > threshold and language not in _ENGLISH_LABELS else None
