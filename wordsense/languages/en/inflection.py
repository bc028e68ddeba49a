"""English inflection by rule: generate a form of a lemma, and detect the form of a word in a sentence."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from wordsense.languages.en import irregular
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import ADJ, NOUN, VERB


class Form(Enum):
    BASE = auto()
    PLURAL = auto()
    THIRD_PERSON = auto()
    PAST = auto()
    PARTICIPLE = auto()
    GERUND = auto()
    COMPARATIVE = auto()
    SUPERLATIVE = auto()


_DEGREES = (Form.COMPARATIVE, Form.SUPERLATIVE)
_PREPOSITIONS = frozenset("of in at on for to by with under de".split())
_WORD_SEPARATOR = re.compile(r"([ -])")
_SIBILANTS = ("s", "x", "z", "ch", "sh")
_CONSONANT_Y = re.compile(r"([^aeiou]|qu)y$")
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]+|s?qu)?[aeiou][^aeiouwxy]")
_ONE_SYLLABLE = re.compile(r"[^aeiou]*[aeiouy]+[^aeiouy]*(?<![^aeiouyl]l)e?")
_TWO_SYLLABLES_IN_Y = re.compile(r"(?:un)?[^aeiou]*[aeiou]+[^aeiouy]+y")
_FALSE_COMPARATIVES = frozenset("inner outer upper latter former modest earnest".split())
_PLURAL_FORMS = frozenset(["men", "women", *(forms[0] for forms in irregular.PLURALS.values())])

_PARTICIPLE_AUXILIARIES = frozenset(
    "have has had having 've 'd be am is are was were been being 'm 're 's get gets got gotten getting".split()
)
_DETERMINERS = frozenset("a an the my your his its our their".split())
_BASE_FORM_SUBJECTS = frozenset("i you we they".split())
_SINGULAR_SUBJECTS = frozenset("he she it".split())
_BASE_FORM_AUXILIARIES = frozenset(
    "to do does did will would can could shall should may might must 'll ca wo let".split()
)
_INTERVENING_ADVERBS = frozenset(
    "not n't never also just already always ever often still even now all both then well long".split()
)
_SINGULAR_DETERMINERS = frozenset("a an one this each every another".split())
_PLURAL_DETERMINERS = frozenset(
    "these those many several few both two three four five six seven eight nine ten".split()
)
_BE_FORMS = {"am": Form.BASE, "are": Form.BASE, "is": Form.THIRD_PERSON, "was": Form.PAST, "were": Form.PAST}


def inflect(lemma: str, pos: int, form: Form, lexicon: Lexicon) -> str:
    """Return `lemma` in `form`. Only the head of a phrase changes, and a lemma already in that form is unchanged."""
    if form == Form.BASE:
        return lemma
    if form in _DEGREES:
        return lemma if _has_degree(lemma, pos, lexicon) else _inflect_degree(lemma, pos, form)
    if lemma in irregular.PLURALS and pos == NOUN:
        return irregular.PLURALS[lemma][0]
    parts = _WORD_SEPARATOR.split(lemma)
    head = _find_head_index(parts, pos)
    word = parts[head].lower()
    inflected = _pluralize_noun(word) if pos == NOUN else _conjugate_verb(word, form)
    parts[head] = _copy_case(parts[head], inflected)
    return "".join(parts)


def detect_form(words: Sequence[str], index: int, lemma: str, pos: int, lexicon: Lexicon) -> Form:
    """Return the form of the occurrence of `lemma` that starts at `words[index]`. `words` must be normalized."""
    parts = _WORD_SEPARATOR.split(lemma.replace("_", " "))
    head = _find_head_index(parts, pos)
    written = _WORD_SEPARATOR.split(" ".join(words[index : index + len(parts)]).replace("_", " ").replace(" - ", "-"))
    word, base = written[min(head, len(written) - 1)], parts[head]
    if pos == VERB:
        return _detect_verb_form(word, base, words[:index], words[index + 1 :])
    if pos == NOUN:
        return Form.PLURAL if _is_plural_in_context(word, base, words[:index], lexicon) else Form.BASE
    if word != base or (pos == ADJ and _find_positive_degree(word, pos, lexicon)):
        return Form.SUPERLATIVE if word.endswith("st") else Form.COMPARATIVE
    return Form.BASE


def apply_agreement(verb: str, form: Form, before: Sequence[str]) -> str:
    """Make `be` agree with its subject in person and number, which `Form` does not record."""
    head, space, rest = verb.partition(" ")
    subject = _get_previous_word(before)
    if head == "was" and form == Form.PAST and subject in _BASE_FORM_SUBJECTS - {"i"}:
        head = "were"
    elif (
        head == "be"
        and subject in _BASE_FORM_SUBJECTS
        and _get_previous_word(before[:-1]) not in _BASE_FORM_AUXILIARIES
    ):
        head = "am" if subject == "i" else "are"
    return head + space + rest


def _find_head_index(parts: list[str], pos: int) -> int:
    """Return the index of the word that inflects; `parts` alternates a phrase's words and separators."""
    if pos == VERB:
        if " " in parts:
            return parts.index(" ") - 1
        return 0 if parts[-1] in _PREPOSITIONS else len(parts) - 1
    return next((i - 2 for i in range(2, len(parts) - 1, 2) if parts[i] in _PREPOSITIONS), len(parts) - 1)


