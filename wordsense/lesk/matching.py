"""Match a caller's target words against tokens, in any case or inflection."""

from typing import NamedTuple

import cython

from wordsense.text.language import Language
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import ANY_POS, PARTS_OF_SPEECH
from wordsense.text.tokens import Lexeme


class WordPattern:
    """Matches the lexemes that are one word, or an inflection of it."""

    def __init__(self, form: str, headwords: Lexicon) -> None:
        self.form = form
        self.headword = headwords.words.get_id(form)
        self._lemmas = [
            (pos, lemma, {lemma, *headwords.get_alternative_forms(lemma, pos)})
            for pos, lemma in enumerate(headwords.get_query_lemmas(self.headword))
            if lemma >= 0
        ]

    def matches(self, lexeme: Lexeme) -> bool:
        if lexeme.form == self.form:
            return True
        for pos, lemma, other_forms in self._lemmas:
            if lexeme.headword_lemmas[pos] == lemma or lexeme.headword in other_forms:
                return True
        return False

    def get_inflected_lemmas(self, lexeme: Lexeme, required_pos: cython.int) -> list[int] | None:
        """Return the pattern's lemma in each part of speech in which `lexeme` inflects it, and -1 in the others.

        The result is None if the pattern has a lemma in `required_pos` and `lexeme` is no form of that one.
        """
        lemmas = [-1] * len(PARTS_OF_SPEECH)
        for pos, lemma, other_forms in self._lemmas:
            if lexeme.headword_lemmas[pos] == lemma or lexeme.headword in other_forms:
                lemmas[pos] = lemma
            elif required_pos != ANY_POS and pos == required_pos:
                return None
        return lemmas


class TargetPattern(NamedTuple):
    """The two ways in which a target can occur: as one token, or as several."""

    text: str  # as the caller wrote it
    single: WordPattern
    parts: list[WordPattern]  # empty for a target of one word

    @classmethod
    def compile(cls, target: str, language: Language, headwords: Lexicon) -> "TargetPattern":
        form, part_forms = language.split_target(target)
        if target.isupper() and headwords.words.get_id(target) >= 0:  # a glossary's acronym
            form = target
        parts = [WordPattern(part, headwords) for part in part_forms] if len(part_forms) > 1 else []
        return cls(target, WordPattern(form, headwords), parts)

    def may_occur(self, lexemes: set[Lexeme]) -> bool:
        """Return whether a text with `lexemes` could contain the target, whatever their order."""
        if any(map(self.single.matches, lexemes)):
            return True
        return bool(self.parts) and all([any(map(part.matches, lexemes)) for part in self.parts])
