"""Count the senses of some words in one corpus, or compare two, and collect concordance lines."""

import heapq
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, cast

from wordsense.errors import WordsenseError, check_range, quote_excerpt
from wordsense.inputs.paths import Inputs
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.dictionary import look_up_entries
from wordsense.lesk.documents import read_file_documents
from wordsense.lesk.excerpts import join_lines, truncate_end, truncate_start
from wordsense.lesk.execution import run_job
from wordsense.lesk.loader import LoadedPipeline
from wordsense.lesk.options import ExecutionOptions, InputOptions, PredictionOptions
from wordsense.lesk.pipeline import Pipeline
from wordsense.lesk.senses import get_label, rank_senses
from wordsense.lesk.types import Prediction, Sense
from wordsense.lesk.usage_types import ConcordanceLine, ShareFields, UsageRow
from wordsense.report import Report, Row
from wordsense.statistics import (
    IntervalThresholds,
    SenseCounter,
    adjust_p_values,
    compute_calibrated_interval,
    compute_p_value,
    compute_sampling_interval,
)
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.document import Document, TargetQuery
from wordsense.text.spelling import normalize_form

THRESHOLDS_PATH = DATA_DIRECTORY / "usage.json"
MAX_EXAMPLES = 10_000
SIGNIFICANCE_LEVEL = 0.05  # family-wise, for all the comparisons in one report
_CONTEXT_WIDTH = 100  # characters on each side of the word in a concordance line
_CORPUS_DESCRIPTIONS = {"input": "the text", "against": "the text to compare with"}

type _WordSense = tuple[str, int]  # a requested word, and the id of one of its senses or supersenses


class Usage(Report[UsageRow]):
    """The result of `Lesk.usage`. A notebook displays it as an HTML page."""

    def _repr_html_(self) -> str:
        from wordsense.output.usage_page import render_usage_frame

        return render_usage_frame(self)


def count_usage(
    pipeline: LoadedPipeline,
    query: TargetQuery,
    inputs: Inputs,
    against: Inputs | None,
    input_options: InputOptions,
    level: str,
    max_examples: int,
    execution_options: ExecutionOptions,
) -> Usage:
    """Count the senses of `query.words` in `inputs` and, if it is given, compare them with `against`.

    Returns:
        A report with a row for each sense that is the most probable in at least one use.

    Raises:
        WordsenseError: If an option is invalid, an input cannot be read, or none of the words occurs with a sense.
    """
    if not query.words:
        raise WordsenseError("give at least one word")
    check_range("examples", max_examples, 0, MAX_EXAMPLES)
    options, words = PredictionOptions(level=level), _RequestedWords(query.words, pipeline.inventory)
    options.check_supported(pipeline.scorer.are_probabilities)
    paths = {"input": inputs} if against is None else {"input": inputs, "against": against}
    thresholds = load_thresholds(pipeline.method, level)
    corpora = {name: _CorpusCounts(words, max_examples, thresholds) for name in paths}
    for name, corpus in corpora.items():
        documents = read_file_documents(paths[name], query, pipeline.language, input_options)
        job = partial(_find_uses, options)
        for use in run_job(pipeline, job, corpus.record_sources(documents), query, execution_options):
            corpus.add_use(use)
    rows = [row for word in words.distinct for row in _build_rows(word, list(corpora.values()))]
    notes = [note for name, corpus in corpora.items() for note in corpus.list_notes(_CORPUS_DESCRIPTIONS[name])]
    if not rows:
        raise WordsenseError(notes[0])
    _mark_significant_rows(rows)
    if thresholds is None:
        notes.append(f"The {pipeline.method} method gives no probabilities, so its intervals are sampling error only.")
    sources = {name: list(corpus.sources) for name, corpus in corpora.items()}
    return Usage(pipeline.get_settings() | {"level": level} | sources, rows, notes)


def load_thresholds(method: str, level: str) -> IntervalThresholds | None:
    """Return the interval's fitted thresholds, or None for a method that gives no probabilities."""
    levels = json.loads(THRESHOLDS_PATH.read_text("utf-8")).get(method)
    return IntervalThresholds(**levels[level]) if levels else None


