"""A table from every inflected form to its lemmas, so that lemmatization is one lookup."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cython  # noqa: F401  marks the module for compilation
import numpy as np

from wordsense.arrays.strings import StringTable
from wordsense.text.pos import PARTS_OF_SPEECH
from wordsense.text.spelling import normalize_form

# What a glossary declares of a lemma: nothing; that it has exactly the listed senses; or that, in any part of speech.
OPEN, CLOSED, CLOSED_ANY_POS = range(3)
_COMPOUND_SEPARATOR = re.compile("[_-]")


def list_compound_spellings(form: str) -> list[str]:
    """Return `form`, followed by its spellings with spaces, with hyphens and as one word."""
    return [form, *[_COMPOUND_SEPARATOR.sub(separator, form) for separator in ("_", "-", "")]]


@dataclass(frozen=True)
class Lexicon:
    """Lemmas and their forms, which share one table of words. Arrays indexed by word have a last row for the id -1."""

    words: StringTable
    lemmas: np.ndarray  # [word, pos]: the id of the word's most frequent lemma, or -1
    counts: np.ndarray  # [word, pos]: 1 + how often the lemma was sense-tagged, or 0 if the word is no lemma
    alternatives: np.ndarray  # rows of (word, pos, lemma) for less frequent lemmas: `basis` for `bases`
    closure: np.ndarray  # [word]: OPEN, CLOSED or CLOSED_ANY_POS

    @classmethod
    def from_arrays(cls, get_array: Callable[[str], np.ndarray]) -> "Lexicon":
        return cls(StringTable(get_array("words")), *map(get_array, ("lemmas", "counts", "alternatives", "closure")))

    def to_arrays(self) -> dict[str, np.ndarray]:
        tables = {"lemmas": self.lemmas, "counts": self.counts, "alternatives": self.alternatives}
        return {"words": self.words.array, "closure": self.closure} | tables

    def find_word(self, text: str) -> int:
        """Return the id of a word as it is written, or -1. Only a glossary's acronyms are case-sensitive."""
        word = self.words.get_id(text)
        return word if word >= 0 else self.words.get_id(normalize_form(text))

    def find_compound(self, form: str) -> int:
        """Return the id of a compound that is spelled with spaces, with hyphens or as one word, or -1."""
        for spelling in list_compound_spellings(form):
            if (word := self.words.get_id(spelling)) >= 0:
                return word
        return -1

    def get_lemmas(self, word: int) -> tuple[int, ...]:
        """Return the most frequent lemma of `word` in each part of speech, or -1."""
        return tuple(self.lemmas[word].tolist())

    def get_lemma_counts(self, lemmas: tuple[int, ...]) -> list[int]:
        """Return the count of each part of speech's lemma, or 0 for -1."""
        return [self.counts.item(lemma, pos) if lemma >= 0 else 0 for pos, lemma in enumerate(lemmas)]

    def get_query_lemmas(self, word: int) -> tuple[int, ...]:
        """Return the lemmas that a query for `word` means: the word itself if it is a lemma, otherwise its lemmas."""
        counts = self.counts[word].tolist()
        return tuple([word if count else -1 for count in counts]) if any(counts) else self.get_lemmas(word)

    def get_alternative_forms(self, lemma: int, pos: int) -> list[int]:
        """Return the forms of `lemma` that more often belong to another lemma."""
        return self._alternative_forms.get((lemma, pos), [])

    @cached_property
    def _alternative_forms(self) -> dict[tuple[int, int], list[int]]:
        forms: dict[tuple[int, int], list[int]] = {}
        for word, pos, lemma in self.alternatives.tolist():
            forms.setdefault((lemma, pos), []).append(word)
        return forms

    def count_by_pos(self, words: np.ndarray) -> np.ndarray:
        """Return [word, pos]: the count of each word's lemma in each part of speech, or 0."""
        return self.counts[self.lemmas[words], np.arange(len(PARTS_OF_SPEECH))]

    def find_most_frequent_pos(self, words: np.ndarray) -> np.ndarray:
        return self.count_by_pos(words).argmax(axis=1)

    def lemmatize(self, forms: Sequence[str]) -> list[str]:
        """Lemmatize lower-case `forms` out of context, by their most frequent part of speech. Unknown ones stay."""
        words = self.words.get_ids(forms)
        lemmas = self.lemmas[words, self.find_most_frequent_pos(words)]
        rows = zip(forms, self.words.get_strings(lemmas), lemmas.tolist(), strict=True)
        return [lemma if lemma_id >= 0 else form for form, lemma, lemma_id in rows]
