"""Fit the substitute ranker on CoInCo and write data/substitutes.npz."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.substitutes import Item, read_items
from wordsense.arrays.ragged import Ragged, intern_items, sort_unique
from wordsense.arrays.segments import softmax_segments
from wordsense.lesk import Lesk
from wordsense.lesk.substitutes.candidates import SHORTLIST_SIZE, build_shortlists, find_nearest_senses
from wordsense.lesk.substitutes.ranker import MIN_SENSE_PROBABILITY, WEIGHTS_PATH, RankerMLP
from wordsense.lesk.substitutes.sense_graph import SenseGraph
from wordsense.lesk.substitutes.votes import VoteGraph
from wordsense.storage.archive import write_archive
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.pos import POS_LETTERS
from wordsense.text.spelling import normalize_form

FOLD_COUNT = 5  # an example's features use only the other folds' votes, since a user's text has no votes of its own
COSINE_WEIGHT = 12  # of the substitutes' mean cosine with a sense, added to its log-probability to infer the sense
MIN_EDGE_WEIGHT = 0.01
BATCH_SIZE = 200
HIDDEN_UNITS, EPOCHS, LEARNING_RATE, WEIGHT_DECAY = 48, 8, 0.01, 0.05


class Examples(NamedTuple):
    """Target words in context, one to a row, with the substitutes that annotators gave."""

    senses: Ragged
    probabilities: np.ndarray  # parallel to `senses.values`, from the disambiguation method
    lemmas: Ragged  # the substitutes that are in the inventory
    proportions: np.ndarray  # parallel to `lemmas.values`, of the example's votes

    def select_rows(self, rows: np.ndarray) -> Examples:
        probabilities = self.probabilities[self.senses.get_positions(rows).values]
        proportions = self.proportions[self.lemmas.get_positions(rows).values]
        return Examples(self.senses.take(rows), probabilities, self.lemmas.take(rows), proportions)


class VoteEdges(NamedTuple):
    """Parallel arrays, with an element for each pair of an example's sense and one of its substitutes."""

    examples: np.ndarray
    targets: np.ndarray
    substitutes: np.ndarray
    weights: np.ndarray


class Batch(NamedTuple):
    """One training step. A match is a gold substitute on the shortlist of one of its example's senses."""

    features: torch.Tensor  # [candidate, feature]
    cells: torch.Tensor  # for each candidate: its index in the flattened [shortlist, SHORTLIST_SIZE] table
    exposures: torch.Tensor  # for each shortlist: its sense's total weighted probability over the examples
    proportions: torch.Tensor  # for each gold substitute that has a match
    match_substitutes: torch.Tensor  # for each match: its index in `proportions`
    match_cells: torch.Tensor
    match_probabilities: torch.Tensor  # for each match: the probability of its sense


def build_examples(items: list[Item], lesk: Lesk) -> Examples:
    """Disambiguate the items' targets, and drop those that are not in the inventory."""
    inventory, sense_batches, score_batches = lesk.inventory, [], []
    sentences, sentence_ids = intern_items([tuple(item.words) for item in items])
    documents = [Document("substitutes", [Sentence(list(words))]) for words in sentences]
    items = [items[i] for i in np.argsort(sentence_ids, kind="stable")]
    for item, sentence_id in zip(items, np.sort(sentence_ids), strict=True):
        documents[sentence_id].targets.append(Target(0, item.token_index, 1, item.lemma, POS_LETTERS.index(item.pos)))
    for prepared in lesk.pipeline.prepare_batches(documents):
        scores = lesk.pipeline.score(prepared)
        is_probable = scores.values > MIN_SENSE_PROBABILITY
        sense_batches.append(prepared.batch.senses.filter_values(is_probable))
        score_batches.append(scores.values[is_probable])
    senses = Ragged.concatenate(sense_batches)
    sense_scores = senses.with_values(np.concatenate(score_batches))
    probabilities = sense_scores.values / sense_scores.sum_rows()[senses.row_indices]

    lemmas = Ragged.from_lists(
        [inventory.headwords.words.get_ids(list(map(normalize_form, item.votes))).tolist() for item in items]
    )
    counts = lemmas.with_values(np.array([count for item in items for count in item.votes.values()]))
    proportions = counts.values / counts.sum_rows()[lemmas.row_indices]
    pos = np.array([POS_LETTERS.index(item.pos) for item in items])
    is_known = inventory.find_senses(lemmas.values, pos[lemmas.row_indices]).lengths > 0
    examples = Examples(senses, probabilities, lemmas.filter_values(is_known), proportions[is_known])
    return examples.select_rows(np.flatnonzero(senses.lengths))


