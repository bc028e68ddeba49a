"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from wordsense.progress import STYLES, show_progress

Options = dict[str, Any]


def format_examples(*commands: str) -> str:
    """Return a help epilog that shows each of `commands` as an example."""
    return "\n\n".join(f"Example: wordsense {command}" for command in commands)


def make_choice_option(flag: str, names: Iterable[str], description: str, **settings: Any) -> Any:
    """Return an option that lists and completes `names`. The library validates the value."""
    names = list(names)
    return typer.Option(
        flag,
        metavar="NAME",
        description=f"{description} One of: {', '.join(names)}.",
        autocompletion=lambda: names,
        **settings,
    )


def add_option_group(group: Callable[..., Options]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a decorator that adds the parameters of `group` to a command, and passes its result as `options`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        group_parameters = inspect.signature(group).parameters
        command_parameters = dict(inspect.signature(command).parameters)
        del command_parameters["options"]

        @functools.wraps(command)
        def run_command(**values: Any) -> None:
            options = group(**{name: values.pop(name) for name in group_parameters})
            command(options=options, **values)

        signature = inspect.Signature([*command_parameters.values(), *group_parameters.values()])
        vars(run_command)["__signature__"] = signature
        run_command.__annotations__ = command.__annotations__ | group.__annotations__
        return run_command

    return decorate


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


def _set_progress_style(style: str) -> str:
    show_progress(style)
    return style


def _validate_percentage(value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 100:
        raise typer.BadParameter("must be from 0 to 100")
    return value


FormatOption = Annotated[
    Format, typer.Option("--format", metavar="FORMAT", case_sensitive=False, description="The output format.")
]
Progress = Annotated[
    str, make_choice_option("--progress", STYLES, "The progress bar style.", callback=_set_progress_style)
]
Encoding = Annotated[str, typer.Option(metavar="NAME", description="The encoding of the input files.")]
InputFormat = Annotated[
    str | None, typer.Option(metavar="NAME", description="Read the input as this format. Default: by its extension.")
]
Column = Annotated[
    str | None, typer.Option(metavar="NAME", description="The column of a table that contains the text.")
]
NoHeader = Annotated[
    bool, typer.Option("--no-header", description="The first row of a CSV or TSV file is data; columns are 1, 2, ...")
]
WordNetPath = Annotated[
    Path | None,
    typer.Option("--wordnet", description="Another WordNet: oewn, a WN-LMF file, or a dict/ directory, tar or zip."),
]
FailUnder = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT", callback=_validate_percentage, description="Exit with 1 if accuracy is below this."
    ),
]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", description="Also plot the results: .png, .svg or .pdf.")]
Seed = Annotated[int, typer.Option(ge=0, description="The random seed.")]
