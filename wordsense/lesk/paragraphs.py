"""Find where paragraphs start, from the positions of their sentences."""

from collections.abc import Sequence
from itertools import pairwise

from wordsense.inputs.offsets import BREAK, OffsetMap
from wordsense.text.document import Sentence


def mark_paragraph_starts(
    sentences: Sequence[Sentence], previous: Sentence | None, lines: OffsetMap | None
) -> list[bool]:
    """Return whether each sentence starts a paragraph. `lines` is for a string, whose sentences have no lines.

    A blank line or markup ends a paragraph. So does any line break between sentences, unless the text is wrapped.
    """
    if not sentences[0].starts:  # pre-tokenized sentences have no layout, so each stands alone
        return [True] * len(sentences)
    run = [previous or sentences[0], *sentences]
    spans = [_get_line_span(sentence, lines or sentence.offset_map) for sentence in run]
    steps = [first - last for (_, last), (first, _) in pairwise(spans)]
    is_wrapped = sum(last - first for first, last in spans[1:]) > steps.count(1)
    min_step = 2 if is_wrapped else 1
    return [step >= min_step or _has_markup_between(*pair) for step, pair in zip(steps, pairwise(run), strict=True)]


def _get_line_span(sentence: Sentence, lines: OffsetMap) -> tuple[int, int]:
    """Return the lines of the sentence's first and last words."""
    starts = sentence.get_text_offsets()
    first, last = (sentence.offset_map.get_source_span(at, at + 1)[0] for at in (starts[0], starts[-1]))
    return lines.get_line(first) or 0, lines.get_line(last) or 0


def _has_markup_between(first: Sentence, second: Sentence) -> bool:
    """Return whether the break between the sentences replaces something longer in the file, such as `</p><p>`."""
    end, start = first.get_text_offsets()[-1] + len(first.words[-1]), second.get_text_offsets()[0]
    in_file = second.offset_map.get_source_span(start, start + 1)[0] - first.offset_map.get_source_span(end - 1, end)[1]
    return start - end >= len(BREAK) and in_file != start - end
