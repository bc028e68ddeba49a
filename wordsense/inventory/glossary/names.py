"""Resolve a glossary's `sense` column to a wordnet sense: by key, synset name, offset id or WN-LMF id."""

import re
from typing import NamedTuple

import numpy as np

from wordsense.errors import quote_excerpt
from wordsense.inventory.glossary.rows import GlossaryRow
from wordsense.inventory.inventory import OFFSET_ID, Inventory
from wordsense.text.pos import ANY_POS, POS_BY_NAME
from wordsense.text.spelling import normalize_form

_SENSE_KEY = re.compile(r"(.+?)%[\d:].*")
_SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,9})")
_LMF_ID = re.compile(r"[a-z]+-(\d{8})-[nvasr]")
_MAX_SUGGESTIONS = 8


class SenseReference(NamedTuple):
    """The wordnet sense that a glossary row refers to."""

    synset: int
    sense: int  # the row's word in that synset; another lemma's sense if the synset lacks the word
    is_native: bool  # whether the synset contains the row's word


def resolve_sense(row: GlossaryRow, lemma_id: int, wordnet: Inventory) -> SenseReference | None:
    """Return the wordnet sense that `row.sense` names, or None if it is a custom id.

    Args:
        row: The glossary row.
        lemma_id: The id of `row.word` among the wordnet's headwords, or -1.
        wordnet: The inventory to search.

    Raises:
        WordsenseError: `row.sense` has the form of a wordnet identifier, but `wordnet` lacks it.
    """
    name, lemma = normalize_form(row.sense), normalize_form(row.word)
    if match := _SENSE_KEY.fullmatch(name):
        lemma, sense = match[1], wordnet.find_key(name)
    elif match := _SYNSET_NAME.fullmatch(name):
        lemma, sense = match[1], _find_by_synset_name(match[1], POS_BY_NAME[match[2]], int(match[3]), wordnet)
    elif match := _LMF_ID.fullmatch(name):
        sense = _find_by_lmf_id(name, int(match[1]), wordnet)
    elif OFFSET_ID.fullmatch(name):
        sense = wordnet.find_key(name)
    else:
        return None
    if sense < 0:
        raise row.location.error(
            f"{quote_excerpt(row.sense)} is not in WordNet {wordnet.version}; {_format_hint(lemma, wordnet)}"
        )
    synset = wordnet.sense_synset.item(sense)
    for native_sense in wordnet.get_senses(lemma_id, ANY_POS):
        if wordnet.sense_synset[native_sense] == synset:
            return SenseReference(synset, native_sense, is_native=True)
    return SenseReference(synset, sense, is_native=False)


def _get_senses(lemma: str, pos: int, wordnet: Inventory) -> range:
    return wordnet.get_senses(wordnet.headwords.words.get_id(lemma), pos)


def _get_synset_name(sense: int, wordnet: Inventory) -> str:
    return wordnet.describe(wordnet.sense_synset.item(sense)).name


def _find_by_synset_name(lemma: str, pos: int, number: int, wordnet: Inventory) -> int:
    """Return the sense whose synset has that name, else sense `number` of `lemma` (as in NLTK), else -1."""
    senses = _get_senses(lemma, pos, wordnet)
    for sense in senses:
        match = _SYNSET_NAME.fullmatch(_get_synset_name(sense, wordnet))
        if match and (match[1], int(match[3])) == (lemma, number):
            return sense
    return senses[number - 1] if 1 <= number <= len(senses) else -1


def _find_by_lmf_id(lmf_id: str, offset: int, wordnet: Inventory) -> int:
    for synset in np.flatnonzero(wordnet.synset_offset == offset).tolist():
        if wordnet.describe(synset).name == lmf_id:
            return int((wordnet.sense_synset == synset).argmax())
    return -1


def _format_hint(lemma: str, wordnet: Inventory) -> str:
    senses = _get_senses(lemma, ANY_POS, wordnet)
    if not senses:
        return "correct its spelling, or give a custom sense an id that does not look like WordNet's"
    names = ", ".join(_get_synset_name(sense, wordnet) for sense in senses[:_MAX_SUGGESTIONS])
    ellipsis = ", ..." if len(senses) > _MAX_SUGGESTIONS else ""
    return f"{quote_excerpt(lemma)} has {names}{ellipsis} (see: wordsense lesk senses WORD)"
