"""Extract the spoken text of SubRip (`.srt`) and WebVTT (`.vtt`) subtitles."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from wordsense.errors import InputError
from wordsense.inputs.blocks import read_whole_text
from wordsense.inputs.offsets import BREAK, Replacement, Segments

MAX_SUBTITLES_LENGTH = 1 << 25  # characters
MIN_SENTENCE_PAUSE = 2000  # milliseconds between two cues that end a sentence

_TIMESTAMP = r"(?:\d{1,4}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
_TIMING_LINE = re.compile(rf"\s*({_TIMESTAMP}) *--?> *({_TIMESTAMP})")
_METADATA_BLOCK = re.compile(r"(?:WEBVTT|NOTE)(?:\s|$)|(?:STYLE|REGION)\s*$")
_CUE_MARKUP = re.compile(
    rf"""^\s*+(?:<[iub]>)?(?P<speaker>-(?!\d)|>>|&gt;&gt;) | (?P<voice><v(?=[ .])[^<>]*+>)
    | </?(?:[cibuv]|lang|ruby|rt)(?:\.[^\s<>]*+)?> | <lang\ [\w-]++> | <{_TIMESTAMP}>
    | \{{\\[^{{}}]*+\}}  # SubStation Alpha's overrides, such as {{\an8}}""",
    re.VERBOSE,
)


def extract_subtitle_text(source_name: str, blocks: Iterable[str]) -> Segments:
    """Filter subtitles to the text of their cues.

    A sentence continues from one cue to the next, unless there is a pause or a new speaker.

    Raises:
        InputError: The input has text but no timing line, or is longer than `MAX_SUBTITLES_LENGTH`.
    """
    lines = read_whole_text(source_name, blocks, MAX_SUBTITLES_LENGTH, "subtitles").removesuffix("\n").split("\n")
    previous_end: int | None = None  # of the last cue, in milliseconds
    previous_text = ""
    in_metadata = has_timing = has_text = follows_directly = False
    starts_block = True
    for line, next_line in pairwise([*lines, ""]):
        if timing := _TIMING_LINE.match(line):
            start, end = map(_parse_milliseconds, timing.groups())
            is_pause = previous_end is not None and start - previous_end >= MIN_SENTENCE_PAUSE
            yield Replacement(BREAK if is_pause else "", len(line) + 1)
            follows_directly, previous_end = start == previous_end, end
            has_timing, in_metadata, starts_block = True, False, False
            continue
        in_metadata = bool(_METADATA_BLOCK.match(line)) if starts_block else in_metadata
        is_identifier = (starts_block or line.strip().isdigit()) and _TIMING_LINE.match(next_line)
        # Automatic captions scroll: a cue first repeats the line that is still on the screen.
        text = _CUE_MARKUP.sub("", line).strip()
        is_repeat = follows_directly and text == previous_text
        if in_metadata or is_identifier or is_repeat or not text:
            yield Replacement("", len(line) + 1)
        else:
            yield from _remove_cue_markup(line)
            yield " "  # in place of the newline
            previous_text, has_text = text, True
        follows_directly = follows_directly and not text
        starts_block = not line
    if has_text and not has_timing:
        raise InputError(source_name, None, "has no subtitle timing lines; pass --input-format text to read it")


def _remove_cue_markup(line: str) -> Iterator[str | Replacement]:
    offset = 0
    for match in _CUE_MARKUP.finditer(line):
        yield line[offset : match.start()]
        yield Replacement(BREAK if match["speaker"] or match["voice"] else "", len(match[0]))
        offset = match.end()
    yield line[offset:]


def _parse_milliseconds(timestamp: str) -> int:
    clock, _, fraction = timestamp.replace(",", ".").partition(".")
    seconds = 0
    for field in clock.split(":"):
        seconds = 60 * seconds + int(field)
    return 1000 * seconds + int(fraction.ljust(3, "0"))