class _Use(NamedTuple):
    """One occurrence that has a sense."""

    prediction: Prediction
    lemmas: list[str]  # the candidate lemmas, most probable first
    top_sense: int  # the id of the most probable sense or supersense
    probabilities: list[tuple[int, float]]  # for each id; empty if the method gives none
    starts_passage: bool  # whether it is the first use in its passage


def _find_uses(options: PredictionOptions, pipeline: Pipeline, documents: list[Document]) -> Iterator[_Use | str]:
    """Run the pipeline, and yield for each occurrence either its `_Use` or the problem that left it without a sense."""
    inventory, previous_document = pipeline.inventory, None
    for document, prediction, scored in pipeline.predict(documents, options):
        if not prediction.senses:
            yield prediction.problem or ""
            continue
        lemmas = list(dict.fromkeys([prediction.lemma, *map(inventory.get_lemma, scored.senses)]))
        ranked = rank_senses(scored, inventory, options.level, len(scored.senses))
        scores = [(get_label(scored.senses[index], inventory, options.level), score) for index, score in ranked]
        probabilities = scores if pipeline.scorer.are_probabilities else []
        yield _Use(prediction, lemmas, scores[0][0], probabilities, document is not previous_document)
        previous_document = document


class _RequestedWords:
    """Maps each occurrence to one of the requested words: `took off` is a use of `take`."""

    def __init__(self, words: Sequence[str], inventory: Inventory) -> None:
        self.distinct: list[str] = []  # without those that only repeat another, as `parties` does `party`
        self.counted_under: dict[str, str] = {}  # `banks` is a lemma too, but usually a form of `bank`
        self._word_by_lemma: dict[str, str] = {}
        lemmas = {word: [entry.lemma for entry in look_up_entries(inventory, word, None)] for word in words}
        forms = {word: normalize_form("_".join(word.split())) for word in words}
        for word in words:  # the lemma `saw` belongs to the word `saw`, even if another requested word has it too
            if forms[word] in lemmas[word]:
                self._word_by_lemma.setdefault(forms[word], word)
        for word in lemmas:
            owners = [self._word_by_lemma.setdefault(lemma, word) for lemma in lemmas[word] or [forms[word]]]
            if word in owners:
                self.distinct.append(word)
                self.counted_under[word] = next((owner for owner in owners if owner != word), word)

    def find_word(self, lemmas: Sequence[str]) -> str:
        """Return the requested word for an occurrence with the candidate `lemmas`, most probable first."""
        heads = [lemma.partition("_")[0] for lemma in lemmas]
        return next(filter(None, map(self._word_by_lemma.get, [*lemmas, *heads])), self.distinct[0])


