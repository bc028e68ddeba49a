"""The inflection and letter case of a word in a sentence, for writing another word in its place."""

from typing import NamedTuple

from wordsense.languages.en.inflection import Form, apply_agreement, detect_form, inflect
from wordsense.languages.en.tokenizer import split_words
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import NOUN, VERB
from wordsense.text.spelling import normalize_form


class Slot(NamedTuple):
    replaced_text: str  # the target as written; `took … off` if its particle is separated from it
    target_spellings: tuple[str, ...]  # words that would only repeat the target
    pos: int
    form: Form
    preceding_words: list[str]  # normalized
    is_capitalized: bool
    is_uppercase: bool
    lexicon: Lexicon

    @classmethod
    def from_context(cls, before: str, target: str, after: str, lemma: str, pos: int, lexicon: Lexicon) -> Slot:
        """Analyze one occurrence of a word.

        Args:
            before: The sentence up to the target.
            target: The target as written.
            after: The rest of the sentence.
            lemma: The target's lemma, with a dictionary's capitals and spaces.
            pos: The target's part of speech.
            lexicon: The English word list.

        Returns:
            The slot that the target occupies.
        """
        preceding_words, target_words, following_words = (
            [normalize_form(word) for word in split_words(part)] for part in (before, target, after)
        )
        words = [*preceding_words, *target_words, *following_words]
        form = detect_form(words, len(preceding_words), normalize_form(lemma), pos, lexicon)

        replaced_text, spellings = target, (lemma, target)
        verb, _, particle = lemma.partition(" ")
        if pos == VERB and particle:
            spellings = (*spellings, verb)  # `take` is no substitute for `take off`
            replaced_text = f"{target} … {particle}" if target.isalpha() else target

        # The capitals of an acronym (`my PIN`) or a proper name (`an American car`) belong to the word, not the slot.
        # Inventories spell many acronyms in lower case, so every noun in capitals is treated as one.
        is_acronym = target[:2].isupper() and len(target) > 1 and (pos == NOUN or len(target) == 2 or lemma.isupper())
        starts_sentence = not any(map(str.isalnum, before))
        is_capitalized = target[0].isupper() and (starts_sentence or (lemma[0].islower() and not is_acronym))
        is_uppercase = len(target) > 1 and target.isupper() and (not is_acronym or _is_uppercase_text(before + after))
        return cls(replaced_text, spellings, pos, form, preceding_words, is_capitalized, is_uppercase, lexicon)

    def inflect_lemma(self, lemma: str) -> str:
        """Return `lemma`, which may be a phrase with spaces, in the slot's form and letter case."""
        word = inflect(lemma, self.pos, self.form, self.lexicon)
        if self.pos == VERB:
            word = apply_agreement(word, self.form, self.preceding_words)
        if self.is_uppercase:
            return word.upper()
        return word[0].upper() + word[1:] if self.is_capitalized else word


def _is_uppercase_text(text: str) -> bool:
    """Require two capitals, since the context of `A CD` has only one."""
    return text.isupper() and sum(map(str.isupper, text)) > 1
