"""Detection of text with one sentence per line, as opposed to hard-wrapped prose."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from wordsense.inputs.log import log_warning

_SAMPLE_LENGTH = 1 << 16  # characters
_MIN_LINE_COUNT = 3
_MIN_LINES_PER_TERMINATOR = 10  # wrapped prose ends a sentence every two to five lines
_SENTENCE_TERMINATOR = re.compile(r"[.!?](?!\w)")
_MIN_WRAP_WIDTH, _MIN_UNPUNCTUATED_WRAP_WIDTH, _MAX_WRAP_WIDTH = 20, 50, 132
_MIN_FULL_LINE_PROPORTION = 0.75


def detect_sentence_lines(source_name: str, blocks: Iterable[str]) -> tuple[bool, Iterator[str]]:
    """Return whether the file has one sentence per line, and an iterator over all of `blocks`."""
    blocks = iter(blocks)
    sample: list[str] = []
    sample_length = 0
    while sample_length < _SAMPLE_LENGTH and (block := next(blocks, None)) is not None:
        sample.append(block)
        sample_length += len(block)
    if is_list := has_sentence_per_line("".join(sample)):
        log_warning(
            "%s has almost no sentence punctuation, so each line is read as a sentence "
            "(--input-format text joins them)",
            source_name,
        )
    return is_list, chain(sample, blocks)


def has_sentence_per_line(text: str) -> bool:
    """Return whether `text` starts with lines that are not wrapped prose and have almost no sentence terminators."""
    text = text[:_SAMPLE_LENGTH]
    # This fast check rejects nearly all prose.
    if "\n" not in text or text.count(". ") * _MIN_LINES_PER_TERMINATOR > text.count("\n"):
        return False
    lines = [line.rstrip() for line in text.split("\n")]
    line_count, terminator_count = sum(map(bool, lines)), len(_SENTENCE_TERMINATOR.findall(text))
    if line_count < _MIN_LINE_COUNT or terminator_count * _MIN_LINES_PER_TERMINATOR > line_count:
        return False
    return not _is_wrapped(lines, _MIN_WRAP_WIDTH if terminator_count else _MIN_UNPUNCTUATED_WRAP_WIDTH)


def _is_wrapped(lines: list[str], min_width: int) -> bool:
    """Return whether most lines are full: the next line's first word would not have fitted."""
    breaks = [
        (len(line), len(next_line.split(None, 1)[0])) for line, next_line in pairwise(lines) if line and next_line
    ]
    if not breaks:
        return False
    # The 90th percentile, since a long URL can exceed the wrap width.
    width = sorted(line_length for line_length, _ in breaks)[len(breaks) * 9 // 10]
    full_line_count = sum(line_length + 1 + word_length > width for line_length, word_length in breaks)
    return min_width <= width <= _MAX_WRAP_WIDTH and full_line_count >= _MIN_FULL_LINE_PROPORTION * len(breaks)