def _copy_case(template: str, word: str) -> str:
    """Give `word` the capitals of `template`: `TVs` from `TV`, `Frenchmen` from `Frenchman`."""
    prefix = "".join(old if old.lower() == new else new for old, new in zip(template, word, strict=False))
    return prefix + word[len(template) :]


def _detect_verb_form(word: str, base: str, before: Sequence[str], after: Sequence[str]) -> Form:
    if base == "be" and word in _BE_FORMS:
        return _BE_FORMS[word]
    if word != base and word.endswith(("ing", "s")):
        return Form.GERUND if word.endswith("ing") else Form.THIRD_PERSON
    is_past, is_participle = (word == _conjugate_verb(base, form) for form in (Form.PAST, Form.PARTICIPLE))
    if word == base and not (is_past or is_participle):
        return Form.BASE
    previous = _get_previous_word(before)
    is_subject = previous in _BASE_FORM_SUBJECTS | _SINGULAR_SUBJECTS
    is_question = is_subject and _get_previous_word(before[:-1]) in _PARTICIPLE_AUXILIARIES and "?" in after
    follows_auxiliary = previous in _PARTICIPLE_AUXILIARIES or is_question
    if word == base:  # `put`, `come`
        if is_participle and follows_auxiliary and previous != "'d":
            return Form.PARTICIPLE
        has_modal = not _BASE_FORM_AUXILIARIES.isdisjoint(before[-3:])
        return Form.PAST if is_past and previous in _SINGULAR_SUBJECTS and not has_modal else Form.BASE
    if is_past != is_participle:
        return Form.PAST if is_past else Form.PARTICIPLE
    has_no_subject = previous in _DETERMINERS | _PREPOSITIONS | {"as", "when", "if"} or previous in ("", "-")
    is_passive = has_no_subject or (not is_subject and list(after[:1]) == ["by"])
    return Form.PARTICIPLE if follows_auxiliary or is_passive or word.endswith("en") else Form.PAST


def _get_previous_word(before: Sequence[str]) -> str:
    """Return the last word that is not an adverb, or an empty string."""
    return next((word for word in reversed(before) if word not in _INTERVENING_ADVERBS and not word.endswith("ly")), "")


def _conjugate_verb(verb: str, form: Form) -> str:
    if form == Form.THIRD_PERSON:
        takes_es = verb.endswith(("go", "do", "echo", "veto"))
        return {"be": "is", "have": "has"}.get(verb) or (verb + "es" if takes_es else _add_s_suffix(verb))
    if form == Form.GERUND:
        if verb.endswith("ie"):
            return verb[:-2] + "ying"
        keeps_e = verb.endswith(("ee", "ye", "oe")) or verb in ("be", "singe")
        return verb + "ing" if keeps_e else _add_suffix(verb, "ing")
    for prefix, stem in _split_prefixes(verb):
        if stem in irregular.VERBS and verb not in irregular.REGULAR_VERBS:
            return prefix + irregular.VERBS[stem][0 if form == Form.PAST else -1]
    return _add_suffix(verb, "ed")


def _split_prefixes(verb: str) -> list[tuple[str, str]]:
    """Return every split of `verb` into (zero or more prefixes, stem)."""
    prefixes = [prefix for prefix in irregular.VERB_PREFIXES if verb.startswith(prefix)]
    return [
        ("", verb),
        *((prefix + inner, stem) for prefix in prefixes for inner, stem in _split_prefixes(verb[len(prefix) :])),
    ]


def _add_suffix(word: str, suffix: str) -> str:
    """Append a `suffix` that begins with a vowel."""
    if word.endswith("e"):
        return word[:-1] + suffix
    if _CONSONANT_Y.search(word) and suffix != "ing":
        return word[:-1] + "i" + suffix
    if word.endswith(("ic", "ac")):
        return word + "k" + suffix
    return word + word[-1] * _doubles_final_consonant(word) + suffix


