"""Decoding: turn a scorer's output into non-overlapping spans with final scores.

A sense's score is P(hypothesis) × P(sense | hypothesis) × P(the span is not part of a phrase).
Only spans that the caller requested may overlap.
"""

from dataclasses import dataclass
from math import exp

import cython

from wordsense.arrays.segments import softmax_rows
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.entities import EntityModel
from wordsense.lesk.options import ConfidenceThresholds
from wordsense.lesk.scorers.base import Scores, SpanLogits
from wordsense.lesk.spans import Hypothesis, ScoredSpan, Span
from wordsense.text.language import Language
from wordsense.text.lexicon import OPEN
from wordsense.text.pos import ANY_POS, NAME, NOUN, get_pos_probabilities

_MAX_PHRASE_PENALTY = 0.6  # the most that a rejected phrase lowers the scores of its words
_EPSILON = 1e-30


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class _WeightedSpan:
    """A span between the two steps of decoding."""

    scored: ScoredSpan
    best: Hypothesis  # its most probable
    probability: float  # of all its senses together
    is_confident: bool  # whether that passes its threshold


class Decoder:
    def __init__(self, language: Language, inventory: Inventory) -> None:
        self._inventory, self._entities = inventory, EntityModel(language, inventory)

    def decode_spans(self, spans: list[Span], batch: Batch, scores: Scores) -> list[ScoredSpan]:
        """Return the spans to answer, in order. `batch` has a target for each hypothesis of `spans`."""
        values: list[float] = scores.values.tolist()
        offsets: list[int] = batch.senses.offsets.tolist()
        logits = scores.span_logits or SpanLogits.from_tagger(batch)
        tag_probabilities = softmax_rows(logits.tags)
        support: list[float] = logits.support.tolist()
        phrase_bias: list[float] = logits.phrase_bias.tolist()

        decoded: list[ScoredSpan] = []
        sentence_spans: list[_WeightedSpan] = []
        first: cython.Py_ssize_t = 0  # the span's first target
        previous = None
        for span in spans:
            if span.sentence is not previous:
                decoded += _resolve_overlaps(sentence_spans, scores.are_probabilities)
                sentence_spans, previous = [], span.sentence
            stop: cython.Py_ssize_t = first + len(span.hypotheses)
            senses = [sense for hypothesis in span.hypotheses for sense in hypothesis.senses]
            scored = ScoredSpan(span, senses, values[offsets[first] : offsets[stop]], offsets[first])
            if span.is_fixed or not span.hypotheses:
                sentence_spans.append(_WeightedSpan(scored, Hypothesis(-1, ANY_POS, ()), 1, True))
            else:
                tags = tag_probabilities[first].tolist()
                weights = _weigh_hypotheses(span, tags, support[first:stop], phrase_bias[first], logits.phrase_scale)
                sentence_spans.append(self._weigh_span(scored, weights, tags, scores, logits.thresholds))
            first = stop
        return decoded + _resolve_overlaps(sentence_spans, scores.are_probabilities)

    def _weigh_span(
        self,
        scored: ScoredSpan,
        weights: list[float],
        tags: list[float],
        scores: Scores,
        thresholds: ConfidenceThresholds,
    ) -> _WeightedSpan:
        """Multiply each sense's probability by its hypothesis's weight, and find the most probable hypothesis."""
        span, inventory = scored.span, self._inventory
        is_single_token = span.stop - span.start == 1
        may_be_name = is_single_token and not (span.is_requested and span.required_pos != ANY_POS)
        joint: list[float] = []
        best, best_start, best_probability = span.hypotheses[0], 0, -1.0
        for hypothesis, weight in zip(span.hypotheses, weights, strict=True):
            start = len(joint)
            if scores.are_probabilities:
                conditional = scored.scores[start : start + len(hypothesis.senses)]
            else:
                conditional = _estimate_from_counts(hypothesis.senses, inventory)
            if may_be_name and hypothesis.pos == NOUN and inventory.headwords.closure.item(hypothesis.lemma) == OPEN:
                name_probability = tags[NAME] / (tags[NAME] + tags[NOUN] + _EPSILON)
                conditional = self._entities.reweight(
                    hypothesis.senses, conditional, name_probability, span.sentence.tokens, span.start
                )
            joint += [weight * probability for probability in conditional]
            if (probability := weight * sum(conditional)) > best_probability:
                best, best_start, best_probability = hypothesis, start, probability

        total = sum(joint)
        is_confident = span.is_requested or total > self._get_threshold(scored, best, joint, thresholds)
        if scores.are_probabilities:
            scored.scores = joint
        else:  # similarities cannot be weighted, so only the best hypothesis is kept
            scored.senses = list(best.senses)
            scored.scores = scored.scores[best_start : best_start + len(best.senses)]
            scored.first_candidate += best_start
        return _WeightedSpan(scored, best, total, is_confident)

    def _get_threshold(
        self, scored: ScoredSpan, best: Hypothesis, joint: list[float], thresholds: ConfidenceThresholds
    ) -> float:
        """Return the probability that a span needs in order to be answered without being requested."""
        if best.phrase_log_odds is not None:
            return thresholds.compound if best.pos == NOUN else thresholds.phrase
        is_capitalized = self._inventory.sense_capital.item
        if sum([p for sense, p in zip(scored.senses, joint, strict=True) if is_capitalized(sense)]) > sum(joint) / 2:
            return thresholds.name
        tokens, index = scored.span.sentence.tokens, scored.span.start
        if not tokens[index].lexeme.is_title:
            return thresholds.word
        is_before_title_case = index + 1 < len(tokens) and tokens[index + 1].lexeme.is_title
        return thresholds.title_case if index > 0 or is_before_title_case else thresholds.sentence_initial


