# cython: boundscheck=False, wraparound=False
"""Tokenize a chunk of a corpus into word ids. Compiled by Cython.

The loop recognizes repeated tokens with its own hash table instead of a dict. It therefore creates about one string per
distinct spelling rather than one per token, and it releases the GIL, so threads tokenize chunks in parallel.
"""

import sys
from typing import NamedTuple

import cython
import numpy as np

from wordsense.synonym.corpus.words import SENTENCE_TERMINATORS, fold_case, is_word_character

FILE_END = "\0"  # readers reject NUL, so it cannot occur in a text

# Character classes.
_UNCLASSIFIED = cython.declare(cython.int, 0)
_ALPHANUMERIC = cython.declare(cython.int, 1)
_COMBINING_MARK = cython.declare(cython.int, 2)
_SEPARATOR = cython.declare(cython.int, 3)
_SENTENCE_END = cython.declare(cython.int, 4)
_FILE_END = cython.declare(cython.int, 5)
_CLASS_CACHE = bytearray(sys.maxunicode + 1)  # indexed by code point

_SLOT_COUNT = cython.declare(cython.int, 1 << 17)  # a power of two, small enough to stay in the CPU cache
_FNV_PRIME = cython.declare(cython.longlong, 16_777_619)


class TokenizedChunk(NamedTuple):
    words: list[str]  # case-folded; a word may be listed more than once
    tokens: np.ndarray  # the index in `words` of each token
    sentence_ends: np.ndarray  # the number of tokens before each sentence terminator
    file_ends: np.ndarray  # the number of tokens before each FILE_END


def _classify_character(character: str) -> int:
    if is_word_character(character):
        return _ALPHANUMERIC if character.isalnum() else _COMBINING_MARK
    if character in SENTENCE_TERMINATORS:
        return _SENTENCE_END
    return _FILE_END if character == FILE_END else _SEPARATOR


def _allocate_ints(count: int) -> memoryview:
    """The buffer is uninitialized, so the pages that are never written cost no memory."""
    return np.empty(count, np.int32).data


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _are_spans_equal(
    code_points: cython.const[cython.uint][::1], first: cython.int, second: cython.int, length: cython.int
) -> cython.bint:
    offset: cython.int = 0
    while offset < length and code_points[first + offset] == code_points[second + offset]:
        offset += 1
    return offset == length


def tokenize(text: str) -> TokenizedChunk:
    """Find the words, sentence ends and file ends of `text`."""
    text += " "  # terminates the last word
    length: cython.int = len(text)
    code_points: cython.const[cython.uint][::1] = memoryview(text.encode("utf-32", "surrogatepass")).cast("I")[1:]
    classes: cython.uchar[::1] = _CLASS_CACHE

    tokens: cython.int[::1] = _allocate_ints(length)
    sentence_ends: cython.int[::1] = _allocate_ints(length)
    file_ends: cython.int[::1] = _allocate_ints(length)
    word_starts: cython.int[::1] = _allocate_ints(length)
    word_lengths: cython.int[::1] = _allocate_ints(length)
    token_count: cython.int = 0
    sentence_count: cython.int = 0
    file_count: cython.int = 0
    word_count: cython.int = 0

    # The last word with each hash, or -1. A collision evicts it, which only causes a duplicate entry in `words`.
    slots: cython.int[::1] = np.full(_SLOT_COUNT, -1, np.int32).data

    start: cython.int = -1  # of the current token, or -1 between tokens
    token_hash: cython.longlong = 0
    index: cython.int
    with cython.nogil:
        for index in range(length):
            code_point: cython.uint = code_points[index]
            character_class: cython.int = classes[code_point]
            if character_class == _UNCLASSIFIED:
                with cython.gil:
                    character_class = _classify_character(chr(code_point))
                    classes[code_point] = character_class

            if character_class == _ALPHANUMERIC or (character_class == _COMBINING_MARK and start >= 0):
                if start < 0:
                    start, token_hash = index, 0
                token_hash = (token_hash ^ code_point) * _FNV_PRIME & 0x7FFFFFFF
                continue

            if start >= 0:
                token_length: cython.int = index - start
                slot: cython.int = (token_hash ^ token_hash >> 15) & (_SLOT_COUNT - 1)
                word: cython.int = slots[slot]
                if (
                    word < 0
                    or word_lengths[word] != token_length
                    or not _are_spans_equal(code_points, word_starts[word], start, token_length)
                ):
                    word = word_count
                    slots[slot], word_lengths[word] = word, token_length
                    word_count += 1
                word_starts[word] = start  # the latest occurrence is the most likely to be in the CPU cache
                tokens[token_count] = word
                token_count += 1
                start = -1

            if character_class == _SENTENCE_END:
                sentence_ends[sentence_count] = token_count
                sentence_count += 1
            elif character_class == _FILE_END:
                file_ends[file_count] = token_count
                file_count += 1

    spellings = [text[word_starts[index] : word_starts[index] + word_lengths[index]] for index in range(word_count)]
    return TokenizedChunk(
        fold_case(" ".join(spellings)).split(),
        np.array(tokens[:token_count]),
        np.array(sentence_ends[:sentence_count]),
        np.array(file_ends[:file_count]),
    )
