"""The encoder's training examples: spans of text, labeled with a sense, a tag, or whether they are a phrase."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from training.corpus import (
    USAGE_SOURCE,
    Example,
    make_example_document,
    make_labeled_batch,
    read_usage_examples,
    split_semcor,
)
from training.modern import MODERN_SOURCE, read_literal_examples, read_modern_examples, read_rare_examples
from training.spans import DEFINITIONS_SOURCE, UNLABELED, label_phrases
from training.treebank import list_tags, read_treebank, remove_tags
from wordsense.arrays.ragged import Ragged
from wordsense.inventory.inventory import Inventory
from wordsense.languages.en.phrases import PhraseMatcher
from wordsense.languages.en.tokenizer import split_words
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.text.document import Document, Target
from wordsense.text.pos import BASE_VERB, PARTS_OF_SPEECH, UNKNOWN_TAG, VERB
from wordsense.text.tokens import AnalyzedText

DEFINITIONS_PER_EPOCH = 7000
FREQUENCY_EXPONENT = -0.4  # a target's loss weight is its sense's count to this power
# Input may be single sentences, running text, or lists of unrelated sentences, so contexts are resampled. These are
# the probabilities that a sentence starts a new context, if it is the first of a text and if it is not.
BREAK_PROBABILITY_AT_START, BREAK_PROBABILITY_INSIDE = 0.85, 0.35


class TrainingExamples(NamedTuple):
    """One epoch's examples. A span that has only a tag or a phrase label is a target with no candidates."""

    batch: Batch
    is_correct: np.ndarray  # for each candidate
    loss_weights: np.ndarray  # for each target: the weight of its sense loss
    tags: np.ndarray  # for each target: its tag, or UNKNOWN_TAG
    phrase_labels: np.ndarray  # for each target: 1, 0 or UNLABELED


class TrainingCorpus:
    def __init__(self, data: Path, inventory: Inventory) -> None:
        self._inventory, self._treebank = inventory, read_treebank(data)
        semcor, self.held_out = split_semcor(data)
        usage_examples = read_usage_examples(inventory)
        self._documents = [*semcor, usage_examples, read_modern_examples(inventory), read_literal_examples()]
        batch, is_correct = make_labeled_batch([*semcor, usage_examples], inventory)
        ambiguous, synsets = _find_ambiguous_senses(inventory), inventory.sense_synset
        self._untagged_senses = ambiguous[~np.isin(synsets[ambiguous], synsets[batch.senses.values[is_correct]])]

    def sample_epoch(self, epoch: int, rng: np.random.Generator) -> TrainingExamples:
        """Successive epochs use alternate halves of the treebank and of the rare examples."""
        inventory, half = self._inventory, slice(epoch % 2, None, 2)
        defined_senses = rng.choice(self._untagged_senses, DEFINITIONS_PER_EPOCH, replace=False)
        documents = [
            *self._documents,
            read_rare_examples(inventory, half),
            _make_definition_examples(defined_senses, inventory),
        ]
        treebank = self._treebank[half]
        treebank_documents = [LabeledDocument(remove_tags(document), []) for document in treebank]
        batch, is_correct = make_labeled_batch(documents + treebank_documents, inventory)

        # The targets are those of `documents`, then the treebank's tokens, then the labeled phrase matches.
        treebank_tags = np.array(list_tags(treebank))
        treebank_tokens = np.arange(len(batch.text.tokens))[-len(treebank_tags) :]
        phrase_start, phrase_stop = _find_phrase_ranges(batch.text, inventory).T
        labels = label_phrases(phrase_start, phrase_stop, batch, documents)
        is_labeled = labels != UNLABELED
        start = np.concatenate([batch.start, treebank_tokens, phrase_start[is_labeled]])
        stop = np.concatenate([batch.stop, treebank_tokens + 1, phrase_stop[is_labeled]])
        target_tags = [_infer_tag(document, target) for document, _ in documents for target in document.targets]
        tags = np.concatenate([target_tags, treebank_tags, np.full(is_labeled.sum(), UNKNOWN_TAG)])
        phrase_labels = np.concatenate([np.full(len(start) - is_labeled.sum(), UNLABELED), labels[is_labeled]])

        has_keys = np.repeat([bool(field) for _, keys in documents for field in keys], batch.senses.lengths)
        senses, is_correct = batch.senses.filter_values(has_keys), is_correct[has_keys]
        senses = Ragged(senses.values, np.pad(senses.offsets, (0, len(start) - len(senses)), "edge"))
        is_text_start = np.diff(batch.sentence_contexts, prepend=-1) > 0
        break_probabilities = np.where(is_text_start, BREAK_PROBABILITY_AT_START, BREAK_PROBABILITY_INSIDE)
        contexts = np.cumsum(rng.random(len(is_text_start)) < break_probabilities)
        batch = replace(batch.with_targets(start, stop, senses), sentence_contexts=contexts)
        return TrainingExamples(batch, is_correct, _compute_loss_weights(senses, is_correct), tags, phrase_labels)


def _find_phrase_ranges(text: AnalyzedText, inventory: Inventory) -> np.ndarray:
    """Return the distinct (start, stop) token ranges that spell a multiword headword."""
    matcher = PhraseMatcher(inventory.headwords)
    ranges = {
        (sentence.offset + start, sentence.offset + stop)
        for sentence in text.sentences
        for start, stop, _, _ in matcher.find_headwords(sentence.tokens)
    }
    return np.array(sorted(ranges))


def _infer_tag(document: Document, target: Target) -> int:
    """Return the tag of an example sentence's target, or UNKNOWN_TAG if it could be a name or an auxiliary."""
    word = document.sentences[target.sentence].words[target.position]
    if document.source not in (MODERN_SOURCE, USAGE_SOURCE):
        return UNKNOWN_TAG
    if target.length > 1 or word[0].isupper() or target.lemma in ("be", "have", "do"):
        return UNKNOWN_TAG
    return BASE_VERB if target.pos == VERB and word == target.lemma else target.pos


def _compute_loss_weights(senses: Ragged, is_correct: np.ndarray) -> np.ndarray:
    """Rare senses have larger weights. A target with no correct candidate has the weight 0."""
    counts = np.bincount(senses.values[is_correct], minlength=senses.values.max() + 1)
    weights = np.where(is_correct, np.maximum(counts[senses.values], 1) ** FREQUENCY_EXPONENT, 0)
    return senses.with_values(weights).reduce(np.maximum).astype(np.float32)


def _make_definition_examples(senses: np.ndarray, inventory: Inventory) -> LabeledDocument:
    """Alternate `lemma , definition` and `definition , lemma`. An untagged sense has no other text."""
    examples = []
    for index, sense in enumerate(senses.tolist()):
        lemma, synset = inventory.get_lemma(sense), inventory.sense_synset.item(sense)
        parts, definition = lemma.split("_"), split_words(inventory.describe(synset).definition)
        words = [*definition, ",", *parts] if index % 2 else [*parts, ",", *definition]
        position = len(definition) + 1 if index % 2 else 0
        target = Target(0, position, len(parts), lemma, inventory.synset_pos.item(synset))
        examples.append(Example(words, target, inventory.get_key(sense)))
    return make_example_document(DEFINITIONS_SOURCE, examples)


def _find_ambiguous_senses(inventory: Inventory) -> np.ndarray:
    """Return the senses whose lemma has another sense in the same part of speech."""
    entries = inventory.sense_lemma.astype(int) * len(PARTS_OF_SPEECH) + inventory.synset_pos[inventory.sense_synset]
    return np.flatnonzero(np.bincount(entries)[entries] > 1)
