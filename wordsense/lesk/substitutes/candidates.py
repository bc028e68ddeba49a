"""Candidate generation: a shortlist of substitutes for each target sense, with the ranker's features."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_paired_dots, renumber_ids, sort_unique
from wordsense.lesk.substitutes.sense_graph import PATHS, SenseGraph
from wordsense.lesk.substitutes.votes import VoteGraph
from wordsense.text.pos import PARTS_OF_SPEECH

SHORTLIST_SIZE = 64
_PATH_WEIGHTS = np.array([path.weight for path in PATHS.values()], np.float32)
_IS_DIRECT_PATH = np.array([path.is_direct for path in PATHS.values()])
_SYNONYM_PATH, _ANTONYM_PATH = map(list(PATHS).index, ("synonym", "antonym"))
_PRIOR_WEIGHT = 0.2  # of a sense's prior, added to its cosine when choosing a candidate's sense
_PREFIX_LENGTH = 4


class Shortlists(NamedTuple):
    senses: Ragged  # for each target sense: its candidate lemmas, each as its sense that is nearest to the target
    features: np.ndarray  # [candidate, feature]
    is_direct: np.ndarray  # for each candidate: whether a direct path reaches it


class NearestSenses(NamedTuple):
    """Parallel arrays, with an element for each pair of a lemma and a target sense."""

    senses: np.ndarray  # the lemma's sense that is nearest to the target
    cosines: np.ndarray  # between that sense and the target
    mean_cosines: np.ndarray  # over all the lemma's senses, weighted by their priors


def build_shortlists(senses: np.ndarray, graph: SenseGraph, votes: VoteGraph) -> Shortlists:
    """Return up to `SHORTLIST_SIZE` candidates for each of the target `senses`."""
    lemmas, path_features = _find_reachable_lemmas(senses, graph, votes)
    counts = graph.inventory.headwords.counts[lemmas.values, graph.sense_pos[senses][lemmas.row_indices]]
    path_scores = path_features @ _PATH_WEIGHTS
    is_antonym = (path_features[:, _ANTONYM_PATH] > 0) & (path_features[:, _SYNONYM_PATH] == 0)
    priorities = path_scores * (1 + np.log1p(counts) / 2) * ~is_antonym
    order = np.lexsort((-priorities, lemmas.row_indices))
    ranks = np.arange(len(order)) - lemmas.offsets[lemmas.row_indices]
    selected = lemmas.with_values(order).filter_values((ranks < SHORTLIST_SIZE) & (priorities[order] > 0))

    targets = senses[selected.row_indices]
    path_features = path_features[selected.values]
    selected_scores = selected.with_values(path_scores[selected.values])
    nearest = find_nearest_senses(lemmas.values[selected.values], targets, graph)
    columns = [
        selected_scores.values,
        selected_scores.reduce(np.maximum)[selected.row_indices],
        np.log1p(selected_scores.sum_rows())[selected.row_indices],
        nearest.cosines,
        nearest.mean_cosines,
        *(graph.sense_pos[targets] == pos for pos in PARTS_OF_SPEECH),
        *_compute_frequency_features(nearest.senses, graph, votes),
        *(column[selected.row_indices] for column in _compute_frequency_features(senses, graph, votes)),
        *_compute_similarity_features(nearest.senses, targets, graph),
    ]
    features = np.concatenate([path_features, path_features > 0, np.array(columns, np.float32).T], axis=1)
    is_direct = np.count_nonzero(path_features[:, _IS_DIRECT_PATH], axis=1) > 0
    return Shortlists(selected.with_values(nearest.senses), features, is_direct)


def find_nearest_senses(lemmas: np.ndarray, targets: np.ndarray, graph: SenseGraph) -> NearestSenses:
    """Disambiguate each lemma against its target sense. Every lemma must have a sense in that part of speech."""
    inventory = graph.inventory
    senses = inventory.find_senses(lemmas, graph.sense_pos[targets])
    synsets, target_synsets = inventory.sense_synset[senses.values], inventory.sense_synset[targets][senses.row_indices]
    vectors = graph.embeddings.fill_synset_table(np.append(synsets, target_synsets))
    cosines, priors = compute_paired_dots(vectors, synsets, vectors, target_synsets), graph.sense_prior[senses.values]
    best = senses.with_values(cosines + _PRIOR_WEIGHT * priors + (synsets == target_synsets)).find_top_k(1).values
    return NearestSenses(senses.values[best], cosines[best], senses.with_values(cosines * priors).sum_rows())


def _find_reachable_lemmas(senses: np.ndarray, graph: SenseGraph, votes: VoteGraph) -> tuple[Ragged, np.ndarray]:
    """Return the lemmas that any path reaches from each sense, and sqrt(total weight) as a [lemma, path] matrix."""
    frontiers, word_count = list(graph.traverse_paths(senses, votes)), len(graph.inventory.headwords.words)
    keys = [frontier.start_indices * word_count + graph.inventory.sense_lemma[frontier.nodes] for frontier in frontiers]
    unique_keys = sort_unique(np.concatenate(keys))
    weights = [
        np.bincount(unique_keys.searchsorted(path_keys), frontier.weights, len(unique_keys))
        for path_keys, frontier in zip(keys, frontiers, strict=True)
    ]
    start_indices, lemmas = np.divmod(unique_keys, word_count)
    return Ragged.from_row_indices(start_indices, lemmas, len(senses)), np.sqrt(np.array(weights, np.float32).T)


def _compute_frequency_features(senses: np.ndarray, graph: SenseGraph, votes: VoteGraph) -> Iterator[np.ndarray]:
    """Yield feature columns for the frequency of each sense and of its lemma."""
    inventory = graph.inventory
    unique_senses, indices = renumber_ids(senses)
    lemma_senses = graph.get_lemma_senses(unique_senses)
    yield graph.sense_prior[senses]
    yield inventory.sense_capital[senses]
    yield np.log(lemma_senses.lengths)[indices]
    for counts in (inventory.sense_count, votes.target_counts, votes.substitute_counts):
        yield np.log1p(counts[senses])
        yield np.log1p(lemma_senses.with_values(counts[lemma_senses.values]).sum_rows())[indices]


def _compute_similarity_features(senses: np.ndarray, targets: np.ndarray, graph: SenseGraph) -> Iterator[np.ndarray]:
    """Yield feature columns that compare each candidate with its target by supersense, vectors and spelling."""
    inventory = graph.inventory
    synsets, target_synsets = inventory.sense_synset[senses], inventory.sense_synset[targets]
    yield inventory.synset_category[synsets] == inventory.synset_category[target_synsets]

    lemmas, indices = renumber_ids(inventory.sense_lemma[np.stack([senses, targets])].ravel())
    candidate_rows, target_rows = indices.reshape(2, -1)
    vectors = graph.embeddings.embed_lemmas(lemmas)
    synset_vectors = graph.embeddings.fill_synset_table(np.append(synsets, target_synsets))
    yield np.count_nonzero(vectors, axis=1)[candidate_rows] > 0
    yield compute_paired_dots(vectors, candidate_rows, vectors, target_rows)
    yield compute_paired_dots(vectors, candidate_rows, synset_vectors, target_synsets)
    yield compute_paired_dots(vectors, target_rows, synset_vectors, synsets)

    spellings = inventory.headwords.words.array[lemmas]
    yield np.log1p(np.strings.str_len(spellings))[candidate_rows]
    yield from ((np.strings.find(spellings, separator) >= 0)[candidate_rows] for separator in (b"_", b"-"))
    yield np.strings.endswith(spellings, b"ly")[candidate_rows]
    yield np.strings.find(spellings[candidate_rows], spellings[target_rows]) >= 0
    yield np.strings.startswith(spellings[candidate_rows], spellings.astype(f"S{_PREFIX_LENGTH}")[target_rows])
