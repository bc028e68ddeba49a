"""From a target's predicted senses to its ranked, filtered and inflected substitutes."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from wordsense.errors import WordsenseError, check_range
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.options import MAX_K, PredictionOptions
from wordsense.lesk.substitutes.filtering import CandidateFilter
from wordsense.lesk.substitutes.ranker import MIN_SENSE_PROBABILITY, Ranker, merge_by_lemma
from wordsense.lesk.substitutes.sense_graph import SenseGraph
from wordsense.lesk.types import Prediction
from wordsense.text.document import TargetQuery
from wordsense.text.language import Language
from wordsense.text.spelling import normalize_form

_TIE_BREAK_WEIGHT = 1e-6  # of the sense prior, for when a method scores every sense 0


class Substitute(NamedTuple):
    """A word that can replace the target."""

    lemma: str
    word: str  # inflected and capitalized like the target
    score: float  # its expected proportion of annotators' votes
    synset: str  # its sense that is nearest to the target's
    replaces: str  # the target as written, with its particle if it has one


def find_substitutes(
    inventory: Inventory,
    language: Language,
    predict: Callable[[PredictionOptions], list[Prediction]],
    query: TargetQuery,
    k: int,
) -> list[Substitute]:
    """Find the best substitutes for one word of a text.

    Args:
        inventory: The inventory that the predictions' senses belong to.
        language: The language that inflects the substitutes.
        predict: Returns a prediction for each occurrence of `query` in the text. At least one must have senses.
        query: The word to replace.
        k: The maximum number of substitutes.

    Returns:
        The substitutes, best first. The list is empty if no word is close enough.

    Raises:
        WordsenseError: If `k` is out of range, or `query` does not name exactly one word.
    """
    check_range("k", k, 1, MAX_K)
    if len(query.words) > 1 or not query.has_targets():
        raise WordsenseError("say which one word to replace: give a target or an index")
    target = _select_occurrence(predict(PredictionOptions(MAX_K)), query)
    ranker, candidate_filter = _load_components(inventory, language)
    before, word, after = target.split_text()
    senses, probabilities = _normalize_sense_scores(target, ranker.graph)
    if (group_sense := candidate_filter.find_group_sense(senses, probabilities, word, after)) is not None:
        senses, probabilities = np.array([group_sense]), np.ones(1)
    is_probable = probabilities >= min(MIN_SENSE_PROBABILITY, probabilities[0])
    senses, probabilities = senses[is_probable], probabilities[is_probable] / probabilities[is_probable].sum()
    candidates, scores = ranker.score_candidates(senses, probabilities, f"{before} {after}")
    is_allowed = candidate_filter.mark_allowed(senses, candidates)
    ranked_senses, totals = merge_by_lemma(candidates.values[is_allowed], scores[is_allowed], inventory.sense_lemma)
    return list(islice(_inflect_candidates(target, int(senses[0]), ranked_senses, totals, inventory, language), k))


def _select_occurrence(occurrences: list[Prediction], query: TargetQuery) -> Prediction:
    """Return the first occurrence spelled like the query (`had` in `we have had one`), or else the first."""
    spellings = {normalize_form(word) for word in query.words}
    with_senses = (occurrence for occurrence in occurrences if occurrence.senses)
    return min(with_senses, key=lambda occurrence: normalize_form(occurrence.word) not in spellings)


@lru_cache(maxsize=2)
def _load_components(inventory: Inventory, language: Language) -> tuple[Ranker, CandidateFilter]:
    ranker = Ranker.load(inventory, language)
    return ranker, CandidateFilter(ranker.graph)


def _normalize_sense_scores(target: Prediction, graph: SenseGraph) -> tuple[np.ndarray, np.ndarray]:
    """Return the senses in the top sense's part of speech, and their scores normalized to sum to 1."""
    senses = graph.inventory.find_keys([sense.key for sense in target.senses])
    weights = np.array([sense.score for sense in target.senses]) + _TIE_BREAK_WEIGHT * graph.sense_prior[senses]
    is_same_pos = graph.sense_pos[senses] == graph.sense_pos[senses[0]]
    return senses[is_same_pos], weights[is_same_pos] / weights[is_same_pos].sum()


def _inflect_candidates(
    target: Prediction,
    target_sense: int,
    senses: np.ndarray,
    scores: np.ndarray,
    inventory: Inventory,
    language: Language,
) -> Iterator[Substitute]:
    """Yield each candidate in the target's form, skipping variant spellings of the target or of an earlier one."""
    target_synset = int(inventory.sense_synset[target_sense])
    target_lemma = _restore_spelling(target.lemma, inventory.describe(target_synset).words)
    pos = int(inventory.synset_pos[target_synset])
    slot = language.analyze_slot(*target.split_text(), target_lemma, pos)
    seen_keys = set(map(language.get_spelling_key, slot.target_spellings))
    synsets = inventory.sense_synset[senses].tolist()
    for lemma, synset, score in zip(inventory.get_lemmas(senses), synsets, scores.round(6).tolist(), strict=True):
        description = inventory.describe(synset)
        word = slot.inflect_lemma(_restore_spelling(lemma, description.words))
        keys = {language.get_spelling_key(lemma), language.get_spelling_key(word)}
        if seen_keys.isdisjoint(keys):
            seen_keys |= keys
            yield Substitute(lemma, word, score, description.name, slot.replaced_text)


def _restore_spelling(lemma: str, synset_words: list[str]) -> str:
    """Return a normalized lemma with the capitals and spaces that its synset gives it."""
    return next((word for word in synset_words if normalize_form(word) == lemma), lemma).replace("_", " ")
