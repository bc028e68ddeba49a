"""Compile a reader's records into the arrays that `Inventory` reads."""

import gc
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from itertools import chain

import numpy as np

from wordsense.arrays.ragged import compute_offsets
from wordsense.arrays.strings import StringTable, pack_lines
from wordsense.inventory.readers.wndb import open_database_files, read_irregular_forms, read_wndb
from wordsense.inventory.records import Records, Sense, Synset
from wordsense.progress import open_progress_bar
from wordsense.storage.files import BUNDLED_WORDNET
from wordsense.text.language import IrregularForms, LemmaCounts
from wordsense.text.lexicon import Lexicon
from wordsense.text.pos import PARTS_OF_SPEECH

ArraysByName = dict[str, np.ndarray]
LexiconBuilder = Callable[[LemmaCounts, IrregularForms], Lexicon]


def compile_bundled(build_lexicon: LexiconBuilder) -> ArraysByName:
    with disable_gc(), open_progress_bar("Compiling WordNet (once)", 2) as advance:
        records = read_wndb(BUNDLED_WORDNET)
        advance(1)
        arrays = compile_records(records, build_lexicon)
    return arrays | {name: np.arange(len(arrays[name]), dtype=np.int32) for name in ("sense_origin", "synset_origin")}


def compile_records(records: Records, build_lexicon: LexiconBuilder) -> ArraysByName:
    senses = sorted(records.senses)
    headwords = _build_headwords(records, build_lexicon)
    return {
        "version": pack_lines([records.version]),
        "categories": pack_lines(records.categories),
        **headwords.to_arrays(),
        **_compile_senses(senses, records.synsets, headwords),
        **_compile_keys([sense.key for sense in senses], records.aliases),
        **_compile_synsets(records.synsets),
    }


@contextmanager
def disable_gc() -> Generator[None]:
    """Suspend garbage collection, which would double the time to build millions of small acyclic objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _build_headwords(records: Records, build_lexicon: LexiconBuilder) -> Lexicon:
    """Inflect the inventory's lemmas, with its own irregular forms and those of the bundled WordNet."""
    counts: list[dict[str, int]] = [defaultdict(int) for _ in PARTS_OF_SPEECH]
    for sense in records.senses:
        counts[sense.pos][sense.lemma] += sense.tagged
    bundled = read_irregular_forms(open_database_files(BUNDLED_WORDNET))
    return build_lexicon(counts, [{**bundled[pos], **records.irregular[pos]} for pos in PARTS_OF_SPEECH])


def _compile_senses(senses: list[Sense], synsets: list[Synset], headwords: Lexicon) -> ArraysByName:
    lemmas, pos, ranks, synset, _, tagged, origins = zip(*senses, strict=True)
    lemma = headwords.words.get_ids(lemmas)
    entry_sizes = np.bincount(
        lemma * len(PARTS_OF_SPEECH) + pos, minlength=(len(headwords.words) + 1) * len(PARTS_OF_SPEECH)
    )
    bounds = compute_offsets(entry_sizes).astype(np.int32)
    return {
        "first_sense": bounds[:-1].reshape(-1, len(PARTS_OF_SPEECH)),
        "stop_sense": bounds[1:].reshape(-1, len(PARTS_OF_SPEECH)),
        "sense_lemma": lemma.astype(np.int32),
        "sense_synset": np.array(synset, np.int32),
        "sense_meaning": np.array(synset, np.int32),
        "sense_rank": np.array(ranks, np.int16),
        "sense_count": np.array(tagged, np.int32),
        "sense_capital": np.array([sense.lemma not in synsets[sense.synset].description.words for sense in senses]),
        "sense_origin": np.array(origins, np.int32),
    }


def _compile_keys(keys: list[str], aliases: Sequence[tuple[str, str]]) -> ArraysByName:
    sense_of = {key: sense for sense, key in reversed(list(enumerate(keys)))}  # the first that has it
    sense_of = {alias: sense_of[key] for alias, key in aliases} | sense_of
    sorted_keys = StringTable.from_strings(sense_of)
    return {
        "sense_key": sorted_keys.get_ids(keys).astype(np.int32),
        "keys": sorted_keys.array,
        "key_sense": np.array([sense_of[key] for key in sorted(sense_of)], np.int32),
    }


def _compile_synsets(synsets: list[Synset]) -> ArraysByName:
    descriptions, pos, relations, relatives, offsets, categories, frames, ilis, origins = zip(*synsets, strict=True)
    text = pack_lines(f"{name}\t{' '.join(words)}\t{gloss}" for name, words, gloss in descriptions)
    return {
        "synset_pos": np.array(pos, np.int8),
        "synset_offset": np.array(offsets, np.int32),
        "synset_category": np.array(categories, np.int32),
        "synset_frames": np.array(frames, np.int64),
        "synset_ili": np.array([ili.encode() for ili in ilis], np.bytes_),
        "synset_origin": np.array(origins, np.int32),
        "text": text,
        "text_offsets": np.append(0, np.flatnonzero(text == ord("\n")) + 1),
        "relative_offsets": compute_offsets(list(map(len, relatives))),
        "relatives": np.fromiter(chain.from_iterable(relatives), np.int32),
        "relations": np.array(list(chain.from_iterable(relations)), "S2"),
    }
