"""The sense encoder, which computes a vector for each synset."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from training.encoder.device import to_device
from wordsense.arrays.ragged import Ragged
from wordsense.inventory.inventory import Inventory

SENSE_DIMENSIONS = 384
_HIDDEN_UNITS, _LEXFILE_COUNT, _RELATIVE_DROPOUT = 768, 45, 0.3
_PARENT_RELATIONS = ("@", "@i", "&")  # hypernym, instance hypernym, similar to
# Those, and derivation, verb group, pertainym, topic domain, attribute, also see, participle.
_CLOSE_RELATIONS = (*_PARENT_RELATIONS, "+", "$", "\\", ";c", "=", "^", "<")


def _make_mean_matrix(neighbors: Ragged) -> sparse.csr_array:
    """Return the row-normalized adjacency matrix."""
    weights = 1 / neighbors.lengths[neighbors.row_indices].astype(np.float32)
    return sparse.csr_array((weights, neighbors.values, neighbors.offsets), shape=(len(neighbors), len(neighbors)))


class SenseEncoder(nn.Module):
    """A synset's vector is the sum of frozen gloss vectors, an MLP over those, and learned embeddings.

    The embeddings are summed over the synset and its close relatives, so that the updates for a tagged sense also
    move the untagged senses near it.
    """

    def __init__(self, gloss_vectors: np.ndarray, inventory: Inventory) -> None:
        super().__init__()
        centered, synset_count = gloss_vectors - gloss_vectors.mean(axis=0), len(gloss_vectors)
        neighbors = _make_mean_matrix(inventory.find_related())
        parents = _make_mean_matrix(inventory.find_related(*_PARENT_RELATIONS))
        close = _make_mean_matrix(inventory.find_related(*_CLOSE_RELATIONS))
        one_hop = neighbors @ centered
        views = [centered, one_hop, neighbors @ one_hop, parents @ (centered + parents @ centered)]
        self.views = functional.normalize(to_device(np.stack(views, axis=1)), dim=2)
        self.lexfiles = to_device(inventory.synset_category.astype(int))
        self.relative_weights = (
            0.5 * sparse.eye_array(synset_count) + close + 0.7 * (close @ parents) + 0.5 * (parents @ parents @ parents)
        ).tocsr()
        self.synset_embeddings = nn.Embedding.from_pretrained(
            torch.zeros(synset_count, SENSE_DIMENSIONS), freeze=False, sparse=True
        )
        self.lexfile_embeddings = nn.Embedding.from_pretrained(torch.zeros(_LEXFILE_COUNT, _HIDDEN_UNITS), freeze=False)
        self.hidden_layer = nn.Linear(len(views) * SENSE_DIMENSIONS, _HIDDEN_UNITS)
        self.output_layer = nn.Linear(_HIDDEN_UNITS, SENSE_DIMENSIONS)
        nn.init.zeros_(self.output_layer.weight)
        nn.init.zeros_(self.output_layer.bias)

    def forward(self, synsets: np.ndarray) -> Tensor:
        relative_weights, rows = self.relative_weights[synsets], to_device(synsets).long()
        views = self.views[rows]
        relatives, relative_indices = np.unique(relative_weights.indices, return_inverse=True)
        weights = functional.dropout(to_device(relative_weights.data).float(), _RELATIVE_DROPOUT, self.training)
        learned = functional.embedding_bag(
            to_device(relative_indices),
            self.synset_embeddings(to_device(relatives).long()),
            to_device(relative_weights.indptr[:-1]).long(),
            mode="sum",
            per_sample_weights=weights,
        )
        hidden = self.hidden_layer(views.flatten(1) * SENSE_DIMENSIONS**0.5) + self.lexfile_embeddings(
            self.lexfiles[rows]
        )
        frozen = views[:, 0] + 0.6 * views[:, 1] + 0.6 * views[:, 2]
        return functional.normalize(frozen + self.output_layer(functional.gelu(hidden)).float() / 4 + learned, dim=1)