class _CorpusCounts:
    """The counts and highest-scoring concordance lines of one corpus, accumulated from a stream."""

    def __init__(self, words: _RequestedWords, max_examples: int, thresholds: IntervalThresholds | None) -> None:
        self.thresholds = thresholds
        self.sources: dict[str, None] = {}  # an ordered set
        self.counters: defaultdict[str, SenseCounter[int]] = defaultdict(SenseCounter)
        # Counts of (lemma, pos, sense). A supersense is described by its most frequent sense.
        self.descriptions: defaultdict[_WordSense, Counter[tuple[str, str, Sense]]] = defaultdict(Counter)
        self._words, self._max_examples = words, max_examples
        self._example_heaps: defaultdict[_WordSense, list[tuple[float, int, ConcordanceLine]]] = defaultdict(list)
        self._problem_counts: Counter[str] = Counter()
        self._passage_count = self._use_count = 0

    def record_sources(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.sources[document.source] = None
            yield document

    def add_use(self, use: _Use | str) -> None:
        if isinstance(use, str):
            self._problem_counts[use] += 1
            return
        word, prediction = self._words.find_word(use.lemmas), use.prediction
        self._passage_count += use.starts_passage
        self._use_count += 1
        self.counters[word].add_use(self._passage_count, use.top_sense, use.probabilities)
        description = prediction.lemma, prediction.pos or "", prediction.senses[0]._replace(score=0)
        self.descriptions[word, use.top_sense][description] += 1
        heap = self._example_heaps[word, use.top_sense]
        priority = prediction.senses[0].score, -self._use_count  # the earlier use wins a tie
        if len(heap) < self._max_examples:
            heapq.heappush(heap, (*priority, _build_concordance_line(prediction)))
        elif heap and priority > heap[0][:2]:
            heapq.heapreplace(heap, (*priority, _build_concordance_line(prediction)))

    def compute_share_fields(self, word: str, sense: int) -> ShareFields:
        if word not in self.counters:
            return ShareFields(
                count=0, total=0, share=None, expected_share=None, ci_low=None, ci_high=None, examples=[]
            )
        estimate = self.counters[word].estimate_share(sense)
        if self.thresholds:
            low, high = compute_calibrated_interval(estimate, self.thresholds)
        else:
            low, high = compute_sampling_interval(estimate)
        return ShareFields(
            count=estimate.top_count,
            total=estimate.total,
            share=estimate.share,
            expected_share=estimate.mean_probability,
            ci_low=low,
            ci_high=high,
            examples=[line for _, _, line in sorted(self._example_heaps[word, sense], reverse=True)],
        )

    def list_notes(self, corpus_description: str) -> list[str]:
        """Return a note for each problem and for each requested word that has no use."""
        notes = [
            f"{problem} ({count:,} left out of {corpus_description})"
            for problem, count in self._problem_counts.most_common()
        ]
        qualifier = " with a sense" if notes else ""
        for word in self._words.distinct:
            if word in self.counters:
                continue
            if (owner := self._words.counted_under[word]) in self.counters:
                notes.append(f"{quote_excerpt(word)} is counted under {quote_excerpt(owner)} in {corpus_description}")
            else:
                notes.append(f"{quote_excerpt(word)} is not in {corpus_description}{qualifier}")
        return notes


def _build_concordance_line(prediction: Prediction) -> ConcordanceLine:
    left, word, right = map(join_lines, prediction.split_text())
    return ConcordanceLine(
        left=truncate_start(left, _CONTEXT_WIDTH),
        word=word,
        right=truncate_end(right, _CONTEXT_WIDTH),
        score=prediction.senses[0].score,
        source=prediction.source,
        line=prediction.line,
        row=prediction.row_number,
        row_id=prediction.row_id,
        start=prediction.start,
    )


def _build_rows(word: str, corpora: Sequence[_CorpusCounts]) -> Iterator[UsageRow]:
    """Yield a row for each sense that is the most probable in some use of `word`, most frequent first."""
    counters = [corpus.counters[word] for corpus in corpora if word in corpus.counters]
    senses = {sense for counter in counters for sense in counter.counts}
    for sense in sorted(senses, key=lambda sense: ([-counter.counts[sense] for counter in counters], sense)):
        descriptions = sum((corpus.descriptions[word, sense] for corpus in corpora), Counter())
        [((lemma, pos, typical_sense), _)] = descriptions.most_common(1)
        row: Row = {"word": word, "lemma": lemma, "pos": pos}
        row |= {name: value for name, value in typical_sense.row().items() if name != "score"}
        row |= corpora[0].compute_share_fields(word, sense)
        for other in corpora[1:]:
            row |= {f"against_{name}": value for name, value in other.compute_share_fields(word, sense).items()}
            row |= {"difference": None, "p_value": None, "significant": False}
        if len(counters) == 2:
            first, second = (counter.estimate_share(sense) for counter in counters)
            row |= {"difference": first.share - second.share, "p_value": compute_p_value(first, second)}
        row["ci_type"] = "calibrated" if corpora[0].thresholds else "sampling_only"
        yield cast(UsageRow, row)


def _mark_significant_rows(rows: Sequence[UsageRow]) -> None:
    """Replace each `p_value` with its value after correction for multiple comparisons, and set `significant`."""
    p_values = {index: p_value for index, row in enumerate(rows) if (p_value := row.get("p_value")) is not None}
    for index, adjusted in zip(p_values, adjust_p_values(list(p_values.values())), strict=True):
        rows[index]["p_value"], rows[index]["significant"] = adjusted, adjusted < SIGNIFICANCE_LEVEL
