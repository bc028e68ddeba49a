"""Resolve sense keys, as corpora write them, to synsets."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordsense.arrays.ragged import Ragged, compute_offsets, intern_items
from wordsense.inventory.inventory import Inventory


class GoldKeys(NamedTuple):
    keys: list[list[str]]  # each target's distinct keys, as written
    synsets: Ragged  # one for each of those; -1 for a key that the inventory lacks
    unknown_keys: list[str]  # distinct


def split_keys(field: str, inventory: Inventory) -> list[str]:
    """Return the distinct keys in `field`. Commas and spaces separate them, except inside a glossary's own id."""
    if inventory.glossary is None:
        return list(dict.fromkeys(_split_wordnet_keys(field.replace(",", " "))))
    if inventory.find_key(field) >= 0:
        return [field]
    parts = [part.strip() for part in field.split(",")]
    split_parts = ([part] if inventory.find_key(part) >= 0 else _split_wordnet_keys(part) for part in parts)
    return list(dict.fromkeys(chain.from_iterable(split_parts)))


def _split_wordnet_keys(text: str) -> list[str]:
    """Split at spaces, and expand SemCor's abbreviation: `have%2:40:04::;2:40:00::` is two keys."""
    if ";" not in text:
        return text.split()
    keys = []
    for item in text.split():
        first, *others = item.split(";") if "%" in item else [item]
        keys += [first, *[key if "%" in key else f"{first.partition('%')[0]}%{key}" for key in others if key]]
    return keys


def get_synsets(senses: np.ndarray, inventory: Inventory) -> np.ndarray:
    """Return the synset that each sense is scored as. The sense -1 gives -1."""
    return np.where(senses < 0, -1, inventory.sense_meaning[senses])


def resolve_gold_keys(fields: Sequence[str], inventory: Inventory) -> GoldKeys:
    """`fields` has each target's keys as one string."""
    distinct_fields, field_ids = intern_items(fields)
    key_lists = [split_keys(field, inventory) for field in distinct_fields]
    keys, key_ids = intern_items(list(chain.from_iterable(key_lists)))
    synsets = get_synsets(inventory.find_keys(keys), inventory)
    field_synsets = Ragged(synsets[key_ids], compute_offsets(list(map(len, key_lists))))
    unknown_keys = [keys[index] for index in np.flatnonzero(synsets < 0)]
    return GoldKeys([key_lists[index] for index in field_ids.tolist()], field_synsets.take(field_ids), unknown_keys)


def mark_correct(answers: Ragged, gold: Ragged) -> np.ndarray:
    """Return whether each answered synset is among its target's gold synsets."""
    expected = np.append(np.sort((gold.row_indices << 32 | gold.values)[gold.values >= 0]), np.iinfo(int).max)
    actual = answers.row_indices << 32 | answers.values.astype(np.uint32)
    return expected[np.searchsorted(expected, actual)] == actual
