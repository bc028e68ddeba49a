"""Fit each preset's feature weights, on text that the MLP and the encoders never saw, and write data/weights.json."""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from training.corpus import (
    disconnect_sentences,
    make_argument_parser,
    make_labeled_batch,
    read_semeval2007,
    split_semcor,
)
from training.fitting import Dataset, fit_weights, make_binary_dataset
from training.glossary import fit_glossary_weights, load_unfitted_scorer
from training.modern import read_homographs, read_messages
from training.spans import UNLABELED, PhraseMatches, get_hypothesis_offsets, label_phrases, merge_hypotheses
from training.treebank import read_treebank
from wordsense.arrays.ragged import Ragged
from wordsense.arrays.segments import softmax_rows
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.features.mlp.runtime import ContextMLP
from wordsense.lesk.features.prior import compute_frequency_features, estimate_percentages, read_modern_percentages
from wordsense.lesk.loader import load_baseline_pipeline
from wordsense.lesk.scorers.log_linear import WEIGHTS_PATH, Features, LogLinearScorer, Weights, compute_weighted_sum
from wordsense.lesk.scorers.registry import PRESETS
from wordsense.text.document import Document, Sentence, TargetQuery
from wordsense.text.pos import TAG_COUNT, get_pos_probabilities

# These cannot be fitted. WordNet's sense order comes from SemCor itself, and a corpus that gives each target's lemma
# never requires a choice between `glasses` and `glass`.
FIXED_WEIGHTS = {"sense_rank": -0.1, "plural_entry": 1.2}
# Subtracted from the phrase bias, since SemCor marks more phrases than modern corpora do. Chosen on dimsum-dev.
PHRASE_BIAS_CORRECTION = 0.8
# Multiplies the fitted frequency weights. Development accuracy is flat from 1 down to this, and rare senses improve.
FREQUENCY_WEIGHT_SCALES = {"neural-large": 0.25}
# The loss weight of each dataset for the sense weights.
SEMCOR_WEIGHT, SEMCOR_SENTENCES_WEIGHT = 0.35, 0.15
SEMEVAL_WEIGHT, MESSAGES_WEIGHT, HOMOGRAPHS_WEIGHT = 0.15, 0.3, 0.05


def compute_features(scorer: LogLinearScorer, batch: Batch) -> Features:
    return scorer.compute_features(batch, scorer.embed(batch))


def make_sense_dataset(
    scorer: LogLinearScorer, documents: list[LabeledDocument], inventory: Inventory, loss_weight: float, is_semcor: bool
) -> Dataset:
    """With `is_semcor`, each document's own tags are subtracted from WordNet's sense counts, which include them."""
    batch, is_correct = make_labeled_batch(documents, inventory)
    embeddings = scorer.embed(batch)
    features = scorer.compute_features(batch, embeddings).senses
    if is_semcor:
        modernity = embeddings[ContextMLP.name].modernity
        assert modernity is not None
        features |= _compute_leave_one_out_priors(batch, is_correct, documents, modernity, inventory)
    base_logits = compute_weighted_sum({name: features.pop(name) for name in FIXED_WEIGHTS}, FIXED_WEIGHTS)
    return Dataset(batch.senses.with_values(is_correct), features, loss_weight, base_logits)


def _compute_leave_one_out_priors(
    batch: Batch, is_correct: np.ndarray, documents: list[LabeledDocument], modernity: np.ndarray, inventory: Inventory
) -> dict[str, np.ndarray]:
    senses, targets = batch.senses.values, batch.senses.row_indices
    document_indices = np.arange(len(documents)).repeat([len(keys) for _, keys in documents])[targets]
    _, pair_ids = np.unique(document_indices << 32 | senses, return_inverse=True)
    counts = np.maximum(inventory.sense_count[senses] - np.bincount(pair_ids, is_correct)[pair_ids], 0)
    modern_percentages = read_modern_percentages(inventory)[senses]
    percentages = np.where(modern_percentages >= 0, modern_percentages, estimate_percentages(counts, targets))
    return compute_frequency_features(np.log1p(counts), np.log1p(percentages), modernity[targets])


def make_tag_dataset(
    scorer: LogLinearScorer, documents: list[Document], inventory: Inventory, lowercase: bool
) -> Dataset:
    """Return a choice of tag for each content word of tagged `documents` that normalization does not split."""
    raw_documents = []
    for document in documents:
        sentences = [
            Sentence([word.lower() if lowercase else word for word in each.words]) for each in document.sentences
        ]
        raw_documents.append(Document("", sentences, query=TargetQuery()))
    batch = merge_hypotheses(load_baseline_pipeline(inventory).prepare(raw_documents))
    gold_tags = [sentence.tags or [] for document in documents for sentence in document.sentences]
    word_ids = [(sentence.index, token.word_index) for sentence in batch.text.sentences for token in sentence.tokens]
    token_counts = Counter(word_ids)
    is_whole_word = np.array([token_counts[word_id] == 1 for word_id in word_ids])
    batch = batch.select(np.flatnonzero((batch.stop - batch.start == 1) & is_whole_word[batch.start]))
    token_tags = np.array([gold_tags[sentence][word] for sentence, word in word_ids])
    is_correct = np.eye(TAG_COUNT, dtype=bool)[token_tags[batch.start]]
    features = {name: logits.ravel() for name, logits in compute_features(scorer, batch).tags.items()}
    return Dataset(Ragged(is_correct.ravel(), TAG_COUNT * np.arange(len(batch) + 1)), features)


