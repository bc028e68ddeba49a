"""Option records and their validation."""

from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from wordsense.errors import WordsenseError, check_choice, check_range
from wordsense.parallel import MAX_JOBS
from wordsense.storage.files import StrPath

CONTEXTS = ("all", "no-stopwords", "window", "pos")
SIGNATURES = ("all", "no-stopwords", "pos")
SIMILARITIES = ("jaccard", "cosine", "overlap")
SCOPES = ("auto", "sentence", "document")
LEVELS = ("sense", "supersense")
DEFAULT_WINDOW, MAX_WINDOW, MAX_K = 5, 1001, 1000
PAGE_K = 3  # on a page, a word shows its best sense and two runners-up
_HANDOUT_NAMES = {"all-words": "all", "all-words-r": "no-stopwords"}


@dataclass(frozen=True)
class PredictionOptions:
    """How many senses each prediction has, and which."""

    k: int = 1
    explain: bool = False
    level: str = "sense"
    min_score: float = 0

    def __post_init__(self) -> None:
        check_range("k", self.k, 1, MAX_K)
        check_choice("level", self.level, LEVELS)
        if not isinstance(self.min_score, int | float | Real) or not self.min_score >= 0:
            raise WordsenseError(f"min-score must be 0 or more, not {self.min_score!r}")

    def check_supported(self, are_probabilities: bool) -> None:
        """Raise if these options do not apply to a method whose scores are, or are not, probabilities."""
        if self.level == "supersense" and not are_probabilities:
            raise WordsenseError("level='supersense' requires probabilities; method='classic' returns similarities")
        if are_probabilities and self.min_score > 1:
            raise WordsenseError(f"min-score must be from 0 to 1, as this method's scores are, not {self.min_score:g}")


@dataclass(frozen=True)
class ExecutionOptions:
    """A process count or a Dask scheduler. With neither, the size of the input decides."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            check_range("jobs", self.jobs, 1, MAX_JOBS)


class ConfidenceThresholds(NamedTuple):
    """The probability that a span needs in order to be answered without being requested. Chosen on dimsum-dev."""

    word: float = 0.6
    sentence_initial: float = 0.78  # a capitalized first word: `Salt is ...`, `Sue is ...`
    name: float = 0.8  # read as an entity of the inventory
    title_case: float = 0.94  # read as a common word, though it is written as a name
    compound: float = 0.35  # a multiword noun
    phrase: float = 0.55  # any other phrase


class InputOptions(NamedTuple):
    """How files are read."""

    encoding: str = "utf-8"
    input_format: str | None = None
    column: str | None = None
    id_column: str | None = None
    no_header: bool = False
    split_lines: bool = False
    keep_boilerplate: bool = False


class PipelineOptions(NamedTuple):
    """The arguments of `Lesk`, resolved so that they mean the same in any process and working directory."""

    method: str | None = None
    context: str | None = None
    signature: str | None = None
    window: int | None = None
    similarity: str | None = None
    stopwords: frozenset[str] | None = None
    scope: str = "auto"
    wordnet: StrPath | None = None
    neural_base: Path | None = None
    encoding: str = "utf-8"
    glossary: Any = None


@dataclass(frozen=True)
class ClassicSettings:
    context: str
    signature: str
    window: int | None
    similarity: str


def normalize_option_name(name: str) -> str:
    name = name.lower().replace("_", "-")
    return _HANDOUT_NAMES.get(name, name)


def make_classic_settings(
    context: str | None = None, signature: str | None = None, window: int | None = None, similarity: str | None = None
) -> ClassicSettings:
    context = normalize_option_name(context or ("no-stopwords" if window is None else "window"))
    check_choice("context", context, CONTEXTS)
    signature = normalize_option_name(signature or ("all" if context == "window" else context))
    check_choice("signature", signature, SIGNATURES)
    similarity = normalize_option_name(similarity or "jaccard")
    check_choice("similarity", similarity, SIMILARITIES)
    if context == "window":
        window = DEFAULT_WINDOW if window is None else window
        check_range("window", window, 3, MAX_WINDOW)
        if window % 2 == 0:
            raise WordsenseError(f"window must be odd, to have the target at its centre, not {window}")
    elif window is not None:
        raise WordsenseError(f"window belongs to the window context, not to {context}")
    return ClassicSettings(context, signature, window, similarity)
