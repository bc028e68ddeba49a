"""Build a `Prediction` from each decoded span: its senses, and its position in the input."""

from collections.abc import Iterator

import cython

from wordsense.inventory.inventory import Inventory
from wordsense.lesk.options import PredictionOptions
from wordsense.lesk.scorers.base import Scores
from wordsense.lesk.senses import SenseDescriber, rank_senses
from wordsense.lesk.spans import ScoredSpan
from wordsense.lesk.types import Prediction, Sense
from wordsense.text.document import Document, Sentence
from wordsense.text.pos import POS_LETTERS


class PredictionBuilder:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory, self._describer = inventory, SenseDescriber(inventory)

    def build_predictions(
        self,
        decoded: list[ScoredSpan],
        sentence_locations: list[tuple[Document, int]],
        scores: Scores,
        options: PredictionOptions,
    ) -> Iterator[tuple[Document, Prediction, ScoredSpan]]:
        """`sentence_locations` has the document of each of the batch's sentences, and the sentence's index there."""
        inventory, locator, previous = self._inventory, None, None
        for scored in decoded:
            span = scored.span
            if locator is None or span.sentence is not previous:
                locator, previous = _SentenceLocator(*sentence_locations[span.sentence.index]), span.sentence
            if not scored.senses:
                yield locator.document, locator.make_prediction(scored, span.lemma, None, [], span.problem), scored
                continue
            ranked = rank_senses(scored, inventory, options.level, options.k)
            senses, problem = self._describe_senses(scored, ranked, scores, options.explain), None
            if senses[0].score < options.min_score:
                if not locator.has_requested_targets():
                    continue
                problem = f"its best sense scores {senses[0].score:g}, under the min-score of {options.min_score:g}"
            if options.min_score:
                senses = [sense for sense in senses if sense.score >= options.min_score]
            best = scored.senses[ranked[0][0]]
            lemma, pos = inventory.get_lemma(best), inventory.synset_pos.item(inventory.sense_synset.item(best))
            yield locator.document, locator.make_prediction(scored, lemma, POS_LETTERS[pos], senses, problem), scored

    def _describe_senses(
        self, scored: ScoredSpan, ranked: list[tuple[int, float]], scores: Scores, explain: bool
    ) -> list[Sense]:
        senses = [self._describer.describe(scored.senses[index], score) for index, score in ranked]
        if not explain:
            return senses
        explanations = [scores.explain(scored.first_candidate + index) for index, _ in ranked]
        return [
            sense._replace(evidence=evidence, word_sets=word_sets)
            for sense, (evidence, word_sets) in zip(senses, explanations, strict=True)
        ]


class _SentenceLocator:
    """Maps the spans of one sentence back to the input."""

    def __init__(self, document: Document, index: int) -> None:
        self.document, self._number = document, document.first_sentence + index
        self._sentence: Sentence = document.sentences[index]
        self._text, self._offsets = self._sentence.get_text(), self._sentence.get_text_offsets()
        self._id_prefix = f"d{document.number:03}.s{self._number:03}"
        self._text_starts: list[int] = []  # of each word in `_text`
        end: cython.Py_ssize_t = 0
        for word in self._sentence.words:
            end = self._text.index(word, end)
            self._text_starts.append(end)
            end += len(word)

    def has_requested_targets(self) -> bool:
        return self.document.query is None or self.document.query.has_targets()

    def make_prediction(
        self, scored: ScoredSpan, lemma: str, pos: str | None, senses: list[Sense], problem: str | None
    ) -> Prediction:
        span, sentence, document, offset_map = scored.span, self._sentence, self.document, self._sentence.offset_map
        if span.start == span.stop:  # stands for the whole sentence
            word, index, text, text_start, target_id = "", 0, self._text.strip(), 0, self._id_prefix
            start = end = sentence.get_file_offsets()[0]
        else:
            first, last = span.sentence.tokens[span.start], span.sentence.tokens[span.stop - 1]
            index, text = first.word_index, self._text
            end_in_word = len(sentence.words[last.word_index]) - last.trailing_length
            text_start = self._text_starts[index] + first.leading_length
            word = text[text_start : self._text_starts[last.word_index] + end_in_word]
            start, end = self._offsets[index] + first.leading_length, self._offsets[last.word_index] + end_in_word
            if offset_map.changes:
                start, end = offset_map.get_source_span(start, end)
            target_id = span.id or f"{self._id_prefix}.t{index:03}"
            if first.leading_length:
                target_id += f".c{first.leading_length}"
        fields = (
            word, lemma, pos, self._number, index, start, end, senses, len(scored.senses), problem, target_id,
            document.source, sentence, text, text_start, offset_map.get_line(start), document.row, document.row_id,
        )  # fmt: skip
        return tuple.__new__(Prediction, fields)  # several times faster than calling the class
