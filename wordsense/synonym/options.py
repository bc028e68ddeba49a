"""The build options, and each method's defaults.

An option is declared once, as a field of `Options`. The public functions accept the fields as keyword arguments, and
the command line generates its flags from them. `Settings` holds the resolved values that are saved with a model.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from os import PathLike
from typing import Annotated, Any, NamedTuple, TypedDict

from wordsense.errors import WordsenseError, check_choice, check_range

SENTENCE_WINDOW = "sentence"
HANDOUT_METHOD = "counts"  # the default of `build`, `test` and `sweep`
RECOMMENDED_METHOD = "ppmi"  # the default of `ask`, `neighbors` and `pairs`
IMPORTED_METHOD = "imported"  # vectors that were read from a word2vec or GloVe file
MAX_WINDOW, MAX_DIM = 100, 2000


class Flag(NamedTuple):
    """The command-line documentation of an option."""

    description: str
    metavar: str | None = None
    negatable: bool = False  # whether it also has a `--no-` form


class VectorOptions(TypedDict, total=False):
    """How vectors are computed. A missing or None value selects the method's default."""

    window: Annotated[
        int | str | None, Flag("Words on each side. Default: sentence for counts, else 10.", "N|sentence")
    ]
    lemmatize: Annotated[bool | None, Flag("Count lemmas. Default: on, except for counts.", negatable=True)]
    min_count: Annotated[int | None, Flag("Drop rarer words. Default: 1 for counts, else 2.", "N")]
    stopwords: Annotated[
        str | PathLike[str] | Iterable[str] | None, Flag("Words to drop. Default: none.", "FILE|builtin")
    ]
    dim: Annotated[int | None, Flag("Dimensions for svd. Default: 300.", "N")]


class TextOptions(TypedDict, total=False):
    """How text is preprocessed. By default, lines are split only in a text with almost no sentence punctuation."""

    keep_boilerplate: Annotated[bool | None, Flag("Keep Project Gutenberg's header and license.")]
    split_lines: Annotated[bool | None, Flag("A line break also ends a sentence.")]


class FormatOptions(TypedDict, total=False):
    """How files are parsed. The fields with no `Flag` share theirs with the `lesk` commands."""

    column: str | None
    no_header: Annotated[bool | None, Flag("A table's first row is data. Its columns are numbered from 1.")]
    input_format: str | None


class Options(VectorOptions, TextOptions, FormatOptions, total=False):
    """All build options."""


@dataclass(frozen=True)
class Settings:
    """The values that a model was built with. The field names and their order are part of the file format."""

    method: str
    window: int | str = SENTENCE_WINDOW
    lemmatize: bool = False
    min_count: int = 1
    dim: int | None = None
    stopwords: tuple[str, ...] = ()
    keep_boilerplate: bool = False
    split_lines: bool = False

    def summarize(self) -> dict[str, Any]:
        """Return the settings for a report, with the number of stopwords in place of the list."""
        return asdict(self) | {"stopwords": len(self.stopwords)}


METHODS = {
    "counts": Settings("counts"),
    "ppmi": Settings("ppmi", window=10, lemmatize=True, min_count=2),
    "svd": Settings("svd", window=10, lemmatize=True, min_count=2, dim=300),
}


def select_options(options: Mapping[str, Any], group: type) -> dict[str, Any]:
    """Return the options that belong to the TypedDict `group` and are not None."""
    return {name: options[name] for name in group.__annotations__ if options.get(name) is not None}


def check_option_names(options: Mapping[str, Any], group: type = Options) -> None:
    """Raise TypeError for a misspelled keyword argument, which `**options` would otherwise accept."""
    for name in options:
        if name not in group.__annotations__:
            valid_names = ", ".join(group.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {valid_names}")


def resolve_settings(method: str, options: Options, encoding: str) -> Settings:
    """Return the defaults of `method`, overridden by `options` and validated."""
    check_option_names(options)
    check_choice("method", method, METHODS)
    overrides = select_options(options, VectorOptions) | select_options(options, TextOptions)
    if "stopwords" in overrides:
        from wordsense.text.stopwords import load_stopwords

        overrides["stopwords"] = tuple(sorted(load_stopwords(overrides["stopwords"], encoding)))
    settings = replace(METHODS[method], **overrides)
    if settings.window != SENTENCE_WINDOW:
        check_range(f"window, unless it is {SENTENCE_WINDOW!r},", settings.window, 1, MAX_WINDOW)
    check_range("min-count", settings.min_count, 1, 10**9)
    if method == "svd":
        check_range("dim", settings.dim, 1, MAX_DIM)
    elif settings.dim is not None:
        raise WordsenseError(f"dim={settings.dim} requires method 'svd'; {method!r} has one dimension per word")
    return settings