def make_pos_dataset(
    scorer: LogLinearScorer, documents: list[LabeledDocument], tag_weights: dict[str, float], inventory: Inventory
) -> Dataset:
    """Return a choice among the hypotheses of each one-word target, requested with no part of speech."""
    queries, gold_pos = [], []
    for document, _ in documents:
        for target in document.targets:
            if target.length == 1:
                query = TargetQuery(position=target.position, particles=False)
                queries.append(Document("", [document.sentences[target.sentence]], query=query))
                gold_pos.append(target.pos)
    prepared = load_baseline_pipeline(inventory).prepare(queries)
    features = compute_features(scorer, prepared.batch)
    pos = np.array([hypothesis.pos for span in prepared.spans for hypothesis in span.hypotheses])
    tag_probabilities = softmax_rows(compute_weighted_sum(features.tags, tag_weights))
    pos_probabilities = np.array(list(map(get_pos_probabilities, tag_probabilities.tolist())))[np.arange(len(pos)), pos]
    is_correct = Ragged(pos == np.array(gold_pos)[prepared.batch.sentence], get_hypothesis_offsets(prepared))
    return Dataset(is_correct, features.support, base_logits=np.log(pos_probabilities + 1e-30))


def make_phrase_dataset(scorer: LogLinearScorer, documents: list[LabeledDocument], inventory: Inventory) -> Dataset:
    """Return a choice between the listed and the literal reading of each labeled phrase match."""
    batch, _ = make_labeled_batch(documents, inventory)
    matches = PhraseMatches.from_sentences(batch.text, map(load_language(inventory).find_phrases, batch.text.sentences))
    labels = label_phrases(matches.start, matches.stop, batch, documents)
    is_labeled = labels != UNLABELED
    start, stop, lemmas, pos, log_odds = (column[is_labeled] for column in matches)
    features = compute_features(scorer, batch.with_targets(start, stop, inventory.find_senses(lemmas, pos)))
    return make_binary_dataset(labels[is_labeled] == 1, features.phrases | {"matcher_log_odds": log_odds})


def fit_preset(method: str, data: Path) -> Weights:
    inventory = load_inventory()
    scorer = load_unfitted_scorer(method, inventory)
    semcor, semeval = split_semcor(data)[1], read_semeval2007(data)
    messages, homographs = read_messages(), read_homographs()
    senses = fit_weights([
        make_sense_dataset(scorer, semcor, inventory, SEMCOR_WEIGHT, is_semcor=True),
        make_sense_dataset(scorer, disconnect_sentences(semcor), inventory, SEMCOR_SENTENCES_WEIGHT, is_semcor=True),
        make_sense_dataset(scorer, semeval, inventory, SEMEVAL_WEIGHT, is_semcor=False),
        make_sense_dataset(scorer, messages, inventory, MESSAGES_WEIGHT, is_semcor=False),
        make_sense_dataset(scorer, homographs, inventory, HOMOGRAPHS_WEIGHT, is_semcor=False),
    ])  # fmt: skip
    for name in compute_frequency_features(*np.zeros((3, 1))):  # only the names are used
        senses[name] = round(FREQUENCY_WEIGHT_SCALES.get(method, 1) * senses[name], 4)
    # The treebank's reviews are excluded, since dimsum-dev contains them.
    treebank = [document for document in read_treebank(data, "dev") if not document.source.startswith("reviews")]
    tags = fit_weights([make_tag_dataset(scorer, treebank, inventory, lowercase) for lowercase in (False, True)])
    support = fit_weights(
        [make_pos_dataset(scorer, each, tags, inventory) for each in (messages + homographs, semeval)]
    )
    phrases = fit_weights([make_phrase_dataset(scorer, semcor, inventory)])
    phrases["bias"] = round(phrases["bias"] - PHRASE_BIAS_CORRECTION, 4)
    weights = {"senses": senses | FIXED_WEIGHTS, "tags": tags, "support": support, "phrases": phrases}
    return weights | fit_glossary_weights(method)


def main() -> None:
    parser = make_argument_parser(__doc__)
    parser.add_argument("presets", nargs="*", choices=PRESETS, help="default: all")
    options = parser.parse_args()
    weights = json.loads(WEIGHTS_PATH.read_text("utf-8")) if WEIGHTS_PATH.exists() else {}
    for method in options.presets or PRESETS:
        weights[method] = fit_preset(method, options.data)
        WEIGHTS_PATH.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
