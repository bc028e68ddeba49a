"""Generate text with a Zipf vocabulary. Its words are independent, so nearly every pair is new: the worst case."""

from pathlib import Path

import numpy as np

VOCABULARY_SIZE = 500_000
MEAN_SENTENCE_LENGTH = 20
_WORDS_PER_BATCH = 10**6


def _spell_word(rank: int) -> str:
    """More frequent words are shorter, as in English."""
    syllables = ""
    while rank or not syllables:
        rank, digit = divmod(rank, 60)
        syllables += "bdfgklmnprst"[digit // 5] + "aeiou"[digit % 5]
    return syllables


def generate_zipf_text(path: Path, word_count: int) -> Path:
    """Write `path` unless it exists. There is one sentence per line, which gensim requires."""
    if path.exists():
        return path
    rng = np.random.default_rng(0)
    cumulative_weights = np.cumsum(1 / np.arange(1, VOCABULARY_SIZE + 1))
    # The second half of `spellings` has the same words, followed by a sentence end.
    spellings = np.array([_spell_word(rank) + end for end in (" ", " .\n") for rank in range(VOCABULARY_SIZE)], object)
    partial_path = path.with_suffix(".partial")
    with partial_path.open("w") as file:
        for start in range(0, word_count, _WORDS_PER_BATCH):
            count = min(_WORDS_PER_BATCH, word_count - start)
            ranks = np.searchsorted(cumulative_weights, rng.random(count) * cumulative_weights[-1])
            sentence_ends = np.cumsum(1 + rng.poisson(MEAN_SENTENCE_LENGTH - 1, count // 10 + 1))
            ranks[sentence_ends[sentence_ends < count]] += VOCABULARY_SIZE
            file.write("".join(spellings[ranks]))
    return partial_path.rename(path)
