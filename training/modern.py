"""Read this project's model-written, model-labelled examples: modern and rare senses, literal phrases and messages."""

import csv
import re
from collections import defaultdict
from pathlib import Path

from training.corpus import Example, make_example_document, read_documents
from wordsense.inventory.inventory import Inventory
from wordsense.languages.en.tokenizer import split_words
from wordsense.lesk.corpora.labeled import LabeledDocument
from wordsense.lesk.features.prior import MODERN_COUNTS_PATH
from wordsense.text.document import Target
from wordsense.text.pos import ANY_POS

MODERN_SOURCE = "modern"  # the `Document.source` of the modern and the rare examples
_DIRECTORY = Path(__file__).parent


def read_modern_examples(inventory: Inventory) -> LabeledDocument:
    """Return the examples in `modern.tsv`. One that is listed under several senses has all their keys."""
    keys_by_example = defaultdict(list)
    for row in _read_rows(MODERN_COUNTS_PATH):
        if row["example"]:
            keys_by_example[row["word"], row["example"]].append(row["sense"])
    examples = [
        _parse_example(text, word, _get_pos(inventory.find_key(keys[0]), inventory), ",".join(keys))
        for (word, text), keys in keys_by_example.items()
    ]
    return make_example_document(MODERN_SOURCE, examples)


def read_rare_examples(inventory: Inventory, rows: slice) -> LabeledDocument:
    """Return `rows` of `rare.tsv`, which has two for each sense that SemCor and WordNet seldom or never show in use."""
    examples = []
    for row in _read_rows(_DIRECTORY / "rare.tsv")[rows]:
        sense = inventory.find_key(row["sense"])
        lemma, pos = inventory.get_lemma(sense), _get_pos(sense, inventory)
        examples.append(_parse_example(row["example"], lemma, pos, row["sense"]))
    return make_example_document(MODERN_SOURCE, examples)


def read_literal_examples() -> LabeledDocument:
    """Return literal uses of the words of WordNet's phrases. Their targets have no keys."""
    rows = _read_rows(_DIRECTORY / "literal.tsv")
    return make_example_document("literal", [_parse_example(row["example"], row["word"], ANY_POS, "") for row in rows])


def read_messages() -> list[LabeledDocument]:
    """Return the development counterpart of the built-in sample."""
    return read_documents(_DIRECTORY / "messages.txt")


def read_homographs() -> list[LabeledDocument]:
    return read_documents(_DIRECTORY / "homographs.txt")


def _read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _get_pos(sense: int, inventory: Inventory) -> int:
    return inventory.synset_pos.item(inventory.sense_synset[sense])


def _parse_example(text: str, lemma: str, pos: int, keys: str) -> Example:
    """`text` has its target in square brackets."""
    before, inside, after = map(split_words, re.split(r"[][]", text))
    return Example(before + inside + after, Target(0, len(before), len(inside), lemma.replace(" ", "_"), pos), keys)
