"""A part-of-speech tagger: a linear model over hashed features of neighboring words.

`training/tagger.py` fits the weights.
"""

from functools import cache

import cython
import numpy as np

from wordsense.arrays.hashing import FeatureHasher, hash_word
from wordsense.storage.archive import Archive
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.pos import PARTS_OF_SPEECH, TAG_COUNT
from wordsense.text.spelling import LOWER, SHAPES, TITLE, UPPER
from wordsense.text.stopwords import get_builtin_stopwords
from wordsense.text.tokens import AnalyzedSentence, Token

WEIGHTS_PATH = DATA_DIRECTORY / "tagger.npz"
HASH_BITS = 18
WEIGHT_SCALE = 32  # weights are stored as int8

# A token's attributes. PROFILE bins the word's frequency in each part of speech. ROLE is a coarser profile, or the
# word itself for a function word. CASING bins the sentence's proportion of capitalized words.
WORD, SUFFIX, SHORT_SUFFIX, SHAPE, PROFILE, ROLE, CASING = ATTRIBUTES = range(7)
_WINDOW_RADIUS = 3
# A feature is a conjunction of (attribute, token offset) pairs.
TEMPLATES = (
    *[((attribute, offset),) for attribute in (WORD, PROFILE, ROLE) for offset in (0, -1, 1, -2, 2)],
    *[((SUFFIX, offset),) for offset in (0, -1, 1)],
    ((SHORT_SUFFIX, 0),),
    ((ROLE, -3),),
    ((SHAPE, -1), (SHAPE, 0), (SHAPE, 1), (CASING, 0)),
    ((SHAPE, 0), (PROFILE, 0), (CASING, 0)),
    *[((ROLE, a), (ROLE, b)) for a, b in ((-1, 0), (0, 1), (-1, 1), (-2, -1), (1, 2))],
    *[((WORD, 0), (ROLE, offset)) for offset in (-1, 1)],
    *[((ROLE, first), (ROLE, first + 1), (ROLE, first + 2)) for first in (-2, -1, 0)],
)
_HASHER = FeatureHasher(enumerate(TEMPLATES), HASH_BITS)
_BLOCK_SIZE = 100  # sentences whose features fit the CPU cache


def compute_tag_logits(sentences: list[AnalyzedSentence]) -> np.ndarray:
    """Return [token, tag] float32 logits."""
    blocks = [np.empty((0, TAG_COUNT), np.int16)]
    for start in range(0, len(sentences), _BLOCK_SIZE):
        features = extract_features(sentences[start : start + _BLOCK_SIZE])
        blocks.append(np.add.reduce(_load_weights().take(features, axis=0), dtype=np.int16))
    return np.concatenate(blocks) / np.float32(WEIGHT_SCALE)


def extract_features(sentences: list[AnalyzedSentence]) -> np.ndarray:
    """Return the weight row of each [template, token]."""
    # Rows of zeros pad each sentence, so that no window reaches into the next one.
    row_count = sum([len(sentence.tokens) + _WINDOW_RADIUS for sentence in sentences]) + _WINDOW_RADIUS
    attributes = np.zeros((row_count, len(ATTRIBUTES)), np.uint32)
    table: cython.uint[:, ::1] = attributes.data
    token_rows: list[int] = []
    row: cython.Py_ssize_t = 0
    column: cython.Py_ssize_t
    for sentence in sentences:
        row += _WINDOW_RADIUS
        tokens: list[Token] = sentence.tokens
        casing: cython.uint = _bin_casing(tokens)
        for token in tokens:
            word_attributes: tuple[int, ...] = token.lexeme.tagger_attributes
            for column in range(len(word_attributes)):
                table[row, column] = word_attributes[column]
            table[row, len(word_attributes)] = casing
            token_rows.append(row)
            row += 1
    return _HASHER.hash_features(attributes, token_rows)


def compute_attributes(text: str, form: str, shape: int, counts: list[int], is_inflected_verb: bool) -> tuple[int, ...]:
    """Return a word type's attributes, from WORD to ROLE. `counts` has its frequency in each part of speech.

    PROFILE and ROLE are mixed-radix numbers that start at 1, since 0 is the padding.
    """
    if text in ("``", "''"):
        form = '"'
    suffix: cython.int = 1 if form.endswith("s") else 2 if form.endswith("ed") else 3 if form.endswith("ing") else 0
    profile: cython.int = 2 * suffix + (1 if is_inflected_verb else 0)
    role: cython.int = profile
    total: float = max(sum(counts), 1)
    for count in counts:
        proportion: float = count / total
        profile = 5 * profile + (proportion > 0) + (proportion >= 0.05) + (proportion >= 0.3) + (proportion >= 0.7)
        role = 2 * role + (proportion > 0.1)
    role = (role * len(PARTS_OF_SPEECH) + counts.index(max(counts))) * len(SHAPES) + shape
    word = hash_word(form)
    is_function_word = form in get_builtin_stopwords() or not form[:1].isalnum()
    return (
        word,
        hash_word(form[-3:]),
        hash_word(form[-2:]),
        shape + 1,
        profile + 1,
        word if is_function_word else role + 1,
    )


def _bin_casing(tokens: list[Token]) -> int:
    """Return 1 if no word is capitalized, 3 if most are, and otherwise 2."""
    capitalized: cython.int = 0
    lower: cython.int = 0
    for token in tokens:
        shape = token.lexeme.shape
        if shape == LOWER:
            lower += 1
        elif shape in (TITLE, UPPER):
            capitalized += 1
    return 1 if capitalized == 0 else 3 if capitalized / (capitalized + lower) >= 0.6 else 2


@cache
def _load_weights() -> np.ndarray:
    return Archive(WEIGHTS_PATH)["weights"]
