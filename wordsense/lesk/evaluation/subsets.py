"""Properties of each target that no system affects, and the subsets of targets that they define."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, intern_items
from wordsense.text.pos import ANY_POS, POS_NAMES

type Subsets = Iterator[tuple[str, np.ndarray]]  # each one's name and the indices of its targets


class TargetProperties(NamedTuple):
    """Each array has an item for each target."""

    gold_key_counts: np.ndarray
    unknown_key_counts: np.ndarray  # gold keys that the inventory lacks
    candidate_counts: np.ndarray
    pos: np.ndarray
    sentence: np.ndarray  # index in the whole input
    document: np.ndarray  # index in the whole input

    @classmethod
    def concatenate(cls, parts: list[TargetProperties]) -> TargetProperties:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def group_by_pos(self) -> Subsets:
        names = {**dict(enumerate(POS_NAMES)), ANY_POS: "other"}
        return make_subsets({name: self.pos == pos for pos, name in names.items()})

    def group_by_document_label(self, labels: list[str]) -> Subsets:
        """`labels` has a label for each document."""
        names, document_labels = intern_items(labels)
        label = document_labels[self.document]
        groups = Ragged.from_row_indices(label, np.argsort(label, kind="stable"), len(names))
        return ((name, groups[index]) for index, name in enumerate(names) if len(groups[index]))


def make_subsets(masks: dict[str, np.ndarray]) -> Subsets:
    return ((name, np.flatnonzero(mask)) for name, mask in masks.items() if mask.any())
