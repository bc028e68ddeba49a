"""Split text into the windows of word pieces that the encoder reads."""

from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, intern_items
from wordsense.lesk.batch import Batch
from wordsense.text.spelling import straighten_quotes
from wordsense.text.tokens import AnalyzedText

MAX_WINDOW_LENGTH = 126  # word pieces, besides the two special ones that open and close a window
_MAX_TOKEN_PIECES = 16
_TREEBANK_PUNCTUATION = {"``": '"', "''": '"', "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]"}


class Windows(NamedTuple):
    pieces: Ragged  # for each window
    origins: np.ndarray  # for each window: the index of its first piece among the whole text's
    window: np.ndarray  # for each target: its window
    start: np.ndarray  # and the range of its pieces in that window
    stop: np.ndarray


class WordPieceTokenizer:
    def __init__(self, tokenizer_json: str) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a user's `[SEP]` is text
        unknown_id = self._tokenizer.token_to_id("[UNK]")
        assert unknown_id is not None
        self.unknown_id = unknown_id
        self.boundary_ids = tuple(self._tokenizer.encode("").ids)  # the pieces that open and close a window

    def encode(self, text: AnalyzedText) -> Ragged:
        """Return the word pieces of each token of `text`."""
        words, word_ids = intern_items([token.lexeme.text for token in text.tokens])
        words = [straighten_quotes(_TREEBANK_PUNCTUATION.get(word.lower(), word)) for word in words]
        words = [word.encode(errors="replace").decode() for word in words]
        encodings = self._tokenizer.encode_batch(words, add_special_tokens=False)
        return Ragged.from_lists([each.ids[:_MAX_TOKEN_PIECES] or [self.unknown_id] for each in encodings]).take(
            word_ids
        )


def make_windows(batch: Batch, pieces: Ragged) -> Windows:
    """Neighboring sentences of a context share a window. A longer sentence gets one around each target."""
    first, last = _group_sentences(pieces.offsets[batch.text.sentence_offsets], batch.sentence_contexts)
    first, last = first[batch.sentence], last[batch.sentence]
    start, stop = pieces.offsets[batch.start], pieces.offsets[batch.stop]
    stride = MAX_WINDOW_LENGTH // 2  # nearby targets share a window, and none is near its edge
    centered = first + (start - first) // stride * stride - stride // 2
    origin = np.clip(centered, first, np.maximum(first, last - MAX_WINDOW_LENGTH))
    origins, first_target, window = np.unique(origin, return_index=True, return_inverse=True)
    window_pieces = pieces.take_ranges(origins, np.minimum(origins + MAX_WINDOW_LENGTH, last[first_target]))
    return Windows(window_pieces, origins, window, start - origin, np.minimum(stop - origin, MAX_WINDOW_LENGTH))


def _group_sentences(offsets: np.ndarray, contexts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each sentence, the first piece of its group and the piece after the last."""
    firsts: list[int] = []
    previous = None
    for start, stop, context in zip(offsets[:-1].tolist(), offsets[1:].tolist(), contexts.tolist(), strict=True):
        firsts.append(firsts[-1] if context == previous and stop - firsts[-1] <= MAX_WINDOW_LENGTH else start)
        previous = context
    first = np.array(firsts, int)
    return first, offsets[np.searchsorted(first, first, side="right")]
