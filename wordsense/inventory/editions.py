"""Compile a wordnet other than the bundled one, aligned with WordNet 3.0 so that it can use its counts and vectors."""

from itertools import groupby
from pathlib import Path

import numpy as np

from wordsense.inventory.alignment import SenseAlignment
from wordsense.inventory.compiler import ArraysByName, LexiconBuilder, compile_records, disable_gc
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.readers.lmf import find_lmf_source, read_lmf
from wordsense.inventory.readers.wndb import read_wndb
from wordsense.inventory.records import Records, Sense
from wordsense.progress import open_progress_bar


def compile_edition(path: Path, bundled: Inventory, build_lexicon: LexiconBuilder) -> ArraysByName:
    with disable_gc(), open_progress_bar("Compiling this WordNet (once)", 3) as advance:
        records = read_lmf(source) if (source := find_lmf_source(path)) else read_wndb(path)
        advance(1)
        records = _merge_case_variants(_align_records(records, bundled))
        if not any(sense.tagged for sense in records.senses):
            records = _transfer_counts(records, bundled)
        advance(1)
        return compile_records(records._replace(senses=_renumber_ranks(records.senses)), build_lexicon)


def _align_records(records: Records, bundled: Inventory) -> Records:
    """Set each record's `origin`. WordNet 3.0's key for a sense becomes an alias of its new key."""
    alignment = SenseAlignment(records, bundled)
    senses = [sense._replace(origin=old) for sense, old in zip(records.senses, alignment.senses, strict=True)]
    synsets = [synset._replace(origin=old) for synset, old in zip(records.synsets, alignment.synsets, strict=True)]
    successors = {
        old: number for number, old in enumerate(alignment.senses) if old >= 0
    } | alignment.find_merged_senses()
    old_keys = bundled.get_keys(np.array(list(successors), int))
    renamed = zip(old_keys, (senses[successor].key for successor in successors.values()), strict=True)
    return records._replace(synsets=synsets, senses=senses, aliases=[(old, new) for old, new in renamed if old != new])


def _merge_case_variants(records: Records) -> Records:
    """`Earth` and `earth` in one synset are one sense, as in 3.0: the one that has an origin, or else the first."""
    kept: dict[tuple[str, int], Sense] = {}
    merged_keys = {}
    for sense in sorted(records.senses, key=lambda sense: (sense.origin < 0, sense.rank)):
        if (first := kept.setdefault((sense.lemma, sense.synset), sense)) is not sense:
            kept[sense.lemma, sense.synset] = first._replace(tagged=first.tagged + sense.tagged)
            merged_keys[sense.key] = first.key
    aliases = {alias: merged_keys.get(key, key) for alias, key in records.aliases} | merged_keys
    return records._replace(senses=list(kept.values()), aliases=list(aliases.items()))


def _transfer_counts(records: Records, bundled: Inventory) -> Records:
    """Copy WordNet 3.0's counts and ranks. New senses follow the aligned ones, in their own order."""
    ranks, counts = bundled.sense_rank.tolist(), bundled.sense_count.tolist()
    first_new_rank = max(ranks) + 1
    senses = [
        sense._replace(rank=ranks[sense.origin], tagged=counts[sense.origin])
        if sense.origin >= 0
        else sense._replace(rank=first_new_rank + sense.rank)
        for sense in records.senses
    ]
    return records._replace(senses=senses)


def _renumber_ranks(senses: list[Sense]) -> list[Sense]:
    """Number each lemma's ranks from 0, without gaps."""
    entries = groupby(sorted(senses), key=lambda sense: (sense.lemma, sense.pos))
    return [sense._replace(rank=rank) for _, entry in entries for rank, sense in enumerate(entry)]
