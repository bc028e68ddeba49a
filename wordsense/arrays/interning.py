"""Sentences as integer ids into a list of distinct words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets, intern_items
from wordsense.arrays.strings import StringTable


@dataclass(frozen=True)
class InternedText:
    words: list[str]  # distinct
    sentences: Ragged  # ids into `words`

    @classmethod
    def from_sentences(cls, sentences: Sequence[Sequence[str]]) -> InternedText:
        words, ids = intern_items(list(chain.from_iterable(sentences)))
        return cls(words, Ragged(ids, compute_offsets([len(sentence) for sentence in sentences])))

    def get_ids_in(self, table: StringTable) -> np.ndarray:
        """Return each token's id in `table`, or -1."""
        return table.get_ids(self.words)[self.sentences.values]
