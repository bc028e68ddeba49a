"""The `lesk` command group, and the options that its commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from wordsense.cli.options import Encoding, Options, WordNetPath, format_examples, make_choice_option
from wordsense.lesk.options import CONTEXTS, LEVELS, SCOPES, SIGNATURES, SIMILARITIES
from wordsense.lesk.scorers.registry import METHODS

app = typer.Typer(
    no_args_is_help=True,
    description="Predict the WordNet sense of a word in context, and evaluate the predictions.",
    epilog=format_examples("lesk evaluate --k 3"),
)

_CLASSIC_PANEL: dict[str, Any] = {"rich_help_panel": "The classic method (any of these selects it)"}
Method = Annotated[str | None, make_choice_option("--method", METHODS, "Default: extended.")]
Context = Annotated[str | None, make_choice_option("--context", CONTEXTS, "Default: no-stopwords.", **_CLASSIC_PANEL)]
Signature = Annotated[
    str | None, make_choice_option("--signature", SIGNATURES, "Default: the same as the context.", **_CLASSIC_PANEL)
]
Window = Annotated[
    int | None,
    typer.Option(
        metavar="D", description="The window's total size in tokens, an odd number. Default: 5.", **_CLASSIC_PANEL
    ),
]
Similarity = Annotated[
    str | None, make_choice_option("--similarity", SIMILARITIES, "Default: jaccard.", **_CLASSIC_PANEL)
]
Stopwords = Annotated[
    str | None, typer.Option(metavar="FILE", description="Replaces the built-in stopword list.", **_CLASSIC_PANEL)
]
Scope = Annotated[str, make_choice_option("--scope", SCOPES, "Whether the context includes other sentences.")]
NeuralBase = Annotated[
    Path | None, typer.Option(metavar="DIRECTORY", description="A local copy of a neural method's base model.")
]
Glossary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", description="Custom senses and examples: a UTF-8 table with word and sense columns."),
]
Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATH]...",
        description="Sense-tagged corpora: files, directories, zips or data set names. Default: sample.",
    ),
]
K = Annotated[int, typer.Option("--k", "-k", description="The number of senses for each target.")]
Gold = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", description="An XML corpus's key file. Default: NAME.gold.key.txt or NAME.key beside it."
    ),
]
Pos = Annotated[str | None, make_choice_option("--pos", ("noun", "verb", "adj", "adv"), "Default: any.")]
Index = Annotated[int | None, typer.Option(metavar="N", description="The index of the target token, from 0.")]
Level = Annotated[
    str, make_choice_option("--level", LEVELS, "A supersense, such as noun.artifact, merges fine-grained senses.")
]
KeepBoilerplate = Annotated[
    bool, typer.Option("--keep-boilerplate", description="Keep Project Gutenberg's header and license.")
]
SplitLines = Annotated[bool, typer.Option("--split-lines", description="Treat each line as an independent text.")]
Jobs = Annotated[
    int | None,
    typer.Option(metavar="N", description="The number of processes. Default: one per core, up to 8, for a long input."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", description="The address of a Dask scheduler to run on.")
]


def collect_method_options(
    method: Method = None,
    context: Context = None,
    signature: Signature = None,
    window: Window = None,
    similarity: Similarity = None,
    stopwords: Stopwords = None,
    scope: Scope = "auto",
    neural_base: NeuralBase = None,
    wordnet: WordNetPath = None,
    glossary: Glossary = None,
    encoding: Encoding = "utf-8",
) -> Options:
    """Return the shared options as keyword arguments for `Lesk`."""
    return dict(locals())
