"""`wordsense synonym ...`: the commands that evaluate vectors."""

from pathlib import Path
from typing import Annotated

import typer

from wordsense import synonym
from wordsense.cli import synonym_options as flags
from wordsense.cli.options import (
    FailUnder,
    Format,
    FormatOption,
    Options,
    Plot,
    Progress,
    Seed,
    WordNetPath,
    format_examples,
    make_choice_option,
)
from wordsense.cli.printing import check_threshold, print_report, print_table
from wordsense.report import Report, Row
from wordsense.synonym.measures import MEASURES

_THRESHOLD_FIELD = "accuracy_without_guesses"  # compared with --fail-under

app = typer.Typer()


@app.command(
    epilog=format_examples("synonym test test.txt --corpus novels --details"), context_settings=flags.ALLOW_EXTRA_PATHS
)
@flags.with_build_options
def test(
    options: Options,
    context: typer.Context,
    questions: flags.QuestionsFile = None,
    model: flags.ModelFile = None,
    corpus: flags.Corpus = None,
    similarity: flags.Similarities = None,
    details: Annotated[bool, typer.Option("--details", description="Show each question's scores.")] = False,
    answer_first: flags.AnswerFirst = False,
    unknown_score: flags.UnknownScore = None,
    fail_under: FailUnder = None,
    seed: Seed = 0,
    method: flags.Method = None,
    wordnet: WordNetPath = None,
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Answer multiple-choice synonym questions and report the accuracy. Default similarity: cosine."""
    corpus = flags.merge_corpus_paths(corpus, context.args)
    flags.print_default_corpus_note(model, corpus)
    report = synonym.test(
        questions, model=model, corpus=corpus, similarity=similarity or "cosine", unknown_score=unknown_score,
        answer_first=answer_first, details=details, seed=seed, wordnet=wordnet, method=method, **options,
    )  # fmt: skip
    if details and output_format == Format.table:
        for row in report.results:
            print_table([_format_question_row(question, row["similarity"]) for question in row["details"]])
            print()
    table = [{name: value for name, value in row.items() if name != _THRESHOLD_FIELD} for row in report.results]
    print_report(report, output_format, table)
    check_threshold(fail_under, report.results[0][_THRESHOLD_FIELD])


@app.command(
    epilog=format_examples("synonym sweep test.txt --corpus novels --plot curve.png"),
    context_settings=flags.ALLOW_EXTRA_PATHS,
)
@flags.with_build_options
def sweep(
    options: Options,
    context: typer.Context,
    questions: flags.QuestionsFile = None,
    corpus: flags.Corpus = None,
    fractions: Annotated[
        str, typer.Option(metavar="START:STOP[:STEP]", description="Fractions of the corpus, or a list: 0.25,0.5,1.")
    ] = "0.1:1.0",
    similarity: flags.Similarities = None,
    sample: Annotated[
        str, make_choice_option("--sample", ("first", "random"), "Which sentences of each file to take.")
    ] = "first",
    repeats: Annotated[int, typer.Option(description="Random samples for each fraction; adds their range.")] = 1,
    seed: Seed = 0,
    plot: Plot = None,
    force: flags.Force = False,
    answer_first: flags.AnswerFirst = False,
    unknown_score: flags.UnknownScore = None,
    fail_under: FailUnder = None,
    method: flags.Methods = None,
    wordnet: WordNetPath = None,
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Test on increasing fractions of the corpus. Default similarities: all three."""
    from wordsense import charts
    from wordsense.output.chart import render_text_chart

    method, corpus = method or ["counts"], flags.merge_corpus_paths(corpus, context.args)
    if plot:
        charts.check_plot(plot, [questions, options["stopwords"], *(corpus or [])], force)
    flags.print_default_corpus_note(None, corpus)
    report = synonym.sweep(
        questions, corpus=corpus, fractions=fractions, similarity=similarity or list(MEASURES), sample=sample,
        repeats=repeats, seed=seed, unknown_score=unknown_score, wordnet=wordnet, method=method,
        answer_first=answer_first, **options,
    )  # fmt: skip
    if plot:  # before printing, because a closed pipe ends the command
        charts.plot(report, plot, force=force)
    curves = charts.get_learning_curves(report)
    first_rows = report.results[:: len(curves)]  # one for each fraction
    table = []
    for index, row in enumerate(first_rows):
        cells = {"fraction": row["fraction"], "sentences": row["sentences"], "covered": round(row["covered"])}
        for curve in curves:
            accuracy_range = " ({:.1f}-{:.1f})".format(*curve.band[index]) if curve.band else ""
            cells[curve.label] = f"{curve.y[index]:.1f}{accuracy_range}"
        table.append(cells)
    if output_format == Format.table:
        print(render_text_chart(curves), end="\n\n")
    print_report(report, output_format, table)
    check_threshold(fail_under, first_rows[-1][_THRESHOLD_FIELD])


@app.command(epilog=format_examples("synonym pairs SimLex-999.txt --model book.model"))
@flags.with_build_options
def pairs(
    options: Options,
    file: Annotated[
        Path, typer.Argument(description="Two words and a score on each line, as in SimLex, WordSim or MEN.")
    ],
    model: flags.ModelFile = None,
    corpus: flags.Corpus = None,
    score_column: Annotated[str | None, typer.Option(metavar="NAME", description="The column of ratings.")] = None,
    method: flags.QueryMethod = None,
    similarity: flags.Similarity = "cosine",
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Correlate the model's similarities with human ratings."""
    flags.print_default_corpus_note(model, corpus)
    report = synonym.pairs(
        file, model=model, corpus=corpus, score_column=score_column, method=method, similarity=similarity, **options
    )
    print_report(report, output_format)


@app.command(epilog=format_examples("synonym questions --corpus book.txt --count 200 > questions.txt"))
@flags.with_format_options
def questions(
    options: Options,
    corpus: flags.Corpus = None,
    model: flags.ModelFile = None,
    count: Annotated[int, typer.Option(description="The maximum number of questions.")] = 1000,
    choices: Annotated[int, typer.Option(description="The number of choices in each.")] = 4,
    min_count: Annotated[int, typer.Option(description="The minimum frequency of the words.")] = 10,
    seed: Seed = 0,
    wordnet: WordNetPath = None,
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Generate questions from WordNet for a corpus's words. The default output is the format that 'test' reads."""
    flags.print_default_corpus_note(model, corpus)
    settings: Options = {"count": count, "choices": choices, "min_count": min_count, "seed": seed}
    generated = synonym.questions(corpus, model=model, wordnet=wordnet, **settings, **options)
    if output_format == Format.table:
        print(*generated, sep="\n", flush=True)
    else:
        rows = [question._asdict() | {"choices": list(question.choices)} for question in generated]
        print_report(Report(settings, rows), output_format)


def _format_question_row(question: Row, similarity: str) -> Row:
    scores = (
        f"{choice} unknown" if score is None else f"{choice} {score:.3f}"
        for choice, score in question["scores"].items()
    )
    return {name: question[name] for name in ("word", "answer", "guess", "correct")} | {similarity: ", ".join(scores)}
