"""Build an English lexicon from WordNet's exception lists and suffix rules.

The rules are applied in reverse, from every lemma to its possible forms. Where several lemmas
share a form, the most frequent wins (`saw` is `see`).
"""

import re
from collections.abc import Collection, Mapping

import cython
import numpy as np

from wordsense.arrays.strings import StringTable
from wordsense.text.language import IrregularForms, LemmaCounts
from wordsense.text.lexicon import OPEN, Lexicon
from wordsense.text.pos import NOUN, PARTS_OF_SPEECH

# For each part of speech: (the form's suffix, the lemma's suffix).
_SUFFIX_RULES: tuple[list[tuple[str, str]], ...] = (
    [("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"), ("men", "man"),
     ("ies", "y")],
    [("s", ""), ("ies", "y"), ("ied", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    [("er", ""), ("est", ""), ("er", "e"), ("est", "e"), ("ier", "y"), ("iest", "y")],
    [],
)  # fmt: skip
# Words that only look inflected: `us` is not the plural of `u`, nor `his` of `hi`.
_NOT_INFLECTED = frozenset("us as is was has his its this thus yes does hers ours yours theirs her besides".split())
# A form that is itself a lemma (`glasses`, `found`) keeps that lemma unless another is this many times more frequent.
_OWN_LEMMA_WEIGHT = (6, 1, 1, 6)
_INFLECTED_TWO_LETTER_LEMMAS = ("ad", "ax", "be", "cd", "dj", "do", "go", "ox", "pc", "tv")
_SHORT_VOWEL = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"[^aeiouy]+[aeiou][^aeiou]")


def build_lexicon(counts: LemmaCounts, irregular_forms: IrregularForms) -> Lexicon:
    inflections = [_list_inflections(pos, counts[pos], irregular_forms[pos]) for pos in PARTS_OF_SPEECH]
    best = [_select_lemmas(pos, counts[pos], inflections[pos]) for pos in PARTS_OF_SPEECH]
    forms = sorted(set().union(*best))
    ids = {form: index for index, form in enumerate(forms)}
    lemma_table = np.full((len(forms) + 1, len(PARTS_OF_SPEECH)), -1, np.int32)
    count_table = np.zeros_like(lemma_table)
    alternatives = []
    pos: cython.int
    for pos in PARTS_OF_SPEECH:
        lemma_table[[ids[form] for form in best[pos]], pos] = [ids[lemma] for lemma in best[pos].values()]
        count_table[[ids[lemma] for lemma in counts[pos]], pos] = [count + 1 for count in counts[pos].values()]
        alternatives += [(ids[form], pos, ids[lemma]) for form, lemma in inflections[pos] if best[pos][form] != lemma]
    return Lexicon(
        StringTable.from_strings(forms),
        lemma_table,
        count_table,
        np.array(alternatives, np.int32).reshape(-1, 3),
        np.full(len(forms) + 1, OPEN, np.int8),
    )


def list_regular_forms(lemma: str, pos: int) -> list[str]:
    forms: list[str] = []
    if "_" in lemma or (len(lemma) < 3 and lemma not in _INFLECTED_TWO_LETTER_LEMMAS):
        return forms
    can_double = pos != NOUN and _SHORT_VOWEL.search(lemma) is not None
    for suffix, lemma_suffix in _SUFFIX_RULES[pos]:
        if not lemma.endswith(lemma_suffix) or (suffix == "s" and lemma.endswith("s")):
            continue
        doubles = can_double and not lemma_suffix and suffix not in ("s", "es")
        if doubles:  # WordNet's exception list misses some, such as `gutted`
            forms.append(lemma + lemma[-1:] + suffix)
        if not (doubles and _ONE_SYLLABLE.fullmatch(lemma)):  # `planed` is not from `plan`
            forms.append(lemma.removesuffix(lemma_suffix) + suffix)
    return forms


def _list_inflections(pos: int, lemmas: Collection[str], irregular: Mapping[str, list[str]]) -> list[tuple[str, str]]:
    """Return every (form, lemma) pair. A form on the exception list has no regular analysis."""
    pairs = [
        (form, lemma)
        for lemma in lemmas
        for form in list_regular_forms(lemma, pos)
        if form not in _NOT_INFLECTED and form not in irregular
    ]
    return pairs + [(form, lemma) for form, bases in irregular.items() for lemma in bases if lemma in lemmas]


def _select_lemmas(pos: int, counts: Mapping[str, int], inflections: list[tuple[str, str]]) -> dict[str, str]:
    """Return the most frequent lemma of each form."""
    best = dict(sorted(inflections, key=lambda pair: (counts[pair[1]], len(pair[1]))))  # the last pair wins
    for lemma, count in counts.items():
        if lemma not in best or count * _OWN_LEMMA_WEIGHT[pos] > counts[best[lemma]] or not counts[best[lemma]]:
            best[lemma] = lemma
    return best
