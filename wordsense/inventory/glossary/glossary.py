"""A user's glossary: where it comes from, and its compiled arrays in the cache."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.errors import WordsenseError
from wordsense.inputs.sources import Source
from wordsense.storage.access import PRIVATE
from wordsense.storage.archive import Archive, NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.fingerprints import compute_fingerprint

if TYPE_CHECKING:  # the table readers are imported only when there is a glossary
    from wordsense.inventory.glossary.rows import GlossaryRow


class InMemoryGlossary(NamedTuple):
    rows: tuple[GlossaryRow, ...]
    is_cached: bool = True  # whether arrays derived from it are written to the cache


class GlossarySource:
    """A glossary's file or rows, with a digest of its content."""

    def __init__(self, glossary: Any) -> None:
        """`glossary` is a path, a data frame, dictionaries or an `InMemoryGlossary`."""
        self.location = _resolve_location(glossary)
        if isinstance(self.location, InMemoryGlossary):
            content, self.label = repr(self.location.rows).encode(), "rows"
        else:
            with Source.from_file(glossary).opener() as file:
                content, self.label = file.read(), str(glossary)
        self.digest = hashlib.sha256(content).hexdigest()

    def read_rows(self) -> tuple[GlossaryRow, ...]:
        from wordsense.inventory.glossary.rows import read_file_rows

        if isinstance(self.location, InMemoryGlossary):
            return self.location.rows
        return read_file_rows(replace(Source.from_file(self.location), name=self.label))


class Glossary:
    """A compiled glossary. An entry is a sense that has rows. Its texts are its definitions and its examples."""

    def __init__(
        self,
        source: GlossarySource,
        wordnet_name: str,
        base_fingerprint: str,
        compile_arrays: Callable[[], NamedArrays],
    ) -> None:
        self.source, self.label = source, source.label
        # A file is identified by its path, so that its cache entries are replaced when it is edited.
        identity = source.digest if isinstance(source.location, InMemoryGlossary) else str(source.location)
        self._cache_name = compute_fingerprint(identity, wordnet_name)
        self.fingerprint = base_fingerprint + source.digest
        self.arrays = arrays = self.load_derived("senses", "", compile_arrays)
        self.redefines_words = bool(arrays["redefined_count"][0])
        self.entry_senses, self.entry_counts = arrays["entry_sense"], arrays["entry_count"]
        self.text_entries = arrays["text_entry"]
        self.text_rows = arrays["text_row"]  # the glossary row of each example; -1 for a definition

    def load_derived(
        self, name: str, fingerprint: str, build: Callable[[], NamedArrays]
    ) -> Archive | dict[str, np.ndarray]:
        """Return arrays built from the glossary. They contain its text, so only the user can read their cache entry."""
        if isinstance(self.source.location, InMemoryGlossary) and not self.source.location.is_cached:
            return dict(build())
        return load_or_build(f"glossary-{self._cache_name}-{name}", self.fingerprint + fingerprint, build, PRIVATE)

    def group_texts_by_entry(self) -> Ragged:
        return Ragged.from_row_indices(self.text_entries, np.arange(len(self.text_entries)), len(self.entry_senses))


def _resolve_location(glossary: Any) -> Path | InMemoryGlossary:
    """A pipe can be read only once, so its rows are kept in memory."""
    from wordsense.inventory.glossary.rows import read_file_rows, read_table_rows

    if isinstance(glossary, InMemoryGlossary):
        return glossary
    if not isinstance(glossary, str | PathLike):
        return InMemoryGlossary(read_table_rows(glossary))
    if str(glossary) == "-":
        raise WordsenseError("a glossary is a file, not standard input")
    source = Source.from_file(glossary)
    return Path(glossary).absolute() if Path(glossary).is_file() else InMemoryGlossary(read_file_rows(source))
