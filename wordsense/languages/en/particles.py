"""Match a phrasal verb around a short object: `turned the lights off`, but not `took it off the shelf`."""

import cython

from wordsense.text.language import PhraseMatch
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import ADJ, ANY_POS, NOUN, PARTICLE, POS_OF_TAG, VERB
from wordsense.text.tokens import Token

_PREPOSITION_PARTICLES = frozenset(["in", "on", "over"])
PARTICLES = frozenset("apart aside away back down forth off out up".split()) | _PREPOSITION_PARTICLES
_MAX_OBJECT_LENGTH = 3  # tokens
_PRONOUNS = frozenset("it me you u him her us them em this that everything everyone something things".split())
_DETERMINERS = frozenset("a an the this that these those my your ur his her its our their some".split())
_MEASURES = frozenset("inch foot yard mile meter metre block step minute hour day week month year time way".split())

# A preposition needs an object, so a following word that cannot start one identifies a particle.
_CLAUSE_OPENERS = frozenset("and or but because before after when while so until if again please".split())
_PREPOSITIONS = frozenset("as at by for from in into on to with".split())
_TIME_ADVERBS = frozenset(
    "today tonight tomorrow yesterday now later early late soon first asap immediately twice".split()
)
_TIME_DETERMINERS = frozenset("this that last next every all".split())
_TIME_NOUNS = frozenset("morning afternoon evening night day week weekend month year time".split())
_CLAUSE_FINAL_LOG_ODDS, _TAGGED_PARTICLE_LOG_ODDS = 3.0, 1.0


def find_separated_phrases(tokens: list[Token], headwords: Lexicon) -> list[PhraseMatch]:
    matches = []
    particle: cython.Py_ssize_t
    for particle, token in enumerate(tokens):
        if token.lexeme.form not in PARTICLES or (verb := _find_verb(tokens, particle)) < 0:
            continue
        lemma = headwords.words.get_id(f"{tokens[verb].lemma}_{token.lexeme.form}")
        if not headwords.counts.item(lemma, VERB) or tokens[verb].lemma in ("be", "have"):
            continue
        if _ends_verb_phrase(tokens, particle):
            matches.append(PhraseMatch(verb, verb + 1, particle, lemma, VERB, _CLAUSE_FINAL_LOG_ODDS))
        elif token.tag == PARTICLE:
            matches.append(PhraseMatch(verb, verb + 1, particle, lemma, VERB, _TAGGED_PARTICLE_LOG_ODDS))
    return matches


def _find_verb(tokens: list[Token], particle: int) -> int:
    """Return the index of the nearest verb whose object ends at `particle`, or -1."""
    for verb in range(particle - 2, max(particle - 2 - _MAX_OBJECT_LENGTH, -1), -1):
        if POS_OF_TAG[tokens[verb].tag] == VERB and _is_object(tokens[verb + 1 : particle]):
            return verb
    return -1


def _is_object(tokens: list[Token]) -> bool:
    *modifiers, head = tokens
    if not modifiers and head.lexeme.form in _PRONOUNS:
        return True
    has_determiner = bool(modifiers) and modifiers[0].lexeme.form in _DETERMINERS
    head_pos = POS_OF_TAG[head.tag]
    is_noun = head_pos == NOUN or (has_determiner and head_pos != ANY_POS)  # allows for a tagging error
    are_modifiers = [POS_OF_TAG[token.tag] in (NOUN, ADJ) for token in (modifiers[1:] if has_determiner else modifiers)]
    return is_noun and head.lemma not in _MEASURES and all(are_modifiers)


def _ends_verb_phrase(tokens: list[Token], particle: int) -> bool:
    first, second, *_ = [token.lexeme.form for token in tokens[particle + 1 : particle + 3]] + [".", "."]
    if first in _PREPOSITIONS:
        return tokens[particle].lexeme.form not in _PREPOSITION_PARTICLES
    is_time = first in _TIME_ADVERBS or (first in _TIME_DETERMINERS and second in _TIME_NOUNS)
    return is_time or first in _CLAUSE_OPENERS or first[0] in ".,;:!?)"
