"""Rules for which tokens can have a sense, and for the context of a name."""

from functools import cache

import cython

from wordsense.languages.en.tokenizer import TITLES
from wordsense.text.language import NameCues
from wordsense.text.pos import NAME
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import Token

# Stopwords that are content words where the tagger says so: `a can`, `had a car`.
_AMBIGUOUS_STOPWORDS = frozenset("can will might mine being may have has had having do does did done doing own".split())
_VERB_LIKE_PREPOSITIONS = frozenset(["regarding", "concerning", "according"])
_TITLES = frozenset([*TITLES, *"miss sir lady lord prince princess count countess president uncle aunt".split()])
_LOCATIVES = frozenset("in to from at near across around through outside of visit visited visiting".split())


def is_content_word(tokens: list[Token], index: cython.Py_ssize_t) -> bool:
    """See `Language.is_content_word`."""
    form: str = tokens[index].lexeme.form
    if len(form) < 2 or not form[0].isalpha() or form.endswith(".") or form in _get_function_words():
        return False
    if index + 1 < len(tokens) and tokens[index + 1].lexeme.form in ("n't", "nt"):  # the `ai` of `ain't`
        return False
    return not (form in ("am", "pm") and index > 0 and tokens[index - 1].lexeme.form[:1].isdigit())


def get_name_cues(tokens: list[Token], index: cython.Py_ssize_t) -> NameCues:
    previous_form = tokens[index - 1].lexeme.form if index > 0 else ""
    neighbors = tokens[max(index - 1, 0) : index] + tokens[index + 1 : index + 2]
    is_next_to_name = any([token.tag == NAME and token.lexeme.is_title for token in neighbors])
    return NameCues(is_next_to_name or previous_form.rstrip(".") in _TITLES, previous_form in _LOCATIVES)


@cache
def _get_function_words() -> frozenset[str]:
    return (get_builtin_stopwords() - _AMBIGUOUS_STOPWORDS) | _VERB_LIKE_PREPOSITIONS