def _weigh_hypotheses(
    span: Span, tags: list[float], support: list[float], phrase_bias: float, phrase_scale: float
) -> list[float]:
    """Return each hypothesis's probability. The remainder is for a function word or a literal use of a phrase."""
    pos_probabilities = get_pos_probabilities(tags)
    weights: list[float] = []
    prior_total: float = 0
    for index, hypothesis in enumerate(span.hypotheses):
        log_odds = hypothesis.phrase_log_odds
        if log_odds is None:
            prior = pos_probabilities[hypothesis.pos] + _EPSILON
        elif span.particle >= 0:  # the scorer saw only the verb
            prior = 1 / (1 + exp(-log_odds))
        else:
            prior = 1 / (1 + exp(-(phrase_scale * log_odds + phrase_bias)))
        prior_total += prior
        weights.append(prior * exp(support[index]))
    is_multiword = span.stop - span.start > 1 or span.particle >= 0
    is_certain = span.is_requested and (is_multiword or span.required_pos != ANY_POS)
    scale: float = (1 if is_certain else min(prior_total, 1)) / sum(weights)
    return [weight * scale for weight in weights]


def _estimate_from_counts(senses: tuple[int, ...], inventory: Inventory) -> list[float]:
    """Return P(sense | hypothesis) from add-one counts, for a scorer that gives no probabilities."""
    counts = [inventory.sense_count.item(sense) + 1 for sense in senses]
    total = sum(counts)
    return [count / total for count in counts]


def _resolve_overlaps(spans: list[_WeightedSpan], are_probabilities: bool) -> list[ScoredSpan]:
    """Select among one sentence's spans: confident phrases, longest first, and then the words that they leave."""
    each: _WeightedSpan
    phrases = [each for each in spans if each.best.phrase_log_odds is not None and not each.scored.span.is_requested]
    accepted: set[_WeightedSpan] = set()
    covered: set[int] = set()
    phrase_starts: set[int] = set()
    penalties: dict[int, float] = {}  # by token: the probability of the best rejected phrase that contains it
    for each in sorted(phrases, key=_get_phrase_priority):
        span = each.scored.span
        tokens = [*range(span.start, span.stop), max(span.particle, span.start)]
        if each.is_confident and covered.isdisjoint(tokens):
            accepted.add(each)
            covered.update(tokens)
            phrase_starts.add(span.start)
        else:
            for token in range(span.start, span.stop):
                penalties[token] = max(penalties.get(token, 0), min(each.probability, _MAX_PHRASE_PENALTY))

    selected = []
    for each in spans:
        scored, span = each.scored, each.scored.span
        is_word = span.stop - span.start == 1 and span.particle < 0
        if span.is_requested or not span.hypotheses:
            is_selected = not (is_word and span.start in phrase_starts)  # a requested verb yields to its phrasal verb
        elif span.required_pos not in (ANY_POS, each.best.pos):
            is_selected = False
        elif each.best.phrase_log_odds is not None:
            is_selected = each in accepted
        else:
            is_selected = each.is_confident and span.start not in covered
        if is_selected:
            if are_probabilities and is_word and span.start in penalties:
                scored.scores = [score * (1 - penalties[span.start]) for score in scored.scores]
            selected.append(scored)
    return selected


def _get_phrase_priority(phrase: _WeightedSpan) -> tuple[int, float]:
    span = phrase.scored.span
    return span.start - span.stop, -phrase.probability
