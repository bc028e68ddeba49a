"""Options of the `synonym` commands. The build flags are generated from the library's `Options`."""

from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from wordsense import WordsenseError
from wordsense.cli.options import Column, Encoding, InputFormat, add_option_group, make_choice_option
from wordsense.cli.printing import print_note
from wordsense.synonym.measures import MEASURES
from wordsense.synonym.options import METHODS, RECOMMENDED_METHOD, FormatOptions, Options

_BUILD_PANEL = "How vectors are built"
_SHARED_FLAGS = {"column": Column, "input_format": InputFormat}

# Paths may follow QUESTIONS, so that the shell can expand `--corpus *.txt`.
ALLOW_EXTRA_PATHS = {"allow_extra_args": True}
QuestionsFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="[QUESTIONS]", description="Lines of: word answer choice choice ... Default: drawn from WordNet."
    ),
]
AnswerFirst = Annotated[
    bool, typer.Option("--answer-first", description="Each line is a word, its answer, and only the wrong choices.")
]
ModelFile = Annotated[
    Path | None, typer.Option("--model", "-m", description="A saved model, or a word2vec or GloVe file.")
]
Corpus = Annotated[
    list[str] | None,
    typer.Option(
        metavar="TEXT", description="A file, directory, - or data set name. Repeatable. Default: WordNet's glosses."
    ),
]
Similarity = Annotated[str, make_choice_option("--similarity", MEASURES, "How vectors are compared.")]
Similarities = Annotated[list[str] | None, make_choice_option("--similarity", MEASURES, "Repeatable.")]
UnknownScore = Annotated[
    float | None,
    typer.Option(
        metavar="SCORE", description="The score of a choice with no vector; the handout's is -1. Default: rank it last."
    ),
]
Force = Annotated[bool, typer.Option("--force", description="Overwrite the output file even if it is of another type.")]
Method = Annotated[
    str | None, make_choice_option("--method", METHODS, "Default: counts, the handout's.", rich_help_panel=_BUILD_PANEL)
]
QueryMethod = Annotated[
    str | None, make_choice_option("--method", METHODS, f"Default: {RECOMMENDED_METHOD}.", rich_help_panel=_BUILD_PANEL)
]
Methods = Annotated[
    list[str] | None,
    make_choice_option("--method", METHODS, "Repeat it to compare. Default: counts.", rich_help_panel=_BUILD_PANEL),
]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", description="Threads. Default: one per core, up to 8.", rich_help_panel=_BUILD_PANEL),
]


def _create_parameter(name: str, annotation: Any, default: object = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _create_flag(name: str) -> Parameter:
    """Create the Typer parameter for a field of `Options`."""
    if name in _SHARED_FLAGS:
        return _create_parameter(name, _SHARED_FLAGS[name])
    value_type, flag = get_args(Options.__annotations__[name])
    spelling = name.replace("_", "-")
    option = typer.Option(
        f"--{spelling}/--no-{spelling}" if flag.negatable else f"--{spelling}",
        description=flag.description,
        metavar=flag.metavar,
        show_default=False,
        rich_help_panel=None if name in FormatOptions.__annotations__ else _BUILD_PANEL,
    )
    cli_type = str | None if str in get_args(value_type) else value_type
    annotated: Any = Annotated  # subscripted with a runtime value, which is not a static type expression
    return _create_parameter(name, annotated[cli_type, option])


def _create_option_decorator(
    group: type, *extra_parameters: Parameter
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Return a decorator that adds a flag for each field of `group`. The command receives the values as `options`."""

    def collect_options(**values: Any) -> dict[str, Any]:
        if window := values.get("window"):
            values["window"] = int(window) if window.isdecimal() and len(window) < 10 else window.lower()
        return values

    parameters = [*map(_create_flag, group.__annotations__), *extra_parameters]
    vars(collect_options)["__signature__"] = Signature(parameters)
    collect_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return add_option_group(collect_options)


_ENCODING = _create_parameter("encoding", Encoding, "utf-8")
with_build_options = _create_option_decorator(Options, _ENCODING, _create_parameter("jobs", Jobs))
with_format_options = _create_option_decorator(FormatOptions, _ENCODING)


def merge_corpus_paths(corpus: list[str] | None, extra_paths: list[str]) -> list[str] | None:
    if extra_paths and not corpus:
        raise WordsenseError(f"unexpected argument {extra_paths[0]!r}; pass a text with --corpus")
    return corpus and corpus + extra_paths


def print_default_corpus_note(model: object, corpus: object) -> None:
    if not model and not corpus:
        print_note("No corpus given: using WordNet's glosses. Pass your own with --corpus.")
