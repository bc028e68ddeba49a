"""A scorer's input: targets in their analyzed text, as arrays. It never holds gold keys."""

from dataclasses import dataclass

import cython
import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.lesk.spans import Span
from wordsense.text.tokens import AnalyzedText


@dataclass(slots=True)
class Batch:
    """Each hypothesis of each span is one target, in text order. A candidate is an index into `senses.values`."""

    text: AnalyzedText
    sentence_contexts: np.ndarray  # for each sentence: an ascending id, shared by sentences that are mutual context
    sentence: np.ndarray  # for each target: its sentence
    start: np.ndarray  # its first token in `text.tokens`
    stop: np.ndarray  # the token after its last
    senses: Ragged  # its candidate senses

    def __len__(self) -> int:
        return len(self.start)

    @classmethod
    def from_spans(cls, text: AnalyzedText, sentence_contexts: list[int], spans: list[Span]) -> "Batch":
        sentences: list[int] = []
        starts: list[int] = []
        stops: list[int] = []
        senses: list[int] = []
        offsets: list[int] = [0]
        for span in spans:
            first_token: cython.Py_ssize_t = span.sentence.offset
            for hypothesis in span.hypotheses:
                sentences.append(span.sentence.index)
                starts.append(first_token + span.start)
                stops.append(first_token + span.stop)
                senses += hypothesis.senses
                offsets.append(len(senses))
        arrays = [np.array(ids, np.int64) for ids in (sentence_contexts, sentences, starts, stops, senses, offsets)]
        return cls(text, arrays[0], arrays[1], arrays[2], arrays[3], Ragged(arrays[4], arrays[5]))

    def with_targets(self, start: np.ndarray, stop: np.ndarray, senses: Ragged) -> "Batch":
        """Return the same text with other targets."""
        sentence = self.text.sentence_offsets[1:].searchsorted(start, side="right")
        senses = senses.with_values(senses.values.astype(np.int64))
        return Batch(self.text, self.sentence_contexts, sentence, start.astype(np.int64), stop.astype(np.int64), senses)

    def find_target(self, candidate: int) -> int:
        return int(self.senses.offsets.searchsorted(candidate, side="right")) - 1

    def select(self, targets: np.ndarray) -> "Batch":
        return self.with_targets(self.start[targets], self.stop[targets], self.senses.take(targets))
