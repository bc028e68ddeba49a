"""Terminal output of senses: predictions under their sentence, and dictionary entries."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from wordsense.lesk.excerpts import join_lines, truncate_end, truncate_start
from wordsense.output.formatting import format_lemmas, format_location
from wordsense.output.table import apply_style, escape_controls, get_line_width
from wordsense.report import Row
from wordsense.text.pos import POS_LETTERS, POS_NAMES

if TYPE_CHECKING:  # importing these would load numpy at start-up
    from wordsense.lesk.types import Prediction, Sense

_SCORE_WIDTH = len("  0.000  ")
_MIN_WRAP_WIDTH = 20


def format_predictions(predictions: Iterable[Prediction], level: str, is_terminal: bool, width: int) -> Iterator[str]:
    """Yield a paragraph for each sentence: its text, then a line for each sense of each target."""
    for _, sentence_predictions in groupby(predictions, lambda prediction: id(prediction.context)):
        for group in _group_by_window(list(sentence_predictions), width):
            prefix = escape_controls(_format_prefix(group[0]))
            excerpt = _format_excerpt(group, width - len(prefix), is_terminal)
            heading = apply_style(prefix, "dim", is_terminal and bool(prefix)) + excerpt
            lines = [heading] if heading else []
            yield "\n".join([*lines, *_format_targets(group, level, width if is_terminal else None), "\n"])


def _format_prefix(prediction: Prediction) -> str:
    location = format_location(prediction.row_id, prediction.row_number, prediction.line)
    return location and f"{location}: "


def _group_by_window(predictions: list[Prediction], width: int) -> Iterator[list[Prediction]]:
    """Split one sentence's predictions into groups whose targets fit on a line of `width` with some context."""
    sentence_fits = len(_format_prefix(predictions[0])) + len(predictions[0].text) <= width
    max_span = width if sentence_fits else width * 2 // 3
    group: list[Prediction] = []
    for prediction in predictions:
        if group and abs(prediction.text_start + len(prediction.word) - group[0].text_start) > max_span:
            yield group
            group = []
        group.append(prediction)
    yield group


def _format_excerpt(group: Sequence[Prediction], width: int, is_terminal: bool) -> str:
    if not (text := group[0].text):
        return ""
    start = min(prediction.text_start for prediction in group)
    stop = max(prediction.text_start + len(prediction.word) for prediction in group)
    left, middle, right = (escape_controls(join_lines(part)) for part in (text[:start], text[start:stop], text[stop:]))
    context_width = max(width - len(middle), 2)
    left = truncate_start(left, max(context_width // 2, context_width - len(right)))
    right = truncate_end(right, context_width - len(left))
    middle = apply_style(middle, "underlined", is_terminal and len(group) == 1)
    return "".join(apply_style(part, "bold", is_terminal) for part in (left, middle, right))


def _format_targets(group: Sequence[Prediction], level: str, width: int | None) -> Iterator[str]:
    """`width` is None unless the output is a terminal."""
    words = [escape_controls(join_lines(prediction.word)) for prediction in group]
    word_width = max(map(len, words))
    names = (_get_sense_name(sense, level) for prediction in group for sense in prediction.senses)
    name_width = max(map(len, names), default=0)
    indent = " " * (2 + word_width + _SCORE_WIDTH)
    for prediction, word in zip(group, words, strict=True):
        if not prediction.senses:
            yield f"  {word:{word_width}}  {escape_controls(prediction.problem or '')}"
        for rank, sense in enumerate(prediction.senses):
            name = f"{_get_sense_name(sense, level):{name_width}}  {sense.key}"
            heading = f"  {'' if rank else word:{word_width}}  {sense.score:5.3f}  {escape_controls(name)}"
            yield apply_style(heading, "cyan", bool(width))
            yield from _wrap_paragraphs([sense.definition, *_format_explanation(sense)], indent, width)


def _get_sense_name(sense: Sense, level: str) -> str:
    return (level == "supersense" and sense.supersense) or sense.synset


def _format_explanation(sense: Sense) -> Iterator[str]:
    """Yield the evidence and, for the classic method, the two sets from which the score can be recomputed."""
    if sense.evidence:
        yield f"because of: {', '.join(sense.evidence)}"
    if sense.word_sets:
        context, signature = sense.word_sets
        overlap = len(sense.evidence or [])
        yield f"context ({len(context)}): {' '.join(context)}"
        yield f"signature ({len(signature)}): {' '.join(signature)}"
        yield f"in both: {overlap}, in either: {len(context) + len(signature) - overlap}"


def _wrap_paragraphs(paragraphs: Iterable[str], indent: str, width: int | None) -> Iterator[str]:
    for paragraph in map(escape_controls, paragraphs):
        lines = textwrap.wrap(paragraph, max(width - len(indent), _MIN_WRAP_WIDTH)) if width else [paragraph]
        yield from (indent + line for line in lines)


def format_entries(entries: Sequence[Row], terminal: bool) -> Iterator[str]:
    """Yield the lines of `lesk senses`: a heading for each lemma and part of speech, then its numbered senses."""
    for (lemma, pos), senses in groupby(entries, lambda entry: (entry["lemma"], entry["pos"])):
        heading = f"{lemma.replace('_', ' ')} ({POS_NAMES[POS_LETTERS.index(pos)]})"
        yield apply_style(escape_controls(heading), "bold", terminal)
        for number, sense in enumerate(senses, 1):
            names = "  ".join(filter(None, [sense["synset"], sense["key"], sense["supersense"], sense.get("ili")]))
            yield apply_style(f"{number:3}  {escape_controls(names)}", "cyan", terminal)
            synonyms = [word for word in sense["lemmas"] if word.lower() != lemma]
            relations = {"synonyms": format_lemmas(synonyms), "hypernyms": ", ".join(sense["hypernyms"])}
            body = [sense["definition"], *(f'"{example}"' for example in sense["examples"])]
            body += [f"{name}: {words}" for name, words in relations.items() if words]
            yield from _wrap_paragraphs(body, " " * 5, get_line_width() if terminal else None)
        yield ""
