"""Rank a span's senses and describe them for a caller."""

from functools import lru_cache

import cython

from wordsense.inventory.inventory import Inventory
from wordsense.lesk.spans import ScoredSpan
from wordsense.lesk.types import Sense

_MAX_CACHE_SIZE = 50_000  # senses; a long novel has about 15,000
_SCORE_SCALE = 1e6  # scores are rounded to six decimals


class SenseDescriber:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._get_template = lru_cache(_MAX_CACHE_SIZE)(self._make_template)

    def describe(self, sense: int, score: float = 0) -> Sense:
        key, synset, offset, definition, _, _, lemmas, supersense, hypernyms, ili, _ = self._get_template(sense)
        score = round(score * _SCORE_SCALE) / _SCORE_SCALE
        # Several times faster than calling the class, which matters at one call for each word of a corpus.
        return tuple.__new__(
            Sense, (key, synset, offset, definition, score, None, lemmas, supersense, hypernyms, ili, None)
        )

    def _make_template(self, sense: int) -> Sense:
        inventory = self._inventory
        synset = inventory.sense_synset.item(sense)
        description, category = inventory.describe(synset), inventory.synset_category.item(synset)
        return Sense(
            key=inventory.get_key(sense),
            synset=description.name,
            offset=inventory.synset_offset.item(synset),
            definition=description.definition,
            score=0,
            lemmas=tuple(description.words),
            supersense=inventory.categories[category] if category >= 0 else None,
            hypernyms=tuple([inventory.describe(hypernym).name for hypernym in inventory.get_hypernyms(synset)]),
            ili=inventory.get_ili(synset),
        )


def rank_senses(scored: ScoredSpan, inventory: Inventory, level: str, k: int) -> list[tuple[int, float]]:
    """Return the `k` best (index in `scored.senses`, score) pairs. A tie goes to the more frequent sense.

    At the supersense level, each supersense has its best sense's index and the sum of its senses' scores.
    """
    scores: list[float] = scored.scores
    if level == "sense" and k == 1:
        best: cython.double = max(scores)
        return [(scores.index(best), best)]
    ranked = [(index, scores[index]) for index in sorted(range(len(scores)), key=scores.__getitem__, reverse=True)]
    if level == "sense":
        return ranked[:k]
    groups: dict[int, tuple[int, float]] = {}
    for index, score in ranked:
        label = get_label(scored.senses[index], inventory, level)
        best_index, total = groups.get(label, (index, 0.0))
        groups[label] = best_index, total + score
    return sorted(groups.values(), key=lambda pair: -pair[1])[:k]


def get_label(sense: int, inventory: Inventory, level: str) -> int:
    """Return an id that is equal for senses that `level` merges. A sense with no supersense is its own."""
    if level == "sense":
        return sense
    category = inventory.synset_category.item(inventory.sense_synset.item(sense))
    return category if category >= 0 else len(inventory.categories) + sense
