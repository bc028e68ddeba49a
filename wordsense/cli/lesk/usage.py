"""`wordsense lesk usage`"""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from wordsense import lesk
from wordsense.cli.lesk.options import (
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
from wordsense.cli.printing import print_notes, print_report
from wordsense.output.usage import write_usage
from wordsense.report import Report

_DEFAULT_EXAMPLES, _DEFAULT_PAGE_EXAMPLES = 5, 25


class UsageFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"


@app.command(
    epilog=format_examples(
        "lesk usage party --input war-and-peace.txt",
        "lesk usage party company --input old/ --against new/ --format html > usage.html",
    )
)
@add_option_group(collect_method_options)
def usage(
    options: Options,
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", description="Words or phrases; their inflections count.")
    ],
    inputs: Annotated[
        list[str],
        typer.Option("--input", "-i", metavar="FILE", description="A file or directory of text, or -; repeatable."),
    ],
    against: Annotated[
        list[str] | None, typer.Option(metavar="FILE", description="Other text to compare it with; repeatable.")
    ] = None,
    pos: Pos = None,
    level: Level = "sense",
    examples: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            description=f"Lines for each sense. Default: {_DEFAULT_EXAMPLES}, or {_DEFAULT_PAGE_EXAMPLES} on a page.",
        ),
    ] = None,
    split_lines: SplitLines = False,
    input_format: InputFormat = None,
    column: Column = None,
    no_header: NoHeader = False,
    keep_boilerplate: KeepBoilerplate = False,
    output_format: Annotated[
        UsageFormat, typer.Option("--format", case_sensitive=False, description="How to print.")
    ] = UsageFormat.table,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    progress: Progress = "auto",
) -> None:
    """Count a word's senses in a text, or compare two texts, with lines that show each sense."""
    if examples is None:
        examples = _DEFAULT_PAGE_EXAMPLES if output_format == UsageFormat.html else _DEFAULT_EXAMPLES
    report = lesk.Lesk(**options).usage(
        words, inputs, against=against or None, pos=pos, level=level, examples=examples,
        split_lines=split_lines, input_format=input_format, column=column, no_header=no_header,
        keep_boilerplate=keep_boilerplate, jobs=jobs, scheduler=scheduler,
    )  # fmt: skip
    untyped_report = Report(report.settings, [dict(row) for row in report.results], report.notes)
    if output_format == UsageFormat.table:
        write_usage(report, sys.stdout)
        print_notes(untyped_report)
    elif output_format == UsageFormat.html:
        from wordsense.output.html import write_page
        from wordsense.output.usage_page import render_usage_page

        write_page(render_usage_page(report), sys.stdout)
        print_notes(untyped_report)
    else:
        print_report(untyped_report, output_format)
