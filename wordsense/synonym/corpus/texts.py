"""Resolve a `corpus` argument, which is either the names of texts or the sentences themselves."""

import filecmp
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from wordsense.errors import InputError, WordsenseError
from wordsense.inputs.paths import Inputs, resolve_text_sources
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor
from wordsense.storage.files import StrPath
from wordsense.synonym.corpus.reading import Corpus, read_corpus
from wordsense.synonym.corpus.sentences import read_sentences
from wordsense.synonym.options import FormatOptions, Options, TextOptions, select_options

Texts = Inputs | Iterable[str] | Iterable[Sequence[str]]
DEFAULT_CORPUS = "glosses"

_SAMPLE_SIZE = 100  # items that are inspected to distinguish sentences from paths
_PATH_PATTERN = re.compile(r"^(\.{0,2}|~|[A-Za-z]:)[/\\]|[/\\]$|\w\.[A-Za-z]\w{1,6}$")
_SENTENCE_END_PATTERN = re.compile(r"[.!?]\W*$")


@dataclass(frozen=True)
class CorpusInput:
    """Either files or in-memory sentences, not yet read."""

    names: list[str]
    sources: list[Source] = field(default_factory=list)
    sentences: Iterable[Any] | None = None
    notes: list[str] = field(default_factory=list)

    def exclude_test_file(self, test_path: StrPath) -> CorpusInput:
        """Drop the test file and its copies: as training text, they would put each word next to its answer."""
        if not Path(test_path).is_file():
            return self
        copies = {s.name for s in self.sources if s.path and filecmp.cmp(s.path, test_path, shallow=False)}
        if not copies:
            return self
        if not (remaining := [source for source in self.sources if source.name not in copies]):
            raise InputError(test_path, None, "is the test file, so it cannot also be the corpus")
        note = f"Excluded {', '.join(sorted(copies))} from the corpus, because it is the test file."
        return replace(self, sources=remaining, notes=[*self.notes, note])

    def read(self, options: Options, executor: Executor) -> Corpus:
        text_options, format_options = select_options(options, TextOptions), select_options(options, FormatOptions)
        if self.sentences is None:
            corpus = read_corpus(self.sources, executor, **text_options, **format_options)
        elif names := [name for name, value in format_options.items() if value]:
            raise WordsenseError(f"{names[0]} applies only to files, but the corpus is sentences in memory")
        else:
            corpus = read_sentences(self.sentences, executor, **text_options)
        report_settings = {"corpus": self.names} | dict.fromkeys(FormatOptions.__annotations__) | format_options
        return replace(corpus, report_settings=report_settings, notes=self.notes)


def resolve_texts(texts: Texts | None, encoding: str) -> CorpusInput:
    """A single string is always a name. An iterable is sentences if its items are token lists or prose."""
    texts = DEFAULT_CORPUS if texts is None else texts
    if isinstance(texts, Mapping | bytes) or hasattr(texts, "columns") or not isinstance(texts, Iterable | os.PathLike):
        raise WordsenseError(f"a corpus must be paths, sentences or lists of tokens, not a {type(texts).__name__}")
    items: Iterable[Any] = iter([texts] if isinstance(texts, str | os.PathLike) else texts)
    sample = list(islice(items, _SAMPLE_SIZE))
    items = chain(sample, items)
    if not isinstance(texts, str) and _are_sentences(sample):
        return CorpusInput(["sentences in memory"], sentences=items)
    names = list(items)
    if invalid := [name for name in names if not isinstance(name, str | os.PathLike)]:
        raise WordsenseError(f"a corpus must not mix paths with sentences or lists of tokens; found {invalid[0]!r:.60}")
    return CorpusInput([str(name) for name in names], resolve_text_sources(names, encoding))


def _are_sentences(items: list[Any]) -> bool:
    """Ambiguous items count as paths, so that a mistyped path raises an error instead of becoming a tiny corpus."""
    if any(isinstance(item, os.PathLike) for item in items):
        return False
    strings = [item.strip() for item in items if isinstance(item, str) and item.strip()]
    if not strings:
        return not all(isinstance(item, str) for item in items)
    if any(map(os.path.isfile, strings)):
        return False
    prose = [text for text in strings if " " in text and not _PATH_PATTERN.search(text) and not os.path.isdir(text)]  # noqa: PTH112
    if len(strings) == 1:  # `my old books` may be a directory
        return bool(prose and _SENTENCE_END_PATTERN.search(prose[0]))
    return 2 * len(prose) > len(strings)
