"""The records that pass between candidate generation, scoring and decoding."""

from dataclasses import dataclass

import cython

from wordsense.text.tokens import AnalyzedSentence


@cython.no_gc
@cython.cclass
@dataclass
class Hypothesis:
    """A span read as one lemma in one part of speech."""

    lemma: int  # among the inventory's headwords, or -1
    pos: int
    senses: tuple[int, ...]  # the candidates; empty if the inventory has none
    phrase_log_odds: float | None = None  # see `PhraseMatch`; None unless the span may be literal words instead


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class Span:
    """Tokens `start` to `stop` of a sentence, with the competing hypotheses about them."""

    sentence: AnalyzedSentence
    start: int
    stop: int
    hypotheses: list[Hypothesis]
    is_requested: bool = False  # the caller asked for it, so it is answered however low it scores
    required_pos: int = -1  # the part of speech that the caller gave, or ANY_POS
    particle: int = -1  # see `PhraseMatch`
    is_fixed: bool = False  # the caller gave its one hypothesis, as a sense-tagged corpus does
    lemma: str = ""  # reported if it has no senses
    problem: str | None = None  # why it has no senses. An empty span stands for a whole sentence that has this problem
    matched_targets: tuple[str, ...] = ()  # the query's words that it is an occurrence of
    id: str = ""  # a corpus's id for it


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class ScoredSpan:
    """A span that decoding selected, with the final score of each candidate sense."""

    span: Span
    senses: list[int]
    scores: list[float]
    first_candidate: int  # index of `senses[0]` among the batch's candidates; the others follow it
