"""Lazy access to WordNet. The `counts` method does not need it, and importing it takes measurable start-up time."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wordsense.storage.files import StrPath

if TYPE_CHECKING:
    from wordsense.inventory.inventory import Inventory

Lemmatizer = Callable[[Sequence[str]], list[str]]


def load_wordnet(location: StrPath | None = None) -> "Inventory":
    """Load the wordnet at `location`, or the bundled WordNet 3.0."""
    from wordsense.inventory.loader import load_inventory

    return load_inventory(location)


def load_lemmatizer() -> Lemmatizer:
    """Return a function that lemmatizes words without context, by their most likely part of speech."""
    return load_wordnet().headwords.lemmatize
