"""`wordsense lesk evaluate` and `sweep`"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from wordsense import WordsenseError, lesk
from wordsense.cli.lesk.options import Glossary, Gold, K, Paths, app, collect_method_options
from wordsense.cli.options import (
    Encoding,
    FailUnder,
    Format,
    FormatOption,
    Options,
    Plot,
    Progress,
    WordNetPath,
    add_option_group,
    format_examples,
    make_choice_option,
)
from wordsense.cli.printing import check_threshold, print_note, print_report, print_table
from wordsense.cli.repeats import get_option_order
from wordsense.cli.synonym_options import Force
from wordsense.lesk.options import CONTEXTS, SIGNATURES, SIMILARITIES
from wordsense.lesk.scorers.registry import METHOD_OPTIONS, METHODS
from wordsense.report import Report, Row

_SCORER_HEADINGS = {"scorer_precision": "Scorer.java P", "scorer_recall": "R", "scorer_f1": "F1"}


def _note_default_corpus(paths: object) -> None:
    if not paths:
        print_note("No corpus given: using the built-in sample of model-labelled sentences.")


# `evaluate` declares its own repeatable --method, so the first parameter of the shared options is bound to None.
_collect_other_options = partial(collect_method_options, None)
_collect_other_options.__annotations__ = collect_method_options.__annotations__


@app.command(
    epilog=format_examples(
        "lesk evaluate ALL --method extended --method classic",
        "lesk evaluate semcor_txt --context all --k 3 --per-file",
    )
)
@add_option_group(_collect_other_options)
def evaluate(
    options: Options,
    command_context: typer.Context,
    paths: Paths = None,
    methods: Annotated[
        list[str] | None, make_choice_option("--method", METHODS, "Repeatable, to compare methods. Default: extended.")
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", description="Another system's 'id key' lines to score. Repeatable."),
    ] = None,
    k: K = 1,
    per_file: Annotated[bool, typer.Option("--per-file", description="Add a row for each file.")] = False,
    breakdown: Annotated[
        bool, typer.Option("--breakdown", description="Add rows by part of speech, first or other sense, and source.")
    ] = False,
    errors: Annotated[bool, typer.Option("--errors", description="List the targets whose top sense is wrong.")] = False,
    gold: Gold = None,
    fail_under: FailUnder = None,
    form: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Score methods or prediction files on a labelled corpus, with the first-sense baseline."""
    from wordsense.output.evaluation import write_errors

    report_options: Options = {"k": k, "gold": gold, "per_file": per_file, "breakdown": breakdown, "errors": errors}
    methods, predictions = [name.lower() for name in methods or []], predictions or []
    del options["method"]
    if paths or not options.get("glossary"):
        _note_default_corpus(paths)
    elif predictions or len(methods) > 1:
        raise WordsenseError(
            "a glossary is cross-validated for one method at a time; to compare systems, give a corpus"
        )
    if predictions and not methods:
        report = lesk.evaluate_predictions(predictions, paths, **_drop_method_options(options), **report_options)
    elif len(methods) + len(predictions) < 2:
        report = lesk.Lesk(*methods, **options).evaluate(paths, **report_options)
    else:
        systems_by_option = {"methods": _load_methods(methods, options), "predictions": iter(predictions)}
        systems = [
            next(systems_by_option[name]) for name in get_option_order(command_context) if name in systems_by_option
        ]
        report = lesk.evaluate(systems, paths, **report_options)
    if form == Format.table:
        write_errors(report.results, sys.stdout)
    _print_scores(report, form)
    check_threshold(fail_under, report.results[0]["accuracy"])


def _get_method_options(methods: Iterable[str]) -> set[str]:
    return {option for name in methods for option in METHOD_OPTIONS.get(name, ())}


def _load_methods(methods: list[str], options: Options) -> Iterator[lesk.Lesk]:
    """Yield a `Lesk` for each method, without the options that are specific to the other methods."""
    for name in methods:
        excluded = _get_method_options(methods) - _get_method_options([name])
        yield lesk.Lesk(name, **{option: value for option, value in options.items() if option not in excluded})