def assign_votes(examples: Examples, graph: SenseGraph) -> VoteEdges:
    """Divide each example's votes among its senses, by their posterior probability given the substitutes."""
    pairs = examples.lemmas.get_positions(examples.senses.row_indices)
    targets, proportions = examples.senses.values[pairs.row_indices], examples.proportions[pairs.values]
    nearest = find_nearest_senses(examples.lemmas.values[pairs.values], targets, graph)
    mean_cosines = pairs.with_values(proportions * nearest.cosines).sum_rows()
    posteriors = softmax_segments(
        np.log(examples.probabilities) + COSINE_WEIGHT * mean_cosines, examples.senses.offsets
    )
    return VoteEdges(
        examples.senses.row_indices[pairs.row_indices],
        targets,
        nearest.senses,
        proportions * posteriors[pairs.row_indices],
    )


def build_vote_graph(edges: VoteEdges, sense_count: int) -> VoteGraph:
    """Sum the weights of parallel edges, and drop those under `MIN_EDGE_WEIGHT`."""
    keys, key_indices = np.unique(edges.targets.astype(np.int64) * sense_count + edges.substitutes, return_inverse=True)
    totals = np.bincount(key_indices, edges.weights)
    is_kept = totals > MIN_EDGE_WEIGHT
    targets, substitutes = np.divmod(keys[is_kept], sense_count)
    return VoteGraph(targets, substitutes, totals[is_kept], sense_count)


def build_batch(examples: Examples, example_weights: np.ndarray, graph: SenseGraph, votes: VoteGraph) -> Batch:
    senses = sort_unique(examples.senses.values)
    shortlist_ids = senses.searchsorted(examples.senses.values)
    candidates, features, _ = build_shortlists(senses, graph, votes)
    cells = (
        candidates.row_indices * SHORTLIST_SIZE + np.arange(len(features)) - candidates.offsets[candidates.row_indices]
    )
    lemma_table = np.full((len(senses), SHORTLIST_SIZE), -1)
    lemma_table.flat[cells] = graph.inventory.sense_lemma[candidates.values]

    pairs = examples.lemmas.get_positions(examples.senses.row_indices)
    is_match = lemma_table[shortlist_ids[pairs.row_indices]] == examples.lemmas.values[pairs.values, None]
    match_pairs, match_columns = np.nonzero(is_match)
    match_senses = pairs.row_indices[match_pairs]
    matched_substitutes, match_substitutes = np.unique(pairs.values[match_pairs], return_inverse=True)
    return Batch(
        features=_to_tensor(features),
        cells=_to_tensor(cells),
        exposures=_to_tensor(
            np.bincount(shortlist_ids, examples.probabilities * example_weights[examples.senses.row_indices])
        ),
        proportions=_to_tensor(
            (examples.proportions * example_weights[examples.lemmas.row_indices])[matched_substitutes]
        ),
        match_substitutes=_to_tensor(match_substitutes),
        match_cells=_to_tensor(shortlist_ids[match_senses] * SHORTLIST_SIZE + match_columns),
        match_probabilities=_to_tensor(examples.probabilities[match_senses]),
    )


def _to_tensor(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array)


