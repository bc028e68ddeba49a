"""Find multiword headwords in a sentence, each with the log-odds that it is meant.

`She ate a piece of cake` spells an idiom without meaning it. A linear model over hashed features of
the match and its neighbors gives the log-odds; `training/phrases.py` fits the weights.
"""

from bisect import bisect_right
from functools import cache, lru_cache

import cython
import numpy as np

from wordsense.arrays.hashing import FeatureHasher, hash_word
from wordsense.languages.en.particles import find_separated_phrases
from wordsense.storage.archive import Archive
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.language import PhraseMatch
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import ANY_POS, AUXILIARY, BASE_VERB, NOUN, VERB
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import Token

WEIGHTS_PATH = DATA_DIRECTORY / "phrases.npz"
HASH_BITS = 19
WEIGHT_SCALE = 32  # weights are stored as int8
_CONTEXT_DISTANCES = (1, 2, 3, 4)
_IMPOSSIBLE_LOG_ODDS = -20.0
_COUNT_BINS = (2, 3, 6, 20)
_VERB_TAGS = (BASE_VERB, AUXILIARY)  # of an infinitive: `going to prove`, `going to be`
_NO_POS = 4  # for an inflection that no part of speech allows
_MAX_CACHE_SIZE = 100_000

# The columns of a match's attributes, in the order of `PhraseMatcher._compute_attributes`.
_ATTRIBUTES = [
    *"entry first_word last_word pos length count first_form first_tag last_tag first_shape last_shape".split(),
    *"tag_before tag_after shape_after".split(),
    *[f"{side}_{distance}" for side in ("before", "after") for distance in _CONTEXT_DISTANCES],
]
CONTEXT_FREE_TEMPLATES = ("entry", "pos length count", "pos last_word", "pos first_word")
_TEMPLATES = (
    *CONTEXT_FREE_TEMPLATES,
    "pos first_tag",
    "pos last_tag",
    "pos first_tag last_tag length",
    "pos first_shape last_shape tag_before",
    "pos last_tag tag_after shape_after",
    "pos last_word after_1",
    "pos last_word tag_after",
    "pos before_1",
    "pos after_1",
    *[f"entry {name}" for name in "first_form first_tag last_tag tag_before tag_after last_shape".split()],
    "entry before_1",
    "entry after_1",
)
# A bag of words on each side: the templates of one side have the same seed, so they share their weights.
_BAG_TEMPLATES = [
    (seed, f"entry {side}_{distance}")
    for seed, side in enumerate(("before", "after"), len(_TEMPLATES))
    for distance in _CONTEXT_DISTANCES
]
_HASHER = FeatureHasher(
    [
        (seed, [(_ATTRIBUTES.index(name), 0) for name in template.split()])
        for seed, template in [*enumerate(_TEMPLATES), *_BAG_TEMPLATES]
    ],
    HASH_BITS,
)


