"""Correlate a model's similarities with human ratings, such as SimLex-999, WordSim-353 and MEN."""

from typing import TypedDict, Unpack

import numpy as np

from wordsense.errors import InputError
from wordsense.inputs.sources import Source
from wordsense.report import Report
from wordsense.storage.files import StrPath
from wordsense.synonym.builder import open_model
from wordsense.synonym.corpus.texts import Texts
from wordsense.synonym.evaluation.ratings import read_pairs
from wordsense.synonym.model import Model
from wordsense.synonym.options import RECOMMENDED_METHOD, Options


class CorrelationRow(TypedDict):
    similarity: str
    spearman: float
    total: int  # pairs with a rating
    covered: int  # of those, the pairs that the model can compare
    unrated: int


def pairs(
    path: StrPath,
    *,
    model: Model | StrPath | None = None,
    corpus: Texts | None = None,
    score_column: str | None = None,
    similarity: str = "cosine",
    method: str | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **options: Unpack[Options],
) -> Report:
    """Compute Spearman's correlation with human ratings, over the pairs that the model can compare.

    Args:
        path: A file with two words and a rating on each line.
        model, corpus, similarity: As for `ask`.
        score_column: The name of the column of ratings, if several are numeric.
        method, jobs, encoding, **options: As for `build`, but the default method is `ppmi`.

    Returns:
        A report with one `CorrelationRow`.

    Raises:
        InputError: A file cannot be read or is malformed, or the correlation is undefined.
        WordsenseError: An option is invalid.
    """
    rated_pairs, unrated_lines, score_column = read_pairs(Source.from_file(path, encoding), score_column)
    with open_model(
        model, corpus, method, options, default_method=RECOMMENDED_METHOD, jobs=jobs, encoding=encoding, test_set=path
    ) as opened:
        scores = opened.model.similarities([(first, second) for first, second, _ in rated_pairs], similarity)
    covered = [(score, rating) for score, (_, _, rating) in zip(scores, rated_pairs, strict=True) if score is not None]
    correlation = compute_spearman(*np.array(covered).reshape(-1, 2).T)
    if correlation is None:
        cause = f"the model covers {len(covered)} of its {len(rated_pairs)} pairs"
        raise InputError(path, None, f"{cause}; a correlation needs at least two, with different scores and ratings")
    row = CorrelationRow(
        similarity=similarity,
        spearman=correlation,
        total=len(rated_pairs),
        covered=len(covered),
        unrated=len(unrated_lines),
    )
    notes = list(opened.model.notes)
    if unrated_lines:
        notes.append(f"Skipped {len(unrated_lines):,} pair(s) with no score, the first on line {unrated_lines[0]}.")
    return Report({"pairs": str(path), "score_column": score_column} | opened.report_settings, [dict(row)], notes)


def compute_spearman(first: np.ndarray, second: np.ndarray) -> float | None:
    """Return None if the correlation is undefined. Importing scipy.stats would take longer than the whole command."""
    ranks = [_compute_mean_ranks(first), _compute_mean_ranks(second)]
    if len(first) < 2 or not all(map(np.ptp, ranks)):
        return None
    return float(np.corrcoef(ranks)[0, 1])


def _compute_mean_ranks(values: np.ndarray) -> np.ndarray:
    sorted_values = np.sort(values)
    return (np.searchsorted(sorted_values, values, "left") + np.searchsorted(sorted_values, values, "right")) / 2
