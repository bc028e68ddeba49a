"""The MLP's parameters in torch, its distillation loss and its optimizer step."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.encoder.train import LOGIT_SCALE
from training.mlp.distillation import LabeledShard
from training.spans import UNLABELED
from wordsense.lesk.features.mlp import layers
from wordsense.lesk.features.mlp.context import SCOPES, TOKEN_FEATURE_COUNT, WINDOW_RADIUS, WINDOW_SIZE, ContextFeatures
from wordsense.text.pos import TAG_COUNT

HIDDEN_UNITS = 640
LEARNING_RATE, EMBEDDING_LEARNING_RATE, WEIGHT_DECAY = 2e-3, 4e-3, 0.05
# Relative to the cross-entropy over a target's candidates.
VECTOR_LOSS_WEIGHT, TAG_LOSS_WEIGHT, PHRASE_LOSS_WEIGHT, MODERNITY_LOSS_WEIGHT = 2.0, 0.5, 0.5, 0.1
FORM_DROPOUT = 0.08  # the probability that a token's form embedding is omitted
SENSE_EMBEDDING_NORM = 3  # initially; an update rotates a longer vector less
# The window positions that each slot initially pools: the target, its four neighbors, and the rest of each side.
SLOT_POSITIONS = [
    [WINDOW_RADIUS, WINDOW_RADIUS + 1],
    *([WINDOW_RADIUS + offset] for offset in (-2, -1, 2, 3)),
    list(range(WINDOW_RADIUS - 2)),
    list(range(WINDOW_RADIUS + 4, WINDOW_SIZE)),
]


class Student:
    def __init__(
        self, word_vectors: np.ndarray, form_count: int, synset_vectors: np.ndarray, sense_rows: np.ndarray
    ) -> None:
        """`sense_rows` has each sense's row in `synset_vectors`, or -1. `word_vectors` stay frozen."""
        width, output_count = word_vectors.shape[1], synset_vectors.shape[1] + TAG_COUNT + 2
        pooling = torch.zeros(len(SLOT_POSITIONS), WINDOW_SIZE)
        for slot, positions in enumerate(SLOT_POSITIONS):
            pooling[slot, positions] = len(positions) ** -0.5
        # The keys are the array names in data/extended.npz.
        self.parameters = {
            "form_vectors": torch.zeros(form_count + 1, width),
            "traits": 0.03 * torch.randn(TOKEN_FEATURE_COUNT, width),
            "pooling": pooling,
            "target": 0.1 * torch.randn(width, HIDDEN_UNITS + output_count),
            "topics": 0.1 * torch.randn(len(SCOPES) * width, HIDDEN_UNITS + output_count),
            "bias": torch.zeros(1, HIDDEN_UNITS + output_count),
            "slots": 0.1 * torch.randn(len(SLOT_POSITIONS) * width, HIDDEN_UNITS),
            "output": 0.03 * torch.randn(HIDDEN_UNITS, output_count),
        }
        self._word_vectors, self.sense_rows = torch.from_numpy(word_vectors), sense_rows
        initial_embeddings = SENSE_EMBEDDING_NORM * torch.from_numpy(synset_vectors)
        self.sense_embeddings = nn.Embedding.from_pretrained(initial_embeddings, freeze=False, sparse=True)
        trainable = [parameter.requires_grad_() for parameter in self.parameters.values()]
        self._optimizers = [
            torch.optim.AdamW(trainable, weight_decay=WEIGHT_DECAY, fused=True),
            torch.optim.SparseAdam(self.sense_embeddings.parameters(), eps=1e-6),
        ]

    def compute_outputs(self, features: ContextFeatures) -> Tensor:
        def gather_rows(table: Tensor, ids: Tensor) -> Tensor:
            return functional.embedding(ids % len(table), table)

        weights = self.parameters | {"word_vectors": self._word_vectors}
        tensors = ContextFeatures._make(map(torch.from_numpy, features))
        with torch.autocast("cpu", torch.bfloat16):
            return layers.forward(weights, tensors, gather_rows, torch.matmul).float()

    def compute_logits(self, vectors: Tensor, senses: np.ndarray, vector_rows: np.ndarray) -> Tensor:
        """Return a logit for each pair of one of `senses` and a row of `vectors`."""
        rows, row_indices = np.unique(np.maximum(self.sense_rows[senses], 0), return_inverse=True)
        table = functional.normalize(self.sense_embeddings(torch.from_numpy(rows).long()), dim=1)
        target_vectors = functional.embedding(torch.from_numpy(vector_rows), vectors)
        return LOGIT_SCALE * (target_vectors * functional.embedding(torch.from_numpy(row_indices), table)).sum(1)

    def run_step(
        self,
        shard: LabeledShard,
        features: ContextFeatures,
        targets: np.ndarray,
        learning_rate_scale: float,
        rng: np.random.Generator,
    ) -> float:
        """Update the parameters on `targets` of `shard`, and return their mean sense loss."""
        features = features.select(targets)
        forms = np.where(rng.random(len(features.forms)) < FORM_DROPOUT, -1, features.forms)
        outputs = self.compute_outputs(features._replace(forms=forms))
        vectors = functional.normalize(outputs[:, layers.VECTOR], dim=1)
        teacher_vectors = functional.normalize(torch.from_numpy(shard.vectors[targets]).float(), dim=1)
        sense_loss, vector_loss = self._compute_sense_loss(shard, targets, vectors), -(vectors * teacher_vectors).sum()
        loss = sense_loss + VECTOR_LOSS_WEIGHT * vector_loss + _compute_span_loss(shard, targets, outputs)
        (loss / len(targets)).backward()
        for optimizer, peak_rate in zip(self._optimizers, (LEARNING_RATE, EMBEDDING_LEARNING_RATE), strict=True):
            optimizer.param_groups[0]["lr"] = learning_rate_scale * peak_rate
            optimizer.step()
            optimizer.zero_grad()
        return sense_loss.item() / len(targets)

    def _compute_sense_loss(self, shard: LabeledShard, targets: np.ndarray, vectors: Tensor) -> Tensor:
        """Return the cross-entropy with the teacher's probabilities."""
        senses = shard.batch.senses
        candidates = senses.get_positions(targets)
        logits = self.compute_logits(vectors, senses.values[candidates.values], candidates.row_indices)
        totals = torch.zeros(len(targets)).index_add(0, torch.from_numpy(candidates.row_indices), logits.exp())
        return totals.log().sum() - (logits * torch.from_numpy(shard.probabilities[candidates.values])).sum()


def _compute_span_loss(shard: LabeledShard, targets: np.ndarray, outputs: Tensor) -> Tensor:
    teacher_logits = torch.from_numpy(shard.span_logits[targets])
    modernity_labels = torch.from_numpy(shard.modernity_labels[targets])
    is_multiword = torch.from_numpy(shard.batch.stop[targets] - shard.batch.start[targets] > 1)

    def compute_binary_loss(column: int, labels: Tensor, mask: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(outputs[mask, column], labels[mask], reduction="sum")

    tag_probabilities = teacher_logits[~is_multiword, :-1].softmax(1)
    tag_loss = functional.cross_entropy(outputs[~is_multiword, layers.TAGS], tag_probabilities, reduction="sum")
    phrase_loss = compute_binary_loss(layers.PHRASE, teacher_logits[:, -1].sigmoid(), is_multiword)
    modernity_loss = compute_binary_loss(layers.MODERNITY, modernity_labels.float(), modernity_labels != UNLABELED)
    return TAG_LOSS_WEIGHT * tag_loss + PHRASE_LOSS_WEIGHT * phrase_loss + MODERNITY_LOSS_WEIGHT * modernity_loss
