"""Select the MLP's vocabulary and compute its word vectors, which stay frozen during training."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from wordsense.arrays.interning import InternedText
from wordsense.arrays.strings import StringTable
from wordsense.arrays.vectors import normalize_rows
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_language
from wordsense.lesk.features.embedding_transfer import lemmatize_definitions
from wordsense.lesk.features.mlp.words import WordVectors
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import AnalyzedText

LEMMA_COUNT, FORM_COUNT, DIMENSIONS = 56_000, 9_000, 160
# A view is one source of vectors for the words: the base model on the word alone, the glosses that contain it,
# its senses, or the topics of the sentences that contain it.
VIEW_WEIGHTS = {"isolated": 0.8, "glosses": 0.8, "senses": 0.6, "context": 1.1}
MAX_WORD_LENGTH = 24
PSEUDOCOUNT = 3  # added to an ambiguous word's count so that it is selected, and to every count in the IDF
WHITENING_EXPONENT = -0.25  # each principal component is multiplied by its variance to this power
IDF_SCALE = 0.1


def list_strings(table: StringTable) -> list[str]:
    return table.get_strings(np.arange(len(table)))


def count_sentence_frequencies(sentences: Iterable[list[str]]) -> Counter[str]:
    """Return the number of sentences that contain each word."""
    return Counter(word for words in sentences for word in dict.fromkeys(words) if len(word) <= MAX_WORD_LENGTH)


def select_vocabulary(texts: list[AnalyzedText], inventory: Inventory) -> tuple[StringTable, np.ndarray, StringTable]:
    """Return the lemmas, their importance weights, and the forms that get a learned embedding."""
    sentences = [sentence.tokens for text in texts for sentence in text.sentences]
    counts = count_sentence_frequencies([token.lemma for token in tokens] for tokens in sentences)
    ambiguous = inventory.headwords.words.get_strings(np.flatnonzero(np.bincount(inventory.sense_lemma) > 1))
    boosted_counts = counts + Counter({word: PSEUDOCOUNT for word in ambiguous if word.isalpha()})
    words = StringTable.from_strings(word for word, _ in boosted_counts.most_common(LEMMA_COUNT))
    lemmas = list_strings(words)
    is_content_word = [lemma not in get_builtin_stopwords() and any(map(str.isalpha, lemma)) for lemma in lemmas]
    idf = np.log(len(sentences) / np.array([counts[lemma] + PSEUDOCOUNT for lemma in lemmas]))
    form_counts = count_sentence_frequencies([token.lexeme.form for token in tokens] for tokens in sentences)
    forms = StringTable.from_strings(form for form, _ in form_counts.most_common(FORM_COUNT))
    return words, IDF_SCALE * idf * is_content_word, forms


def build_word_vectors(
    words: StringTable, importance: np.ndarray, views: dict[str, np.ndarray], texts: list[AnalyzedText]
) -> WordVectors:
    """Combine `views`, compute the context view of `texts` with those vectors, and combine again with it."""
    initial_vectors = _combine_views(words, importance, views)
    context_view = np.zeros((len(words), DIMENSIONS), np.float32)
    for sentences in (text.list_lemmas() for text in texts):
        topics = normalize_rows(initial_vectors.compute_topics(sentences))
        context_view += _make_incidence_matrix(sentences, words) @ (topics - topics.mean(axis=0))
    return _combine_views(words, importance, views | {"context": context_view})


def sum_gloss_vectors(words: StringTable, gloss_vectors: np.ndarray, inventory: Inventory) -> np.ndarray:
    """Return, for each word, the sum of the centered vectors of the glosses that contain it."""
    definitions = lemmatize_definitions(inventory.list_descriptions(), load_language(inventory))
    return _make_incidence_matrix(definitions, words) @ (gloss_vectors - gloss_vectors.mean(axis=0))


def sum_sense_vectors(words: StringTable, synset_vectors: np.ndarray, inventory: Inventory) -> np.ndarray:
    """Return, for each word, the sum of its senses' vectors, each weighted by the square root of its count plus 1."""
    word_ids = words.get_ids(inventory.get_lemmas(np.arange(len(inventory.sense_lemma))))
    senses = np.flatnonzero(word_ids >= 0)
    weights = np.sqrt(inventory.sense_count[senses] + 1, dtype=np.float32)
    cells = word_ids[senses], inventory.sense_synset[senses]
    return sparse.csr_array((weights, cells), (len(words), len(inventory))) @ synset_vectors


def _combine_views(words: StringTable, importance: np.ndarray, views: dict[str, np.ndarray]) -> WordVectors:
    """Return the partly whitened principal components of the concatenated views."""
    matrix = np.hstack([VIEW_WEIGHTS[name] * _center_view(view) for name, view in views.items()])
    variances, components = np.linalg.eigh(matrix.T @ matrix)
    vectors = normalize_rows(matrix @ (components[:, -DIMENSIONS:] * variances[-DIMENSIONS:] ** WHITENING_EXPONENT))
    return WordVectors(words, np.pad(vectors, ((0, 1), (0, 0))), np.append(importance, 0).astype(np.float32))


def _center_view(view: np.ndarray) -> np.ndarray:
    """The row of a word that the view lacks stays zero."""
    view = normalize_rows(view)
    is_known = view.any(axis=1)
    return normalize_rows(view - view[is_known].mean(axis=0)) * is_known[:, None]


def _make_incidence_matrix(sentences: list[list[str]], words: StringTable) -> sparse.csc_array:
    """Return [word, sentence]: 1 where the sentence contains the word."""
    text = InternedText.from_sentences(sentences)
    ids = text.sentences.with_values(text.get_ids_in(words)).drop_missing().unique_rows()
    return sparse.csc_array((np.ones(len(ids.values), np.float32), ids.values, ids.offsets), (len(words), len(ids)))
