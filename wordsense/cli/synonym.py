"""`wordsense synonym ...`: the commands that build, query and export vectors."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from wordsense import WordsenseError, synonym
from wordsense.cli import synonym_evaluation
from wordsense.cli import synonym_options as flags
from wordsense.cli.options import Encoding, Format, FormatOption, Options, Progress, format_examples
from wordsense.cli.printing import print_note, print_report
from wordsense.report import Report
from wordsense.storage.files import STANDARD_OUTPUT

_OUTPUT_HELP = "The file to write, or - for standard output."

app = typer.Typer(
    no_args_is_help=True,
    description="Learn word vectors from any text, and answer synonym questions.",
    epilog=format_examples("synonym sweep --fractions 0.1:1.0"),
)
app.add_typer(synonym_evaluation.app)


@app.command(epilog=format_examples("synonym build book.txt more/ -o book.model --method ppmi"))
@flags.with_build_options
def build(
    options: Options,
    texts: Annotated[
        list[str], typer.Argument(metavar="TEXT...", description="Files, directories, - or data set names.")
    ],
    output: Annotated[str, typer.Option("--output", "-o", metavar="MODEL", description=_OUTPUT_HELP)],
    force: flags.Force = False,
    method: flags.Method = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", description="Run on this Dask cluster.")] = None,
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Learn vectors from text and save them."""
    _check_binary_output(output)
    model = synonym.build(texts, output, force=force, scheduler=scheduler, method=method, **options)
    summary = model.summarize()
    sizes = {name: summary.pop(name) for name in ("vocabulary", "tokens", "sentences")}
    with redirect_stdout(sys.stderr if output == STANDARD_OUTPUT else sys.stdout):
        print_report(Report(summary | {"corpus": texts}, [{"model": output} | sizes], model.notes), output_format)


@app.command(epilog=format_examples("synonym ask vexed annoyed amused frightened --model book.model"))
@flags.with_build_options
def ask(
    options: Options,
    word: Annotated[str, typer.Argument(description="The word to find a synonym of.")],
    choices: Annotated[list[str], typer.Argument(metavar="CHOICE...", description="The candidates.")],
    model: flags.ModelFile = None,
    corpus: flags.Corpus = None,
    method: flags.QueryMethod = None,
    similarity: flags.Similarity = "cosine",
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """Rank the choices by their similarity to a word, best first."""
    flags.print_default_corpus_note(model, corpus)
    report = synonym.ask(word, choices, model=model, corpus=corpus, similarity=similarity, method=method, **options)
    print_report(report, output_format)


@app.command(epilog=format_examples("synonym neighbors horse --model book.model"))
@flags.with_build_options
def neighbors(
    options: Options,
    word: Annotated[str, typer.Argument(description="The query word.")],
    model: flags.ModelFile = None,
    corpus: flags.Corpus = None,
    method: flags.QueryMethod = None,
    k: Annotated[int, typer.Option("--k", "-k", description="The number of neighbors.")] = 10,
    synonyms: Annotated[bool, typer.Option("--synonyms", description="Same part of speech only; no antonyms.")] = False,
    similarity: flags.Similarity = "cosine",
    output_format: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """List the words most similar to a word."""
    flags.print_default_corpus_note(model, corpus)
    report = synonym.neighbors(
        word, model=model, corpus=corpus, k=k, synonyms=synonyms, similarity=similarity, method=method, **options
    )
    print_report(report, output_format)


@app.command(epilog=format_examples("synonym export --model book.model -o book.vec"))
def export(
    model: Annotated[Path, typer.Option("--model", "-m", description="A saved model, preferably built with svd.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", description=_OUTPUT_HELP)],
    force: flags.Force = False,
    binary: Annotated[
        bool | None,
        typer.Option("--binary/--text", show_default=False, description="Default: binary if the name ends in .bin."),
    ] = None,
    encoding: Encoding = "utf-8",
    progress: Progress = "auto",
) -> None:
    """Write a model's vectors in word2vec's format."""
    binary = output.lower().endswith(".bin") if binary is None else binary
    if binary:
        _check_binary_output(output)
    loaded = synonym.load(model, encoding)
    synonym.export(loaded, output, binary, force=force)
    print_note(f"Wrote {len(loaded.words):,} vectors to {'standard output' if output == STANDARD_OUTPUT else output}.")


def _check_binary_output(output: str) -> None:
    if output == STANDARD_OUTPUT and sys.stdout.isatty():
        raise WordsenseError("cannot write binary output to a terminal; redirect it or pass a file to --output")
