"""Helpers that the corpus readers share for building sentences and targets."""

import re
from itertools import accumulate
from pathlib import Path

from wordsense.inputs.offsets import OffsetMap
from wordsense.inputs.sources import Source
from wordsense.inventory.loader import split_words
from wordsense.storage.cache import PREFIX as DOWNLOAD_PREFIX
from wordsense.text.document import Sentence
from wordsense.text.pos import ADJ, ADV, ANY_POS, NOUN, POS_BY_NAME, VERB

_POS_BY_PENN_PREFIX = {"nn": NOUN, "vb": VERB, "j": ADJ, "jj": ADJ, "rb": ADV}
_SPACE_BEFORE_CLITIC = re.compile(r"(?<!\s)\s++(?='(?:s|re|ve|ll|d|m)(?!\S))")


def tokenize_text(text: str) -> list[str]:
    """Tokenize the text between a corpus's marked words, which may or may not be tokenized already."""
    return split_words(_SPACE_BEFORE_CLITIC.sub("", text))


def build_sentence(words: list[str], line_by_token: dict[int, int]) -> Sentence:
    """Build a sentence whose offset map gives each target's line, from the lines by token index, in ascending order."""
    first_line = previous_line = next(iter(line_by_token.values()), 0)
    cumulative_lengths, line_starts = list(accumulate(map(len, words), initial=0)), []
    for index, line in line_by_token.items():
        line_starts += [cumulative_lengths[index] + index] * (line - previous_line)  # a space follows each word
        previous_line = line
    return Sentence(words, offset_map=OffsetMap(first_line or None, line_starts))


def parse_corpus_pos(tag: str) -> int:
    """Convert a WordNet letter, or a Universal or Penn tag, to a part of speech; any other tag gives `ANY_POS`."""
    tag = tag.strip().lower()
    return POS_BY_NAME.get(tag, _POS_BY_PENN_PREFIX.get(tag[:2], ANY_POS))


def get_dataset_name(source: Source) -> str:
    """Return `senseval2` for `senseval2.data.xml`, or for its download in the cache."""
    return Path(source.name).name.partition(".")[0].removeprefix(DOWNLOAD_PREFIX)
