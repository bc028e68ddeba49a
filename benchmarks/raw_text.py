"""Measure each trained method on raw text, where no lemma, part of speech or span is given."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import BenchmarkConfig, print_table
from wordsense.inputs.sources import Source
from wordsense.lesk import Lesk, Prediction, Query
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.evaluation.gold import resolve_gold_keys
from wordsense.lesk.evaluation.metrics import compute_calibration_error
from wordsense.lesk.scorers.registry import PRESETS

WRONG_POS, NAME, FUNCTION_WORD, FALSE_PHRASE = ERROR_TYPES = "Wrong POS", "Name", "Function word", "False phrase"
SCORE_THRESHOLDS = (0.5, 0.7, 0.9)
_POS_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_ADVERB_LIKE_TAGS = ("NUM", "ADP", "PRT", "PART", "DET")  # of words that WordNet may list as adverbs


class GoldToken(NamedTuple):
    word: str
    tag: str
    is_in_phrase: bool
    supersense: str  # of its lexical unit, in WordNet's spelling


class ScoredAnswers(NamedTuple):
    scores: np.ndarray  # for each target: its top sense's score, or 0 if it got no answer
    is_correct: np.ndarray


def read_dimsum(path: Path) -> Iterator[list[GoldToken]]:
    for has_text, lines in groupby(Source.from_file(path).lines(), bool):
        if not has_text:
            continue
        tokens: list[GoldToken] = []
        for line in lines:
            _, word, lemma, tag, phrase_tag, parent, _, label, *_ = line.split("\t")
            label = label.replace("n.", "noun.", 1) if label[:1] == "n" else label.replace("v.", "verb.", 1)
            supersense = tokens[int(parent) - 1].supersense if phrase_tag in "Ii" else label.replace("natural_", "")
            tokens.append(GoldToken(word, "AUX" if lemma == "be" else tag, phrase_tag not in "Oo", supersense))
        yield tokens


def _classify_error(prediction: Prediction, token: GoldToken, is_multiword: bool, is_match: bool) -> str | None:
    """Return one of `ERROR_TYPES`, or None. `is_match` is whether the predicted supersense is the gold one."""
    if is_multiword and not token.is_in_phrase:
        return FALSE_PHRASE
    if token.tag == "PROPN":
        return None if is_match else NAME
    if token.tag in _POS_LETTERS:
        return None if _POS_LETTERS[token.tag] == prediction.pos else WRONG_POS
    return None if token.tag in _ADVERB_LIKE_TAGS else FUNCTION_WORD


def measure_span_errors(lesk: Lesk, sentences: list[list[GoldToken]]) -> list[float]:
    """Return the percentage of answers with any error and with each type, then supersense recall on nouns and verbs."""
    error_counts: Counter[str | None] = Counter()
    recalled_count = labeled_count = 0
    results = lesk.predict_batch([" ".join(token.word for token in tokens) for tokens in sentences])
    for tokens, predictions in zip(sentences, results, strict=True):
        end_offsets, matched = list(accumulate(len(token.word) + 1 for token in tokens)), set()
        for prediction in (each for each in predictions if each.senses):
            first, last = np.searchsorted(end_offsets, [prediction.start, prediction.end - 1], "right").tolist()
            token, supersense = tokens[first], prediction.senses[0].supersense
            is_match = supersense == token.supersense or (
                supersense == "noun.Tops" and token.supersense.startswith("noun")
            )
            if token.tag == "PROPN" or not token.is_in_phrase:  # DiMSUM's other phrases are not WordNet's
                error_counts[_classify_error(prediction, token, last > first, is_match)] += 1
                if is_match:
                    matched.add(first)
        expected = {
            index
            for index, token in enumerate(tokens)
            if token.tag in ("NOUN", "VERB") and token.supersense and not token.is_in_phrase
        }
        recalled_count += len(expected & matched)
        labeled_count += len(expected)
    percentages = [100 * error_counts[error_type] / error_counts.total() for error_type in ERROR_TYPES]
    return [sum(percentages), *percentages, 100 * recalled_count / labeled_count]


def predict_written_targets(lesk: Lesk, corpus: Path | str) -> ScoredAnswers:
    """Query each target as it is written, in its sentence as one string with no other context."""
    queries, starts, gold_fields = [], [], []
    for document, fields in read_labeled_documents(corpus, None, "utf-8"):
        for target, field in zip(document.targets, fields, strict=True):
            sentence = document.sentences[target.sentence]
            word = sentence.get_text(target.position, target.position + target.length)
            queries.append(Query(sentence.get_text(), word))
            starts.append(sentence.get_text_offsets()[target.position])
            gold_fields.append(field)
    gold = resolve_gold_keys(gold_fields, lesk.inventory).synsets
    scores, is_correct = np.zeros(len(queries)), np.zeros(len(queries), bool)
    for index, (start, predictions) in enumerate(zip(starts, lesk.predict_batch(queries), strict=True)):
        if best := next((each.senses[0] for each in predictions if each.senses and each.start == start), None):
            synset = lesk.inventory.sense_meaning[lesk.inventory.find_key(best.key)]
            scores[index], is_correct[index] = best.score, synset in gold[index]
    return ScoredAnswers(scores, is_correct)


def _format_metrics(answers: ScoredAnswers) -> Iterator[str]:
    scores, is_correct = answers
    yield f"{100 * is_correct.mean():.1f}"
    yield f"{compute_calibration_error(scores[scores > 0], is_correct[scores > 0]):.3f}"
    for threshold in SCORE_THRESHOLDS:
        yield f"{100 * is_correct[scores >= threshold].mean():.0f} on {(scores >= threshold).mean():.0%}"


def run_suite(config: BenchmarkConfig) -> None:
    systems = {f"`{method}`": Lesk(method) for method in PRESETS}
    sentences = list(read_dimsum(config.data / "modern/dimsum-dev.tsv.xz"))
    print_table(
        ["", "Any error", *ERROR_TYPES, "Recall"],
        ([name, *(f"{value:.1f}" for value in measure_span_errors(lesk, sentences))] for name, lesk in systems.items()),
    )
    print_table(
        ["", "", "Accuracy", "Calibration error", *(f"Score ≥ {threshold}" for threshold in SCORE_THRESHOLDS)],
        (
            [label, name, *_format_metrics(predict_written_targets(lesk, corpus))]
            for label, corpus in {"`sample`": "sample", "ALL": config.all_corpus}.items()
            for name, lesk in systems.items()
        ),
    )
