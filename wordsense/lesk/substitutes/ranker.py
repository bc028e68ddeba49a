"""Score substitutes by their expected proportion of annotators' votes: Σ over senses of P(sense) × P(word | sense)."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, find_run_starts
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.substitutes.candidates import build_shortlists
from wordsense.lesk.substitutes.sense_graph import SenseGraph
from wordsense.lesk.substitutes.votes import VoteGraph
from wordsense.storage.archive import Archive
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.text.language import Language

WEIGHTS_PATH = DATA_DIRECTORY / "substitutes.npz"
MIN_SENSE_PROBABILITY = 0.03  # a less probable target sense contributes no candidates
# Two terms added to the log of a score, chosen on SemEval-2007's trial set.
_DIRECT_PATH_BONUS = 0.7  # offsets the network's reliance on CoInCo's votes, which transfer poorly to other text
_TOPIC_WEIGHT = 0.2  # per standard deviation of a candidate's similarity to the sentence


class RankerMLP(NamedTuple):
    """One hidden layer, from a candidate's features to its log-odds against all words outside the shortlist."""

    hidden: np.ndarray  # [feature, unit]
    bias: np.ndarray
    output: np.ndarray

    def compute_probabilities(self, candidates: Ragged, features: np.ndarray) -> np.ndarray:
        odds = np.exp(np.maximum(features @ self.hidden + self.bias, 0) @ self.output, dtype=float)
        return odds / (1 + candidates.with_values(odds).sum_rows())[candidates.row_indices]


@dataclass(frozen=True)
class Ranker:
    graph: SenseGraph
    votes: VoteGraph
    network: RankerMLP

    @classmethod
    def load(cls, inventory: Inventory, language: Language) -> Ranker:
        arrays = Archive(WEIGHTS_PATH)
        votes = VoteGraph(arrays["targets"], arrays["substitutes"], arrays["weights"], arrays.header["senses"])
        network = RankerMLP(*(arrays[name] for name in RankerMLP._fields))
        return cls(SenseGraph(inventory, language), votes.map_senses(inventory.sense_origin), network)

    def score_candidates(
        self, senses: np.ndarray, probabilities: np.ndarray, context: str
    ) -> tuple[Ragged, np.ndarray]:
        """Return the candidate senses for each of one target's `senses`, and a score for each candidate."""
        candidates, features, is_direct = build_shortlists(senses, self.graph, self.votes)
        scores = probabilities[candidates.row_indices] * self.network.compute_probabilities(candidates, features)
        topic_scores = self._compute_topic_scores(self.graph.inventory.sense_lemma[candidates.values], context)
        adjusted = scores * np.exp(_DIRECT_PATH_BONUS * is_direct + _TOPIC_WEIGHT * topic_scores)
        return candidates, adjusted / adjusted.sum() * scores.sum()

    def _compute_topic_scores(self, lemmas: np.ndarray, context: str) -> np.ndarray:
        """Return z-scores of each lemma's similarity to `context`; 0 where either has no vector."""
        similarities = self.graph.embeddings.embed_lemmas(lemmas) @ self.graph.embeddings.embed_text(context)
        nonzero = similarities[similarities != 0]
        if len(nonzero) < 2:
            return np.zeros(len(lemmas))
        return np.where(similarities != 0, (similarities - nonzero.mean()) / (nonzero.std() + 1e-3), 0)


def merge_by_lemma(senses: np.ndarray, scores: np.ndarray, sense_lemma: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each lemma's top-scoring sense and the sum of its scores, in descending order of that sum."""
    order = np.lexsort((-scores, sense_lemma[senses]))
    starts = find_run_starts(sense_lemma[senses[order]])
    totals = Ragged(scores[order], np.append(starts, len(order))).sum_rows()
    ranking = np.argsort(-totals, kind="stable")
    return senses[order[starts[ranking]]], totals[ranking]
