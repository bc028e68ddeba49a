"""The HTML page of `lesk predict`: the text, with the senses of each target. It is rendered as a stream."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from wordsense.lesk.excerpts import join_lines
from wordsense.lesk.types import Passage, Prediction, Sense
from wordsense.output.formatting import format_sense_heading, get_file_name
from wordsense.output.html import render_iframe, render_page
from wordsense.output.table import escape_controls
from wordsense.report import Row
from wordsense.text.document import Document

_MAX_UNCERTAIN_PROBABILITY = 0.5
_MAX_PARAGRAPH_SENTENCES = 200  # bounds memory for a text without blank lines
_MAX_NOTEBOOK_PASSAGES = 20  # of about 1,000 words each

# A document, its predictions, whether each sentence starts a paragraph, and whether the scores are probabilities.


class Annotation(NamedTuple):
    preceding_text: str  # since the previous annotation
    word: str
    senses: str  # `INDEX:SCORE` for each sense, where INDEX refers to the page's sense table
    is_uncertain: bool
    note: str


@dataclass
class Paragraph:
    heading: str = ""
    label: str = ""
    problem: str | None = None  # why it has no annotations
    annotations: list[Annotation] = field(default_factory=list)
    trailing_text: str = ""  # after the last annotation
    sentence_count: int = 0

    def can_continue_with(self, document: Document) -> bool:
        return self.sentence_count < _MAX_PARAGRAPH_SENTENCES and self.problem == document.problem


def render_text_page(passages: Iterable[Passage], settings: Row, is_truncated: bool = False) -> Iterator[str]:
    """Return the page in chunks. `passages` is consumed as the chunks are."""
    passages = iter(passages)
    first = list(islice(passages, 1))
    source = next((document.source for document, *_ in first), "text")
    builder = _ParagraphBuilder(settings.get("level", "sense"), source)
    title = "What the words mean" if source == "text" else get_file_name(source)
    paragraphs = builder.build_paragraphs(chain(first, passages))
    return render_page("text", settings, title=title, paragraphs=paragraphs, builder=builder, is_truncated=is_truncated)


def render_text_frame(passages: Iterator[Passage], settings: Row) -> str:
    """Return the page as an iframe. A long text is truncated, because a notebook is saved with its output."""
    shown = list(islice(passages, _MAX_NOTEBOOK_PASSAGES))
    return render_iframe(render_text_page(shown, settings, is_truncated=next(passages, None) is not None))


class _ParagraphBuilder:
    """Builds paragraphs, and accumulates the sense table and counts that the end of the page needs."""

    def __init__(self, level: str, source: str) -> None:
        self.sense_table: list[list[str]] = []
        self.has_probabilities = True
        self.annotation_count = self.uncertain_count = 0
        self._level, self._source = level, source
        self._sense_indices: dict[str, int] = {}

    def build_paragraphs(self, passages: Iterable[Passage]) -> Iterator[Paragraph]:
        paragraph = None
        for document, predictions, paragraph_starts, has_probabilities in passages:
            self.has_probabilities = has_probabilities
            by_sentence: list[list[Prediction]] = [[] for _ in document.sentences]
            for prediction in predictions:
                by_sentence[prediction.sentence - document.first_sentence].append(prediction)
            for index, sentence in enumerate(document.sentences):
                starts_text = index == document.first_sentence == 0
                starts_paragraph = starts_text or paragraph_starts[index] or not document.connected
                if paragraph is None or starts_paragraph or not paragraph.can_continue_with(document):
                    if paragraph:
                        yield paragraph
                    paragraph = self._start_text(document) if starts_text else Paragraph()
                    paragraph.problem = document.problem
                self._append_sentence(paragraph, sentence.get_text(), by_sentence[index])
        if paragraph:
            yield paragraph

    def _start_text(self, document: Document) -> Paragraph:
        """Each file after the first gets a heading, and a table row gets its id or number as a label."""
        heading = "" if document.source == self._source else get_file_name(document.source)
        self._source = document.source
        label = document.row if document.row_id is None else document.row_id
        return Paragraph(heading, "" if label is None else str(label))

    def _append_sentence(self, paragraph: Paragraph, text: str, predictions: list[Prediction]) -> None:
        paragraph.trailing_text += " " if paragraph.sentence_count else ""
        paragraph.sentence_count += 1
        offset = 0
        for prediction in sorted(predictions, key=lambda prediction: (prediction.text_start, len(prediction.word))):
            start, stop = max(prediction.text_start, offset), max(prediction.text_start + len(prediction.word), offset)
            word = join_lines(text[start:stop]) or "†"  # a target nested in another has no text of its own
            preceding_text = paragraph.trailing_text + join_lines(text[offset:start])
            paragraph.annotations.append(self._build_annotation(preceding_text, word, prediction))
            paragraph.trailing_text, offset = "", stop
        paragraph.trailing_text += join_lines(text[offset:])

    def _build_annotation(self, preceding_text: str, word: str, prediction: Prediction) -> Annotation:
        is_uncertain = self._is_uncertain(prediction)
        self.annotation_count += 1
        self.uncertain_count += is_uncertain
        senses = " ".join([f"{self._intern_sense(sense)}:{round(sense.score, 3):g}" for sense in prediction.senses])
        evidence = prediction.senses[0].evidence if prediction.senses else None
        note = f"Because of: {', '.join(evidence)}" if evidence else prediction.problem or ""
        return Annotation(preceding_text, word, senses, is_uncertain, note)

    def _is_uncertain(self, prediction: Prediction) -> bool:
        if not prediction.senses:
            return True
        top_sense, *others = prediction.senses
        if self.has_probabilities:
            return top_sense.score <= _MAX_UNCERTAIN_PROBABILITY
        return others[0].score == top_sense.score if others else prediction.candidates > 1 and not top_sense.score

    def _intern_sense(self, sense: Sense) -> int:
        """Return the index of `sense` in `sense_table`, adding it if it is new."""
        index = self._sense_indices.setdefault(sense.key, len(self.sense_table))
        if index == len(self.sense_table):
            heading = format_sense_heading(sense.row(), self._level)
            label = " · ".join(filter(None, [sense.synset, sense.supersense]))
            fields = heading, sense.definition, label, ", ".join(sense.hypernyms)
            self.sense_table.append(list(map(escape_controls, fields)))
        return index