def generate_batches(examples: Examples, edges: VoteEdges, graph: SenseGraph) -> Iterator[Batch]:
    """Weight each example by 1 / sqrt(its lemma's count), so that `say` and `be` do not dominate the fit."""
    example_count = len(examples.senses)
    folds = np.arange(example_count) * FOLD_COUNT // example_count  # contiguous, to keep documents together
    lemmas = graph.inventory.sense_lemma[examples.senses.get_first_values()]
    example_weights = 1 / np.sqrt(np.bincount(lemmas)[lemmas])
    for fold in range(FOLD_COUNT):
        other_edges = VoteEdges(*(column[folds[edges.examples] != fold] for column in edges))
        votes = build_vote_graph(other_edges, len(graph.sense_prior))
        rows = np.flatnonzero(folds == fold)
        rows = rows[np.argsort(lemmas[rows], kind="stable")]  # so that few shortlists are built twice
        for batch_rows in np.array_split(rows, len(rows) // BATCH_SIZE + 1):
            yield build_batch(examples.select_rows(batch_rows), example_weights[batch_rows], graph, votes)


def compute_loss(logits: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Return the Poisson loss between the vote proportions that the sense mixture predicts and the gold ones."""
    odds = torch.zeros(len(batch.exposures) * SHORTLIST_SIZE).index_put((batch.cells,), logits.exp())
    odds = odds.view(-1, SHORTLIST_SIZE)
    probabilities = odds / (1 + odds.sum(1, keepdim=True))
    terms = batch.match_probabilities * probabilities.ravel()[batch.match_cells]
    predicted = torch.zeros(len(batch.proportions)).index_add(0, batch.match_substitutes, terms)
    return (batch.exposures @ probabilities.sum(1) - batch.proportions @ predicted.log()) / BATCH_SIZE


def fit_ranker(batches: list[Batch]) -> RankerMLP:
    torch.manual_seed(0)
    sample = torch.cat([batch.features[::10] for batch in batches])
    mean, std = sample.mean(0), sample.std(0).clamp(min=0.1)
    hidden, output = torch.nn.Linear(len(mean), HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, 1, bias=False)
    optimizer = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, EPOCHS * len(batches), pct_start=0.1)

    def fold_parameters() -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """Return the parameters with the feature standardization folded into the hidden layer."""
        weights = (hidden.weight / std).T
        return weights, hidden.bias - mean @ weights, output.weight[0]

    for _ in range(EPOCHS):
        for index in torch.randperm(len(batches)).tolist():
            batch, (weights, bias, output_weights) = batches[index], fold_parameters()
            optimizer.zero_grad()
            compute_loss(torch.addmm(bias, batch.features, weights).relu() @ output_weights, batch).backward()
            optimizer.step()
            schedule.step()
    return RankerMLP(*(tensor.detach().numpy() for tensor in fold_parameters()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory that contains substitutes/coinco.*")
    parser.add_argument("--method", help="the method that gives the sense probabilities")
    options = parser.parse_args()
    lesk = Lesk(options.method)
    graph = SenseGraph(lesk.inventory, lesk.pipeline.language)
    examples = build_examples(read_items(options.data, "coinco"), lesk)
    edges = assign_votes(examples, graph)
    ranker = fit_ranker(list(generate_batches(examples, edges, graph)))
    votes = build_vote_graph(edges, len(graph.sense_prior))
    arrays = {
        "targets": votes.targets.astype(np.int32),
        "substitutes": votes.substitutes.astype(np.int32),
        "weights": votes.weights.astype(np.float16),
        **ranker._asdict(),
    }
    header = {"fitted on": "CoInCo (Kremer et al. 2014, CC BY 3.0)", "senses": votes.sense_count}
    write_archive(WEIGHTS_PATH, header, arrays.items())
    print(f"{len(examples.senses)} examples, {len(votes.weights)} edges")


if __name__ == "__main__":
    main()
