"""Run the encoder with onnxruntime: a vector for each target, in the space of the sense vectors."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from wordsense.arrays.ragged import Ragged
from wordsense.arrays.vectors import normalize_rows
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.embedding import Ablation, Embeddings
from wordsense.lesk.features.encoder.spec import EncoderSpec
from wordsense.lesk.features.encoder.weights import WORD_EMBEDDINGS, load_merged_weights
from wordsense.lesk.features.encoder.windows import WordPieceTokenizer, make_windows
from wordsense.parallel import open_thread_executor
from wordsense.progress import track
from wordsense.storage.archive import Archive
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code
from wordsense.text.pos import AUXILIARY, OTHER, PARTICLE
from wordsense.text.tokens import Token

_PIECES_PER_RUN = 1024
_LOG_ERRORS_ONLY = 3


class Encoder:
    """The neural methods' `Embedder`."""

    def __init__(self, spec: EncoderSpec, base_directory: Path | None) -> None:
        self.name, trained = spec.name, Archive(DATA_DIRECTORY / spec.trained)
        weights, layer_tensors = load_merged_weights(spec, trained, base_directory), trained.header["supplied"]
        self.fingerprint = compute_fingerprint(
            weights.header["fingerprint"], fingerprint_code("lesk.features.encoder.runtime")
        )
        self.synsets, self.synset_vectors = weights["synsets"], weights["senses"]
        self._head_weights, self._head_bias = weights["readings"], weights["reading_bias"]
        self._tokenizer = WordPieceTokenizer(weights["tokenizer"].tobytes().decode())
        self._piece_vectors, self._projection = weights[WORD_EMBEDDINGS], weights["projection"].astype(np.float32)
        onnxruntime.disable_telemetry_events()  # the Windows backend ignores ORT_DISABLE_TELEMETRY
        options = onnxruntime.SessionOptions()
        # We run our own threads, which end with each call. A forked child would wait forever for onnxruntime's.
        options.intra_op_num_threads, options.log_severity_level = 1, _LOG_ERRORS_ONLY
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # its fusions are slower
        # The graph holds no weights of its own; they stay in the memory-mapped cache.
        self._tensors = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in layer_tensors]
        options.add_external_initializers(layer_tensors, self._tensors)
        self._session = onnxruntime.InferenceSession(weights["graph"].tobytes(), options, ["CPUExecutionProvider"])

    def embed(self, batch: Batch) -> Embeddings:
        """A target's vector is the mean of its pieces' states.

        A window runs only with others of its own length, so neither padding nor the rest of the batch affects it.
        """
        windows = make_windows(batch, self._tokenizer.encode(batch.text))
        groups = list(_group_by_length(windows.pieces.lengths))
        states = np.empty((len(windows.pieces.values), self._piece_vectors.shape[1]), np.float32)

        def encode_group(group: np.ndarray) -> None:
            positions = windows.pieces.get_positions(group).values.reshape(len(group), -1)
            states[positions] = self._encode(windows.pieces.values[positions])

        with open_thread_executor() as executor:
            list(track(executor.map(encode_group, groups), "Encoding", len(groups)))
        own = Ragged.from_ranges(windows.pieces.offsets[windows.window] + windows.start, windows.stop - windows.start)
        vectors = normalize_rows(own.sum_vectors(states))
        logits = vectors @ self._head_weights + self._head_bias  # one for each tag, then one for a phrase
        return Embeddings(normalize_rows(vectors @ self._projection), logits[:, :-1], logits[:, -1])

    def prepare_ablation(self, batch: Batch) -> Ablation:
        """A word is removed by replacing its pieces with `[UNK]`. The targets of one window share those passes."""
        pieces = self._tokenizer.encode(batch.text)
        windows, piece_tokens, tokens = make_windows(batch, pieces), pieces.row_indices, batch.text.tokens
        piece_lemmas = np.array([_get_content_lemma(tokens[token]) for token in piece_tokens.tolist()], object)

        @lru_cache(maxsize=1)
        def encode_variants(window: int) -> dict[str, np.ndarray]:
            original = windows.pieces[window]
            lemmas = piece_lemmas[windows.origins[window] :][: len(original)]
            variants = {
                lemma: np.where(lemmas == lemma, self._tokenizer.unknown_id, original)[None]
                for lemma in sorted(set(lemmas) - {""})
            }
            with open_thread_executor() as executor:
                return dict(zip(variants, executor.map(self._encode, variants.values()), strict=True))

        def ablate_words(target: int) -> dict[str, np.ndarray]:
            own_lemmas = {token.lemma for token in tokens[batch.start[target] : batch.stop[target]]}
            own_pieces = slice(windows.start[target], windows.stop[target])
            return {
                lemma: normalize_rows(states[0, own_pieces].sum(axis=0) @ self._projection)
                for lemma, states in encode_variants(int(windows.window[target])).items()
                if lemma not in own_lemmas
            }

        return ablate_words

    def _encode(self, pieces: np.ndarray) -> np.ndarray:
        """Return [window, piece, dimension] states for [window, piece] ids."""
        padded = np.pad(pieces, ((0, 0), (1, 1)), constant_values=self._tokenizer.boundary_ids)
        return np.asarray(self._session.run(None, {"embedded": self._piece_vectors[padded]})[0])[:, 1:-1]


def _get_content_lemma(token: Token) -> str:
    """Return "" for a function word."""
    return "" if token.tag in (AUXILIARY, OTHER, PARTICLE) else token.lemma


def _group_by_length(lengths: np.ndarray) -> Iterator[np.ndarray]:
    for length in set(lengths.tolist()):
        windows, count = np.flatnonzero(lengths == length), _PIECES_PER_RUN // length
        yield from (windows[start : start + count] for start in range(0, len(windows), count))
