"""Map offsets in extracted text back to the characters and lines of the source file.

A *filter* consumes a text in blocks and yields segments: a string for each span that it keeps, and a `Replacement`
for each span that it changes. Source text after the last segment is dropped.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

from wordsense.errors import InputError

MAX_PENDING_ENTRIES = 2_000_000  # line starts and changes that a tracker stores between two calls of `up_to`
BREAK = "\n\n"  # the replacement text that forces a sentence boundary
_MIN_BLOCK_LENGTH = 1 << 16  # characters
_NEWLINE = re.compile("\n")


class Replacement(NamedTuple):
    """`text` replaces the next `source_length` characters of a filter's input."""

    text: str
    source_length: int


Segments = Iterator[str | Replacement]
Filter = Callable[[Iterable[str]], Segments]


class Change(NamedTuple):
    """The span of one replacement in a filter's output, and in its input."""

    start: int
    stop: int
    source_start: int
    source_stop: int


class OffsetMap(NamedTuple):
    """The location of some extracted text in its file. `OffsetMap(7)` puts all of it on line 7, at the same offsets."""

    line: int | None = None  # the first line's number
    line_starts: Sequence[int] = ()  # the source offset of each later line
    changes: Sequence[Sequence[Change]] = ()  # one sequence for each filter that made any, last filter first

    @classmethod
    def from_words(cls, words: Sequence[str], lines: Sequence[int]) -> OffsetMap:
        """Build the map for pre-tokenized `words`, joined by spaces, from each word's line number."""
        next_starts = accumulate(len(word) + 1 for word in words)
        line_starts = []
        for next_start, line, next_line in zip(next_starts, lines, lines[1:], strict=False):
            line_starts += [next_start] * (next_line - line)
        return cls(lines[0] if lines else None, line_starts)

    def get_source_span(self, start: int, stop: int) -> tuple[int, int]:
        """Convert a span of the extracted text to the corresponding span of the source."""
        for changes in self.changes:
            if changes and (last := changes[-1]).stop <= start < stop:  # fast path: a book's text after its header
                shift = last.source_stop - last.stop
                start, stop = start + shift, stop + shift
            else:
                start, stop = _get_source_span(changes, start)[0], _get_source_span(changes, stop - 1)[1]
        return start, stop

    def get_line(self, offset: int) -> int | None:
        """Return the line number of a source offset, or None if the text has no line numbers."""
        return self.line and self.line + bisect_right(self.line_starts, offset)


def _count_changes_up_to(changes: Sequence[Change], offset: int) -> int:
    return bisect_right(changes, offset, key=itemgetter(0))


def _get_source_span(changes: Sequence[Change], offset: int) -> tuple[int, int]:
    """Return the span of a filter's input that produced the output character at `offset`."""
    if count := _count_changes_up_to(changes, offset):
        change = changes[count - 1]
        if offset < change.stop:
            return change.source_start, change.source_stop
        offset += change.source_stop - change.stop
    return offset, offset + 1


def join_segments(segments: Segments, changes: list[Change] | None = None, break_text: str = BREAK) -> Iterator[str]:
    """Concatenate a filter's output into blocks of text.

    Args:
        segments: The filter's output.
        changes: A list to which each replacement that shifts offsets is appended.
        break_text: The text to write for each `BREAK` replacement.
    """
    buffer: list[str] = []
    offset = source_offset = flushed_offset = 0
    for segment in segments:
        if isinstance(segment, str):
            text, source_length = segment, len(segment)
        else:
            text, source_length = break_text if segment.text == BREAK else segment.text, segment.source_length
            if changes is not None and not len(text) == source_length == 1:
                if not text and changes and changes[-1].start == offset:  # consecutive deletions need one entry
                    changes.pop()
                changes.append(Change(offset, offset + len(text), source_offset, source_offset + source_length))
        if text:
            buffer.append(text)
        offset, source_offset = offset + len(text), source_offset + source_length
        if offset - flushed_offset >= _MIN_BLOCK_LENGTH:
            yield "".join(buffer)
            buffer, flushed_offset = [], offset
    yield "".join(buffer)


class OffsetTracker:
    """Applies filters to a stream of text, and records the line starts and changes that its `OffsetMap`s need."""

    def __init__(self, line: int | None) -> None:
        self._line = line
        self._line_starts: list[int] = []
        self._changes: list[list[Change]] = []

    def track_lines(self, name: str, blocks: Iterable[str]) -> Iterator[str]:
        """Yield the blocks of the file `name` unchanged, and record where each line starts.

        Raises:
            InputError: More than `MAX_PENDING_ENTRIES` lines and replacements accumulate between two passages.
        """
        block_start = 0
        for block in blocks:
            if len(self._line_starts) + sum(map(len, self._changes)) > MAX_PENDING_ENTRIES:
                cause = f"has over {MAX_PENDING_ENTRIES:,} consecutive lines and tags with almost no words"
                raise InputError(name, self._line, cause)
            self._line_starts += [block_start + newline.end() for newline in _NEWLINE.finditer(block)]
            block_start += len(block)
            yield block

    def apply_filters(self, filters: Iterable[Filter], blocks: Iterable[str]) -> Iterator[str]:
        """Apply `filters` in order, and record their changes."""
        for text_filter in filters:
            self._changes.insert(0, [])
            blocks = join_segments(text_filter(blocks), self._changes[0])
        return iter(blocks)

    def pop_offset_map(self, stop: int) -> OffsetMap:
        """Return the map for the extracted text from the previous call's `stop` to this one, and free its entries."""
        passage_changes = []
        for changes in self._changes:
            if count := _count_changes_up_to(changes, stop - 1):
                passage_changes.append(changes[:count])
                stop = _get_source_span(changes, stop - 1)[1]
                del changes[: count - 1]
        line_count = bisect_right(self._line_starts, stop - 1)
        offset_map = OffsetMap(self._line, self._line_starts[:line_count], passage_changes)
        del self._line_starts[:line_count]
        self._line = self._line and self._line + line_count
        return offset_map