def _drop_method_options(options: Options) -> Options:
    method_specific = _get_method_options(METHODS)
    if inapplicable := [name for name in sorted(method_specific) if options[name] is not None]:
        raise WordsenseError(
            f"--{inapplicable[0].replace('_', '-')} does not apply to --predictions; add its --method to compare"
        )
    return {name: value for name, value in options.items() if name not in {*method_specific, "scope"}}


def _print_scores(report: Report, form: Format) -> None:
    """Print `report`. In table format, Scorer.java's metrics and the per-sense accuracy get separate tables."""
    is_wide = any(name in row for row in report.results for name in ("subset", "file", "p_value"))
    scorer_rows = [row for row in report.results if "scorer_f1" in row]
    if form == Format.table and scorer_rows:
        print_table([_format_scorer_row(row) for row in scorer_rows])
        print()
    if form == Format.table and (senses := report.results[0].get("senses")):
        print_table(
            [
                row | {"taken_for": ", ".join(f"{key} ({count})" for key, count in row["taken_for"].items())}
                for row in senses
            ]
        )
        print()
    omitted = [*_SCORER_HEADINGS, "senses", *(["calibration_error"] if is_wide else [])]
    print_report(report, form, [_shorten_row(row, *omitted) for row in report.results])


def _format_scorer_row(row: Row) -> Row:
    labels = {name: value for name, value in _shorten_row(row).items() if name in ("system", "subset", "file")}
    return labels | {heading: f"{row[name]:.1f}" for name, heading in _SCORER_HEADINGS.items()}


@app.command(epilog=format_examples("lesk sweep semcor_txt --window 3 --window 9 --plot contexts.png"))
def sweep(
    paths: Paths = None,
    context: Annotated[
        list[str] | None, make_choice_option("--context", CONTEXTS, "Repeatable. Default: all four.")
    ] = None,
    window: Annotated[
        list[int] | None, typer.Option(metavar="D", description="Repeatable. Default: 3, 5, 7, 9 and 11.")
    ] = None,
    similarity: Annotated[
        list[str] | None, make_choice_option("--similarity", SIMILARITIES, "Repeatable. Default: all three.")
    ] = None,
    signature: Annotated[
        str | None, make_choice_option("--signature", SIGNATURES, "Default: the same as each context.")
    ] = None,
    stopwords: Annotated[
        str, typer.Option(metavar="FILE", description="Replaces the built-in stopword list.")
    ] = "builtin",
    k: K = 1,
    plot: Plot = None,
    force: Force = False,
    gold: Gold = None,
    fail_under: FailUnder = None,
    wordnet: WordNetPath = None,
    glossary: Glossary = None,
    encoding: Encoding = "utf-8",
    form: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Compare the classic method's contexts, window sizes and similarities."""
    from wordsense import charts

    if plot:
        charts.check_plot(plot, [gold, stopwords, glossary, *(paths or [])], force)
    _note_default_corpus(paths)
    report = lesk.sweep(
        paths, context=context or CONTEXTS, window=window, similarity=similarity or SIMILARITIES, signature=signature,
        k=k, stopwords=stopwords, gold=gold, wordnet=wordnet, glossary=glossary, encoding=encoding,
    )  # fmt: skip
    table = [
        _shorten_row(row | {"context": row["context"] or row["system"]}, "system", "signature", "targets")
        for row in report.results
    ]
    if plot:  # before printing, since a closed pipe ends the command
        charts.plot(report, plot, force=force)
    print_report(report, form, table)
    check_threshold(fail_under, report.results[0]["accuracy"])


def _shorten_row(row: Row, *omitted: str) -> Row:
    """Return `row` with short headings. The handout's F1 is headed `top-K F`, since papers call the accuracy F1."""
    prefix = f"top-{row.get('k', 1)}"
    headings = {
        "precision": f"{prefix} P",
        "recall": f"{prefix} R",
        "f1": f"{prefix} F",
        "calibration_error": "calib.",
        "p_value": "p",
    }
    row = row | {"file": Path(row["file"]).name} if "file" in row else row
    row = row | {"p_value": f"{row['p_value']:.4f}"} if "p_value" in row else row
    return {headings.get(name, name): value for name, value in row.items() if name not in ("k", "by", *omitted)}
