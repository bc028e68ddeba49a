"""Score systems against a labeled corpus. A system sees a `PreparedBatch`, which holds no gold keys."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from wordsense.arrays.blas import limit_blas_threads
from wordsense.arrays.ragged import Ragged
from wordsense.errors import InputError, WordsenseError, check_range
from wordsense.inputs.paths import Inputs, as_list
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.registry import DEFAULT_CORPUS
from wordsense.lesk.evaluation.gold import get_synsets, resolve_gold_keys
from wordsense.lesk.evaluation.metrics import TargetResults, compute_paired_p_value, compute_scorer_credit
from wordsense.lesk.evaluation.mistakes import ErrorRow, list_errors
from wordsense.lesk.evaluation.subsets import Subsets, TargetProperties, make_subsets
from wordsense.lesk.options import MAX_K
from wordsense.lesk.pipeline import Pipeline, PreparedBatch
from wordsense.parallel import get_core_count, open_thread_executor
from wordsense.progress import open_progress_bar
from wordsense.report import Report, Row

BASELINE = "first-sense"
_MAX_THREADS = 2  # score batches while the next is read; reading cannot keep more of them busy


@dataclass(frozen=True)
class ReportOptions:
    """See `wordsense.lesk.evaluate`."""

    k: int = 1
    per_file: bool = False
    breakdown: bool = False
    errors: bool = False

    def __post_init__(self) -> None:
        check_range("k", self.k, 1, MAX_K)


class Answers(NamedTuple):
    senses: Ragged  # for each target, best first; -1 is a key that the inventory lacks
    confidence: np.ndarray | None = None  # the probability of each target's first answer
    keys: list[list[str]] | None = None  # from an answer file: all of each target's keys, as written


type AnswerFunction = Callable[[PreparedBatch], dict[str, Answers]]  # by system; called on several threads, unordered


def select_top_senses(batch: Batch, scores: np.ndarray, k: int, are_probabilities: bool = False) -> Answers:
    scored = batch.senses.with_values(scores)
    top = scored.find_top_k(k)
    confidence = scored.reduce(np.maximum) if are_probabilities else None
    return Answers(top.with_values(batch.senses.values[top.values]), confidence)


class Evaluation:
    """Runs some systems and the baseline over a corpus, and keeps only what a report needs of each batch."""

    def __init__(
        self, answer: AnswerFunction, documents: Iterable[LabeledDocument], pipeline: Pipeline, options: ReportOptions
    ) -> None:
        self._inventory, self._options = pipeline.inventory, options
        self._batch_results: dict[str, list[TargetResults]] = defaultdict(list)  # by system
        self._batch_properties: list[TargetProperties] = []
        self._errors: dict[str, list[ErrorRow]] = defaultdict(list)
        self._files: list[str] = []  # for each document
        self._data_sets: list[str] = []  # for each document
        self._unknown_keys: list[str] = []
        self._sentence_count = 0
        # Only the trained scorers, whose matrix products release the GIL, gain from threads.
        thread_count = min(get_core_count(), _MAX_THREADS) if pipeline.scorer.are_probabilities else 1
        with open_progress_bar("Scoring targets") as advance, open_thread_executor(thread_count) as executor:
            for prepared, gold_fields, answers in executor.map(
                _answer_batch, _prepare_batches(documents, pipeline), answer
            ):
                self._add_batch(prepared, gold_fields, answers)
                advance(len(gold_fields))
        if not any(len(properties.pos) for properties in self._batch_properties):
            raise WordsenseError("the input has no targets to score")
        self.results = {name: TargetResults.concatenate(parts) for name, parts in self._batch_results.items()}
        self.properties = TargetProperties.concatenate(self._batch_properties)

    def make_report(self, settings: Row, inputs: Inputs | None, is_paired: bool = False) -> Report:
        """With `is_paired`, each system is tested against the first."""
        counts, notes = self._count_mismatches()
        rows = self._make_rows(self.results, np.arange(len(self.properties.pos)), is_paired)
        for row in rows:
            if row["system"] in self._errors:
                row["errors"] = self._errors[row["system"]]
        if self._options.breakdown:
            for by, subsets in self._group_subsets().items():
                for subset, targets in subsets:
                    rows += self._make_rows(self.results, targets, is_paired, by=by, subset=subset)
        if self._options.per_file:
            systems = [name for name in self.results if name != BASELINE]
            for file, targets in self.properties.group_by_document_label(self._files):
                rows += self._make_rows(systems, targets, is_paired, file=file)
        data = [str(item) for item in as_list(DEFAULT_CORPUS if inputs is None else inputs)]
        settings = settings | {"k": self._options.k, **self._inventory.get_settings(), "data": data}
        return Report(settings | counts, rows, notes)

    def _add_batch(self, prepared: PreparedBatch, gold_fields: list[str], answers: dict[str, Answers]) -> None:
        inventory, documents, batch = self._inventory, prepared.documents, prepared.batch
        gold = resolve_gold_keys(gold_fields, inventory)
        if not all(gold.keys):
            span = prepared.spans[gold.keys.index([])]
            document, _ = prepared.sentence_locations[span.sentence.index]
            raise InputError(document.source, None, f"the target {span.id} has no gold keys")
        baseline = select_top_senses(batch, np.zeros(len(batch.senses.values)), self._options.k)
        for name, (senses, confidence, keys) in (answers | {BASELINE: baseline}).items():
            credit = None if keys is None else compute_scorer_credit(keys, gold.keys)
            synsets = senses.with_values(get_synsets(senses.values, inventory))
            results = TargetResults.from_answers(synsets, gold.synsets, confidence, credit)
            self._batch_results[name].append(results)
            if self._options.errors and name != BASELINE:
                self._errors[name] += list_errors(documents, results.is_correct, senses, gold, inventory)

        document_indices = np.arange(len(documents)).repeat([len(document.targets) for document in documents])
        properties = TargetProperties(
            gold_key_counts=gold.synsets.lengths,
            unknown_key_counts=gold.synsets.filter_values(gold.synsets.values < 0).lengths,
            candidate_counts=batch.senses.lengths,
            pos=np.array([target.pos for document in documents for target in document.targets], int),
            sentence=self._sentence_count + batch.sentence,
            document=len(self._files) + document_indices,
        )
        self._batch_properties.append(properties)
        self._unknown_keys += gold.unknown_keys
        self._files += [document.source for document in documents]
        self._data_sets += [document.group or "other" for document in documents]
        self._sentence_count += len(prepared.sentence_locations)

    def _make_rows(self, systems: Iterable[str], targets: np.ndarray, is_paired: bool, **labels: str) -> list[Row]:
        first, sentences = next(iter(self.results.values())), self.properties.sentence
        rows = []
        for name in systems:
            results = self.results[name]
            metrics = results.summarize(targets, self._options.k, self.properties.gold_key_counts, sentences)
            row: Row = {"system": name, **labels, **metrics}
            if is_paired and results is not first:
                pair = first.is_correct[targets], results.is_correct[targets]
                row["p_value"] = compute_paired_p_value(*pair, sentences[targets])
            rows.append(row)
        return rows

    def _group_subsets(self) -> dict[str, Subsets]:
        is_first_sense = self.results[BASELINE].is_correct
        return {
            "pos": self.properties.group_by_pos(),
            "gold": make_subsets({"first sense": is_first_sense, "other sense": ~is_first_sense}),
            "source": self.properties.group_by_document_label(self._data_sets),
        }

    def _count_mismatches(self) -> tuple[Row, list[str]]:
        """Return counts of, and notes about, the targets and keys that the inventory lacks."""
        properties, wordnet = self.properties, f"WordNet {self._inventory.version}"
        no_candidates = int((properties.candidate_counts == 0).sum())
        unknown_keys = int(properties.unknown_key_counts.sum())
        unanswerable = int((properties.unknown_key_counts == properties.gold_key_counts).sum())
        notes = [f"{no_candidates:,} targets have no sense in WordNet; they score 0."] if no_candidates else []
        if unknown_keys:
            example = self._unknown_keys[0]
            if unanswerable == len(properties.pos):
                remedy = "name the corpus's senses with --wordnet, or describe them in a --glossary"
                raise WordsenseError(f"no gold key, such as {example}, is in {wordnet}; {remedy}")
            notes.append(
                f"{unknown_keys:,} gold keys, such as {example}, are not in {wordnet}; "
                f"{unanswerable:,} targets have no other, and score 0."
            )
        counts = {"no_candidates": no_candidates, "unknown_gold_keys": unknown_keys, "no_known_gold_key": unanswerable}
        return counts, notes


def _prepare_batches(
    documents: Iterable[LabeledDocument], pipeline: Pipeline
) -> Iterator[tuple[PreparedBatch, list[str]]]:
    """Yield the pipeline's batches, each with its targets' gold keys, which the pipeline never sees."""
    for_text, for_keys = tee(documents)
    for prepared in pipeline.prepare_batches(labeled.document for labeled in for_text):
        yield prepared, [field for labeled in islice(for_keys, len(prepared.documents)) for field in labeled.keys]


def _answer_batch(
    batch: tuple[PreparedBatch, list[str]], answer: AnswerFunction
) -> tuple[PreparedBatch, list[str], dict[str, Answers]]:
    with limit_blas_threads():
        return *batch, answer(batch[0])
