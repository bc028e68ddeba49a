"""Read SemCor and WordNet's examples as labeled documents, and convert labeled documents to a batch."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordsense.inputs.sources import Source, list_zip_sources
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.loader import load_language
from wordsense.lesk.batch import Batch
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.corpora.semcor import read_semcor
from wordsense.lesk.evaluation.gold import mark_correct, resolve_gold_keys
from wordsense.lesk.loader import load_baseline_pipeline
from wordsense.text.document import Document, Sentence, Target
from wordsense.text.spelling import normalize_form

VERBS_ONLY_GROUP = "brownv"  # the part of SemCor in which only verbs are tagged
USAGE_SOURCE = "examples"  # the `Document.source` of WordNet's example sentences


class Example(NamedTuple):
    """A sentence with one target."""

    words: list[str]
    target: Target
    keys: str  # the target's gold sense keys; empty if it has no sense


def make_argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the directory of corpora that docs/benchmarks.md describes")
    return parser


def list_semcor_sources(data: Path) -> list[Source]:
    return list_zip_sources(data / "nltk_data/corpora/semcor.zip", lambda name: name.endswith(".xml"))


def split_semcor(data: Path) -> tuple[list[LabeledDocument], list[LabeledDocument]]:
    """Return the training files and the held-out files, which are every twelfth of the 186 that are fully tagged."""
    files = [labeled for source in list_semcor_sources(data) for labeled in read_semcor(source)]
    held_out = [labeled for labeled in files if labeled.document.group != VERBS_ONLY_GROUP][5::12]
    return [labeled for labeled in files if labeled not in held_out], held_out


def read_documents(path: Path) -> list[LabeledDocument]:
    return list(read_labeled_documents(path, None, "utf-8"))


def read_semeval2007(data: Path) -> list[LabeledDocument]:
    return read_documents(data / "wsd/semeval2007.data.xml")


def disconnect_sentences(documents: list[LabeledDocument]) -> list[LabeledDocument]:
    """Return copies in which a target's only context is its own sentence."""
    return [LabeledDocument(replace(document, connected=False), keys) for document, keys in documents]


def make_example_document(source: str, examples: list[Example]) -> LabeledDocument:
    """Return `examples` as one document of unconnected sentences."""
    sentences = [Sentence(example.words) for example in examples]
    targets = [example.target._replace(sentence=index) for index, example in enumerate(examples)]
    return LabeledDocument(Document(source, sentences, targets, connected=False), [each.keys for each in examples])


def read_usage_examples(inventory: Inventory) -> LabeledDocument:
    """Return WordNet's example sentences, each labeled at the longest lemma of its synset that it contains."""
    examples, headwords, language = [], inventory.headwords, load_language(inventory)
    synset_senses = inventory.group_senses_by_synset()
    for synset, description in enumerate(inventory.list_descriptions()):
        pos = inventory.synset_pos.item(synset)
        for words in filter(None, map(language.split_words, description.examples)):
            forms = [normalize_form(word) for word in words]
            lemmas = headwords.words.get_strings(np.maximum(headwords.lemmas[headwords.words.get_ids(forms), pos], 0))
            matches = []
            for sense in synset_senses[synset].tolist():
                parts = (lemma := inventory.get_lemma(sense)).split("_")
                for start in range(len(words) - len(parts) + 1):
                    if all(part in (forms[index], lemmas[index]) for index, part in enumerate(parts, start)):
                        target = Target(0, start, len(parts), lemma, pos)
                        matches.append(Example(words, target, inventory.get_key(sense)))
            if matches:
                examples.append(max(matches, key=lambda example: example.target.length))
    return make_example_document(USAGE_SOURCE, examples)


def make_labeled_batch(documents: list[LabeledDocument], inventory: Inventory) -> tuple[Batch, np.ndarray]:
    """Return `documents` as one batch, and whether each of its candidates is correct."""
    batch = load_baseline_pipeline(inventory).prepare([document for document, _ in documents]).batch
    gold = resolve_gold_keys([field for _, keys in documents for field in keys], inventory)
    return batch, mark_correct(batch.senses.with_values(inventory.sense_synset[batch.senses.values]), gold.synsets)


def compute_accuracy(batch: Batch, scores: np.ndarray, is_correct: np.ndarray) -> float:
    """Return the percentage of targets whose top candidate is correct."""
    return 100 * is_correct[batch.senses.with_values(scores).find_top_k(1).values].sum() / len(batch)
