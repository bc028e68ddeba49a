"""Features that need no context: a sense's frequency in SemCor and in modern text, and its capitalization."""

import csv

import cython
import numpy as np

from wordsense.inventory.inventory import Inventory
from wordsense.lesk.batch import Batch
from wordsense.storage.archive import NamedArrays
from wordsense.storage.cache import load_or_build
from wordsense.storage.files import DATA_DIRECTORY
from wordsense.storage.fingerprints import compute_fingerprint, fingerprint_code, fingerprint_files

MODERN_COUNTS_PATH = DATA_DIRECTORY / "modern.tsv"
NEW_SENSE_PERCENT = 50  # a sense that WordNet 3.0 lacks was added because it is in use
_SMOOTHING = 0.5  # added to each SemCor count, where those stand in for modern counts
_INDICATORS = ("plural_entry", "capitalized_sense_lower_case", "capitalized_sense_title_case")


class PriorFeatures:
    def __init__(self, inventory: Inventory, bundled: Inventory) -> None:
        self._inventory = inventory
        sources = fingerprint_code("lesk.features.prior"), fingerprint_files(MODERN_COUNTS_PATH), bundled.fingerprint
        archive = load_or_build("modern-prior", compute_fingerprint(*sources), lambda: _build_modern_prior(bundled))
        self._modern_prior = archive["log_percentages"]

    def compute(self, batch: Batch, modernity: np.ndarray) -> dict[str, np.ndarray]:
        """Return a float32 array for each feature, with a value for each candidate. `modernity` is by target."""
        inventory, senses = self._inventory, batch.senses.values
        semcor_prior = np.log1p(inventory.sense_count.take(senses), dtype=np.float32)
        modern_prior = self._modern_prior.take(inventory.sense_origin.take(senses))
        features = compute_frequency_features(semcor_prior, modern_prior, modernity.repeat(batch.senses.lengths))
        features["sense_rank"] = np.log1p(inventory.sense_rank.take(senses), dtype=np.float32)
        indicators = self._compute_indicators(batch, semcor_prior)
        for index, name in enumerate(_INDICATORS):
            features[name] = indicators[index]
        return features

    def _compute_indicators(self, batch: Batch, semcor_prior: np.ndarray) -> np.ndarray:
        """Return [one of `_INDICATORS`, candidate]."""
        inventory, senses, text = self._inventory, batch.senses.values, batch.text
        indicators = np.zeros((len(_INDICATORS), len(senses)), np.float32)
        output: cython.float[:, ::1] = indicators.data
        lemmas: cython.const[cython.int][::1] = inventory.sense_lemma.take(senses).data
        is_capitalized: cython.const[cython.uchar][::1] = inventory.sense_capital.take(senses).view(np.uint8).data
        log_counts: cython.const[cython.float][::1] = semcor_prior.data
        offsets: cython.const[cython.longlong][::1] = batch.senses.offsets.data
        target: cython.Py_ssize_t
        candidate: cython.Py_ssize_t
        for target in range(len(offsets) - 1):
            for candidate in range(offsets[target], offsets[target + 1]):
                if lemmas[candidate] != lemmas[offsets[target]] and log_counts[candidate] > 0:
                    output[0, candidate] = 1  # a sense of `glasses` beside those of `glass`
                if is_capitalized[candidate]:
                    start = batch.start.item(target)
                    is_sentence_initial = start == text.sentences[batch.sentence.item(target)].offset
                    output[1, candidate] = float(text.tokens[start].lexeme.is_lower)
                    output[2, candidate] = float(text.tokens[start].lexeme.is_title and not is_sentence_initial)
        return indicators


def compute_frequency_features(
    semcor_prior: np.ndarray, modern_prior: np.ndarray, modernity: np.ndarray
) -> dict[str, np.ndarray]:
    """Cross the two log-frequencies with `modernity`, so that the weights can differ by the age of the text."""
    return {
        "semcor_prior_older_text": semcor_prior * (1 - modernity),
        "semcor_prior_modern_text": semcor_prior * modernity,
        "modern_prior": modern_prior * modernity,
    }


def estimate_percentages(counts: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Return each sense's smoothed percentage of its word's uses, from its count and its word's id."""
    return 100 * (counts + _SMOOTHING) / np.bincount(words, counts + _SMOOTHING)[words]


def read_modern_percentages(bundled: Inventory) -> np.ndarray:
    """Return each sense's percentage of its word's modern uses, or -1 if `modern.tsv` lacks the word."""
    with MODERN_COUNTS_PATH.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["count"]]
    senses = bundled.find_keys([row["sense"] for row in rows])
    percentages = np.where(np.isin(bundled.sense_lemma, bundled.sense_lemma[senses]), 0, -1)
    percentages[senses] = [int(row["count"]) for row in rows]
    return percentages


def _build_modern_prior(bundled: Inventory) -> NamedArrays:
    modern, semcor = read_modern_percentages(bundled), estimate_percentages(bundled.sense_count, bundled.sense_lemma)
    percentages = np.append(np.where(modern >= 0, modern, semcor), NEW_SENSE_PERCENT)  # the last is for the origin -1
    return [("log_percentages", np.log1p(percentages, dtype=np.float32))]
