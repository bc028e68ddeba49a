"""Cross-validate a glossary: each fold of its examples is answered by the glossary without that fold."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import TypedDict

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.errors import WordsenseError
from wordsense.inventory.glossary.glossary import Glossary, InMemoryGlossary
from wordsense.inventory.glossary.texts import make_glossary_documents
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.evaluation.evaluator import Answers, Evaluation, ReportOptions, select_top_senses
from wordsense.lesk.loader import LoadedPipeline, load_pipeline
from wordsense.lesk.pipeline import PreparedBatch
from wordsense.report import Report

FOLD_COUNT = 5


class SenseAccuracyRow(TypedDict):
    word: str
    sense: str
    examples: int
    accuracy: float
    taken_for: dict[str, int]  # how often each other sense was predicted


def cross_validate(pipeline: LoadedPipeline, glossary: Glossary, options: ReportOptions) -> Report:
    """Return a report whose first row also has `senses`, with a `SenseAccuracyRow` for each."""
    inventory, examples = pipeline.inventory, np.flatnonzero(glossary.text_rows >= 0)
    if not len(examples):
        raise WordsenseError("the glossary has no examples to cross-validate: add some, or give a corpus to score")
    gold_senses = glossary.entry_senses[glossary.text_entries[examples]]
    ranked, confidence, _ = _answer_held_out(pipeline, glossary, examples, options.k)
    keys, rows = iter(inventory.get_keys(gold_senses)), glossary.source.read_rows()
    locations = (rows[row].location for row in glossary.text_rows[examples])
    documents = make_glossary_documents(glossary, examples, inventory)
    for document in documents:
        located = zip(document.targets, locations, strict=False)
        document.targets = [target._replace(id=f"{'line' if at.file else 'row'} {at.number}") for target, at in located]
    labeled = [LabeledDocument(document, [next(keys) for _ in document.targets]) for document in documents]
    offsets = accumulate((len(document.targets) for document in documents), initial=0)
    first_targets = dict(zip(map(id, documents), offsets, strict=False))

    def answer(prepared: PreparedBatch) -> dict[str, Answers]:
        start = first_targets[id(prepared.documents[0])]
        stop = start + len(prepared.batch)
        batch_confidence = None if confidence is None else confidence[start:stop]
        return {pipeline.method: Answers(ranked.slice_rows(start, stop), batch_confidence)}

    evaluation = Evaluation(answer, labeled, pipeline, options)
    report = evaluation.make_report(pipeline.get_settings() | {"folds": FOLD_COUNT}, glossary.label)
    report.results[0]["senses"] = list(_summarize_by_sense(gold_senses, ranked.get_first_values(), inventory))
    return report


def _answer_held_out(pipeline: LoadedPipeline, glossary: Glossary, examples: np.ndarray, k: int) -> Answers:
    """`examples` are sorted by sense, so assigning them round-robin stratifies the folds."""
    rows, parts = glossary.source.read_rows(), []
    folds = [np.arange(len(examples))[fold::FOLD_COUNT] for fold in range(min(FOLD_COUNT, len(examples)))]
    for fold in folds:
        held_out = set(glossary.text_rows[examples[fold]].tolist())
        training_rows = tuple(row._replace(example="") if index in held_out else row for index, row in enumerate(rows))
        trained = load_pipeline(pipeline.options._replace(glossary=InMemoryGlossary(training_rows, is_cached=False)))
        for prepared in trained.prepare_batches(make_glossary_documents(glossary, examples[fold], pipeline.inventory)):
            scores = trained.score(prepared)
            parts.append(select_top_senses(prepared.batch, scores.values, k, scores.are_probabilities))
    order = np.argsort(np.concatenate(folds))
    confidences = [part.confidence for part in parts if part.confidence is not None]
    ranked = Ragged.concatenate(part.senses for part in parts).take(order)
    return Answers(ranked, np.concatenate(confidences)[order] if confidences else None)


def _summarize_by_sense(
    gold_senses: np.ndarray, answers: np.ndarray, inventory: Inventory
) -> Iterator[SenseAccuracyRow]:
    confusions: dict[int, Counter[str]] = {}
    for sense, answer in zip(gold_senses.tolist(), inventory.get_keys(answers), strict=True):
        confusions.setdefault(sense, Counter())[answer] += 1
    for sense, counts in confusions.items():
        key, example_count = inventory.get_key(sense), counts.total()
        accuracy = 100 * counts.pop(key, 0) / example_count
        yield SenseAccuracyRow(
            word=inventory.get_lemma(sense),
            sense=key,
            examples=example_count,
            accuracy=accuracy,
            taken_for=dict(counts.most_common()),
        )
