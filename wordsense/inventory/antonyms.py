"""Direct and indirect antonyms of a synset."""

import numpy as np

from wordsense.inventory.inventory import Inventory
from wordsense.text.pos import ADV, VERB


class AntonymIndex:
    """WordNet links only a few head synsets as antonyms: `arid` is similar to `dry`, the antonym of `wet`."""

    def __init__(self, inventory: Inventory) -> None:
        self._synset_pos = inventory.synset_pos
        self._antonyms = inventory.find_related("!")
        self._similar = inventory.find_related("&")
        self._see_also = inventory.find_related("^")
        self._hypernyms = inventory.find_related("@")
        self._hyponyms = inventory.find_related("~")
        pertainyms = inventory.find_related("\\")
        self._adjectives = pertainyms.filter_values(
            inventory.synset_pos[pertainyms.row_indices] == ADV
        )  # of each adverb

    def find_opposites(self, synsets: np.ndarray) -> np.ndarray:
        """Return the sorted ids of the synsets that are direct or indirect antonyms of any of `synsets`."""
        adjectives = self._adjectives.take(synsets).values
        verbs = synsets[self._synset_pos[synsets] == VERB]
        similar = np.concatenate([synsets, adjectives])
        similar = np.concatenate([similar, self._similar.take(similar).values, self._hypernyms.take(verbs).values])
        antonyms = self._antonyms.take(similar).values
        relations = self._similar, self._see_also, self._hyponyms
        opposites = np.concatenate([antonyms, *(relation.take(antonyms).values for relation in relations)])
        if len(adjectives):
            opposites = np.append(opposites, self._adjectives.row_indices[np.isin(self._adjectives.values, opposites)])
        return np.setdiff1d(opposites, similar)