class PhraseMatcher:
    def __init__(self, headwords: Lexicon) -> None:
        self._headwords = headwords
        self._get_spellings = lru_cache(_MAX_CACHE_SIZE)(self._list_spellings)
        self._get_first_spellings = lru_cache(_MAX_CACHE_SIZE)(self._list_first_spellings)

    def find_phrases(self, tokens: list[Token]) -> list[PhraseMatch]:
        """Return the scored matches in a sentence: contiguous ones, then verbs with a separated particle."""
        matches = self.find_contiguous_phrases(tokens)
        if matches:
            scores = np.add.reduce(_load_weights().take(self.extract_features(tokens, matches)), dtype=np.int32)
            for index, score in enumerate(scores.tolist()):
                start, stop, particle, lemma, pos, _ = matches[index]
                # The `to` of `going to prove` belongs to the following verb.
                ends_in_infinitive = tokens[stop - 1].lexeme.form == "to" and _get_tag(tokens, stop) in _VERB_TAGS
                log_odds = _IMPOSSIBLE_LOG_ODDS if pos == VERB and ends_in_infinitive else score / WEIGHT_SCALE
                matches[index] = PhraseMatch(start, stop, particle, lemma, pos, log_odds)
        return matches + find_separated_phrases(tokens, self._headwords)

    def find_contiguous_phrases(self, tokens: list[Token]) -> list[PhraseMatch]:
        """Return an unscored match for each part of speech that the headword has and its inflection allows."""
        matches = set()
        for start, stop, headword, inflected_pos in self.find_headwords(tokens):
            if not get_builtin_stopwords().issuperset([token.lexeme.form for token in tokens[start:stop]]):
                for pos, lemma in enumerate(self._headwords.get_lemmas(headword)):
                    if lemma >= 0 and inflected_pos in (ANY_POS, pos):
                        matches.add(PhraseMatch(start, stop, -1, lemma, pos, 0.0))
        return sorted(matches)

    def find_headwords(self, tokens: list[Token]) -> list[tuple[int, int, int, int]]:
        """Return each span that spells a headword, as it is written or with its first or last word lemmatized.

        An item is (start, stop, headword, the part of speech that the inflection requires).
        """
        words, found = self._headwords.words, []
        start: cython.Py_ssize_t
        last: cython.Py_ssize_t
        for start in range(len(tokens) - 1):
            for prefix, first_pos in self._get_first_spellings(tokens[start].lexeme.form):
                for last in range(start + 1, len(tokens)):
                    form = tokens[last].lexeme.form
                    for spelling, last_pos in self._get_spellings(form):
                        if (headword := words.get_id(prefix + spelling)) >= 0:
                            found.append((start, last + 1, headword, _combine_inflections(first_pos, last_pos)))
                    prefix = f"{prefix}{form}_"
                    if not words.has_prefix(prefix):
                        break
        return found

    def extract_features(self, tokens: list[Token], matches: list[PhraseMatch]) -> np.ndarray:
        """Return the weight row of each [template, match]."""
        attributes = np.array([self._compute_attributes(tokens, match) for match in matches], np.uint32)
        return _HASHER.hash_features(attributes, range(len(matches)))

    def _compute_attributes(self, tokens: list[Token], match: PhraseMatch) -> list[int]:
        """Return the values of `_ATTRIBUTES`. Tags and shapes start at 1, since 0 is outside the sentence."""
        entry, pos = self._headwords.words.get_string(match.lemma), match.pos
        first, last = match.start, match.stop - 1
        return [
            (hash_word(entry) + pos) & 0xFFFFFFFF,
            hash_word(entry.partition("_")[0]),
            hash_word(entry.rpartition("_")[2]),
            pos + 1,
            min(last - first, 3),
            bisect_right(_COUNT_BINS, self._headwords.counts.item(match.lemma, pos)),
            hash_word(tokens[first].lexeme.form),
            tokens[first].tag + 1,
            tokens[last].tag + 1,
            tokens[first].lexeme.shape + 1,
            tokens[last].lexeme.shape + 1,
            _get_tag(tokens, first - 1) + 1,
            _get_tag(tokens, last + 1) + 1,
            tokens[last + 1].lexeme.shape + 1 if last + 1 < len(tokens) else 0,
            *[_hash_lemma(tokens, first - distance) for distance in _CONTEXT_DISTANCES],
            *[_hash_lemma(tokens, last + distance) for distance in _CONTEXT_DISTANCES],
        ]

    def _list_spellings(self, form: str) -> list[tuple[str, int]]:
        """Return (spelling, pos) for `form` itself, and for each noun or verb lemma that it inflects."""
        words = self._headwords.words
        word = words.get_id(form)
        lemmas = self._headwords.get_lemmas(word)
        inflected = [(words.get_string(lemmas[pos]), pos) for pos in (NOUN, VERB) if lemmas[pos] not in (-1, word)]
        return [(form, ANY_POS), *inflected]

    def _list_first_spellings(self, form: str) -> list[tuple[str, int]]:
        """Return the spellings of `form` that start some phrase, each followed by `_`."""
        prefixes = [(f"{spelling}_", pos) for spelling, pos in self._get_spellings(form)]
        return [(prefix, pos) for prefix, pos in prefixes if self._headwords.words.has_prefix(prefix)]


def _combine_inflections(first_pos: int, last_pos: int) -> int:
    """A phrasal verb inflects its first word, and a compound noun its first or its last."""
    if last_pos == ANY_POS:
        return first_pos
    return NOUN if first_pos == ANY_POS and last_pos == NOUN else _NO_POS


@cython.cfunc
def _get_tag(tokens: list[Token], index: cython.Py_ssize_t) -> int:
    return tokens[index].tag if 0 <= index < len(tokens) else -1


@cython.cfunc
def _hash_lemma(tokens: list[Token], index: cython.Py_ssize_t) -> int:
    return hash_word(tokens[index].lemma) if 0 <= index < len(tokens) else 0


@cache
def _load_weights() -> np.ndarray:
    return Archive(WEIGHTS_PATH)["weights"]
