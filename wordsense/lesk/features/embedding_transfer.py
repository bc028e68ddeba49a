"""Vectors for another wordnet's synsets: those of the aligned WordNet 3.0 synsets, or else estimates.

An estimate is a linear map of a synset's definition, its relatives' vectors and those of its lemmas' other senses.
The map is a ridge regression on WordNet 3.0's own vectors.
"""

from collections.abc import Iterable
from itertools import batched

import numpy as np

from wordsense.arrays.ragged import Ragged, sort_unique
from wordsense.arrays.vectors import normalize_rows
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.records import Description
from wordsense.lesk.features.embedding import Embedder
from wordsense.lesk.features.mlp.words import WordVectors
from wordsense.storage.archive import NamedArrays
from wordsense.text.document import Sentence
from wordsense.text.language import Language
from wordsense.text.pos import ANY_POS

_TRAINING_SAMPLE = slice(None, None, 4)  # of the synsets that have a vector
_RIDGE_PENALTY = 1
_DEFINITIONS_PER_BATCH = 5000


def transfer_vectors(
    embedder: Embedder, wordnet: Inventory, bundled: Inventory, language: Language, words: WordVectors
) -> NamedArrays:
    """Return `synsets`, the ambiguous ones of `wordnet`, and their `vectors`."""
    synsets, table = find_ambiguous_synsets(wordnet), embedder.synset_vectors
    bundled_rows = np.full(len(bundled) + 1, -1)  # the last is for the origin -1
    bundled_rows[embedder.synsets] = np.arange(len(embedder.synsets))
    rows = bundled_rows[wordnet.synset_origin]
    vectors, is_new = table[rows[synsets]], rows[synsets] < 0

    inputs = _compute_inputs(embedder.synsets[_TRAINING_SAMPLE], bundled, bundled_rows, table, language, words)
    penalty = _RIDGE_PENALTY * np.eye(inputs.shape[1], dtype=np.float32)
    mapping = np.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ table[_TRAINING_SAMPLE])
    vectors[is_new] = normalize_rows(_compute_inputs(synsets[is_new], wordnet, rows, table, language, words) @ mapping)
    return {"synsets": synsets, "vectors": vectors}.items()


def find_ambiguous_synsets(inventory: Inventory) -> np.ndarray:
    """Return the synsets with a lemma that has another sense, in any part of speech."""
    return sort_unique(inventory.sense_synset[np.bincount(inventory.sense_lemma)[inventory.sense_lemma] > 1])


def lemmatize_definitions(descriptions: Iterable[Description], language: Language) -> list[list[str]]:
    """Return the lemmas of each synset's words and definition."""
    lines = (f"{' '.join(each.words).replace('_', ' ')} : {each.definition}" for each in descriptions)
    batches = batched((Sentence(language.split_words(line)) for line in lines), _DEFINITIONS_PER_BATCH, strict=False)
    return [lemmas for sentences in batches for lemmas in language.analyze(sentences).list_lemmas()]


def _compute_inputs(
    synsets: np.ndarray,
    inventory: Inventory,
    rows: np.ndarray,
    table: np.ndarray,
    language: Language,
    words: WordVectors,
) -> np.ndarray:
    """Return the regression's input for each of `synsets`. `rows` has each synset's row in `table`, or -1."""

    def average(others: Ragged) -> np.ndarray:
        others = others.filter_values(others.values != synsets[others.row_indices])
        return normalize_rows(others.with_values(rows[others.values]).drop_missing().sum_vectors(table))

    members = inventory.group_senses_by_synset().take(synsets)
    lemmas = members.with_values(inventory.sense_lemma[members.values])
    senses = inventory.find_senses(lemmas.values, np.full(len(lemmas.values), ANY_POS))
    other_senses = Ragged(inventory.sense_synset[senses.values], senses.offsets[lemmas.offsets])

    definitions = lemmatize_definitions(map(inventory.describe, synsets.tolist()), language)
    topics = normalize_rows(words.compute_topics(definitions))
    return np.hstack([topics, average(inventory.relatives.take(synsets)), average(other_senses)])
