"""Fit the log-odds that a match of a multiword headword has its listed sense, and write data/phrases.npz."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.corpus import make_argument_parser, make_labeled_batch, split_semcor
from training.hashed import HashedExamples, fit_hashed, quantize_int8
from training.modern import read_literal_examples, read_modern_examples
from training.spans import UNLABELED, PhraseMatches, label_phrases
from training.treebank import read_review_phrases
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_inventory, load_language
from wordsense.languages.en.phrases import CONTEXT_FREE_TEMPLATES, HASH_BITS, WEIGHT_SCALE, WEIGHTS_PATH, PhraseMatcher
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.features.prior import read_modern_percentages
from wordsense.storage.archive import write_archive
from wordsense.text.document import Sentence
from wordsense.text.tokens import AnalyzedText

EPOCHS, LEARNING_RATE, FEATURE_DROPOUT = 12, 0.12, 0.15
# The loss weight of an example from each source.
SEMCOR_WEIGHT, REVIEW_WEIGHT, MODERN_WEIGHT, PRIOR_WEIGHT = 1, 1, 2, 3


def find_matches(text: AnalyzedText, inventory: Inventory) -> tuple[PhraseMatches, np.ndarray]:
    """Return the contiguous matches in `text`, and their [match, template] features."""
    matcher = PhraseMatcher(inventory.headwords)
    matches = [matcher.find_contiguous_phrases(sentence.tokens) for sentence in text.sentences]
    features = [
        matcher.extract_features(sentence.tokens, sentence_matches)
        for sentence, sentence_matches in zip(text.sentences, matches, strict=True)
        if sentence_matches
    ]
    return PhraseMatches.from_sentences(text, matches), np.hstack(features).T.astype(np.int32)


def generate_corpus_examples(
    documents: list[LabeledDocument], loss_weight: float, inventory: Inventory
) -> Iterator[HashedExamples]:
    """Yield the matches that the sense tags label, and then the prior examples for the headwords that occur."""
    batch, _ = make_labeled_batch(documents, inventory)
    matches, features = find_matches(batch.text, inventory)
    labels = label_phrases(matches.start, matches.stop, batch, documents)
    gold_pos = np.full(len(batch.text.tokens), -1)
    gold_pos[batch.start] = [target.pos for document, _ in documents for target in document.targets]
    is_phrase, is_labeled = (labels == 1) & (gold_pos[matches.start] == matches.pos), labels != UNLABELED
    yield _make_examples(features[is_labeled], is_phrase[is_labeled], loss_weight)
    yield _make_prior_examples(matches, features, inventory)


def _make_prior_examples(matches: PhraseMatches, features: np.ndarray, inventory: Inventory) -> HashedExamples:
    """Return one context-free example for each headword with counts in `modern.tsv`, labeled with their sum."""
    _, first_matches = np.unique(features[:, 0], return_index=True)  # the first template is the headword
    senses = inventory.find_senses(matches.lemma[first_matches], matches.pos[first_matches])
    percentages = senses.with_values(read_modern_percentages(inventory)[senses.values]).sum_rows()
    has_counts = percentages >= 0
    context_free = features[first_matches[has_counts]]
    context_free[:, len(CONTEXT_FREE_TEMPLATES) :] = -1
    return _make_examples(context_free, np.minimum(percentages[has_counts] / 100, 1), PRIOR_WEIGHT)


def make_review_examples(data: Path, inventory: Inventory) -> HashedExamples:
    """A match inside a DiMSUM phrase is positive. It is dropped if its headword has several parts of speech."""
    sentences, phrase_starts = zip(*read_review_phrases(data), strict=True)
    matches, features = find_matches(load_language(inventory).analyze(list(map(Sentence, sentences))), inventory)
    token_phrases = np.concatenate(phrase_starts)
    is_phrase = token_phrases[matches.start] == token_phrases[matches.stop - 1]
    is_labeled = ~is_phrase | ((inventory.headwords.counts[matches.lemma] > 0).sum(axis=1) == 1)
    return _make_examples(features[is_labeled], is_phrase[is_labeled], REVIEW_WEIGHT)


def _make_examples(features: np.ndarray, phrase_probabilities: np.ndarray, loss_weight: float) -> HashedExamples:
    probabilities = np.stack([1 - phrase_probabilities, phrase_probabilities], axis=1).astype(np.float32)
    return HashedExamples(features, probabilities, np.full(len(features), loss_weight, np.float32))


def main() -> None:
    data, inventory = make_argument_parser(__doc__).parse_args().data, load_inventory()
    parts = [
        *generate_corpus_examples(split_semcor(data)[0], SEMCOR_WEIGHT, inventory),
        *generate_corpus_examples([read_modern_examples(inventory), read_literal_examples()], MODERN_WEIGHT, inventory),
        make_review_examples(data, inventory),
    ]
    examples = HashedExamples._make(map(np.concatenate, zip(*parts, strict=True)))
    weights = fit_hashed(examples, HASH_BITS, EPOCHS, LEARNING_RATE, FEATURE_DROPOUT)
    write_archive(WEIGHTS_PATH, {}, [("weights", quantize_int8(weights[:, 1] - weights[:, 0], WEIGHT_SCALE))])
    print(f"{len(examples.features):,} examples, {examples.probabilities[:, 1].mean():.0%} positive")


if __name__ == "__main__":
    main()
