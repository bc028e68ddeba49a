"""Decoding, with scores worked out on paper.

In the toy language every token is a noun with probability 0.7 and a verb with 0.2. `tak` has two noun senses and one
verb sense; `vesi` and `raha` are only nouns, `uim` is only a verb, and `raha tak` is a phrase with probability 0.5.
"""

from math import log

import numpy as np
import pytest
from toy_language import build_toy_pipeline

from wordsense.lesk.decoding import Decoder
from wordsense.lesk.scorers.base import Explanation, Scores, SpanLogits
from wordsense.text.document import Document, Sentence, TargetQuery
from wordsense.text.pos import NOUN

TAK = [0.75, 0.25, 1]  # P(sense | hypothesis) for its noun senses and its verb sense


def decode(text, values, targets=(), pos=None, are_probabilities=True, **span_logits):
    """Return the final scores of each selected span, by its text."""
    pipeline, words = build_toy_pipeline(), text.split()
    prepared = pipeline.prepare([Document("", [Sentence(words)], query=TargetQuery(targets, pos))])
    logits = SpanLogits.from_tagger(prepared.batch)._replace(**span_logits)
    scores = Scores(np.array(values, float), are_probabilities, lambda _: Explanation([]), logits)
    decoded = Decoder(pipeline.language, pipeline.inventory).decode_spans(prepared.spans, prepared.batch, scores)
    return {" ".join(words[each.span.start : each.span.stop]): pytest.approx(each.scores) for each in decoded}


def test_sense_score_is_multiplied_by_probability_of_its_pos():
    assert decode("e tak", TAK) == {"tak": [0.525, 0.175, 0.2]}


def test_support_shifts_probability_between_hypotheses_and_keeps_their_total():
    """The weights become 0.7 and 0.2 × 3.5, so each hypothesis has half of 0.9."""
    assert decode("e tak", TAK, support=np.log([1, 3.5])) == {"tak": [0.3375, 0.1125, 0.45]}


def test_required_pos_has_all_the_probability():
    assert decode("e tak", [0.75, 0.25], ("tak",), NOUN) == {"tak": [0.75, 0.25]}


def test_word_below_threshold_is_dropped_unless_requested():
    assert decode("vesi uim", [1, 1]) == {"vesi": [0.7]}
    assert decode("vesi uim", [1], ("uim",)) == {"uim": [0.2]}


def test_confident_phrase_replaces_its_words():
    assert decode("raha tak", [1, 1, *TAK]) == {"raha tak": [0.5]}


def test_rejected_phrase_lowers_the_scores_of_its_words():
    """Odds of 1 to 4 give the phrase 0.2, which is below the threshold, so its words keep 0.8 of their scores."""
    decoded = decode("raha tak", [1, 1, *TAK], phrase_bias=np.full(4, log(1 / 4)))
    assert decoded == {"raha": [0.56], "tak": [0.42, 0.14, 0.16]}


def test_similarities_are_not_weighted_and_only_the_best_hypothesis_is_kept():
    assert decode("e tak", [2, 3, 9], are_probabilities=False) == {"tak": [2, 3]}
    assert decode("e tak", [2, 3, 9], are_probabilities=False, support=np.log([1, 7])) == {"tak": [9]}
