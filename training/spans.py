"""A batch's spans and phrase matches as arrays, and gold labels for the matches."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from training.corpus import USAGE_SOURCE, VERBS_ONLY_GROUP
from wordsense.arrays.ragged import Ragged, compute_offsets
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.pipeline import PreparedBatch
from wordsense.text.language import PhraseMatch
from wordsense.text.tokens import AnalyzedText

UNLABELED = -1
DEFINITIONS_SOURCE = "definitions"  # the `Document.source` of WordNet's definitions


class PhraseMatches(NamedTuple):
    """Contiguous `PhraseMatch`es as parallel arrays. `start` and `stop` index the whole text's tokens."""

    start: np.ndarray
    stop: np.ndarray
    lemma: np.ndarray
    pos: np.ndarray
    log_odds: np.ndarray

    @classmethod
    def from_sentences(cls, text: AnalyzedText, matches: Iterable[list[PhraseMatch]]) -> PhraseMatches:
        """`matches` has a list for each sentence of `text`. Those with a separated particle are dropped."""
        rows = [
            (sentence.offset + match.start, sentence.offset + match.stop, match.lemma, match.pos, match.log_odds)
            for sentence, sentence_matches in zip(text.sentences, matches, strict=True)
            for match in sentence_matches
            if match.particle < 0
        ]
        return cls._make(map(np.array, zip(*rows, strict=True)))


def get_hypothesis_offsets(prepared: PreparedBatch) -> np.ndarray:
    """Return the offsets that group the batch's targets by span. A span with no hypothesis has no group."""
    return compute_offsets([len(span.hypotheses) for span in prepared.spans if span.hypotheses])


def merge_hypotheses(prepared: PreparedBatch) -> Batch:
    """Return a batch with one target for each span, whose candidates are those of all the span's hypotheses."""
    batch, offsets = prepared.batch, get_hypothesis_offsets(prepared)
    senses = Ragged(batch.senses.values, batch.senses.offsets[offsets])
    return batch.with_targets(batch.start[offsets[:-1]], batch.stop[offsets[:-1]], senses)


def label_phrases(start: np.ndarray, stop: np.ndarray, batch: Batch, documents: list[LabeledDocument]) -> np.ndarray:
    """Return a label for each token range of `batch`, which was made from `documents`.

    It is 1 for a target with gold keys, 0 for a target with none or a range that contains a one-word target, and
    otherwise UNLABELED.
    """
    has_keys = [int(bool(field)) for _, keys in documents for field in keys]
    labels = dict(zip(zip(batch.start.tolist(), batch.stop.tolist(), strict=True), has_keys, strict=True))
    # In a partly tagged document, a one-word target may still be inside a phrase.
    is_fully_tagged = [
        document.source not in (DEFINITIONS_SOURCE, USAGE_SOURCE) and document.group != VERBS_ONLY_GROUP
        for document, keys in documents
        for _ in keys
    ]
    word_starts = np.sort(batch.start[(batch.stop - batch.start == 1) & is_fully_tagged])
    defaults = np.where(word_starts.searchsorted(stop) > word_starts.searchsorted(start), 0, UNLABELED)
    ranges = zip(start.tolist(), stop.tolist(), strict=True)
    return np.array([labels.get(extent, default) for extent, default in zip(ranges, defaults.tolist(), strict=True)])
