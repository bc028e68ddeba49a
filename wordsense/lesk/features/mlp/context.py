"""The MLP's input: a window of tokens around each target, and topic vectors of the wider context."""

from typing import NamedTuple

import cython
import numpy as np

from wordsense.arrays.ragged import find_run_starts
from wordsense.arrays.strings import StringTable
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.mlp.words import WordVectors
from wordsense.text.pos import TAG_COUNT
from wordsense.text.spelling import SHAPES

WINDOW_RADIUS = 6
WINDOW_SIZE = 2 * WINDOW_RADIUS + 2  # the tokens before the target, its first, its last, and those after it
TOKEN_FEATURE_COUNT = TAG_COUNT + len(SHAPES)
OWN_SENTENCE, NEARBY, DOCUMENT = SCOPES = range(3)
NEARBY_RADIUS = 2  # sentences


class ContextFeatures(NamedTuple):
    """The arrays by token end with a padding token, which has the index -1."""

    lemmas: np.ndarray  # for each token: its id among the word vectors
    forms: np.ndarray  # for each token: its id among the frequent forms
    token_features: np.ndarray  # [token, feature]: its tag probabilities, then its shape as a one-hot vector
    topics: np.ndarray  # [sentence, scope, dimension]: see `compute_scope_topics`
    windows: np.ndarray  # [target, window position]: a token, or -1 outside the sentence
    sentences: np.ndarray  # for each target

    def select(self, targets: np.ndarray) -> "ContextFeatures":
        """Return the features of `targets`, with only the tokens and sentences that they use."""
        windows, sentences = self.windows.take(targets, axis=0), self.sentences.take(targets)
        tokens = _compact_ids(windows.reshape(-1), len(self.lemmas))
        topics = self.topics.take(_compact_ids(sentences, len(self.topics))[:-1], axis=0)
        token_features = self.token_features.take(tokens, axis=0)
        return ContextFeatures(
            self.lemmas.take(tokens), self.forms.take(tokens), token_features, topics, windows, sentences
        )


def extract_context_features(batch: Batch, words: WordVectors, forms: StringTable) -> ContextFeatures:
    text, get_lemma_id, get_form_id = batch.text, words.words.get_id, forms.get_id
    lemma_ids = np.array([*[get_lemma_id(token.lemma) for token in text.tokens], -1], np.int64)
    form_ids = np.array([*[get_form_id(token.lexeme.form) for token in text.tokens], -1], np.int64)

    token_features = np.zeros((len(lemma_ids), TOKEN_FEATURE_COUNT), np.float32)
    token_features[:-1, :TAG_COUNT] = text.tag_probabilities
    one_hot: cython.float[:, ::1] = token_features.data
    index: cython.Py_ssize_t
    for index, token in enumerate(text.tokens):
        column: cython.Py_ssize_t = TAG_COUNT + token.lexeme.shape
        one_hot[index, column] = 1

    topics = np.empty((len(text.sentences), words.vectors.shape[1]), np.float32)
    for sentence in text.sentences:
        topics[sentence.index] = words.compute_topic(
            lemma_ids[sentence.offset : sentence.offset + len(sentence.tokens)]
        )
    scope_topics = compute_scope_topics(topics, batch.sentence_contexts)
    return ContextFeatures(lemma_ids, form_ids, token_features, scope_topics, _make_windows(batch), batch.sentence)


def compute_scope_topics(topics: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """Return [sentence, scope, dimension], from each sentence's topic vector and its context id.

    The wider scopes exclude the sentence itself. For a batch of one sentence they would be zero, and are left out.
    """
    if len(topics) == 1:
        return topics[:, None]
    scopes = np.zeros((len(topics), len(SCOPES), topics.shape[1]), np.float32)
    scopes[:, OWN_SENTENCE] = topics
    for distance in range(1, NEARBY_RADIUS + 1):
        is_connected = (contexts[distance:] == contexts[:-distance])[:, None]
        scopes[distance:, NEARBY] += topics[:-distance] * is_connected
        scopes[:-distance, NEARBY] += topics[distance:] * is_connected
    starts = find_run_starts(contexts)
    scopes[:, DOCUMENT] = np.add.reduceat(topics, starts).repeat(np.diff(starts, append=len(topics)), axis=0) - topics
    return scopes


def get_scopes(sentence: int, other: int) -> list[int]:
    """Return the scopes of `sentence` that include the `other` sentence of its context."""
    if sentence == other:
        return [OWN_SENTENCE]
    return [NEARBY, DOCUMENT] if abs(sentence - other) <= NEARBY_RADIUS else [DOCUMENT]


def _make_windows(batch: Batch) -> np.ndarray:
    windows = np.empty((len(batch), WINDOW_SIZE), np.int64)
    output: cython.longlong[:, ::1] = windows.data
    starts: cython.const[cython.longlong][::1] = batch.start.data
    stops: cython.const[cython.longlong][::1] = batch.stop.data
    radius: cython.Py_ssize_t = WINDOW_RADIUS
    target: cython.Py_ssize_t
    position: cython.Py_ssize_t
    for target, sentence_index in enumerate(batch.sentence.tolist()):
        sentence = batch.text.sentences[sentence_index]
        sentence_start: cython.Py_ssize_t = sentence.offset
        sentence_stop: cython.Py_ssize_t = sentence_start + len(sentence.tokens)
        for position in range(radius + 1):
            left: cython.Py_ssize_t = starts[target] - radius + position
            right: cython.Py_ssize_t = stops[target] - 1 + position
            output[target, position] = left if left >= sentence_start else -1
            output[target, radius + 1 + position] = right if right < sentence_stop else -1
    return windows


def _compact_ids(ids: np.ndarray, id_count: int) -> np.ndarray:
    """Renumber `ids` in place from 0, except for -1. Return the old id of each new one, followed by -1."""
    values: cython.longlong[::1] = ids.data
    new_ids: cython.int[::1] = np.zeros(id_count, np.int32).data  # plus 1, so that 0 is unseen
    old_ids: list[int] = []
    index: cython.Py_ssize_t
    for index in range(len(values)):
        old_id: cython.Py_ssize_t = values[index]
        if old_id >= 0:
            if new_ids[old_id] == 0:
                old_ids.append(old_id)
                new_ids[old_id] = len(old_ids)
            values[index] = new_ids[old_id] - 1
    return np.array([*old_ids, -1], np.int64)
