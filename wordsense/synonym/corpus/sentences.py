"""Read in-memory sentences, given as strings or as token lists, in one pass."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Any

import numpy as np

from wordsense.arrays.ragged import Ragged, batch_by_cost, compute_offsets, intern_items
from wordsense.errors import WordsenseError
from wordsense.inputs.registry import read_plain_text
from wordsense.inputs.sources import Source
from wordsense.parallel import Executor
from wordsense.synonym.corpus.reading import Corpus, CorpusAssembler, tokenize_corpus
from wordsense.synonym.corpus.tokenizer import FILE_END, TokenizedChunk
from wordsense.synonym.corpus.words import find_words, fold_case

_SOURCE_NAME = "the list of sentences"
_BATCH_SIZE = 1 << 18  # characters, or tokens


def read_sentences(
    sentences: Iterable[Any], executor: Executor, keep_boilerplate: bool = False, split_lines: bool = False
) -> Corpus:
    """Tokenize strings like the text of a file. Keep each token of a token list as one lowercase word."""
    iterator = iter(sentences)
    first = next(iterator)
    are_strings = isinstance(first, str)
    validated = _validate_sentences(chain([first], iterator), are_strings)
    batches = batch_by_cost(validated, lambda sentence: len(sentence) + 1, _BATCH_SIZE)
    if are_strings:
        blocks = (
            block
            for batch in batches
            for block in read_plain_text(
                Source.from_text(".".join([*batch, ""]).replace(FILE_END, " "), _SOURCE_NAME),
                input_format="text",
                keep_boilerplate=keep_boilerplate,
                split_lines=split_lines,
            )
        )
        return tokenize_corpus(chain(blocks, [FILE_END]), [_SOURCE_NAME], executor)
    assembler = CorpusAssembler([_SOURCE_NAME])
    return assembler.build_corpus(map(assembler.add_chunk, _encode_token_lists(batches)))


def _validate_sentences(sentences: Iterable[Any], are_strings: bool) -> Iterator[Any]:
    for index, sentence in enumerate(sentences):
        if isinstance(sentence, str) != are_strings or not isinstance(sentence, Iterable):
            expected = "a string, like the first" if are_strings else "a list of tokens"
            raise WordsenseError(f"sentence {index} must be {expected}, not {sentence!r:.60}")
        yield sentence if are_strings else list(sentence)


def _encode_token_lists(batches: Iterable[list[Sequence[str]]]) -> Iterator[TokenizedChunk]:
    """Yield a chunk for each batch, without punctuation tokens, and then a chunk that ends the file."""
    empty = np.empty(0, np.int32)
    for batch in batches:
        try:
            spellings, tokens = intern_items(list(chain.from_iterable(batch)))
        except TypeError as error:
            raise WordsenseError(f"a token must be a string: {error}") from error
        words = list(map(_normalize_token, spellings))
        is_word = np.array([bool(find_words(word)) for word in words], bool)
        word_ids = np.where(is_word, np.cumsum(is_word) - 1, -1)
        sentences = Ragged(word_ids[tokens], compute_offsets([len(sentence) for sentence in batch])).drop_missing()
        yield TokenizedChunk(list(compress(words, is_word)), sentences.values, sentences.offsets, empty)
    yield TokenizedChunk([], empty, empty, file_ends=np.zeros(1, np.int32))


def _normalize_token(token: object) -> str:
    """Fold case, and remove line breaks and lone surrogates, which a saved vocabulary cannot hold."""
    if not isinstance(token, str):
        raise WordsenseError(f"a token must be a string, not the {type(token).__name__} {token!r:.60}")
    return fold_case(" ".join(token.split())).encode(errors="replace").decode()
