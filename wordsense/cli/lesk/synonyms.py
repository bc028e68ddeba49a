"""`wordsense lesk synonyms`"""

from typing import Annotated

import typer

from wordsense import lesk
from wordsense.cli.lesk.options import Index, Pos, app, collect_method_options
from wordsense.cli.options import Format, FormatOption, Options, Progress, add_option_group, format_examples
from wordsense.cli.printing import print_note, print_report
from wordsense.report import Report


@app.command(epilog=format_examples('lesk synonyms "She bought a house" --target bought'))
@add_option_group(collect_method_options)
def synonyms(
    options: Options,
    text: Annotated[str, typer.Argument(description="One or more sentences.")],
    target: Annotated[str | None, typer.Option(metavar="WORD", description="The word to replace.")] = None,
    index: Index = None,
    pos: Pos = None,
    k: Annotated[int, typer.Option("--k", "-k", description="The maximum number of substitutes.")] = 10,
    form: FormatOption = Format.table,
    progress: Progress = "auto",
) -> None:
    """List the words that could replace a word in its sentence, inflected to fit."""
    system = lesk.Lesk(**options)
    rows = [substitute._asdict() for substitute in system.synonyms(text, target, index=index, pos=pos, k=k)]
    print_report(Report(system.settings | {"k": k}, rows), form)
    if not rows:
        print_note("No substitute was found. A word for a group of people gets only its neutral synonyms.")
