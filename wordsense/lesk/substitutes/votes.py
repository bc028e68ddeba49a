"""Weighted edges from a target sense to the senses that CoInCo's annotators substituted for it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged

_SMOOTHING = 1.0  # added to a sense's total weight, so that a single sentence is not decisive


class Edges(NamedTuple):
    """A weighted adjacency list over senses or synsets."""

    neighbors: Ragged
    weights: np.ndarray  # parallel to `neighbors.values`

    @classmethod
    def from_pairs(cls, sources: np.ndarray, destinations: np.ndarray, weights: np.ndarray, node_count: int) -> Edges:
        order = np.argsort(sources, kind="stable")
        neighbors = Ragged.from_row_indices(sources[order], destinations[order], node_count)
        return cls(neighbors, weights[order].astype(np.float32))


class VoteGraph:
    """An edge's weight is a sum of vote proportions, so a sense's outgoing weights sum to its count as a target."""

    def __init__(self, targets: np.ndarray, substitutes: np.ndarray, weights: np.ndarray, sense_count: int) -> None:
        self.targets, self.substitutes, self.weights, self.sense_count = targets, substitutes, weights, sense_count
        self.target_counts = np.bincount(targets, weights, sense_count)
        self.substitute_counts = np.bincount(substitutes, weights, sense_count)

    def map_senses(self, origins: np.ndarray) -> VoteGraph:
        """Return the graph for another inventory; `origins` has each of its senses' id in this graph, or -1."""
        new_ids = np.full(self.sense_count + 1, -1)
        new_ids[origins] = np.arange(len(origins))
        targets, substitutes = new_ids[self.targets], new_ids[self.substitutes]
        is_mapped = (targets >= 0) & (substitutes >= 0)
        return VoteGraph(targets[is_mapped], substitutes[is_mapped], self.weights[is_mapped], len(origins))

    @cached_property
    def forward_edges(self) -> Edges:
        """From target to substitute, weighted by the substitute's proportion of the target's votes."""
        proportions = self.weights / (self.target_counts[self.targets] + _SMOOTHING)
        return Edges.from_pairs(self.targets, self.substitutes, proportions, self.sense_count)

    @cached_property
    def backward_edges(self) -> Edges:
        """From substitute to target, weighted by the geometric mean of the edge's proportions at its two ends."""
        target_totals = self.target_counts[self.targets] + _SMOOTHING
        substitute_totals = self.substitute_counts[self.substitutes] + _SMOOTHING
        weights = self.weights / np.sqrt(target_totals * substitute_totals)
        return Edges.from_pairs(self.substitutes, self.targets, weights, self.sense_count)
