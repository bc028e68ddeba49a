"""Compare the classic method's options, in one pass over the data."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from wordsense.inputs.paths import Inputs, as_list
from wordsense.inventory.loader import load_inventory
from wordsense.lesk.corpora.registry import SkippedItems, read_labeled_documents
from wordsense.lesk.evaluation.evaluator import Answers, Evaluation, ReportOptions, select_top_senses
from wordsense.lesk.loader import load_baseline_pipeline, load_classic_scorer
from wordsense.lesk.options import CONTEXTS, SIMILARITIES, make_classic_settings, normalize_option_name
from wordsense.lesk.pipeline import PreparedBatch
from wordsense.report import Report
from wordsense.storage.files import StrPath
from wordsense.text.stopwords import Stopwords, load_stopwords

WINDOWS = (3, 5, 7, 9, 11)


def sweep(
    paths: Inputs | None = None,
    *,
    context: str | Sequence[str] = CONTEXTS,
    window: Sequence[int] | None = None,
    similarity: str | Sequence[str] = SIMILARITIES,
    signature: str | None = None,
    k: int = 1,
    stopwords: Stopwords = "builtin",
    gold: StrPath | None = None,
    wordnet: StrPath | None = None,
    glossary: Any = None,
    encoding: str = "utf-8",
) -> Report:
    """Score the classic method with several settings. The other arguments are those of `evaluate` and of `Lesk`.

    Args:
        context: The contexts to try.
        window: The sizes to try for the `window` context.
        similarity: The similarity measures to try.

    Returns:
        A row for each context, window size and similarity, then one for the first-sense baseline.

    Raises:
        WordsenseError: A setting is invalid, or a corpus is missing or malformed.
    """
    contexts = [normalize_option_name(name) for name in as_list(context)] + ["window"] * bool(window)
    grid = [
        [make_classic_settings(name, signature, size, measure) for measure in as_list(similarity)]
        for name in dict.fromkeys(contexts)
        for size in (sorted(set(window or WINDOWS)) if name == "window" else [None])
    ]
    inventory, words = load_inventory(wordnet, glossary), load_stopwords(stopwords, encoding)
    scorers = [load_classic_scorer(inventory, row[0], words) for row in grid]

    def answer(prepared: PreparedBatch) -> dict[str, Answers]:
        batch = prepared.batch
        answers: dict[str, Answers] = {}
        for scorer, row in zip(scorers, grid, strict=True):
            overlaps = scorer.count_overlaps(batch)
            answers |= {
                str(each): select_top_senses(batch, overlaps.compute_similarity(each.similarity), k) for each in row
            }
        return answers

    omissions = SkippedItems()
    documents = read_labeled_documents(paths, gold, encoding, omissions)
    evaluation = Evaluation(answer, documents, load_baseline_pipeline(inventory), ReportOptions(k))
    report = evaluation.make_report({"method": "classic", "stopwords": len(words)}, paths)
    report.notes += omissions.notes
    labels = {str(each): {"system": "classic"} | asdict(each) for row in grid for each in row}
    blank = dict.fromkeys(next(iter(labels.values())))
    report.results = [blank | row | labels.get(row["system"], {}) for row in report.results]
    return report
