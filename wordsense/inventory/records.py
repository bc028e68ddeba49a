"""The records that every inventory reader produces for the compiler. Keys and names are opaque."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wordsense.inventory.categories import CATEGORIES
from wordsense.text.language import IrregularForms

_EXAMPLE = re.compile(r'"([^"]*)"')
_BEFORE_EXAMPLES = re.compile(r'[;:,]\s*"')


class Description(NamedTuple):
    name: str
    words: list[str]  # its lemmas as they are spelled, with `_` for a space
    gloss: str  # the definition, then any examples in double quotes

    @property
    def definition(self) -> str:
        return _BEFORE_EXAMPLES.split(self.gloss, maxsplit=1)[0].rstrip("; ")

    @property
    def examples(self) -> list[str]:
        return _EXAMPLE.findall(self.gloss, len(self.definition))


class Synset(NamedTuple):
    description: Description
    pos: int
    relations: Sequence[str] = ()  # in WordNet's pointer symbols: `@` is a hypernym
    relatives: Sequence[int] = ()  # for each relation, the other synset's index in the records
    offset: int = 0
    category: int = -1  # its lexicographer file
    frames: int = 0  # bit n is set if verb frame n fits
    ili: str = ""  # its id in the Interlingual Index
    origin: int = -1  # the bundled inventory's synset that it is aligned with


class Sense(NamedTuple):
    """One lemma in one synset. The fields' order sorts a lemma's senses together, most frequent first."""

    lemma: str  # normalized
    pos: int
    rank: int  # from 0
    synset: int  # index in the records
    key: str
    tagged: int = 0  # how often it was sense-tagged
    origin: int = -1  # the bundled inventory's sense that it is aligned with


class Records(NamedTuple):
    version: str
    synsets: list[Synset]
    senses: list[Sense]
    irregular: IrregularForms
    aliases: Sequence[tuple[str, str]] = ()  # a key that no sense has, and the key of the sense that it means
    categories: Sequence[str] = CATEGORIES  # the names of `Synset.category`; WordNet's own come first
