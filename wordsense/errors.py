"""Exceptions and argument checks. A message names the file, line or value that is wrong, and the remedy."""

from collections.abc import Collection
from importlib.util import find_spec
from typing import SupportsIndex

_MAX_EXCERPT_LENGTH = 60


class WordsenseError(Exception):
    """The base class of errors that the caller can correct, such as an invalid option or a missing extra."""


class InputError(WordsenseError):
    """A file that cannot be read or written.

    Attributes:
        source: The path or name of the file.
        line: The 1-based line number, or None if the error concerns the whole file.
        cause: The message without the location.
    """

    def __init__(self, source: object, line: int | None, cause: str) -> None:
        super().__init__(str(source), line, cause)
        self.source, self.line, self.cause = str(source), line, cause

    def __str__(self) -> str:
        location = f"{self.source}:{self.line}" if self.line else self.source
        return f"{location}: {self.cause}"


def quote_excerpt(text: str) -> str:
    """Return the `repr` of `text`, truncated to fit in a one-line message."""
    return repr(text if len(text) <= _MAX_EXCERPT_LENGTH else text[: _MAX_EXCERPT_LENGTH - 3] + "...")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Raise `WordsenseError` unless `value`, of the parameter `name`, is one of `choices`."""
    if value not in choices:
        raise WordsenseError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def check_range(name: str, value: object, low: int, high: int) -> None:
    """Raise `WordsenseError` unless `value`, of the parameter `name`, is an integer from `low` to `high` inclusive."""
    if not isinstance(value, SupportsIndex) or not low <= value.__index__() <= high:
        raise WordsenseError(f"{name} must be an integer from {low} to {high:,}, not {value!r}")


def require_extra(extra: str, *modules: str) -> None:
    """Raise `WordsenseError`, with the command that installs `extra`, unless all of `modules` are importable."""
    if not all(find_spec(module) for module in modules):
        raise WordsenseError(f'this needs the {extra} extra: run pip install ".[{extra}]" in the wordsense checkout')
