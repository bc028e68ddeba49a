"""`wordsense lesk predict`"""

import os
import re
import sys
from contextlib import closing
from typing import Annotated

import typer

from wordsense import WordsenseError, lesk
from wordsense.cli.lesk.options import (
    Index,
    Jobs,
    KeepBoilerplate,
    Level,
    Pos,
    Scheduler,
    SplitLines,
    app,
    collect_method_options,
)
from wordsense.cli.options import Column, InputFormat, NoHeader, Options, Progress, add_option_group, format_examples
from wordsense.cli.printing import print_note
from wordsense.lesk.options import PAGE_K
from wordsense.output.predictions import PredictFormat, PredictionFormatter
from wordsense.progress import track


@app.command(
    epilog=format_examples(
        'lesk predict "The bank approved my loan" --target bank --k 3 --explain',
        "lesk predict --input story.txt --format html > story.html",
    )
)
@add_option_group(collect_method_options)
def predict(
    options: Options,
    text: Annotated[str | None, typer.Argument(description="A sentence or more, or - for standard input.")] = None,
    inputs: Annotated[
        list[str] | None,
        typer.Option(
            "--input", "-i", metavar="FILE", description="Text, a table, markup or a tagged corpus; repeatable."
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", description="A word to look at; repeatable. Default: every content word."),
    ] = None,
    index: Index = None,
    pos: Pos = None,
    k: Annotated[
        int | None,
        typer.Option("--k", "-k", description="How many senses to give for each target. Default: 1, or 3 on a page."),
    ] = None,
    level: Level = "sense",
    min_score: Annotated[float, typer.Option(metavar="SCORE", description="Give no answer that scores less.")] = 0,
    explain: Annotated[bool, typer.Option("--explain", description="Name the context words that decided.")] = False,
    split_lines: SplitLines = False,
    keep_boilerplate: KeepBoilerplate = False,
    input_format: InputFormat = None,
    column: Column = None,
    id_column: Annotated[
        str | None, typer.Option(metavar="NAME", description="The column of a table to copy to each answer's row_id.")
    ] = None,
    no_header: NoHeader = False,
    form: Annotated[
        PredictFormat, typer.Option("--format", case_sensitive=False, description="How to print.")
    ] = PredictFormat.table,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    progress: Progress = "auto",
) -> None:
    """Rank the senses of one word, or of every content word."""
    if text is not None and inputs:
        raise WordsenseError("give a text or --input, not both")
    if text is None and not inputs and sys.stdin.isatty():
        raise WordsenseError('give a text, as in: wordsense lesk predict "The bank approved my loan"')
    if text is not None and not text.strip():
        raise WordsenseError("the text is empty")
    if text and re.search(r"\w[./]\w", text) and os.path.isfile(text):  # noqa: PTH113  Path's refuses a long text
        raise WordsenseError(f"{text} is a file; to read it, pass --input {text}")
    if text is None or text == "-":
        text, inputs = None, inputs or ["-"]
    elif input_format or column or id_column or no_header or keep_boilerplate:
        raise WordsenseError(
            "--input-format, --column, --id-column, --no-header and --keep-boilerplate are for a file's --input"
        )
    if scheduler and (text is not None or form == PredictFormat.html):
        raise WordsenseError("--scheduler is for a file's --input, in any format but html")
    system, is_page = lesk.Lesk(**options), form == PredictFormat.html
    k = k if k is not None else PAGE_K if is_page else 1
    query: Options = {"target": target or None, "index": index, "pos": pos, "split_lines": split_lines}
    query |= {"k": k, "explain": explain, "level": level, "min_score": min_score}
    file_options: Options = {"input_format": input_format, "column": column, "id_column": id_column}
    file_options |= {"no_header": no_header, "keep_boilerplate": keep_boilerplate}
    if is_page:
        from wordsense.output.html import write_page
        from wordsense.output.text_page import render_text_page

        if text is not None:
            passages = system.annotate(text, **query)
        else:
            passages = track(system.annotate_files(inputs or [], **query, **file_options), "Passages")
        write_page(render_text_page(passages, system.settings | {"level": level}), sys.stdout)
        return
    settings = system.settings | {"k": k, "level": level, "min_score": min_score}
    printer = PredictionFormatter(settings, form, is_terminal := sys.stdout.isatty())
    if text is not None:
        printer.write(printer.format_rows(system.predict(text, **query)), sys.stdout, print_note)
        return
    label = "Sentences" if form == PredictFormat.table else "Targets"
    rows = system.predict_files(
        inputs or [], **query, **file_options, jobs=jobs, scheduler=scheduler, transform=printer.format_rows
    )
    with closing(rows):
        printer.write(rows if is_terminal else track(rows, label), sys.stdout, print_note)
