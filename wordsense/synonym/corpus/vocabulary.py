"""Build a vocabulary from a corpus: apply lemmatization, stopwords and `min_count`."""

from dataclasses import dataclass

import numpy as np

from wordsense.errors import InputError
from wordsense.synonym.corpus.reading import MAX_SENTENCE_LENGTH, Corpus
from wordsense.synonym.corpus.remapping import remap_sentences
from wordsense.synonym.corpus.spool import Spool
from wordsense.synonym.corpus.words import find_words
from wordsense.synonym.options import SENTENCE_WINDOW, Settings


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # by descending frequency, then alphabetically
    counts: np.ndarray
    forms: dict[str, int]  # each inflected form in the corpus, with the id of its lemma


def encode_corpus(corpus: Corpus, settings: Settings) -> tuple[Vocabulary, Spool]:
    """Return the vocabulary, and the corpus's sentences as vocabulary ids.

    With the sentence as the window, a word that is repeated in a sentence is kept once.
    """
    uses_sentence_window = settings.window == SENTENCE_WINDOW
    if uses_sentence_window and corpus.file_with_long_sentence:
        remedy = "pass --window 10, or --split-lines if each line is a sentence"
        cause = f"has a sentence of over {MAX_SENTENCE_LENGTH:,} words; {remedy}"
        raise InputError(corpus.file_with_long_sentence, None, cause)
    vocabulary, id_map = _build_vocabulary(corpus, settings)
    return vocabulary, Spool(remap_sentences(chunk, id_map, uses_sentence_window) for chunk in corpus.chunks)


def _build_vocabulary(corpus: Corpus, settings: Settings) -> tuple[Vocabulary, np.ndarray]:
    """Return the vocabulary, and the vocabulary id of each of the corpus's words (-1 if it is dropped)."""
    terms, term_ids = corpus.get_term_index(settings.lemmatize)
    is_kept = np.ones(len(term_ids), bool)
    if stopwords := {word for entry in settings.stopwords for word in find_words(entry)}:
        is_kept = np.array([stopwords.isdisjoint(pair) for pair in zip(corpus.words, terms[term_ids], strict=True)])
    counts = np.bincount(term_ids, corpus.counts * is_kept).astype(np.int64)

    frequent_terms = np.flatnonzero(counts >= settings.min_count)
    order = frequent_terms[np.argsort(-counts[frequent_terms], kind="stable")]
    ranks = np.full(len(terms), -1, np.int32)
    ranks[order] = np.arange(len(order))
    id_map = np.where(is_kept, ranks[term_ids], -1)

    words = terms[order].tolist()
    forms = []
    if settings.lemmatize:
        pairs = zip(corpus.words, id_map.tolist(), strict=True)
        forms = sorted((form, word_id) for form, word_id in pairs if word_id >= 0 and form != words[word_id])
    return Vocabulary(words, counts[order], dict(forms)), id_map
