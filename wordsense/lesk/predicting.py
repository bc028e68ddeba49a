"""Feed the pipeline a text, a batch of queries or a stream of files, and report targets that do not occur."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from typing import Any

from wordsense.errors import WordsenseError, quote_excerpt
from wordsense.inputs.log import log_warning
from wordsense.inputs.paths import Inputs
from wordsense.lesk.documents import read_file_documents, read_text_documents
from wordsense.lesk.execution import run_job
from wordsense.lesk.options import ExecutionOptions, InputOptions, PredictionOptions
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.queries import make_target_query, parse_queries
from wordsense.lesk.types import Prediction
from wordsense.text.document import Document, TargetQuery

type Transform[T] = Callable[[Iterable[Prediction]], Iterable[T]]


class FoundTargets(set[str | None]):
    """The words of a query that occurred, and None if anything was predicted."""

    def record(
        self, pipeline: Pipeline, documents: Iterable[Document], options: PredictionOptions
    ) -> Iterator[Prediction]:
        """Yield the predictions for `documents`, adding their targets to this set."""
        for _, prediction, scored in pipeline.predict(documents, options):
            self.update((None, *scored.span.matched_targets))
            yield prediction

    def check(self, query: TargetQuery) -> None:
        """Raise if none of the query's targets occurred, and log a warning if only some did."""
        if query.has_targets() and not self:
            raise WordsenseError(format_missing_targets(query))
        if absent := tuple(word for word in query.words if word not in self):
            log_warning("%s", format_missing_targets(TargetQuery(absent)))


def predict_text(
    pipeline: Pipeline, text: Any, query: TargetQuery, options: PredictionOptions, split_lines: bool = False
) -> list[Prediction]:
    documents = read_text_documents(text, Document("text", query=query), pipeline.language, split_lines)
    found = FoundTargets()
    predictions = list(found.record(pipeline, documents, options))
    found.check(query)
    if predictions and not any(prediction.candidates for prediction in predictions):
        raise WordsenseError(predictions[0].problem)
    return predictions


def predict_queries(pipeline: Pipeline, queries: Iterable[Any], options: PredictionOptions) -> list[list[Prediction]]:
    parsed = list(parse_queries(queries))
    fallbacks: dict[int, Prediction] = {}  # what each query gets if it has no prediction

    def read_documents() -> Iterator[Document]:
        for number, (text, target, pos, position) in enumerate(parsed):
            try:
                query = make_target_query(target, pos, position)
                yield from read_text_documents(text, Document("text", query=query, number=number), pipeline.language)
            except WordsenseError as error:
                fallbacks[number] = Prediction.from_problem(str(error))
            else:
                if query.has_targets():
                    fallbacks[number] = Prediction.from_problem(format_missing_targets(query), *query.words[:1])

    results: list[list[Prediction]] = [[] for _ in parsed]
    for document, prediction, _ in pipeline.predict(read_documents(), options):
        results[document.number].append(prediction)
    for number, prediction in fallbacks.items():
        results[number] = results[number] or [prediction]
    return results


def predict_files[T](
    pipeline: Pipeline,
    paths: Inputs,
    query: TargetQuery,
    input_options: InputOptions,
    options: PredictionOptions,
    execution: ExecutionOptions,
    transform: Transform[T],
) -> Generator[T]:
    """Yield what `transform` makes of each chunk's predictions. It runs in the workers, so it must pickle."""
    options.check_supported(pipeline.scorer.are_probabilities)
    documents = read_file_documents(paths, query, pipeline.language, input_options)
    found = FoundTargets()
    for item in run_job(pipeline, partial(_predict_chunk, options, transform), documents, query, execution):
        if isinstance(item, FoundTargets):
            found |= item
        else:
            yield item
    found.check(query)


def format_missing_targets(query: TargetQuery) -> str:
    if not query.words:
        return f"index {query.position} is past the end of the text"
    return f"{', '.join(map(quote_excerpt, query.words))} {'is' if len(query.words) == 1 else 'are'} not in the text"


def _predict_chunk[T](
    options: PredictionOptions, transform: Transform[T], pipeline: Pipeline, documents: list[Document]
) -> Iterator[T | FoundTargets]:
    found = FoundTargets()
    yield from transform(found.record(pipeline, documents, options))
    yield found
