"""Merge a glossary's small inventory (the overlay) into a wordnet's arrays (the base).

The overlay's sense and synset ids follow the base's. A redefined word refers only to the overlay's senses.
"""

from collections.abc import Callable

import numpy as np

from wordsense.arrays.strings import merge_sorted_strings
from wordsense.text.lexicon import CLOSED_ANY_POS
from wordsense.text.pos import PARTS_OF_SPEECH

type ArrayGetter = Callable[[str], np.ndarray]  # by name

_SYNSET_ARRAYS = ("synset_pos", "synset_offset", "synset_category", "synset_frames", "synset_ili", "text")
_SENSE_ARRAYS = ("sense_rank", "sense_count")


def overlay_arrays(base: ArrayGetter, overlay: ArrayGetter) -> dict[str, np.ndarray]:
    """Return the merged arrays, by name. Those that are the same as in `base` are omitted."""
    words, base_ids, overlay_ids = merge_sorted_strings(base("words"), overlay("words"))
    base_ids, overlay_ids = np.append(base_ids, -1), np.append(overlay_ids, -1)  # the id -1 maps to itself
    arrays = {name: np.concatenate([base(name), overlay(name)]) for name in (*_SYNSET_ARRAYS, *_SENSE_ARRAYS)}
    for name in ("text_offsets", "relative_offsets"):
        arrays[name] = np.concatenate([base(name), base(name)[-1] + overlay(name)[1:]])
    arrays["sense_lemma"] = np.concatenate([base_ids[base("sense_lemma")], overlay_ids[overlay("sense_lemma")]])
    arrays["words"] = words
    arrays |= _merge_headwords(base, overlay, len(words), base_ids, overlay_ids) | _merge_senses(base, overlay)
    # The compiled loops read integers of a fixed width.
    return {
        name: array.astype(base(name).dtype) if array.dtype.kind == "i" else array for name, array in arrays.items()
    }


def _merge_headwords(
    base: ArrayGetter, overlay: ArrayGetter, word_count: int, base_ids: np.ndarray, overlay_ids: np.ndarray
) -> dict[str, np.ndarray]:
    """`base_ids` and `overlay_ids` map each side's word ids to the merged ones."""
    redefined = np.flatnonzero(overlay("counts").any(axis=1))
    is_redefined = np.zeros(word_count + 1, bool)
    is_redefined[overlay_ids[redefined]] = True

    def merge_table(name: str, redefined_rows: np.ndarray) -> np.ndarray:
        table = np.zeros((word_count + 1, *base(name).shape[1:]), base(name).dtype)
        table[base_ids[: len(base(name))]] = base(name)
        table[overlay_ids[redefined]] = redefined_rows
        return table

    # Only the overlay maps forms to a redefined lemma.
    lemmas = np.full((word_count + 1, len(PARTS_OF_SPEECH)), -1, np.int32)
    lemmas[base_ids] = np.where(is_redefined[base_ids], -1, base_ids).astype(np.int32)[base("lemmas")]
    forms, pos = np.nonzero(overlay("lemmas") >= 0)
    lemmas[overlay_ids[forms], pos] = overlay_ids[overlay("lemmas")[forms, pos]]
    alternatives = base("alternatives")[~is_redefined[base_ids[base("alternatives")[:, 2]]]]
    alternatives = np.stack([base_ids[alternatives[:, 0]], alternatives[:, 1], base_ids[alternatives[:, 2]]], axis=1)

    closure = overlay("closure")[redefined]
    first, stop = (len(base("sense_lemma")) + overlay(name)[redefined] for name in ("first_sense", "stop_sense"))
    any_pos = closure == CLOSED_ANY_POS  # such a word has all its senses in every part of speech
    first[any_pos], stop[any_pos] = first[any_pos, :1], stop[any_pos, -1:]
    tables = {"counts": overlay("counts")[redefined], "first_sense": first, "stop_sense": stop, "closure": closure}
    return {"lemmas": lemmas, "alternatives": alternatives} | {
        name: merge_table(name, rows) for name, rows in tables.items()
    }


def _merge_senses(base: ArrayGetter, overlay: ArrayGetter) -> dict[str, np.ndarray]:
    synset_count, sense_count = len(base("synset_pos")), len(base("sense_lemma"))
    base_synsets, base_senses = overlay("synset_origin")[overlay("sense_synset")], overlay("sense_origin")
    synsets = np.where(base_synsets >= 0, base_synsets, synset_count + overlay("sense_synset"))
    meanings = synsets[overlay("key_sense")[overlay("sense_key")]]  # senses that share a custom id are one meaning

    keys, base_key_ids, overlay_key_ids = merge_sorted_strings(base("keys"), overlay("keys"))
    key_sense = np.empty(len(keys), np.int32)
    key_sense[overlay_key_ids], key_sense[base_key_ids] = sense_count + overlay("key_sense"), base("key_sense")
    appended = {
        "sense_synset": synsets,
        "sense_meaning": meanings,
        "sense_capital": (base_senses >= 0) & base("sense_capital")[base_senses],
        "sense_origin": np.where(base_senses >= 0, base("sense_origin")[base_senses], -1),
        "synset_origin": np.full(len(overlay("synset_pos")), -1),
    }
    arrays = {name: np.concatenate([base(name), values]) for name, values in appended.items()}
    sense_key = np.concatenate([base_key_ids[base("sense_key")], overlay_key_ids[overlay("sense_key")]])
    return arrays | {"keys": keys, "key_sense": key_sense, "sense_key": sense_key}
