"""Split a stream of text into chunks that can be tokenized independently."""

from collections.abc import Iterable, Iterator

from wordsense.synonym.corpus.words import is_word_character

MAX_WORD_LENGTH = 100_000  # characters


def split_into_chunks(blocks: Iterable[str], chunk_size: int) -> Iterator[str]:
    """Concatenate `blocks` and split them at word boundaries into chunks of about `chunk_size` characters.

    Only a word longer than MAX_WORD_LENGTH is split. Its first part still exceeds the limit, so the caller detects it.
    """
    buffer: list[str] = []
    buffered_length = 0
    for block in blocks:
        start = 0
        while (end := start + max(chunk_size - buffered_length, 0)) < len(block):
            max_end = start + chunk_size - buffered_length + MAX_WORD_LENGTH + 1
            while end < min(len(block), max_end) and is_word_character(block[end]):
                end += 1
            if end == len(block):  # the word may continue in the next block
                break
            yield "".join([*buffer, block[start:end]])
            buffer, buffered_length, start = [], 0, end
        buffer.append(block[start:])
        buffered_length += len(block) - start
    yield "".join(buffer)
