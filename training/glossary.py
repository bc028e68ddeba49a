"""Fit the weights of the glossary features, on a model-written glossary."""

from collections import Counter
from pathlib import Path

import numpy as np

from training.corpus import make_labeled_batch
from training.fitting import Dataset, fit_weights, make_binary_dataset
from training.modern import read_homographs, read_messages
from wordsense.arrays.ragged import compute_paired_dots
from wordsense.inputs.sources import Source
from wordsense.inventory.glossary.glossary import InMemoryGlossary
from wordsense.inventory.glossary.rows import GlossaryRow, read_file_rows
from wordsense.inventory.glossary.texts import make_glossary_documents
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.lesk.batch import Batch
from wordsense.lesk.features.glossary import Views, compute_views
from wordsense.lesk.features.mlp.words import WordVectors, load_trained_arrays
from wordsense.lesk.loader import load_baseline_pipeline, load_log_linear_scorer
from wordsense.lesk.options import PipelineOptions
from wordsense.lesk.scorers.log_linear import LogLinearScorer, compute_weighted_sum

GLOSSARY_PATH = Path(__file__).with_name("glossary.tsv")
# How many examples the even and the odd senses keep in the glossary. The other examples become the targets.
EXAMPLE_COUNTS = [(0, 0), (3, 3), (12, 12), (0, 1), (3, 12)]
THRESHOLD_QUANTILE = 0.97  # an example has no effect on this proportion of the sentences with another sense


def load_unfitted_scorer(method: str, inventory: Inventory) -> LogLinearScorer:
    """Return a scorer with no weights, for computing features."""
    return load_log_linear_scorer(load_language(inventory), inventory, PipelineOptions(method), {})


def fit_glossary_weights(method: str) -> dict[str, dict[str, float]]:
    rows = read_file_rows(Source.from_file(GLOSSARY_PATH))
    inventory = load_inventory(glossary=InMemoryGlossary(rows, is_cached=False))
    datasets = [make_closed_dataset(method, inventory, limit_examples(rows, counts)) for counts in EXAMPLE_COUNTS]
    return {"glossary_closed": fit_weights(datasets), "glossary_open": fit_similarity_weights(method)}


def limit_examples(rows: tuple[GlossaryRow, ...], limits: tuple[int, ...]) -> tuple[GlossaryRow, ...]:
    """Blank each sense's examples beyond its limit. Successive senses cycle through `limits`."""
    senses = dict.fromkeys(row.sense for row in rows)
    sense_limits = {sense: limits[index % len(limits)] for index, sense in enumerate(senses)}
    example_counts, limited_rows = Counter(), []
    for row in rows:
        example_counts[row.sense] += bool(row.example)
        limited_rows.append(row if example_counts[row.sense] <= sense_limits[row.sense] else row._replace(example=""))
    return tuple(limited_rows)


def make_closed_dataset(method: str, full_inventory: Inventory, limited_rows: tuple[GlossaryRow, ...]) -> Dataset:
    """Score the examples of `full_inventory`'s glossary that `limited_rows` lacks, against a glossary of those rows."""
    scorer = load_unfitted_scorer(method, load_inventory(glossary=InMemoryGlossary(limited_rows, is_cached=False)))
    glossary = full_inventory.glossary
    assert glossary and scorer.glossary
    texts = np.flatnonzero([row >= 0 and not limited_rows[row].example for row in glossary.text_rows])
    documents = make_glossary_documents(glossary, texts, full_inventory)
    batch = load_baseline_pipeline(full_inventory).prepare(documents).batch
    senses, targets = batch.senses.values, batch.senses.row_indices
    is_correct = senses == glossary.entry_senses[glossary.text_entries[texts]][targets]
    entries = scorer.glossary.sense_entries[senses]
    features = scorer.glossary.compute_closed_features(_compute_all_views(scorer, batch), targets, entries)
    return Dataset(batch.senses.with_values(is_correct), features)


def fit_similarity_weights(method: str) -> dict[str, float]:
    """Return the mixture of views that best predicts whether two uses of a word have one sense, and its threshold."""
    inventory = load_inventory()
    batch, is_correct = make_labeled_batch(read_messages() + read_homographs(), inventory)
    senses = batch.senses.filter_values(is_correct).get_first_values()
    lemmas, has_gold = inventory.sense_lemma[senses], batch.senses.with_values(is_correct).reduce(np.logical_or)
    first, second = np.nonzero(np.triu(lemmas[:, None] == lemmas, 1) & has_gold)
    views = _compute_all_views(load_unfitted_scorer(method, inventory), batch)
    cosines = {name: compute_paired_dots(vectors, first, vectors, second) for name, vectors in views.items()}
    is_same_sense = senses[first] == senses[second]
    weights = fit_weights([make_binary_dataset(is_same_sense, cosines | {"bias": np.ones(len(first))})])
    total = sum(max(weights[name], 0) for name in views)
    proportions = {name: round(max(weights[name], 0) / total, 4) for name in views}
    threshold = np.quantile(compute_weighted_sum(cosines, proportions)[~is_same_sense], THRESHOLD_QUANTILE)
    return proportions | {"similarity_threshold": round(float(threshold), 4)}


def _compute_all_views(scorer: LogLinearScorer, batch: Batch) -> Views:
    words = WordVectors.from_archive(load_trained_arrays())
    return compute_views(batch, scorer.embed(batch), np.arange(len(batch)), words)
