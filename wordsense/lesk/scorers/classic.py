"""The handout's Lesk: compare the set of context words with the set of words in each sense's gloss."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

import cython
import numpy as np

from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.options import ClassicSettings
from wordsense.lesk.scorers.base import Explanation, Scores
from wordsense.lesk.scorers.glosses import AnalyzedGlosses
from wordsense.lesk.types import WordSets
from wordsense.text.pos import ANY_POS, POS_OF_TAG
from wordsense.text.spelling import is_punctuation, normalize_form
from wordsense.text.tokens import Token

# Each is a function of the size of two sets' intersection and of their own sizes. Each divides integers once, so that
# true ties stay tied.
SIMILARITIES: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]] = {
    "jaccard": lambda shared, a, b: shared / np.maximum(a + b - shared, 1),
    "cosine": lambda shared, a, b: np.sqrt(shared * shared / np.maximum(a * b, 1)),
    "overlap": lambda shared, a, b: shared.astype(float),
}


class Overlaps(NamedTuple):
    """Set sizes, for each candidate."""

    shared_sizes: np.ndarray
    context_sizes: np.ndarray
    signature_sizes: np.ndarray

    def compute_similarity(self, name: str) -> np.ndarray:
        return SIMILARITIES[name](*self)


class ClassicScorer:
    are_probabilities = False

    def __init__(
        self, inventory: Inventory, glosses: AnalyzedGlosses, settings: ClassicSettings, stopwords: frozenset[str]
    ) -> None:
        self._inventory, self._glosses, self._settings = inventory, glosses, settings
        self._stopwords = frozenset(map(normalize_form, stopwords))
        self._is_gloss_stopword = np.append(glosses.is_punctuation, True)  # the last is for the id -1
        self._is_gloss_stopword[glosses.words.get_ids(list(self._stopwords))] = True

    def get_settings(self) -> dict[str, Any]:
        return asdict(self._settings) | {"stopwords": len(self._stopwords)}

    def score(self, batch: Batch) -> Scores:
        similarities = self.count_overlaps(batch).compute_similarity(self._settings.similarity)
        return Scores(similarities, False, partial(self._explain, batch))

    def count_overlaps(self, batch: Batch) -> Overlaps:
        synsets, signature_of = np.unique(self._inventory.sense_synset[batch.senses.values], return_inverse=True)
        signatures = self._glosses.select_signatures(synsets, self._settings.signature, self._is_gloss_stopword)
        signature_words: cython.int[::1] = signatures.values.data
        signature_offsets: cython.longlong[::1] = signatures.offsets.data
        signature_ids: cython.longlong[::1] = signature_of.data
        candidate_offsets: cython.const[cython.longlong][::1] = batch.senses.offsets.data
        sizes = np.zeros((2, len(signature_of)), np.int64)
        shared_sizes: cython.longlong[::1] = sizes[0].data
        context_sizes: cython.longlong[::1] = sizes[1].data
        # For each gloss word, the first target of the latest context that has it. The last is for the id -1.
        word_contexts: cython.longlong[::1] = np.full(len(self._glosses.words) + 1, -1).data

        sentences: list[int] = batch.sentence.tolist()
        get_word_id = self._glosses.words.get_id
        context_id: cython.Py_ssize_t = -1
        context_size: cython.Py_ssize_t = 0
        target: cython.Py_ssize_t
        candidate: cython.Py_ssize_t
        position: cython.Py_ssize_t
        for target in range(len(sentences)):
            if target == 0 or self._settings.window or sentences[target] != sentences[target - 1]:
                context = self._select_context(batch, target)
                context_id, context_size = target, len(context)
                for lemma in context:
                    word: cython.Py_ssize_t = get_word_id(lemma)
                    word_contexts[word] = context_id
            for candidate in range(candidate_offsets[target], candidate_offsets[target + 1]):
                context_sizes[candidate] = context_size
                signature: cython.Py_ssize_t = signature_ids[candidate]
                for position in range(signature_offsets[signature], signature_offsets[signature + 1]):
                    if word_contexts[signature_words[position]] == context_id:
                        shared_sizes[candidate] += 1
        return Overlaps(sizes[0], sizes[1], signatures.lengths[signature_of])

    def _select_context(self, batch: Batch, target: int) -> set[str]:
        """Return the lemmas that are the context of `target`."""
        sentence, settings = batch.text.sentences[batch.sentence.item(target)], self._settings
        tokens: list[Token] = sentence.tokens
        if settings.window:
            start, stop = batch.start.item(target) - sentence.offset, batch.stop.item(target) - sentence.offset
            tokens = tokens[max(start - settings.window // 2, 0) : stop + settings.window // 2]
        elif settings.context == "pos":
            tokens = [token for token in tokens if POS_OF_TAG[token.tag] != ANY_POS]
        elif settings.context == "no-stopwords":
            stopwords: frozenset[str] = self._stopwords
            tokens = [
                token
                for token in tokens
                if not (token.lexeme.form in stopwords or token.lemma in stopwords or is_punctuation(token.lemma))
            ]
        return {token.lemma for token in tokens}

    def _explain(self, batch: Batch, candidate: int) -> Explanation:
        context = self._select_context(batch, batch.find_target(candidate))
        synsets = self._inventory.sense_synset[batch.senses.values[candidate : candidate + 1]]
        signatures = self._glosses.select_signatures(synsets, self._settings.signature, self._is_gloss_stopword)
        signature = self._glosses.words.get_strings(signatures.values)
        return Explanation([word for word in signature if word in context], WordSets(sorted(context), signature))
