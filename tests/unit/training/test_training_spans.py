"""Spans and phrase labels for training."""

import numpy as np

from training.corpus import USAGE_SOURCE, Example, make_example_document, make_labeled_batch
from training.spans import UNLABELED, label_phrases, merge_hypotheses
from wordsense.text.document import Document, Sentence, Target, TargetQuery
from wordsense.text.pos import ANY_POS, NOUN


def label_hot_dog(source, target, keys, inventory):
    documents = [make_example_document(source, [Example(["a", "hot", "dog"], target, keys)])]
    batch, _ = make_labeled_batch(documents, inventory)
    return label_phrases(np.array([1]), np.array([3]), batch, documents).item()


def test_phrase_target_is_positive_only_with_gold_keys(extended):
    assert label_hot_dog("text", Target(0, 1, 2, "hot_dog", NOUN), "hot_dog%1:13:01::", extended.inventory) == 1
    assert label_hot_dog("text", Target(0, 1, 2, "hot_dog", ANY_POS), "", extended.inventory) == 0


def test_one_word_target_is_negative_only_in_fully_tagged_text(extended):
    dog = Target(0, 2, 1, "dog", NOUN)
    assert label_hot_dog("text", dog, "dog%1:05:00::", extended.inventory) == 0
    assert label_hot_dog(USAGE_SOURCE, dog, "dog%1:05:00::", extended.inventory) == UNLABELED


def test_merged_target_has_the_senses_of_every_part_of_speech(extended):
    prepared = extended.pipeline.prepare([Document("", [Sentence(["fish"])], query=TargetQuery(("fish",)))])
    batch = merge_hypotheses(prepared)
    assert (len(prepared.batch), len(batch)) == (2, 1)
    assert {"fish%1:05:00::", "fish%2:33:00::"} <= set(extended.inventory.get_keys(batch.senses[0]))
