"""Tokenize and inflect a glossary's words, and locate them in their examples."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from wordsense.errors import quote_excerpt
from wordsense.inventory.glossary.rows import GlossaryRow
from wordsense.text.language import Language
from wordsense.text.pos import NOUN, PARTS_OF_SPEECH, VERB
from wordsense.text.spelling import normalize_form

_BRACKETED = re.compile(r"\[([^][]+)\]")


class MarkedText(NamedTuple):
    """The tokens of a definition or an example, in which `tokens[start:stop]` is the target."""

    tokens: list[str]
    start: int
    stop: int


class WordAnalyzer:
    """Applies a language's tokenizer and morphology to a glossary."""

    def __init__(self, language: Language) -> None:
        self._language, self.lexicon = language, language.lexicon
        self.inflect, self.split_phrase = cache(self._inflect), cache(self._split_phrase)
        form_ids, pos = np.nonzero(self.lexicon.lemmas >= 0)
        primary_analyses = np.stack([form_ids, pos, self.lexicon.lemmas[form_ids, pos]], axis=1)
        analyses = np.vstack([primary_analyses, self.lexicon.alternatives])
        self._analyses = analyses[np.argsort(analyses[:, 2])]  # rows of (form, pos, lemma), sorted by lemma
        self._lemma_ids = self._analyses[:, 2].copy()  # contiguous, for binary search

    def tokenize(self, text: str) -> list[str]:
        """Return the tokens that the pipeline would get from raw `text`."""
        return [token.lexeme.text for token in self._language.normalize(self._language.split_words(text))]

    def is_acronym(self, word: str) -> bool:
        """Return whether `word` is one uppercase token. Such a word is matched case-sensitively."""
        return word.isupper() and self.tokenize(word) == [word]

    def inflect_phrase(self, word: str, pos: int) -> set[str]:
        """Return the forms of `word`, joined by `_`. A verb phrase inflects its first token; any other, its last."""
        if self.is_acronym(word):
            return {word, f"{word}s"}
        parts = self.split_phrase(word)
        head = 0 if pos == VERB else len(parts) - 1
        return {"_".join([*parts[:head], form, *parts[head + 1 :]]) for form in self.inflect(parts[head], pos)}

    def mark_definition(self, word: str, definition: str) -> MarkedText:
        """Return `word , definition`, which is the format of definitions in the encoder's training data."""
        word_tokens = self.tokenize(word)
        return MarkedText([*word_tokens, ",", *self.tokenize(definition)], 0, len(word_tokens))

    def mark_example(self, row: GlossaryRow) -> MarkedText:
        """Locate `row.word` in `row.example`.

        The target is the first of these: brackets that contain the word, the word's first occurrence, or any
        brackets, which may contain an irregular form.

        Raises:
            WordsenseError: The example has none of them.
        """
        bracketed = [self._mark_brackets(row.example, match) for match in _BRACKETED.finditer(row.example)]
        for text in bracketed:
            if self._find_word(row.word, text.tokens[text.start : text.stop]):
                return text
        if occurrence := self._find_word(row.word, self.tokenize(row.example)):
            return occurrence
        for text in bracketed:
            if text.stop > text.start:
                return text
        raise row.location.error(
            f"the example does not contain {quote_excerpt(row.word)}; put an irregular form of it in [brackets]"
        )

    def _mark_brackets(self, example: str, match: re.Match[str]) -> MarkedText:
        before, inside, after = map(self.tokenize, (example[: match.start()], match[1], example[match.end() :]))
        return MarkedText(before + inside + after, len(before), len(before) + len(inside))

    def _find_word(self, word: str, tokens: list[str]) -> MarkedText | None:
        """Mark the first occurrence of any form of `word`. For an acronym, prefer one in uppercase."""
        pattern = [
            {f"{part}s"}.union(*(self.inflect(part, pos) for pos in PARTS_OF_SPEECH))
            for part in self.split_phrase(word)
        ]
        forms = [normalize_form(token) for token in tokens]
        starts = [
            start
            for start in range(len(forms) - len(pattern) + 1)
            if all(forms[index] in allowed_forms for index, allowed_forms in enumerate(pattern, start))
        ]
        if not starts:
            return None
        start = next((start for start in starts if word.isupper() and tokens[start] == word), starts[0])
        return MarkedText(tokens, start, start + len(pattern))

    def _split_phrase(self, word: str) -> list[str]:
        return [normalize_form(token) for token in self.tokenize(word.replace("_", " "))] or [word]

    def _inflect(self, lemma: str, pos: int) -> set[str]:
        """Return `lemma` and its forms in the lexicon; for a noun or verb that the lexicon lacks, its regular forms."""
        lemma_id = self.lexicon.words.get_id(lemma)
        start, stop = self._lemma_ids.searchsorted(np.array([lemma_id, lemma_id + 1], self._lemma_ids.dtype))
        form_ids, form_pos, _ = self._analyses[start:stop].T
        forms = self.lexicon.words.get_strings(form_ids[form_pos == pos])
        if not forms and pos in (NOUN, VERB):
            return {lemma, *self._language.list_regular_forms(lemma, pos)}
        return {lemma, *forms}
