"""Read texts, in one pass, into a `Corpus` of word ids."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets, intern_items, sort_unique
from wordsense.errors import InputError, quote_excerpt
from wordsense.inputs.registry import read_plain_text
from wordsense.inputs.sources import Source, get_total_size
from wordsense.parallel import Executor
from wordsense.progress import Advance, open_progress_bar
from wordsense.synonym.corpus.chunking import MAX_WORD_LENGTH, split_into_chunks
from wordsense.synonym.corpus.spool import Spool
from wordsense.synonym.corpus.tokenizer import FILE_END, TokenizedChunk, tokenize
from wordsense.synonym.wordnet import load_lemmatizer

CHUNK_SIZE = 1 << 20  # characters
MAX_SENTENCE_LENGTH = 20_000  # words; the longest sentences in literature have about 14,000


class TermIndex(NamedTuple):
    """The terms that are counted: the corpus's words, or their lemmas."""

    terms: np.ndarray  # of strings, sorted
    term_ids: np.ndarray  # the index in `terms` of each of the corpus's words


@dataclass(frozen=True)
class Corpus:
    words: list[str]
    chunks: Spool  # sentences of indices into `words`
    sentences_per_file: np.ndarray
    file_with_long_sentence: str | None  # the first file with a sentence that was split at MAX_SENTENCE_LENGTH
    report_settings: dict[str, Any] = field(default_factory=dict)  # the input names and how they were read
    notes: list[str] = field(default_factory=list)
    _term_indexes: dict[bool, TermIndex] = field(default_factory=dict)  # a cache, shared with every subset

    @property
    def sentence_count(self) -> int:
        return int(self.sentences_per_file.sum())

    @cached_property
    def counts(self) -> np.ndarray:
        """The frequency of each word."""
        return count_tokens(self.chunks, len(self.words))

    def get_term_index(self, lemmatize: bool) -> TermIndex:
        if lemmatize not in self._term_indexes:
            terms, term_ids = self.words, np.arange(len(self.words))
            if lemmatize:
                terms, term_ids = intern_items(load_lemmatizer()(self.words))
            order = np.array(sorted(range(len(terms)), key=terms.__getitem__))
            self._term_indexes[lemmatize] = TermIndex(np.array(terms, object)[order], np.argsort(order)[term_ids])
        return self._term_indexes[lemmatize]

    def select_sentences(self, mask: np.ndarray) -> Corpus:
        """Return the corpus of the sentences for which `mask` is true."""

        def select_in_chunks() -> Iterator[Ragged]:
            start = 0
            for chunk in self.chunks:
                selected, lengths = mask[start : start + len(chunk)], chunk.lengths
                yield Ragged(chunk.values[np.repeat(selected, lengths)], compute_offsets(lengths[selected]))
                start += len(chunk)

        sentences_per_file = Ragged(mask, compute_offsets(self.sentences_per_file)).reduce(np.add, dtype=int)
        return replace(self, chunks=Spool(select_in_chunks()), sentences_per_file=sentences_per_file)


def count_tokens(chunks: Iterable[Ragged], vocabulary_size: int) -> np.ndarray:
    """Return the number of occurrences of each word id."""
    counts = np.zeros(vocabulary_size, np.int64)
    for chunk in chunks:
        np.add.at(counts, chunk.values, 1)
    return counts


def read_corpus(
    sources: Sequence[Source],
    executor: Executor,
    keep_boilerplate: bool = False,
    split_lines: bool | None = None,
    **format_options: Any,
) -> Corpus:
    """Read each source in its own format. All options are passed to `read_plain_text`."""

    def read_blocks(advance: Advance) -> Iterator[str]:
        for source in sources:
            for block in read_plain_text(
                source, keep_boilerplate=keep_boilerplate, split_lines=split_lines, **format_options
            ):
                yield block
                advance(len(block))
            yield FILE_END

    with open_progress_bar("Reading", get_total_size(sources)) as advance:
        return tokenize_corpus(read_blocks(advance), [source.name for source in sources], executor)


def tokenize_corpus(blocks: Iterable[str], file_names: list[str], executor: Executor) -> Corpus:
    """Build a corpus from blocks of plain text, in which FILE_END follows each file."""
    assembler = CorpusAssembler(file_names)
    chunks = executor.map(tokenize, split_into_chunks(blocks, CHUNK_SIZE))
    return assembler.build_corpus(map(assembler.add_chunk, chunks))


class CorpusAssembler:
    """Assigns corpus-wide word ids, and rejoins sentences that span chunk boundaries."""

    def __init__(self, file_names: list[str]) -> None:
        self._file_names = file_names
        self._word_ids: dict[str, int] = {}
        self._file_ends: list[int] = []  # the number of sentences before the end of each file
        self._file_with_long_sentence: str | None = None
        self._sentence_count = 0
        self._pending_tokens = np.empty(0, np.int32)  # of the sentence that has not ended yet

    def add_chunk(self, chunk: TokenizedChunk) -> Ragged:
        """Return the sentences that end in `chunk`, as corpus-wide word ids."""
        self._check_word_lengths(chunk)
        word_ids = self._word_ids
        id_map = np.array([word_ids.setdefault(word, len(word_ids)) for word in chunk.words], np.int32)
        tokens = np.concatenate([self._pending_tokens, id_map[chunk.tokens]])
        file_ends = chunk.file_ends + len(self._pending_tokens)
        offsets = sort_unique(np.concatenate([[0], chunk.sentence_ends + len(self._pending_tokens), file_ends]))

        split_counts = np.maximum(np.diff(offsets, append=len(tokens)) - 1, 0) // MAX_SENTENCE_LENGTH
        if (long_sentences := np.flatnonzero(split_counts)).size:
            if self._file_with_long_sentence is None:
                self._file_with_long_sentence = self._get_file_name(offsets[long_sentences[0]], file_ends)
            splits = [offsets[i] + MAX_SENTENCE_LENGTH * np.arange(1, split_counts[i] + 1) for i in long_sentences]
            offsets = np.sort(np.concatenate([offsets, *splits]))

        self._file_ends += (self._sentence_count + np.searchsorted(offsets, file_ends)).tolist()
        self._sentence_count += len(offsets) - 1
        self._pending_tokens = tokens[offsets[-1] :].copy()
        return Ragged(tokens[: offsets[-1]], offsets)

    def build_corpus(self, chunks: Iterable[Ragged]) -> Corpus:
        """Consume the results of `add_chunk` and return the corpus."""
        spool = Spool(chunks)
        if not self._word_ids:
            raise InputError(self._file_names[0] if len(self._file_names) == 1 else "the corpus", None, "has no words")
        return Corpus(list(self._word_ids), spool, np.diff(self._file_ends, prepend=0), self._file_with_long_sentence)

    def _get_file_name(self, token_index: int, file_ends: np.ndarray) -> str:
        """Return the name of the file that contains a token of the current chunk."""
        return self._file_names[len(self._file_ends) + int(np.searchsorted(file_ends, token_index, "right"))]

    def _check_word_lengths(self, chunk: TokenizedChunk) -> None:
        longest = max(chunk.words, key=len, default="")
        if len(longest) > MAX_WORD_LENGTH:
            token_index = int(np.argmax(chunk.tokens == chunk.words.index(longest)))
            cause = f"has a word of over {MAX_WORD_LENGTH:,} characters, {quote_excerpt(longest)}; is it text?"
            raise InputError(self._get_file_name(token_index, chunk.file_ends), None, cause)
