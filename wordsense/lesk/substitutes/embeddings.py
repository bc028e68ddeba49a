"""Unit vectors for lemmas and synsets, from the default method's word vectors. An unknown word's vector is zero."""

import re
from collections.abc import Sequence

import numpy as np

from wordsense.arrays.interning import InternedText
from wordsense.arrays.ragged import Ragged, renumber_ids, sort_unique
from wordsense.arrays.vectors import normalize_rows
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.features.mlp.words import WordVectors, load_trained_arrays
from wordsense.text.language import Language

_PARENTHETICAL = re.compile(r"\([^)]*\)")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*")  # the alphabet of the word vectors' vocabulary


class Embeddings:
    def __init__(self, inventory: Inventory, language: Language, synset_senses: Ragged) -> None:
        self._inventory, self._synset_senses = inventory, synset_senses
        self._language = language
        self._word_vectors = WordVectors.from_archive(load_trained_arrays())
        self._synset_vectors = np.zeros((len(inventory), self._word_vectors.vectors.shape[1]), np.float32)
        self._is_computed = np.zeros(len(inventory), bool)

    def embed_lemmas(self, lemmas: np.ndarray) -> np.ndarray:
        return self._look_up_words(self._inventory.headwords.words.get_strings(lemmas))

    def embed_text(self, text: str) -> np.ndarray:
        """Return the sum of the vectors of the content words in `text`."""
        return self._embed_forms(self._find_content_words(text)).sum(axis=0)

    def fill_synset_table(self, synsets: np.ndarray) -> np.ndarray:
        """Return the table of all synset vectors, with at least the rows of `synsets` computed.

        One query needs few rows, so each is computed on first use, from its lemmas, relatives and definition.
        """
        missing = sort_unique(synsets[~self._is_computed[synsets]])
        relatives = self._inventory.relatives.take(missing)
        senses_by_relative = self._synset_senses.take(relatives.values)
        relative_senses = Ragged(senses_by_relative.values, senses_by_relative.offsets[relatives.offsets])
        definitions = self.tokenize_definitions(missing)
        components = (
            self._sum_lemma_vectors(self._synset_senses.take(missing)),
            self._sum_lemma_vectors(relative_senses),
            definitions.sentences.sum_vectors(self._embed_forms(definitions.words)),
        )
        self._synset_vectors[missing] = normalize_rows(np.sum(list(map(normalize_rows, components)), axis=0))
        self._is_computed[missing] = True
        return self._synset_vectors

    def tokenize_definitions(self, synsets: np.ndarray) -> InternedText:
        """Return the content words of each synset's definition, without its parentheticals."""
        definitions = (self._inventory.describe(synset).definition for synset in synsets.tolist())
        return InternedText.from_sentences(
            [self._find_content_words(_PARENTHETICAL.sub("", text)) for text in definitions]
        )

    def _find_content_words(self, text: str) -> list[str]:
        stopwords = self._language.stopwords
        return [word for word in _WORD.findall(text.lower()) if word not in stopwords]

    def _embed_forms(self, forms: Sequence[str]) -> np.ndarray:
        return self._look_up_words(self._language.lexicon.lemmatize(forms))

    def _look_up_words(self, words: Sequence[str]) -> np.ndarray:
        return self._word_vectors.vectors[self._word_vectors.words.get_ids(words)]

    def _sum_lemma_vectors(self, senses: Ragged) -> np.ndarray:
        lemmas, indices = renumber_ids(self._inventory.sense_lemma[senses.values])
        return senses.with_values(indices).sum_vectors(self.embed_lemmas(lemmas))
