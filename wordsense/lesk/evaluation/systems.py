"""Score pipelines and other systems' answer files on one labeled corpus."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wordsense.errors import WordsenseError
from wordsense.inputs.paths import Inputs, as_list
from wordsense.inputs.sources import Source
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.corpora.registry import SkippedItems, read_labeled_documents
from wordsense.lesk.evaluation.evaluator import BASELINE, Answers, Evaluation, ReportOptions, select_top_senses
from wordsense.lesk.evaluation.external import AnswerFile
from wordsense.lesk.loader import LoadedPipeline, load_baseline_pipeline
from wordsense.lesk.pipeline import PreparedBatch
from wordsense.report import Report
from wordsense.storage.files import StrPath

type System = LoadedPipeline | StrPath  # a path is that of an answer file


def evaluate_predictions(
    predictions: Inputs,
    paths: Inputs | None = None,
    *,
    k: int = 1,
    gold: StrPath | None = None,
    per_file: bool = False,
    breakdown: bool = False,
    errors: bool = False,
    wordnet: StrPath | None = None,
    glossary: Any = None,
    encoding: str = "utf-8",
) -> Report:
    """Score other systems' answers. Arguments that are not listed are those of `evaluate` and of `Lesk`.

    Args:
        predictions: One or several files of `id key` lines. Several keys on a line are ranked answers.

    Returns:
        A row for each file, then one for the first-sense baseline.

    Raises:
        InputError: A file is missing or malformed, or has an id that the corpus lacks.
    """
    options = ReportOptions(k, per_file, breakdown, errors)
    return compare_systems(as_list(predictions), paths, gold, options, load_inventory(wordnet, glossary), encoding)


def compare_systems(
    systems: Sequence[System],
    paths: Inputs | None,
    gold: StrPath | None,
    options: ReportOptions,
    inventory: Inventory | None = None,
    encoding: str = "utf-8",
) -> Report:
    """`inventory` and `encoding` apply if no system is a pipeline, which has its own."""
    if not systems:
        raise WordsenseError("no system was given")
    pipelines = [system for system in systems if isinstance(system, LoadedPipeline)]
    if len({each.inventory.fingerprint for each in pipelines}) > 1:
        raise WordsenseError("methods are compared on the same senses: give each the same wordnet and glossary")
    pipeline = pipelines[0] if pipelines else load_baseline_pipeline(inventory or load_inventory())
    encoding = pipelines[0].options.encoding if pipelines else encoding

    omissions = SkippedItems()
    documents = read_labeled_documents(paths, gold, encoding, omissions)
    # Pipelines take the corpus as a stream, but an answer file's ids are first checked against all of it.
    corpus = list(documents) if len(pipelines) < len(systems) else []
    opened = {
        name: system
        if isinstance(system, LoadedPipeline)
        else AnswerFile(Source.from_file(system, encoding), corpus, omissions.target_ids, pipeline.inventory, options.k)
        for name, system in zip(_name_systems(systems), systems, strict=True)
    }

    def answer(system: LoadedPipeline | AnswerFile, prepared: PreparedBatch) -> Answers:
        if isinstance(system, AnswerFile):
            return system.get_answers(prepared)
        if system.scope != pipeline.scope:
            prepared = system.prepare(prepared.documents)
        scores = system.score(prepared)
        return select_top_senses(prepared.batch, scores.values, options.k, scores.are_probabilities)

    def answer_all(prepared: PreparedBatch) -> dict[str, Answers]:
        return {name: answer(system, prepared) for name, system in opened.items()}

    evaluation = Evaluation(answer_all, corpus or documents, pipeline, options)
    settings, is_paired = [system.get_settings() for system in opened.values()], len(systems) > 1
    report = evaluation.make_report({"systems": settings} if is_paired else settings[0], paths, is_paired)
    report.notes += omissions.notes
    report.notes += [note for system in opened.values() if isinstance(system, AnswerFile) for note in system.notes]
    return report


def _name_systems(systems: Sequence[System]) -> Iterator[str]:
    """Yield each method's name or file's name. A file alone is `predictions`, and a repeated name is numbered."""
    used = {BASELINE}
    for number, system in enumerate(systems, 1):
        if isinstance(system, LoadedPipeline):
            name = system.method
        else:
            name = Path(system).name if len(systems) > 1 else "predictions"
        name = f"{name} ({number})" if name in used else name
        used.add(name)
        yield name
