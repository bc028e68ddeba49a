"""The pipeline's input: sentences, with either marked targets or a query that selects them."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cython

from wordsense.inputs.offsets import OffsetMap


class Sentence(NamedTuple):
    words: list[str]
    starts: list[int] | None = None  # each word's offset in the extracted text; None for pre-tokenized input
    tags: list[int] | None = None  # each word's tag from `pos.py` if the input has tags, with UNKNOWN_TAG for gaps
    offset_map: OffsetMap = OffsetMap()  # from offsets in the extracted text to the file's offsets and lines

    def get_text_offsets(self) -> list[int]:
        """Return each word's offset in the extracted text. Pre-tokenized words count as joined by spaces."""
        if self.starts:
            return self.starts
        offsets = []
        offset: cython.Py_ssize_t = 0
        for word in self.words:
            offsets.append(offset)
            offset += len(word) + 1
        return offsets

    def get_file_offsets(self) -> list[int]:
        """Return each word's offset in the file, as `Prediction.start` counts it."""
        offsets = self.get_text_offsets()
        return (
            [self.offset_map.get_source_span(at, at + 1)[0] for at in offsets] if self.offset_map.changes else offsets
        )

    def get_text(self, start: int = 0, stop: int | None = None) -> str:
        """Return `words[start:stop]` as text, with one space wherever the input had whitespace."""
        words: list[str] = self.words[start:stop]
        if self.starts is None or len(words) < 2:
            return " ".join(words)
        starts: list[int] = self.starts[start:stop]
        parts: list[str] = []
        end: cython.Py_ssize_t = starts[0]
        for index, word in enumerate(words):
            offset: cython.Py_ssize_t = starts[index]
            if offset > end:
                parts.append(" ")
            parts.append(word)
            end = offset + len(word)
        return "".join(parts)


class Target(NamedTuple):
    """A word or phrase that a sense-tagged corpus marks."""

    sentence: int  # index in the document
    position: int  # index of its first word in the sentence
    length: int  # in words
    lemma: str
    pos: int
    id: str = ""


class TargetQuery(NamedTuple):
    """Selects targets in raw text. With neither `words` nor `position`, it selects every content word."""

    words: tuple[str, ...] = ()
    pos: int | None = None
    position: int | None = None  # a word's index, counted through the whole text
    particles: bool = True  # whether a requested verb may extend to a phrasal verb
    senses: tuple[int, ...] = ()  # if given, the candidates of each requested word, instead of its own senses

    def has_targets(self) -> bool:
        return bool(self.words) or self.position is not None


@dataclass(slots=True)
class Document:
    """A text, or a passage of one. It is the widest context of its targets."""

    source: str
    sentences: list[Sentence] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)  # in sentence order
    query: TargetQuery | None = None  # for raw text, instead of `targets`
    connected: bool = True  # whether the sentences are running text, and so each other's context
    group: str = ""  # the data set that it belongs to
    number: int = 0  # index of its text among those of one call
    first_sentence: int = 0  # index of its first sentence in that text
    first_word: int = 0  # index of its first word in that text
    row: int | None = None  # index of its table row
    row_id: Any = None
    problem: str | None = None  # why it cannot be disambiguated

    def count_words(self) -> int:
        return sum([len(sentence.words) for sentence in self.sentences])
