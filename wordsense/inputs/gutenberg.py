"""Remove Project Gutenberg's header and license around any number of books in a stream."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from wordsense.inputs.log import log_warning
from wordsense.inputs.offsets import BREAK, Replacement, Segments, join_segments

_MARKER = re.compile(
    r"\*\*\*[ \t]*(START|END)\s+OF\s+TH(?:IS|E)\s+(?:COPYRIGHTED\s+)?PROJECT\s+GUTENBERG"
    r"(?:[^*\n]{0,300}\n[^*\n]{1,300}\*\*\*|[^\n]{0,300})",  # a long title wraps onto a second line
    re.IGNORECASE,
)
_LICENSE_END = re.compile(r"newsletter\s+to\s+hear\s+about\s+new\s+eBooks\.", re.IGNORECASE)
_HEADER_TITLE = re.compile(r"^[ *]*(?:The )?Project Gutenberg(?:['’]s|,? e-?(?:book|text))", re.I | re.MULTILINE)
_HEADER_LINE = re.compile(
    r"^(?:This e-?book is for the use|Title:|[ *]*(?:The )?Project Gutenberg)", re.I | re.MULTILINE
)
_MAX_HEADER_LENGTH = 20_000  # characters
_MAX_UNTITLED_HEADER_LENGTH = 2_000
_MAX_LICENSE_LENGTH = 40_000


def strip_boilerplate(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the text without headers and licenses, with a period in place of each."""
    return join_segments(remove_boilerplate(blocks), break_text=".")


def remove_boilerplate(blocks: Iterable[str], source_name: str = "the text") -> Segments:
    """Filter out the header before each START marker and the license after each END marker.

    A text with no marker is kept whole, and so is any other text before or after a book.
    """
    buffer, in_license, has_warned = "", False, False
    for block in chain(blocks, [None]):
        buffer += block or ""
        if block is not None and len(buffer) < 8 * _MAX_LICENSE_LENGTH:  # avoid a search for each small block of a pipe
            continue
        # The lookahead makes the result independent of block boundaries.
        offset, lookahead = 0, 0 if block is None else 2 * _MAX_LICENSE_LENGTH
        while len(buffer) - offset > lookahead:
            marker = _MARKER.search(buffer, offset)
            if in_license:
                next_book_start = marker.start() if marker and marker[1].upper() == "START" else len(buffer)
                stop, in_license = _find_license_end(buffer, offset, next_book_start), False
                yield Replacement("", stop - offset)
            elif marker and marker.start() <= len(buffer) - lookahead // 2:
                stop, in_license = marker.end(), marker[1].upper() == "END"
                start = marker.start() if in_license else _find_header_start(buffer, offset, marker.start())
                if not has_warned:
                    log_warning("%s: skipped Project Gutenberg's header and licence", source_name)
                has_warned = True
                yield buffer[offset:start]
                yield Replacement(BREAK, stop - start)
            else:
                stop = len(buffer) - lookahead
                yield buffer[offset:stop]
            offset = stop
        buffer = buffer[offset:]


def _find_header_start(text: str, start: int, marker_start: int) -> int:
    """Return the offset of the last title line before the marker, or else of the first other header line."""
    if titles := list(_HEADER_TITLE.finditer(text, max(start, marker_start - _MAX_HEADER_LENGTH), marker_start)):
        return titles[-1].start()
    line = _HEADER_LINE.search(text, max(start, marker_start - _MAX_UNTITLED_HEADER_LENGTH), marker_start)
    return line.start() if line else marker_start


def _find_license_end(text: str, start: int, next_book_start: int) -> int:
    if last_line := _LICENSE_END.search(text, start, min(next_book_start, start + _MAX_LICENSE_LENGTH)):
        return last_line.end()
    is_license = next_book_start - start <= _MAX_LICENSE_LENGTH  # anything longer is the user's own text
    return next_book_start if is_license else start
