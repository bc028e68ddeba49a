"""Filter a word's neighbors to its possible synonyms. Vectors cannot: `good` and `bad` occur in similar contexts."""

from collections.abc import Sequence

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.errors import WordsenseError, quote_excerpt
from wordsense.inventory.antonyms import AntonymIndex
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.usage_labels import UsageLabels
from wordsense.text.spelling import normalize_form
from wordsense.text.stopwords import get_builtin_stopwords

_MIN_POS_RATIO = 0.5  # of the count of a word's commonest part of speech: `love` is both a noun and a verb


def mark_possible_synonyms(word: str, others: Sequence[str], inventory: Inventory) -> np.ndarray:
    """Mark the words that could be synonyms of `word`.

    A word qualifies if it shares a synset with `word`, or if it has one of the common parts of speech of `word` and
    is not an antonym. In both cases the usage labels must allow it.

    Args:
        word: The query word, in any inflection.
        others: The words to test.
        inventory: The senses of the words.

    Returns:
        A boolean mask over `others`.

    Raises:
        WordsenseError: If `inventory` lacks `word`.
    """
    lexicon, stopwords = inventory.headwords, get_builtin_stopwords()
    forms = [normalize_form(form) for form in (word, *others)]
    ids = lexicon.words.get_ids(forms)  # index 0 is `word` in every array below
    pos_counts = lexicon.count_by_pos(ids[:1])[0]
    if not pos_counts.any():
        raise WordsenseError(
            f"{quote_excerpt(word)} is not in WordNet, so its part of speech is unknown; omit --synonyms"
        )
    commonest_pos = lexicon.find_most_frequent_pos(ids)
    is_content_word = np.array([form not in stopwords for form in forms])
    labels, antonyms = UsageLabels(inventory), AntonymIndex(inventory)

    is_possible, is_same_lemma = np.zeros((2, len(ids)), bool)
    for pos in np.flatnonzero(pos_counts >= _MIN_POS_RATIO * pos_counts.max()):
        lemmas = lexicon.lemmas[ids, pos]
        senses = inventory.find_senses(lemmas, np.full(len(ids), pos))
        synsets = senses.with_values(inventory.sense_synset[senses.values])
        is_possible |= _mark_synset_members(senses, synsets, labels)
        is_same_lemma |= lemmas == lemmas[0]
        first_senses = senses.get_first_values()
        if labels.is_group_modifier(int(first_senses[0])):
            continue  # without a sentence, `black` or `gay` may name a group of people
        is_antonym = synsets.filter_values(np.isin(synsets.values, antonyms.find_opposites(synsets[0]))).lengths > 0
        rows = np.flatnonzero((commonest_pos == pos) & (senses.lengths > 0) & is_content_word & ~is_antonym)
        is_possible[rows] |= labels.mark_allowed(int(first_senses[0]), first_senses[rows])
    return (is_possible & ~is_same_lemma)[1:]


def _mark_synset_members(senses: Ragged, synsets: Ragged, labels: UsageLabels) -> np.ndarray:
    """Mark the rows that share a synset with row 0, through a pair of senses that `labels` allows."""
    is_member = np.zeros(len(senses), bool)
    for sense, synset in zip(senses[0].tolist(), synsets[0].tolist(), strict=True):
        indices = np.flatnonzero(synsets.values == synset)
        is_member[senses.row_indices[indices]] |= labels.mark_allowed(sense, senses.values[indices])
    return is_member
