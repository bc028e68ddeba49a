"""Score the senses that a glossary defines or has examples for.

A glossary text and a target are compared in two views: the sentence's topic vector, and an embedder's vector for the
word. That is all the evidence for a closed word's senses. An open word's sense gets a bonus from its nearest text.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import shake_128

import numpy as np

from wordsense.arrays.interning import InternedText
from wordsense.arrays.ragged import compute_paired_dots, find_run_starts
from wordsense.arrays.vectors import normalize_rows
from wordsense.inventory.glossary.glossary import Glossary
from wordsense.inventory.glossary.texts import make_glossary_documents
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.embedding import Embedder, EmbeddingsByName
from wordsense.lesk.features.mlp.context import NEARBY, compute_scope_topics
from wordsense.lesk.features.mlp.words import WordVectors
from wordsense.progress import track
from wordsense.storage.archive import NamedArrays
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code
from wordsense.text.document import Document

TOPIC = "topic"
_DEFINITION_WEIGHT = 3  # in examples
_NEARBY_WEIGHT = 0.5  # of the neighboring sentences, relative to the target's own
_UNKNOWN_WORD_IMPORTANCE = 0.7
_ROUNDING_ERROR = 1e-5  # what subtraction may leave of a sentence that is only its target
_EXACT_MATCH_BONUS = 12  # the logit that an open word's sense gains in the sentence of its own example

type Views = dict[str, np.ndarray]  # by the view's name: a unit vector for each target or text


def compute_views(batch: Batch, embeddings: EmbeddingsByName, targets: np.ndarray, words: WordVectors) -> Views:
    """Return the topic view of `targets`, and that of the last embedder, which is the strongest."""
    lemmas, selected = InternedText.from_sentences(batch.text.list_lemmas()), batch.select(targets)
    table = _get_weighted_vectors(lemmas.words, words)
    sentences = lemmas.sentences.sum_vectors(table)
    own = sentences[selected.sentence] - lemmas.sentences.take_ranges(selected.start, selected.stop).sum_vectors(table)
    own[np.abs(own).max(axis=1) < _ROUNDING_ERROR] = 0
    scopes = compute_scope_topics(sentences, batch.sentence_contexts)
    nearby = normalize_rows(scopes[selected.sentence, NEARBY]) if scopes.shape[1] > NEARBY else 0
    *_, (name, strongest) = embeddings.items()
    return {TOPIC: normalize_rows(normalize_rows(own) + _NEARBY_WEIGHT * nearby), name: strongest.vectors[targets]}


def _get_weighted_vectors(lemmas: list[str], words: WordVectors) -> np.ndarray:
    """A word with no vector gets a pseudorandom one from its spelling, so that it still matches itself."""
    ids = words.words.get_ids(lemmas)
    table = words.get_weighted_vectors(ids)
    for row in np.flatnonzero(ids < 0).tolist():
        if any(map(str.isalpha, lemmas[row])):
            noise = shake_128(lemmas[row].encode(errors="replace")).digest(table.shape[1])
            table[row] = _UNKNOWN_WORD_IMPORTANCE * normalize_rows(np.frombuffer(noise, np.int8).astype(np.float32))
    return table


class GlossaryScorer:
    def __init__(
        self,
        inventory: Inventory,
        glossary: Glossary,
        embedder: Embedder,
        words: WordVectors,
        weights: Mapping[str, Mapping[str, float]],
        make_batches: Callable[[Iterable[Document]], Iterable[Batch]],
    ) -> None:
        """`make_batches` analyzes the glossary's texts, which are embedded once and cached."""
        self._inventory, self._glossary, self._embedder, self._words = inventory, glossary, embedder, words
        self._weights, self._view_names = weights, [TOPIC, embedder.name]
        self.sense_entries = np.full(len(inventory.sense_lemma), -1, np.int32)  # each sense's glossary entry, or -1
        self.sense_entries[glossary.entry_senses] = np.arange(len(glossary.entry_senses))
        texts = glossary.group_texts_by_entry()
        self._open_texts = texts.filter_values(~inventory.is_closed(glossary.entry_senses)[texts.row_indices])
        fingerprint = compute_fingerprint(fingerprint_code("lesk.features.glossary"), embedder.fingerprint)
        self._arrays = glossary.load_derived(
            "-".join(self._view_names), fingerprint, lambda: self._embed_texts(make_batches)
        )

    def adjust_logits(self, batch: Batch, embeddings: EmbeddingsByName, logits: np.ndarray) -> np.ndarray:
        """Return each candidate's logit, given its `logits` without the glossary."""
        entries = self.sense_entries[batch.senses.values]
        if not len(candidates := np.flatnonzero(entries >= 0)):
            return logits
        entries, is_closed = entries[candidates], self._inventory.is_closed(batch.senses.values[candidates])
        targets, view_rows = np.unique(batch.senses.row_indices[candidates], return_inverse=True)
        views, logits = compute_views(batch, embeddings, targets, self._words), logits.copy()
        features = self.compute_closed_features(views, view_rows[is_closed], entries[is_closed])
        weights = self._weights["glossary_closed"]
        logits[candidates[is_closed]] = sum(weights[name] * values for name, values in features.items())
        logits[candidates[~is_closed]] += self._compute_bonuses(views, view_rows[~is_closed], entries[~is_closed])[0]
        logits[candidates] += np.log1p(self._glossary.entry_counts[entries])
        return logits

    def compute_closed_features(
        self, views: Views, view_rows: np.ndarray, entries: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return the features of each pair of a row in `views` and a closed word's entry."""
        cosines = {
            name: compute_paired_dots(vectors, view_rows, self._arrays[name], entries)
            for name, vectors in views.items()
        }
        # Any sentence is closer to examples than to a definition, and closer still to many. These correct for that.
        counts = self._arrays["example_counts"][entries]
        return cosines | {"has_examples": counts > 0, "example_proportion": counts / (counts + _DEFINITION_WEIGHT)}

    def compute_attributions(
        self, batch: Batch, embeddings: EmbeddingsByName, target: int
    ) -> dict[str, np.ndarray] | None:
        """Return each context word's similarity to each candidate's texts, or None if those do not affect `target`."""
        senses = batch.senses[target]
        entries = self.sense_entries[senses]
        if not (entries >= 0).any():
            return None
        if self._inventory.is_closed(senses).all():
            topics = self._arrays[TOPIC][entries]
        else:
            views = compute_views(batch, embeddings, np.array([target]), self._words)
            bonuses, nearest = self._compute_bonuses(views, np.zeros_like(entries), entries)
            if bonuses.max() < 1:
                return None
            topics = self._arrays[f"{TOPIC}_texts"][nearest] * bonuses[:, None]
        own = {token.lemma for token in batch.text.tokens[batch.start[target] : batch.stop[target]]}
        words = sorted({token.lemma for token in batch.text.sentences[batch.sentence[target]].tokens} - own)
        return dict(zip(words, _get_weighted_vectors(words, self._words) @ topics.T, strict=True))

    def _compute_bonuses(
        self, views: Views, view_rows: np.ndarray, entries: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each pair's bonus from its entry's nearest text, and that text's row. The entry -1 gets none."""
        weights, offsets = self._weights["glossary_open"], self._open_texts.offsets
        similarity, nearest = np.zeros(len(entries)), np.zeros(len(entries), int)
        order = np.argsort(entries)
        for pairs in np.split(order, find_run_starts(entries[order])[1:]) if len(order) else []:
            entry = entries[pairs[0]]
            if entry >= 0 and len(texts := np.arange(offsets[entry], offsets[entry + 1])):
                by_view = [
                    weights[name] * views[name][view_rows[pairs]] @ self._arrays[f"{name}_texts"][texts].T
                    for name in views
                ]
                cosines = np.sum(by_view, axis=0)  # [pair, text]; the weights sum to 1
                similarity[pairs], nearest[pairs] = cosines.max(axis=1), texts[cosines.argmax(axis=1)]
        threshold = weights["similarity_threshold"]
        return _EXACT_MATCH_BONUS * np.maximum(similarity - threshold, 0) / (1 - threshold), nearest

    def _embed_texts(self, make_batches: Callable[[Iterable[Document]], Iterable[Batch]]) -> NamedArrays:
        """Yield, for each view, every entry's centroid and the vector of every text of an open word."""
        parts = list(self._iterate_text_views(make_batches))
        texts, is_example = self._glossary.group_texts_by_entry(), self._glossary.text_rows >= 0
        text_weights = np.where(is_example, 1, _DEFINITION_WEIGHT).astype(np.float32)[:, None]
        yield "example_counts", texts.with_values(is_example).reduce(np.add, dtype=int)
        widths = self._words.vectors.shape[1], self._embedder.synset_vectors.shape[1]
        for name, width in zip(self._view_names, widths, strict=True):
            vectors = np.concatenate([np.empty((0, width), np.float32), *(part[name] for part in parts)])
            yield name, normalize_rows(texts.sum_vectors(vectors * text_weights))
            yield f"{name}_texts", vectors[self._open_texts.values]

    def _iterate_text_views(self, make_batches: Callable[[Iterable[Document]], Iterable[Batch]]) -> Iterator[Views]:
        documents = make_glossary_documents(self._glossary, np.arange(len(self._glossary.text_rows)), self._inventory)
        for batch in make_batches(track(documents, "Embedding the glossary (once)", len(documents))):
            embeddings = {self._embedder.name: self._embedder.embed(batch)}
            yield compute_views(batch, embeddings, np.arange(len(batch)), self._words)
