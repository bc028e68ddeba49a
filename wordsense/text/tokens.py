"""The output of `Language.analyze`: tagged and lemmatized tokens, which share data per word type."""

from dataclasses import dataclass
from functools import cached_property

import cython
import numpy as np

from wordsense.arrays.segments import softmax_rows


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class Lexeme:
    """What depends only on a word type. It is computed once and shared by all tokens of that type."""

    text: str
    form: str  # `text` as a lexicon spells it
    shape: int  # one of `spelling.SHAPES`
    is_lower: bool
    is_title: bool
    lemmas: tuple[str, ...]  # for each part of speech: the lemma as a context word
    is_verb_lemma: bool  # whether `form` is itself a verb's lemma, as `found` is
    headword: int  # its id among the inventory's headwords, or -1
    headword_lemmas: tuple[int, ...]  # for each part of speech: its lemma among those headwords, or -1
    glossary_tag: int  # the tag that a glossary imposes, or UNKNOWN_TAG
    tagger_attributes: tuple[int, ...]  # private to the language's tagger


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class Token:
    """A word as the models see it. Normalization may split one input word into several tokens."""

    lexeme: Lexeme
    word_index: int  # of the input word in `Sentence.words`
    leading_length: int = 0  # characters of the input word before this token
    trailing_length: int = 0  # and after it
    is_handle_or_hashtag: bool = False  # part of a @handle or a #hashtag
    # The tagger sets these.
    tag: int = -1
    lemma: str = ""
    is_base_form: bool = False  # as a verb it would be uninflected: `found` in `will found`


@cython.no_gc
@cython.cclass
@dataclass(eq=False)
class AnalyzedSentence:
    tokens: list[Token]
    index: int  # in `AnalyzedText.sentences`
    offset: int  # of its first token in `AnalyzedText.tokens`


@dataclass(eq=False)
class AnalyzedText:
    """A batch of sentences. The arrays have a row for each of `tokens`."""

    sentences: list[AnalyzedSentence]
    tokens: list[Token]  # of all sentences, in order
    tag_logits: np.ndarray  # [token, tag]

    @cached_property
    def tag_probabilities(self) -> np.ndarray:
        return softmax_rows(self.tag_logits)

    @cached_property
    def sentence_offsets(self) -> np.ndarray:
        """The index of each sentence's first token, followed by the token count."""
        return np.array([*[sentence.offset for sentence in self.sentences], len(self.tokens)], np.int64)

    def list_lemmas(self) -> list[list[str]]:
        return [[token.lemma for token in sentence.tokens] for sentence in self.sentences]
