"""Remove the candidates that must not be offered: offensive words, other groups of people, and antonyms."""

import re

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.inventory.antonyms import AntonymIndex
from wordsense.inventory.categories import CATEGORIES
from wordsense.inventory.usage_labels import UsageLabels
from wordsense.lesk.substitutes.sense_graph import SenseGraph
from wordsense.text.pos import NOUN

# If senses that refer to a group of people have this much probability, the target is taken to mean one.
_GROUP_THRESHOLD = 0.3
# If no sense has this much probability, the method has not ruled out the group sense of a word such as `black`.
_UNCERTAINTY_THRESHOLD = 0.3
_COMMON_SENSE_PRIOR = 0.15
_PEOPLE_CATEGORIES = CATEGORIES.index("noun.person"), CATEGORIES.index("noun.group")
_NEXT_WORD = re.compile(r"^\s+(\w+)")


class CandidateFilter:
    def __init__(self, graph: SenseGraph) -> None:
        self._graph = graph
        self._labels = UsageLabels(graph.inventory)
        self._antonyms = AntonymIndex(graph.inventory)

    def find_group_sense(
        self, senses: np.ndarray, probabilities: np.ndarray, word: str, following_text: str
    ) -> int | None:
        """Return the sense in which the target `word` refers to a group of people, or None if it probably does not.

        `senses` are all of the target's, most probable first. Only the returned sense should supply candidates,
        or the others would fill the list: `strange` and `odd` for `queer youth`.
        """
        is_group = np.array([self._labels.get_label(sense).refers_to_group for sense in senses.tolist()])
        inventory = self._graph.inventory
        is_group &= [not inventory.is_instance(synset) for synset in inventory.sense_synset[senses]]  # Joseph Black
        if not is_group.any():
            return None
        group_sense = int(senses[is_group][0])
        if probabilities[is_group].sum() >= _GROUP_THRESHOLD or self._labels.is_group_spelling(word):
            return group_sense
        is_uncertain = probabilities[0] < _UNCERTAINTY_THRESHOLD
        if self._labels.is_group_modifier(group_sense) and (is_uncertain or self._starts_with_people(following_text)):
            return group_sense
        return None

    def mark_allowed(self, senses: np.ndarray, candidates: Ragged) -> np.ndarray:
        """Return a mask over `candidates`, which has a row for each of one target's `senses`."""
        masks = [self._labels.mark_allowed(sense, candidates[row]) for row, sense in enumerate(senses.tolist())]
        return np.concatenate(masks) & ~self._mark_antonyms(senses, candidates.values)

    def _mark_antonyms(self, senses: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Mark each candidate that opposes any of `senses`, in its own sense or in a common sense of its lemma."""
        sense_synset = self._graph.inventory.sense_synset
        opposites = self._antonyms.find_opposites(sense_synset[senses])
        siblings = self._graph.get_lemma_senses(candidates)
        is_common = self._graph.sense_prior[siblings.values] >= _COMMON_SENSE_PRIOR
        is_relevant = is_common | (siblings.values == candidates[siblings.row_indices])
        is_antonym = siblings.filter_values(is_relevant & np.isin(sense_synset[siblings.values], opposites)).lengths > 0
        return is_antonym & ~np.isin(sense_synset[candidates], sense_synset[senses])

    def _starts_with_people(self, text: str) -> bool:
        """Return whether the first word of `text` is a noun whose first sense is a person or a group."""
        inventory = self._graph.inventory
        words = np.array([inventory.headwords.find_word(word) for word in _NEXT_WORD.findall(text)], int)
        senses = inventory.find_senses(inventory.headwords.lemmas[words, NOUN], np.full(len(words), NOUN)).values
        return len(senses) > 0 and inventory.synset_category[inventory.sense_synset[senses[0]]] in _PEOPLE_CATEGORIES
