"""List wrong answers, each with its sentence and both definitions."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.inventory.inventory import Inventory
from wordsense.lesk.evaluation.gold import GoldKeys
from wordsense.text.document import Document


class ErrorRow(TypedDict):
    id: str
    file: str
    lemma: str
    guess: str
    guess_definition: str
    gold: str
    gold_definition: str
    text: str
    word: str
    start: int
    end: int


def list_errors(
    documents: Sequence[Document], is_correct: np.ndarray, answers: Ragged, gold: GoldKeys, inventory: Inventory
) -> Iterator[ErrorRow]:
    """Yield a row for each target whose first answer is wrong. `answers` holds senses."""
    targets = [(document, target) for document in documents for target in document.targets]
    known_gold = gold.synsets.drop_missing()

    def get_definition(synsets: np.ndarray) -> str:
        return inventory.describe(int(synsets[0])).definition if len(synsets) else ""

    for i in np.flatnonzero(~is_correct).tolist():
        document, target = targets[i]
        sentence, first = document.sentences[target.sentence], answers[i][:1]
        guess = first[first >= 0]
        word = sentence.get_text(target.position, target.position + target.length)
        start = sentence.get_text_offsets()[target.position]
        yield {
            "id": target.id,
            "file": document.source,
            "lemma": target.lemma,
            "guess": "".join(inventory.get_keys(guess)),
            "guess_definition": get_definition(inventory.sense_synset[guess]),
            "gold": ",".join(gold.keys[i]),
            "gold_definition": get_definition(known_gold[i]),
            "text": sentence.get_text(),
            "word": word,
            "start": start,
            "end": start + len(word),
        }
