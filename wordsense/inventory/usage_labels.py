"""Usage labels (offensive, dated, naming a group of people), and which sense may be offered in place of another.

The labels are in `data/usage_labels.tsv`; `data/README.md` describes its format.
"""

import csv
import re
from collections import defaultdict
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from wordsense.inventory.categories import CATEGORIES
from wordsense.inventory.inventory import Inventory
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.spelling import normalize_form

LABELS_PATH = DATA_DIRECTORY / "usage_labels.tsv"
# A capitalized sense in one of these lexicographer files names a people, religion, country, language or individual.
_PROPER_NAME_FILES = frozenset(
    map(
        CATEGORIES.index,
        "adj.all adj.pert noun.person noun.group noun.location noun.cognition noun.communication".split(),
    )
)
_WORD_SEPARATOR = re.compile(r"[-_']")


class Category(IntEnum):
    """From the most restricted to the least."""

    SLUR = 0
    DATED = 1
    VULGAR = 2
    INSULT = 3
    GROUP = 4  # a neutral term for a group of people, or for the trait that defines one
    UNMARKED = 5


class UsageLabel(NamedTuple):
    category: Category
    group: str = ""  # if not empty, the sense's synonyms are those with this name, and not those of its synset

    @property
    def refers_to_group(self) -> bool:
        return self.category in (Category.SLUR, Category.DATED, Category.GROUP)


_UNMARKED = UsageLabel(Category.UNMARKED)


class _LabelTables(NamedTuple):
    sense: dict[str, UsageLabel]  # by WordNet 3.0 sense key
    spelling: dict[str, UsageLabel]  # by word or phrase, in any sense
    definition: dict[str, UsageLabel]  # by a phrase that marks a definition
    modifier: dict[str, UsageLabel]  # by an ambiguous word that names a group when it describes a person


@cache
def _load_label_tables() -> _LabelTables:
    tables: dict[str, dict[str, UsageLabel]] = {kind: {} for kind in _LabelTables._fields}
    with LABELS_PATH.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            tables[row["kind"]][row["key"]] = UsageLabel(Category[row["category"].upper()], row["group"])
    return _LabelTables(**tables)


