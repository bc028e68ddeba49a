"""Align the senses and synsets of another wordnet edition with those of the bundled WordNet 3.0.

Sense keys are meant to be stable, but editions change, remove and reassign some. Rules are therefore applied in
decreasing order of reliability, and each bundled sense is matched at most once.
"""

import re
from collections import Counter
from functools import cache

import numpy as np

from wordsense.inventory.inventory import Inventory
from wordsense.inventory.records import Records

_WORD_PATTERN = re.compile(r"\w+")
_MIN_REWORDED_SIMILARITY = 0.5  # the Jaccard similarity at which two definitions count as the same meaning


class SenseAlignment:
    """The alignment of `records` with the `bundled` inventory.

    Attributes:
        senses: For each sense of `records`, the id of the matching bundled sense, or -1.
        synsets: For each synset of `records`, the id of the matching bundled synset, or -1.
    """

    def __init__(self, records: Records, bundled: Inventory) -> None:
        self._records = records
        self._bundled_sense_synsets: list[int] = bundled.sense_synset.tolist()
        self._get_bundled_words = cache(lambda synset: _extract_words(bundled.describe(synset).definition))
        lemmas, pos, _, _, keys, *_ = zip(*records.senses, strict=True)
        # For each sense of `records`: the bundled sense with its key, and the bundled senses of its lemma.
        self._key_matches: list[int] = bundled.find_keys(keys).tolist()
        self._lemma_matches = bundled.find_senses(bundled.headwords.words.get_ids(lemmas), np.array(pos))
        self._synset_members: list[list[int]] = [[] for _ in records.synsets]
        for index, sense in enumerate(records.senses):
            self._synset_members[sense.synset].append(index)
        self._matched_bundled_senses: set[int] = set()
        self.senses, self.synsets = [-1] * len(records.senses), [-1] * len(records.synsets)

        self._match_definitions(min_similarity=1)
        self._match_lemmas()
        self._match_keys()
        self._match_definitions(min_similarity=_MIN_REWORDED_SIMILARITY)
        self._match_lemmas()

    def find_merged_senses(self) -> dict[int, int]:
        """Map each unmatched bundled sense to the sense of the same lemma in the synset that its synonyms moved to."""
        merged_senses = {}
        for members in self._synset_members:
            source_synsets = set(self._list_bundled_synsets(members, self.senses))
            for member in members:
                for candidate in self._lemma_matches[member].tolist():
                    is_unmatched = candidate not in self._matched_bundled_senses
                    if is_unmatched and self._bundled_sense_synsets[candidate] in source_synsets:
                        merged_senses[candidate] = member
        return merged_senses

    def _match_definitions(self, min_similarity: float) -> None:
        """Match each synset with the most similar one that shares a lemma. A shared key breaks ties."""
        for synset in self._list_unmatched_synsets():
            members = self._synset_members[synset]
            words = _extract_words(self._records.synsets[synset].description.definition)
            key_synsets = self._list_bundled_synsets(members, self._key_matches)
            lemma_senses = {sense for member in members for sense in self._lemma_matches[member].tolist()}
            candidates = {self._bundled_sense_synsets[sense] for sense in lemma_senses - self._matched_bundled_senses}
            scored_candidates = (
                (_compute_jaccard(words, self._get_bundled_words(candidate)), candidate in key_synsets, candidate)
                for candidate in candidates
            )
            similarity, _, best_candidate = max(scored_candidates, default=(0, False, -1))
            if similarity >= min_similarity:
                self.synsets[synset] = best_candidate

    def _match_lemmas(self) -> None:
        """Within each pair of matched synsets, match the senses that have the same lemma."""
        for index, sense in enumerate(self._records.senses):
            if self.senses[index] < 0 and (bundled_synset := self.synsets[sense.synset]) >= 0:
                for candidate in self._lemma_matches[index].tolist():
                    if self._bundled_sense_synsets[candidate] == bundled_synset:
                        self._link_if_unmatched(index, candidate)

    def _match_keys(self) -> None:
        """Match senses by key, then match each remaining synset by a majority vote of its senses."""
        for index, bundled_sense in enumerate(self._key_matches):
            self._link_if_unmatched(index, bundled_sense)
        for synset in self._list_unmatched_synsets():
            if votes := Counter(self._list_bundled_synsets(self._synset_members[synset], self.senses)):
                [(self.synsets[synset], _)] = votes.most_common(1)

    def _link_if_unmatched(self, sense: int, bundled_sense: int) -> None:
        if self.senses[sense] < 0 and bundled_sense >= 0 and bundled_sense not in self._matched_bundled_senses:
            self.senses[sense] = bundled_sense
            self._matched_bundled_senses.add(bundled_sense)

    def _list_bundled_synsets(self, senses: list[int], matches: list[int]) -> list[int]:
        """Return the bundled synset of `matches[sense]` for each of `senses` that has a match."""
        return [self._bundled_sense_synsets[matches[sense]] for sense in senses if matches[sense] >= 0]

    def _list_unmatched_synsets(self) -> list[int]:
        return [synset for synset, bundled_synset in enumerate(self.synsets) if bundled_synset < 0]


def _extract_words(definition: str) -> frozenset[str]:
    return frozenset(_WORD_PATTERN.findall(definition.lower()))


def _compute_jaccard(left: frozenset[str], right: frozenset[str]) -> float:
    return len(left & right) / max(len(left | right), 1)
