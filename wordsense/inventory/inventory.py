"""Read-only lookups in a compiled sense inventory. `loader.load_inventory` creates one.

A sense is one lemma in one synset. A lemma's senses in one part of speech have consecutive ids, most frequent first.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from wordsense.arrays.ragged import Ragged
from wordsense.arrays.strings import StringTable, unpack_lines
from wordsense.inventory.glossary.glossary import Glossary
from wordsense.inventory.records import Description
from wordsense.text.lexicon import OPEN, Lexicon
from wordsense.text.pos import POS_BY_NAME

# A synset by its offset, as other tools write it: `wn:08420278n` or `08420278-n`.
OFFSET_ID = re.compile(r"(?:wn:)?(\d{8})-?([nvars])", re.IGNORECASE)
_ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")  # in the keys of older WordNet releases


class Inventory:
    """Senses, synsets and relations as arrays indexed by id. It holds plain data and reads no file itself."""

    def __init__(
        self,
        get_array: Callable[[str], np.ndarray],
        *,
        path: Path | None,
        cache_name: str,
        fingerprint: str,
        base: Inventory | None = None,
        glossary: Glossary | None = None,
    ) -> None:
        self.get_array = get_array
        self.path = path  # None for the bundled WordNet
        self.cache_name = cache_name  # identifies the wordnet in the names of cache entries
        self.fingerprint = fingerprint
        self.glossary, self._base = glossary, base
        self.version = unpack_lines(get_array("version"))[0]
        self.headwords = Lexicon.from_arrays(get_array)

        self.sense_lemma = get_array("sense_lemma")
        self.sense_synset = get_array("sense_synset")
        self.sense_meaning = get_array("sense_meaning")  # its synset; glossary senses with one id share one
        self.sense_rank = get_array("sense_rank")  # 0 for a lemma's first sense
        self.sense_count = get_array("sense_count")
        self.sense_capital = get_array("sense_capital")  # spelled only with a capital: Crane, the poet
        self.sense_origin = get_array("sense_origin")  # the aligned sense of the bundled WordNet, or -1

        self.synset_origin = get_array("synset_origin")
        self.synset_pos = get_array("synset_pos")
        self.synset_offset = get_array("synset_offset")
        self.synset_category = get_array("synset_category")
        self.categories = unpack_lines(get_array("categories"))  # the names of `synset_category`
        self.synset_frames = get_array("synset_frames")
        self.relatives = Ragged(get_array("relatives"), get_array("relative_offsets"))
        self._relations = self.relatives.with_values(get_array("relations"))
        self._ilis = get_array("synset_ili")
        self._descriptions = Ragged(get_array("text"), get_array("text_offsets"))

        self._first_sense, self._stop_sense = get_array("first_sense"), get_array("stop_sense")  # [lemma, pos]
        self._keys = StringTable(get_array("keys"))
        self._key_sense, self._sense_key = get_array("key_sense"), get_array("sense_key")

    def __len__(self) -> int:
        """Return the number of synsets."""
        return len(self.synset_pos)

    @property
    def base(self) -> Inventory:
        """This inventory without its glossary. The ids of its senses and synsets are valid here too."""
        return self if self._base is None else self._base

    @property
    def is_bundled(self) -> bool:
        return self.path is None

    def get_settings(self) -> dict[str, str]:
        """Return what identifies this inventory in a report."""
        return {"wordnet": self.version} | ({"glossary": self.glossary.label} if self.glossary else {})

    def get_senses(self, lemma: int, pos: int) -> range:
        """Return the senses of `lemma` in `pos`, or in every part of speech for ANY_POS. The lemma -1 has none."""
        return range(self._first_sense.item(lemma, max(pos, 0)), self._stop_sense.item(lemma, pos))

    def find_senses(self, lemmas: np.ndarray, pos: np.ndarray) -> Ragged:
        """Return `get_senses` for each pair of a lemma and a part of speech."""
        starts = self._first_sense[lemmas, np.maximum(pos, 0)]
        return Ragged.from_ranges(starts, self._stop_sense[lemmas, pos] - starts)

    def is_closed(self, senses: np.ndarray) -> np.ndarray:
        """Return whether each sense's lemma has exactly the senses that a glossary lists."""
        return self.headwords.closure[self.sense_lemma[senses]] != OPEN

    def group_senses_by_synset(self) -> Ragged:
        order = np.argsort(self.sense_synset, kind="stable")
        return Ragged.from_row_indices(self.sense_synset[order], order, len(self))

    def get_lemma(self, sense: int) -> str:
        return self.headwords.words.get_string(self.sense_lemma.item(sense))

    def get_lemmas(self, senses: np.ndarray) -> list[str]:
        return self.headwords.words.get_strings(self.sense_lemma[senses])

    def get_key(self, sense: int) -> str:
        return self._keys.get_string(self._sense_key.item(sense))

    def get_keys(self, senses: np.ndarray) -> list[str]:
        return self._keys.get_strings(self._sense_key[senses])

    def find_key(self, key: str) -> int:
        """Return the sense that `key` names, or -1.

        Old spellings (`dying(a)`) and WordNet 3.0's keys are accepted. An offset id gives its synset's first lemma.
        """
        key_id = self._keys.get_id(key)  # a glossary's ids are case-sensitive
        if key_id < 0:
            key_id = self._keys.get_id(_ADJECTIVE_MARKER.sub("", key).lower())
        if key_id >= 0:
            return self._key_sense.item(key_id)
        match = OFFSET_ID.fullmatch(key)
        return self._find_by_offset(int(match[1]), POS_BY_NAME[match[2].lower()]) if match else -1

    def find_keys(self, keys: Sequence[str]) -> np.ndarray:
        return np.array([self.find_key(key) for key in keys], np.int64)

    def _find_by_offset(self, offset: int, pos: int) -> int:
        if (synset := self._synsets_by_offset.get((offset, pos))) is None:
            return -1
        lemma = self.base.headwords.find_word(self.describe(synset).words[0])
        return next((sense for sense in self.base.get_senses(lemma, pos) if self.sense_synset[sense] == synset), -1)

    @cached_property
    def _synsets_by_offset(self) -> dict[tuple[int, int], int]:
        offset_ids = zip(self.base.synset_offset.tolist(), self.base.synset_pos.tolist(), strict=True)
        return {offset_id: synset for synset, offset_id in enumerate(offset_ids) if offset_id[0]}

    def describe(self, synset: int) -> Description:
        return _parse_description(self._descriptions[synset].tobytes()[:-1].decode())

    def list_descriptions(self) -> list[Description]:
        return [_parse_description(line) for line in unpack_lines(self._descriptions.values)]

    def get_ili(self, synset: int) -> str | None:
        """Return the synset's id in the Interlingual Index, if the inventory has one."""
        return self._ilis[synset].decode() or None

    def get_hypernyms(self, synset: int) -> list[int]:
        """Return the synsets that `synset` is a kind or an instance of, in the database's order."""
        pointers = zip(self._relations[synset].tolist(), self.relatives[synset].tolist(), strict=True)
        return [relative for relation, relative in pointers if relation in (b"@", b"@i")]

    def is_instance(self, synset: int) -> bool:
        """Return whether `synset` is an individual, such as London, and not a kind of thing."""
        return b"@i" in self._relations[synset].tolist()

    def find_related(self, *relations: str) -> Ragged:
        """Return each synset's neighbors along `relations` (`@` is hypernym), or along all if none is given."""
        if not relations:
            return self.relatives.unique_rows()
        return self.relatives.filter_values(np.isin(self._relations.values, np.array(relations, "S2"))).unique_rows()


def _parse_description(line: str) -> Description:
    name, words, gloss = line.split("\t", 2)
    return Description(name, words.split(), gloss)
