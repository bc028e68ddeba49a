"""Graph traversal from a sense to the senses that might replace it, along a fixed set of paths."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, sort_unique
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.substitutes.embeddings import Embeddings
from wordsense.lesk.substitutes.votes import Edges, VoteGraph
from wordsense.text.language import Language
from wordsense.text.pos import PARTS_OF_SPEECH


class GraphPath(NamedTuple):
    """A sequence of edge types to follow from a sense.

    An edge type is a WordNet pointer symbol (synset to synset) or one of:

    - `synset`: sense to its synset; `members`: synset to its senses; `siblings`: sense to its lemma's other senses
    - `adverb`: adjective synset to the adverbs derived from it
    - `definition`: synset to the words of its definition; `genus`: to the first of those
    - `neighbors`: synset to the frequent words with the nearest vectors
    - `substitute`, `target`: the forward and backward edges of the `VoteGraph`
    """

    edge_types: str
    weight: float  # used only to choose the shortlist; the ranker learns its own weights
    is_direct: bool = False  # whether the inventory itself states that the two ends are close


# The order is that of the ranker's input features, so a change needs a refit.
PATHS = {
    "synonym": GraphPath("synset members", 1, is_direct=True),
    "hypernym": GraphPath("synset @ members", 0.6, is_direct=True),
    "hyponym": GraphPath("synset ~ members", 0.3, is_direct=True),
    "similar": GraphPath("synset & members", 0.6, is_direct=True),
    "see also": GraphPath("synset ^ members", 0.5, is_direct=True),
    "verb group": GraphPath("synset $ members", 0.4, is_direct=True),
    "hypernym of hypernym": GraphPath("synset @ @ members", 0.2),
    "co-hyponym": GraphPath("synset @ ~ members", 0.2),
    "similar of similar": GraphPath("synset & & members", 0.3),
    "see also of similar": GraphPath("synset & ^ members", 0.2),
    "shared derivation": GraphPath("synset + + members", 0.2),
    "adverb of similar adjective": GraphPath("synset \\ & adverb members", 0.4, is_direct=True),
    "adverb of same adjective": GraphPath("synset \\ adverb members", 0.4, is_direct=True),
    "antonym": GraphPath("synset ! members", 0),
    "similar of antonym": GraphPath("synset ! & members", 0),
    "antonym of similar": GraphPath("synset & ! members", 0),
    "synonym of synonym": GraphPath("synset members siblings synset members", 0.3),
    "synonym of sibling": GraphPath("siblings synset members", 0.4),
    "hypernym of sibling": GraphPath("siblings synset @ members", 0.2),
    "genus term": GraphPath("synset genus", 0.5, is_direct=True),
    "definition word": GraphPath("synset definition", 0.3),
    "vector neighbor": GraphPath("synset neighbors", 0.3),
    "substitute": GraphPath("substitute", 2),
    "target": GraphPath("target", 1),
    "substitute of target": GraphPath("target substitute", 1),
    "substitute of substitute": GraphPath("substitute substitute", 0.7),
    "substitute of synonym": GraphPath("synset members substitute", 0.8),
    "substitute of hypernym": GraphPath("synset @ members substitute", 0.4),
    "substitute of similar": GraphPath("synset & members substitute", 0.4),
    "substitute of sibling": GraphPath("siblings substitute", 1),
    "target of sibling": GraphPath("siblings target", 0.5),
    "substitute of target of sibling": GraphPath("siblings target substitute", 0.5),
}
_POINTER_SYMBOLS = "@ ~ & ^ $ + \\ !".split()
_MIN_WEIGHT = 0.002  # a traversal is pruned below this weight
_NEIGHBOR_COUNT = 24


class Frontier(NamedTuple):
    """The nodes (senses or synsets) that a batch of traversals has reached, in parallel arrays."""

    start_indices: np.ndarray  # the index of each node's start sense in the batch
    nodes: np.ndarray
    weights: np.ndarray

    def follow_edges(self, edges: Edges, rows: np.ndarray | None = None) -> Frontier:
        """Advance by one edge. `rows` gives each node's row in `edges`, if that is not the node's id."""
        edge_ids = edges.neighbors.get_positions(self.nodes if rows is None else rows)
        weights = self.weights[edge_ids.row_indices] * edges.weights[edge_ids.values]
        kept = np.flatnonzero(weights > _MIN_WEIGHT)
        nodes = edges.neighbors.values[edge_ids.values[kept]]
        return Frontier(self.start_indices[edge_ids.row_indices[kept]], nodes, weights[kept])

    def select_nodes(self, mask: np.ndarray) -> Frontier:
        return Frontier(self.start_indices[mask], self.nodes[mask], self.weights[mask])


class SenseGraph:
    def __init__(self, inventory: Inventory, language: Language) -> None:
        self.inventory = inventory
        self.sense_pos = inventory.synset_pos[inventory.sense_synset]
        smoothed_counts = inventory.sense_count + 2 / (1 + inventory.sense_rank)
        entries = inventory.sense_lemma.astype(np.int64) * len(PARTS_OF_SPEECH) + self.sense_pos
        # P(sense | lemma, part of speech)
        self.sense_prior = (smoothed_counts / np.bincount(entries, smoothed_counts)[entries]).astype(np.float32)
        self._frequent_senses: dict[int, tuple[np.ndarray, np.ndarray]] = {}  # pos -> (senses, lemma vectors)

        self._edges = {symbol: _weight_by_degree(inventory.find_related(symbol)) for symbol in _POINTER_SYMBOLS}
        pertainyms, weights = self._edges["\\"]
        self._edges["adverb"] = Edges.from_pairs(pertainyms.values, pertainyms.row_indices, weights, len(inventory))
        senses = np.arange(len(self.sense_pos))
        self._edges["members"] = Edges.from_pairs(inventory.sense_synset, senses, self.sense_prior, len(inventory))
        self.embeddings = Embeddings(inventory, language, self._edges["members"].neighbors)

    def get_lemma_senses(self, senses: np.ndarray) -> Ragged:
        """Return, for each sense, all senses of its lemma in its part of speech."""
        return self.inventory.find_senses(self.inventory.sense_lemma[senses], self.sense_pos[senses])

    def traverse_paths(self, senses: np.ndarray, votes: VoteGraph) -> Iterator[Frontier]:
        """Yield, for each of `PATHS`, the senses of other lemmas in the same part of speech that it reaches."""
        edges = self._edges | {"substitute": votes.forward_edges, "target": votes.backward_edges}
        lemmas = self.inventory.sense_lemma
        frontier = Frontier(np.arange(len(senses)), senses, np.ones(len(senses), np.float32))
        frontiers: dict[tuple[str, ...], Frontier] = {(): frontier}  # by path prefix, since paths share prefixes
        for path in PATHS.values():
            prefix: tuple[str, ...] = ()
            for edge_type in path.edge_types.split():
                frontier, prefix = frontiers[prefix], (*prefix, edge_type)
                if prefix in frontiers:
                    continue
                if edge_type in edges:
                    frontier = frontier.follow_edges(edges[edge_type])
                else:
                    frontier = self._follow_computed_edges(frontier, edge_type)
                if edge_type in ("members", "substitute", "target"):  # no path revisits its start lemma
                    frontier = frontier.select_nodes(lemmas[frontier.nodes] != lemmas[senses][frontier.start_indices])
                frontiers[prefix] = frontier
            frontier = frontiers[prefix]
            starts, ends = senses[frontier.start_indices], frontier.nodes
            is_same_pos = self.sense_pos[ends] == self.sense_pos[starts]
            yield frontier.select_nodes(is_same_pos & (lemmas[ends] != lemmas[starts]))

    def _follow_computed_edges(self, frontier: Frontier, edge_type: str) -> Frontier:
        """Follow edges that are built only for the nodes of `frontier`."""
        if edge_type == "synset":
            return frontier._replace(nodes=self.inventory.sense_synset[frontier.nodes])
        build_edges = {
            "siblings": self._build_sibling_edges,
            "genus": self._build_genus_edges,
            "definition": self._build_definition_edges,
            "neighbors": self._build_neighbor_edges,
        }[edge_type]
        nodes = sort_unique(frontier.nodes)
        return frontier.follow_edges(build_edges(nodes), nodes.searchsorted(frontier.nodes))

    def _build_sibling_edges(self, senses: np.ndarray) -> Edges:
        lemma_senses = self.get_lemma_senses(senses)
        siblings = lemma_senses.filter_values(lemma_senses.values != senses[lemma_senses.row_indices])
        return Edges(siblings, self.sense_prior[siblings.values])

    def _build_definition_edges(self, synsets: np.ndarray) -> Edges:
        """Link to the first sense of each definition word that can have the synset's part of speech."""
        inventory, definitions = self.inventory, self.embeddings.tokenize_definitions(synsets)
        pos = inventory.synset_pos[synsets][definitions.sentences.row_indices]
        senses = inventory.find_senses(
            inventory.headwords.lemmas[definitions.get_ids_in(inventory.headwords.words), pos], pos
        )
        return _weight_by_degree(
            definitions.sentences.with_values(senses.get_first_values()).filter_values(senses.lengths > 0)
        )

    def _build_genus_edges(self, synsets: np.ndarray) -> Edges:
        senses = self._build_definition_edges(synsets).neighbors
        return _weight_by_degree(
            senses.filter_values(np.arange(len(senses.values)) == senses.offsets[senses.row_indices])
        )

    def _build_neighbor_edges(self, synsets: np.ndarray) -> Edges:
        vectors, synset_pos = self.embeddings.fill_synset_table(synsets)[synsets], self.inventory.synset_pos[synsets]
        neighbors = np.zeros((len(synsets), _NEIGHBOR_COUNT), int)
        cosines = np.zeros((len(synsets), _NEIGHBOR_COUNT), np.float32)
        for pos in sort_unique(synset_pos).tolist():
            rows = np.flatnonzero(synset_pos == pos)
            senses, lemma_vectors = self._get_frequent_senses(pos)
            if count := min(_NEIGHBOR_COUNT, len(senses)):
                similarities = vectors[rows] @ lemma_vectors.T
                columns = np.argpartition(similarities, -count, axis=1)[:, -count:]
                neighbors[rows, :count] = senses[columns]
                cosines[rows, :count] = np.take_along_axis(similarities, columns, 1)
        offsets = np.arange(len(synsets) + 1) * _NEIGHBOR_COUNT
        return Edges(Ragged(neighbors.ravel(), offsets), cosines.ravel() ** 3)

    def _get_frequent_senses(self, pos: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the first senses that have a corpus count, and their lemmas' vectors."""
        if pos not in self._frequent_senses:
            inventory = self.inventory
            senses = np.flatnonzero((inventory.sense_rank == 0) & (inventory.sense_count > 0) & (self.sense_pos == pos))
            self._frequent_senses[pos] = senses, self.embeddings.embed_lemmas(inventory.sense_lemma[senses])
        return self._frequent_senses[pos]


def _weight_by_degree(neighbors: Ragged) -> Edges:
    """Weight each edge by 1 / sqrt(its source's out-degree)."""
    return Edges(neighbors, (1 / np.sqrt(neighbors.lengths[neighbors.row_indices])).astype(np.float32))
