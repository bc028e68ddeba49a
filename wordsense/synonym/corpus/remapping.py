# cython: boundscheck=False, wraparound=False
"""Map the word ids of sentences to vocabulary ids. Compiled by Cython."""

import cython
import numpy as np

from wordsense.arrays.ragged import Ragged


def remap_sentences(sentences: Ragged, id_map: np.ndarray, deduplicate: cython.bint) -> Ragged:
    """Replace each token with `id_map[token]`, and drop those that map to -1.

    With `deduplicate`, only the first occurrence of an id in each sentence is kept. Mapped ids must be less than
    `len(id_map)`.
    """
    tokens: cython.const[cython.int][::1] = np.ascontiguousarray(sentences.values, np.int32).data
    offsets: cython.const[cython.longlong][::1] = np.ascontiguousarray(sentences.offsets, np.int64).data
    mapped_ids: cython.const[cython.int][::1] = np.ascontiguousarray(id_map, np.int32).data
    output_tokens: cython.int[::1] = np.empty(len(tokens), np.int32).data
    output_offsets: cython.longlong[::1] = np.zeros(len(offsets), np.int64).data
    last_sentence: cython.int[::1] = np.full(len(id_map), -1, np.int32).data  # where each id last occurred

    count: cython.Py_ssize_t = 0
    sentence: cython.int
    index: cython.Py_ssize_t
    for sentence in range(len(offsets) - 1):
        for index in range(offsets[sentence], offsets[sentence + 1]):
            word: cython.int = mapped_ids[tokens[index]]
            if word >= 0 and not (deduplicate and last_sentence[word] == sentence):
                last_sentence[word] = sentence
                output_tokens[count] = word
                count += 1
        output_offsets[sentence + 1] = count
    return Ragged(np.asarray(output_tokens)[:count], np.asarray(output_offsets))
