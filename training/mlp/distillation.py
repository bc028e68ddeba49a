"""Label the distillation text with the encoder's outputs."""

from typing import NamedTuple

import numpy as np
import torch

from training.checkpoints import CHECKPOINT_DIRECTORY, load_or_compute
from training.encoder.device import to_device
from training.encoder.packing import pack_windows
from training.encoder.train import LOGIT_SCALE, Trainer
from training.mlp.texts import MODERN, OLDER
from training.spans import UNLABELED, merge_hypotheses
from wordsense.arrays.ragged import compute_paired_dots
from wordsense.arrays.segments import softmax_segments
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.lesk.loader import load_baseline_pipeline
from wordsense.text.document import Document

MLP_CHECKPOINT_DIRECTORY = CHECKPOINT_DIRECTORY / "extended"


class LabeledShard(NamedTuple):
    """A part of the distillation text, with the teacher's outputs."""

    batch: Batch  # a target for each span, with the senses of all its hypotheses
    probabilities: np.ndarray  # for each candidate
    vectors: np.ndarray  # for each target, in the MLP's sense space
    span_logits: np.ndarray  # for each target: a logit for each tag, and one for a phrase
    modernity_labels: np.ndarray  # for each target: 1 in modern text, 0 in older text, or UNLABELED


def prepare_shard(documents: list[Document], inventory: Inventory) -> tuple[Batch, np.ndarray]:
    """Return a batch with a target for each span that has senses, and each target's modernity label."""
    prepared = load_baseline_pipeline(inventory).prepare(documents)
    batch = merge_hypotheses(prepared)
    batch = batch.select(np.flatnonzero(batch.senses.lengths))
    labels = [{MODERN: 1, OLDER: 0}.get(document.group, UNLABELED) for document, _ in prepared.sentence_locations]
    return batch, np.array(labels)[batch.sentence]


class Teacher:
    def __init__(self, trainer: Trainer, dimensions: int) -> None:
        self._trainer, self._inventory = trainer, trainer.inventory
        self.synset_vectors = load_or_compute(
            MLP_CHECKPOINT_DIRECTORY / "senses.npy", lambda: trainer.encode_synsets(np.arange(len(self._inventory)))
        )
        # The MLP's sense space is spanned by the top singular vectors of the synset vectors.
        self.projection = np.linalg.eigh(self.synset_vectors.T @ self.synset_vectors)[1][:, -dimensions:].copy()

    def label_shard(self, index: int, batch: Batch, modernity_labels: np.ndarray) -> LabeledShard:
        """`index` names the shard's checkpoint."""
        path = MLP_CHECKPOINT_DIRECTORY / f"labels-{index}.npy"
        states = to_device(load_or_compute(path, lambda: self._encode_batch(batch)).astype(np.float32))
        with torch.no_grad():
            vectors = self._trainer.project_to_sense_space(states).numpy(force=True)
            span_logits = self._trainer.span_head(LOGIT_SCALE * states).numpy(force=True)
        synsets = self._inventory.sense_synset[batch.senses.values]
        cosines = compute_paired_dots(vectors, batch.senses.row_indices, self.synset_vectors, synsets)
        probabilities = softmax_segments(LOGIT_SCALE * cosines, batch.senses.offsets).astype(np.float32)
        projected = (vectors @ self.projection).astype(np.float16)
        return LabeledShard(batch, probabilities, projected, span_logits, modernity_labels)

    @torch.no_grad()
    def _encode_batch(self, batch: Batch) -> np.ndarray:
        windows = self._trainer.make_windows(batch)
        states = np.empty((len(batch), self._trainer.encoder.width), np.float16)
        for rows in pack_windows(windows.pieces, np.random.default_rng(0)):
            targets, vectors = self._trainer.encode_targets(windows, rows)
            states[targets] = vectors.numpy(force=True)
        return states
