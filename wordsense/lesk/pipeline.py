"""The one route from documents to predictions.

    Language.analyze -> CandidateGenerator.generate_candidates -> Scorer.score -> Decoder.decode_spans -> Prediction

The API, the command line, spaCy, the NLTK drop-in, evaluation and training all call these methods.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wordsense.arrays.ragged import batch_by_cost
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.candidates import CandidateGenerator
from wordsense.lesk.decoding import Decoder
from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.predictions import PredictionBuilder
from wordsense.lesk.scorers.base import Scorer, Scores
from wordsense.lesk.spans import ScoredSpan, Span
from wordsense.lesk.types import Prediction
from wordsense.text.document import Document
from wordsense.text.language import Language

BATCH_TOKENS = 50_000
_MAX_BATCH_CANDIDATES = 400_000  # ordinary text has about 150,000 in a batch
_LONG_SENTENCE_TOKENS = 200


class PreparedBatch(NamedTuple):
    """Analyzed documents with their candidate spans, ready to be scored."""

    documents: Sequence[Document]
    sentence_locations: list[tuple[Document, int]]  # for each sentence: its document and its index there
    spans: list[Span]
    batch: Batch  # the spans' hypotheses as arrays


class Pipeline:
    """Disambiguates documents. It does not change once it is constructed, so threads may share it."""

    def __init__(self, language: Language, inventory: Inventory, scorer: Scorer, scope: str = "auto") -> None:
        """`scope` is a target's context: `sentence`, `document`, or `auto` to follow `Document.connected`."""
        self.language, self.inventory, self.scorer, self.scope = language, inventory, scorer, scope
        self._candidates = CandidateGenerator(language, inventory)
        self._decoder = Decoder(language, inventory)
        self._builder = PredictionBuilder(inventory)

    def predict(
        self, documents: Iterable[Document], options: PredictionOptions
    ) -> Iterator[tuple[Document, Prediction, ScoredSpan]]:
        """Yield each target's document, its prediction and the scores of all its senses, in text order."""
        options.check_supported(self.scorer.are_probabilities)
        for prepared in self.prepare_batches(filter(self.may_have_targets, documents)):
            scores = self.score(prepared)
            decoded = self._decoder.decode_spans(prepared.spans, prepared.batch, scores)
            yield from self._builder.build_predictions(decoded, prepared.sentence_locations, scores, options)

    def prepare(self, documents: Sequence[Document]) -> PreparedBatch:
        """Analyze `documents` and generate their candidates. Either all are raw text, or all mark their targets."""
        origins = [(document, index) for document in documents for index in range(len(document.sentences))]
        is_raw_text = documents[0].query is not None
        text = self.language.analyze([document.sentences[index] for document, index in origins], is_raw_text)
        spans: list[Span] = []
        contexts: list[int] = []
        for document in documents:
            first, count = len(contexts), len(document.sentences)
            spans += self._candidates.generate_candidates(document, text.sentences[first : first + count], text)
            is_connected = document.connected if self.scope == "auto" else self.scope == "document"
            contexts += [first] * count if is_connected else range(first, first + count)
        return PreparedBatch(documents, origins, spans, Batch.from_spans(text, contexts, spans))

    def score(self, prepared: PreparedBatch) -> Scores:
        """Score each candidate within its hypothesis. For marked targets these are the final scores."""
        return self.scorer.score(prepared.batch)

    def prepare_batches(self, documents: Iterable[Document]) -> Iterator[PreparedBatch]:
        """Prepare a stream of documents in batches of bounded size."""
        for _, same_kind in groupby(documents, lambda document: document.query is None):
            for group in batch_by_cost(same_kind, estimate_cost, BATCH_TOKENS):
                yield from self._prepare_bounded(group)

    def may_have_targets(self, document: Document) -> bool:
        """Return False if `document` cannot contain what its query asks for. This is much cheaper than `prepare`."""
        query = document.query
        if query is None or not query.has_targets():
            return True
        if query.position is not None:
            return 0 <= query.position - document.first_word < document.count_words()
        lexemes = {token.lexeme for sentence in document.sentences for token in self.language.normalize(sentence.words)}
        return any(self._candidates.get_pattern(target).may_occur(lexemes) for target in query.words)

    def _prepare_bounded(self, documents: list[Document]) -> Iterator[PreparedBatch]:
        """Memory grows with the candidates, and a text may consist of `break`, which has 75 senses."""
        prepared = self.prepare(documents)
        if len(prepared.batch.senses.values) <= _MAX_BATCH_CANDIDATES or len(documents) == 1:
            yield prepared
            return
        del prepared
        yield from self._prepare_bounded(documents[: len(documents) // 2])
        yield from self._prepare_bounded(documents[len(documents) // 2 :])


def estimate_cost(document: Document) -> int:
    """Return its token count, with long sentences weighted up, since every prediction repeats its sentence."""
    lengths = [len(sentence.words) for sentence in document.sentences]
    return sum([length * (1 + length // _LONG_SENTENCE_TOKENS) for length in lengths])