def _doubles_final_consonant(word: str) -> bool:
    if word.endswith(irregular.NON_DOUBLING_ENDINGS):
        return False
    # After a prefix, `-en` or `-er` is more often a suffix than a stem: `render`, `broaden`.
    stems = [
        stem
        for prefix, stem in _split_prefixes(word)
        if not prefix or not stem.endswith(("en", "er", "el", "al", "or"))
    ]
    is_short = any(_SHORT_SYLLABLE.fullmatch(stem) and (stem == word or len(stem) > 2) for stem in stems)
    return is_short or word.endswith(irregular.DOUBLING_ENDINGS)


def _add_s_suffix(word: str) -> str:
    if _CONSONANT_Y.search(word):
        return word[:-1] + "ies"
    return word + "z" * (word == "quiz") + ("es" if word.endswith(_SIBILANTS) else "s")


def _pluralize_noun(noun: str) -> str:
    suffix = noun if noun in irregular.PLURALS else next(filter(noun.endswith, irregular.COMPOUND_HEADS), None)
    if suffix:
        return noun.removesuffix(suffix) + irregular.PLURALS[suffix][0]
    if noun.endswith("man"):
        return noun[:-2] + "en"
    if noun.endswith("sis"):
        return noun[:-2] + "es"
    is_plural = noun.endswith("s") and not noun.endswith(("ss", "us", "is", "as", "lens"))
    return noun if is_plural or noun in irregular.INVARIANT_NOUNS or noun in _PLURAL_FORMS else _add_s_suffix(noun)


def _is_plural_in_context(word: str, base: str, before: Sequence[str], lexicon: Lexicon) -> bool:
    """Use the preceding word where the spelling is ambiguous: `two sheep` is plural, and `a means` is not."""
    if word not in (base, base + "."):
        return True
    if not _SINGULAR_DETERMINERS.isdisjoint(before[-1:]):
        return False
    is_counted = base in irregular.INVARIANT_NOUNS and not _PLURAL_DETERMINERS.isdisjoint(before[-1:])
    return is_counted or _is_plural_lemma(base, lexicon)


def _is_plural_lemma(noun: str, lexicon: Lexicon) -> bool:
    """Return whether a lemma is also the plural of another, as `glasses` is."""
    has_plural_suffix = noun.endswith("s") and not noun.endswith(("ics", "news", "us"))
    stems = [noun[:-1], noun[:-2], noun[:-3] + "y"] if has_plural_suffix else []
    singulars = [stem for stem in stems if len(stem) > 2 and _add_s_suffix(stem) == noun]
    return noun in _PLURAL_FORMS or bool(lexicon.counts[lexicon.words.get_ids(singulars), NOUN].any())


def _inflect_degree(word: str, pos: int, form: Form) -> str:
    degree = _DEGREES.index(form)
    if word in irregular.DEGREES:
        return irregular.DEGREES[word][degree]
    return (
        _add_suffix(word, ("er", "est")[degree])
        if _takes_degree_suffixes(word, pos)
        else f"{('more', 'most')[degree]} {word}"
    )


def _takes_degree_suffixes(word: str, pos: int) -> bool:
    if pos != ADJ:
        return word in irregular.SUFFIXING_ADVERBS
    if not (word.isalpha() and word.islower()) or word in irregular.PERIPHRASTIC_ADJECTIVES:
        return False
    is_short = _ONE_SYLLABLE.fullmatch(word) or _TWO_SYLLABLES_IN_Y.fullmatch(word)
    return bool(is_short) or word in irregular.SUFFIXING_ADJECTIVES


def _has_degree(word: str, pos: int, lexicon: Lexicon) -> bool:
    return (
        word in irregular.INHERENT_DEGREES
        or word.startswith(("more ", "most "))
        or bool(_find_positive_degree(word, pos, lexicon))
    )


def _find_positive_degree(word: str, pos: int, lexicon: Lexicon) -> str | None:
    """Return the positive degree of `word`, or None. WordNet lists `bigger` as a lemma of its own."""
    if word in _FALSE_COMPARATIVES:
        return None
    stem = re.sub("(er|est)$", "", word)
    guesses = [*irregular.DEGREES, stem, stem + "e", stem[:-1], stem[:-1] + "y"]
    matches = [base for base in guesses if base and word in (_inflect_degree(base, pos, form) for form in _DEGREES)]
    return next((base for base in matches if lexicon.counts[lexicon.words.get_ids([base])[0], pos]), None)
