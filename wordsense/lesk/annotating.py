"""Pair a text's passages with their predictions, for rendering as a page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wordsense.arrays.ragged import batch_by_cost
from wordsense.errors import WordsenseError
from wordsense.inputs.offsets import OffsetMap
from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.paragraphs import mark_paragraph_starts
from wordsense.lesk.pipeline import BATCH_TOKENS, Pipeline, estimate_cost
from wordsense.lesk.predicting import format_missing_targets
from wordsense.lesk.types import Passage, Prediction
from wordsense.text.document import Document, TargetQuery


def annotate_documents(
    pipeline: Pipeline,
    documents: Iterable[Document],
    query: TargetQuery,
    options: PredictionOptions,
    lines: OffsetMap | None = None,
) -> Iterator[Passage]:
    """Yield every document with its predictions. `lines` has the line starts of a string, which its sentences lack."""
    previous, has_predictions = None, False
    for group in batch_by_cost(documents, estimate_cost, BATCH_TOKENS):
        predictions: defaultdict[int, list[Prediction]] = defaultdict(list)
        problems: dict[int, str | None] = {}
        for document, prediction, scored in pipeline.predict(group, options):
            has_predictions = True
            if scored.span.stop > scored.span.start:  # an empty span has no word to mark
                predictions[id(document)].append(prediction)
            else:
                problems[id(document)] = prediction.problem
        for document in group:
            if sentences := document.sentences:
                starts = mark_paragraph_starts(sentences, previous if document.first_sentence else None, lines)
                own = predictions[id(document)]
                if not own and id(document) in problems:  # a page notes why the passage has no annotations
                    document = replace(document, problem=problems[id(document)])
                yield Passage(document, own, starts, pipeline.scorer.are_probabilities)
                previous = sentences[-1]
    if previous and query.has_targets() and not has_predictions:
        raise WordsenseError(format_missing_targets(query))
