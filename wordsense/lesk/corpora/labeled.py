"""A corpus document paired with its gold keys, which are kept outside the `Document` so that no scorer sees them."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from wordsense.arrays.ragged import batch_by_cost
from wordsense.text.document import Document

MAX_DOCUMENT = 10_000  # the most tokens, and the most targets, in one chunk


class LabeledDocument(NamedTuple):
    """A document, and each target's gold keys as the corpus writes them, separated by commas or spaces."""

    document: Document
    keys: list[str]

    def split_into_chunks(self) -> Iterator[LabeledDocument]:
        """Split between sentences into chunks of about `MAX_DOCUMENT` tokens or targets, to bound scoring's memory."""
        document = self.document
        if max(document.count_words(), len(self.keys)) <= MAX_DOCUMENT:
            yield self
            return
        first_sentence = 0
        sentence_indices = [target.sentence for target in document.targets]
        for sentences in batch_by_cost(document.sentences, lambda sentence: len(sentence.words), MAX_DOCUMENT):
            start = bisect_left(sentence_indices, first_sentence)
            stop = bisect_left(sentence_indices, first_sentence + len(sentences))
            for chunk_start in range(start, stop, MAX_DOCUMENT) or [start]:  # sentences with no targets are kept too
                indices = slice(chunk_start, min(chunk_start + MAX_DOCUMENT, stop))
                targets = [
                    target._replace(sentence=target.sentence - first_sentence) for target in document.targets[indices]
                ]
                chunk = replace(document, sentences=sentences, targets=targets, first_sentence=first_sentence)
                yield LabeledDocument(chunk, self.keys[indices])
            first_sentence += len(sentences)
