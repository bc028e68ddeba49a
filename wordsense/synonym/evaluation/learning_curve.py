"""Measure accuracy as a function of corpus size."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from statistics import fmean
from typing import NotRequired, Unpack

import numpy as np

from wordsense.errors import WordsenseError, check_choice, check_range, quote_excerpt
from wordsense.inputs.paths import as_list
from wordsense.progress import open_progress_bar
from wordsense.report import Report
from wordsense.storage.files import StrPath
from wordsense.synonym.builder import check_vocabulary, create_lazy_model, open_corpus
from wordsense.synonym.corpus.reading import Corpus
from wordsense.synonym.corpus.texts import Texts
from wordsense.synonym.evaluation.scoring import (
    AccuracyRow,
    Questions,
    create_accuracy_row,
    evaluate_questions,
    format_notes,
    load_questions,
    resolve_questions,
    validate_measures,
)
from wordsense.synonym.measures import MEASURES
from wordsense.synonym.options import HANDOUT_METHOD, Options, Settings, resolve_settings

MAX_FRACTIONS, MAX_REPEATS = 1000, 1000


class SweepRow(AccuracyRow):
    fraction: float
    sentences: int
    method: str
    accuracy_min: NotRequired[float]  # with several repeats
    accuracy_max: NotRequired[float]


def sweep(
    questions: Questions | None = None,
    *,
    corpus: Texts | None = None,
    fractions: str | Iterable[float] = "0.1:1.0",
    method: str | Sequence[str] = HANDOUT_METHOD,
    similarity: str | Sequence[str] = tuple(MEASURES),
    sample: str = "first",
    repeats: int = 1,
    seed: int = 0,
    answer_first: bool = False,
    unknown_score: float | None = None,
    wordnet: StrPath | None = None,
    jobs: int | None = None,
    encoding: str = "utf-8",
    **options: Unpack[Options],
) -> Report:
    """Run `test` on increasing fractions of a corpus, which is read once.

    Args:
        questions, corpus, similarity, answer_first, unknown_score, wordnet: As for `test`.
        fractions: Numbers in (0, 1], or a string: `START:STOP[:STEP]` or `A,B,C`.
        method: One or more of `counts`, `ppmi` and `svd`.
        sample: Which sentences of each file a fraction takes: `first` or `random`.
        repeats: The number of random samples for each fraction. Rows then hold means.
        seed: The seed for random samples and generated questions.
        jobs, encoding, **options: As for `build`.

    Returns:
        A report with a `SweepRow` for each fraction, method and similarity.

    Raises:
        InputError: A file cannot be read or is malformed.
        WordsenseError: An option is invalid.
    """
    measures, parsed_fractions = validate_measures(similarity, unknown_score), parse_fractions(fractions)
    check_choice("sample", sample, ("first", "random"))
    check_range("repeats", repeats, 1, MAX_REPEATS)
    if repeats > 1 and sample != "random":
        raise WordsenseError(f"repeats={repeats} requires --sample random; otherwise the repeats are identical")
    methods = _resolve_methods(as_list(method) or [HANDOUT_METHOD], options, encoding)
    question_list, notes = load_questions(questions, encoding, answer_first)

    rows: list[SweepRow] = []
    with open_corpus(corpus, options, jobs, encoding, questions) as (full_corpus, executor):
        question_list, report_settings = resolve_questions(question_list, questions, full_corpus, wordnet, seed)
        with open_progress_bar("Sweeping", len(parsed_fractions) * len(methods) * repeats) as advance:
            for fraction in parsed_fractions:
                runs: dict[tuple[str, str], list[AccuracyRow]] = defaultdict(list)
                for repeat in range(repeats):
                    subset = _sample_corpus(full_corpus, fraction, [abs(seed), repeat] if sample == "random" else None)
                    for settings in methods:
                        model = create_lazy_model(subset, settings, executor)
                        if fraction == 1:
                            check_vocabulary(model)
                        for row in evaluate_questions(model, question_list, measures, unknown_score):
                            runs[settings.method, row["similarity"]].append(row)
                        advance(1)
                for (name, _), repeated in runs.items():
                    rows.append(_create_sweep_row(float(fraction), subset.sentence_count, name, repeated))

    report_settings |= full_corpus.report_settings | {
        "methods": [settings.summarize() for settings in methods],
        "total": len(question_list),
        "sample": sample,
        "repeats": repeats,
        "seed": seed,
        "unknown_score": unknown_score,
        "chance": round(fmean(100 / len(question.choices) for question in question_list), 2),
    }
    largest_fraction_row = next(row for row in rows if row["fraction"] == rows[-1]["fraction"])
    notes = full_corpus.notes + notes + format_notes(question_list, largest_fraction_row)
    return Report(report_settings, [dict(row) for row in rows], notes)


def _resolve_methods(names: list[str], options: Options, encoding: str) -> list[Settings]:
    """If `svd` is compared with other methods, `dim` applies to it alone."""
    without_dim = options.copy()
    if "svd" in names:
        without_dim["dim"] = None
    return [
        resolve_settings(name, options if name == "svd" else without_dim, encoding) for name in dict.fromkeys(names)
    ]


def parse_fractions(fractions: str | Iterable[float]) -> list[Decimal]:
    """Parse `START:STOP[:STEP]`, `A,B,C` or numbers. With decimals, 0.1 + 0.2 is exactly 0.3."""
    text = fractions if isinstance(fractions, str) else ",".join(map(str, fractions))
    error = WordsenseError(
        f"fractions must be START:STOP[:STEP] or a list such as 0.25,0.5,1, with up to {MAX_FRACTIONS:,} "
        f"values above 0 and at most 1, not {quote_excerpt(text)}"
    )
    try:
        values = [Decimal(part) for part in text.split(":" if ":" in text else ",")]
        if not all(Decimal("1e-12") <= value <= 1 for value in values):
            raise error
    except InvalidOperation:
        raise error from None
    if ":" in text:
        start, stop, step, *_ = *values, Decimal("0.1")
        if len(values) > 3 or not 0 <= (stop - start) / step < MAX_FRACTIONS:
            raise error
        values = [*(start + i * step for i in range(int((stop - start) / step) + 1)), stop]
    if len(distinct_values := sorted(set(values))) > MAX_FRACTIONS:
        raise error
    return distinct_values


def _sample_corpus(corpus: Corpus, fraction: Decimal, seed: list[int] | None) -> Corpus:
    """Select `fraction` of each file's sentences, rounded half up: at random, or the first ones if `seed` is None."""
    if fraction == 1:
        return corpus
    rank_sentences = np.arange if seed is None else np.random.default_rng(seed).permutation
    masks = [
        rank_sentences(count) < int(count * fraction + Decimal("0.5")) for count in corpus.sentences_per_file.tolist()
    ]
    return corpus.select_sentences(np.concatenate(masks))


def _create_sweep_row(fraction: float, sentence_count: int, method: str, runs: list[AccuracyRow]) -> SweepRow:
    if len(runs) == 1:
        return {"fraction": fraction, "sentences": sentence_count, "method": method, **runs[0]}
    mean = create_accuracy_row(
        runs[0]["similarity"],
        total=runs[0]["total"],
        correct=fmean(run["correct"] for run in runs),
        covered=fmean(run["covered"] for run in runs),
        guessed=fmean(run["guessed"] for run in runs),
        accuracy_without_guesses=fmean(run["accuracy_without_guesses"] for run in runs),
    )
    row = _create_sweep_row(fraction, sentence_count, method, [mean])
    row["accuracy_min"] = min(run["accuracy"] for run in runs)
    row["accuracy_max"] = max(run["accuracy"] for run in runs)
    return row