class UsageLabels:
    """The usage labels of one inventory's senses. Other editions and glossaries inherit WordNet 3.0's."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._tables = _load_label_tables()
        self._by_origin: dict[int, UsageLabel] = {}
        self._by_synset: defaultdict[int, list[UsageLabel]] = defaultdict(list)
        self._by_lemma: dict[tuple[str, int], UsageLabel] = {}  # (lemma, pos) -> the label of its first sense
        wordnet = inventory.base
        senses = wordnet.find_keys(list(self._tables.sense)).tolist()
        for sense, (key, label) in zip(senses, self._tables.sense.items(), strict=True):
            if sense < 0 or wordnet.sense_origin[sense] < 0:
                continue
            synset = int(wordnet.sense_synset[sense])
            self._by_origin[int(wordnet.sense_origin[sense])] = label
            self._by_synset[synset].append(label)
            if wordnet.sense_rank[sense] == 0:
                self._by_lemma[key.partition("%")[0], int(wordnet.synset_pos[synset])] = label

    def get_label(self, sense: int) -> UsageLabel:
        """Return the label of `sense`; its category is `UNMARKED` for an ordinary word."""
        origin = int(self._inventory.sense_origin[sense])
        label = self._by_origin.get(origin, _UNMARKED) if origin >= 0 else self._infer_label(sense)
        if label.category == Category.UNMARKED and self._is_proper_name(sense):
            return UsageLabel(Category.GROUP)
        return label

    def is_group_modifier(self, sense: int) -> bool:
        """Return whether the lemma of `sense` names a group whenever it describes a person, as `black` does."""
        return self._get_lemma(sense) in self._tables.modifier

    def is_group_spelling(self, word: str) -> bool:
        """Return whether readers take `word`, as written, for the name of a group in any context."""
        return self._tables.spelling.get(normalize_form(word), _UNMARKED).category == Category.GROUP

    def mark_unlabeled(self, senses: np.ndarray) -> np.ndarray:
        """Return a mask of the `senses` that have no label, either as a sense or as a spelling."""
        inventory = self._inventory
        lemmas = inventory.get_lemmas(senses)
        is_unlabeled = np.array([self._get_spelling_label(lemma) == _UNMARKED for lemma in lemmas], bool)
        origins = inventory.sense_origin[senses]
        may_have_label = (origins < 0) | np.isin(origins, list(self._by_origin)) | inventory.sense_capital[senses]
        for index in np.flatnonzero(is_unlabeled & may_have_label).tolist():
            is_unlabeled[index] = self.get_label(int(senses[index])) == _UNMARKED
        return is_unlabeled

    def mark_allowed(self, target: int, candidates: np.ndarray) -> np.ndarray:
        """Return a mask of the senses in `candidates` that may be offered as synonyms of the sense `target`.

        A slur or a dated term is never offered. A vulgar word or an insult is offered only for a word of the same
        category. If either sense refers to a group of people, the two must be synonyms.
        """
        target_label, is_unlabeled = self.get_label(target), self.mark_unlabeled(candidates)
        is_allowed = is_unlabeled & (not target_label.refers_to_group)
        is_same_synset = self._inventory.sense_synset[candidates] == self._inventory.sense_synset[target]
        for index in np.flatnonzero(~is_unlabeled | is_same_synset).tolist():
            candidate = int(candidates[index])
            label = self.get_label(candidate)
            is_synonym = label.group == target_label.group if target_label.group else is_same_synset[index]
            needs_synonym = target_label.refers_to_group or label.refers_to_group
            is_allowed[index] = self._allows_register(target, candidate) and (is_synonym or not needs_synonym)
        return is_allowed

    def _allows_register(self, target: int, candidate: int) -> bool:
        """Return whether `candidate` is inoffensive in sense and spelling, or offensive in the same way as `target`."""
        category = self.get_label(candidate).category
        spelling_category = self._get_spelling_label(self._get_lemma(candidate)).category
        if spelling_category == Category.GROUP and category == Category.UNMARKED:
            return False  # `gay` for `cheerful` would be read as the group's name
        category = min(category, spelling_category)
        if category in (Category.VULGAR, Category.INSULT):
            return self._has_category_in_every_sense(target, category)
        return category in (Category.GROUP, Category.UNMARKED)

    def _has_category_in_every_sense(self, sense: int, category: Category) -> bool:
        """Test all senses of the lemma, so that a wrong prediction for `screw` or `egg` cannot admit an obscenity."""
        inventory, senses = self._inventory, np.array([sense])
        pos = inventory.synset_pos[inventory.sense_synset[senses]]
        origins = inventory.sense_origin[inventory.find_senses(inventory.sense_lemma[senses], pos).values].tolist()
        return all(self._by_origin.get(origin, _UNMARKED).category == category for origin in origins)

    def _get_lemma(self, sense: int) -> str:
        return normalize_form(self._inventory.get_lemmas(np.array([sense]))[0])

    def _get_spelling_label(self, lemma: str) -> UsageLabel:
        """Return the strictest label of the spelling of `lemma` and of each word in it."""
        lemma = lemma.lower()
        return min(self._tables.spelling.get(word, _UNMARKED) for word in (lemma, *_WORD_SEPARATOR.split(lemma)))

    def _infer_label(self, sense: int) -> UsageLabel:
        """Label a sense that WordNet 3.0 lacks, from its spelling, its definition and its synonyms."""
        synset = int(self._inventory.sense_synset[sense])
        definition = self._inventory.describe(synset).definition.lower()
        labels = [label for marker, label in self._tables.definition.items() if marker in definition]
        lemma = self._get_lemma(sense)
        labels.append(self._get_spelling_label(lemma))
        labels.append(self._by_lemma.get((lemma, int(self._inventory.synset_pos[synset])), _UNMARKED))
        if synonym_labels := self._by_synset.get(synset):
            wordnet = self._inventory.base
            synonym_count = np.count_nonzero(wordnet.sense_origin[wordnet.sense_synset == synset] >= 0)
            if len(synonym_labels) >= synonym_count:  # `feces` has vulgar synonyms, but not only those
                labels.append(max(synonym_labels))
        return min(labels)

    def _is_proper_name(self, sense: int) -> bool:
        inventory = self._inventory
        synset = int(inventory.sense_synset[sense])
        if not inventory.sense_capital[sense] or inventory.synset_category[synset] not in _PROPER_NAME_FILES:
            return False
        is_acronym = self._get_lemma(sense).upper() in inventory.describe(synset).words
        return not is_acronym or inventory.is_instance(synset)
