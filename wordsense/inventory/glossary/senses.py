"""Group a glossary's rows by word, and each word's rows into entries: one for each sense."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from wordsense.errors import quote_excerpt
from wordsense.inventory.glossary.names import SenseReference, resolve_sense
from wordsense.inventory.glossary.rows import GlossaryRow
from wordsense.inventory.glossary.words import WordAnalyzer
from wordsense.inventory.inventory import Inventory
from wordsense.text.pos import ANY_POS, NOUN, POS_NAMES
from wordsense.text.spelling import normalize_form


@dataclass
class GlossaryEntry:
    """One sense of one word, with the rows that list it."""

    key: str
    reference: SenseReference | None  # None for a custom sense
    pos: int = ANY_POS
    count: int | None = None
    rows: dict[int, GlossaryRow] = field(default_factory=dict)  # by index in the glossary

    @property
    def is_native(self) -> bool:
        """Whether the wordnet already gives the word this sense."""
        return self.reference is not None and self.reference.is_native

    @property
    def definitions(self) -> list[str]:
        return list(dict.fromkeys(row.definition for row in self.rows.values() if row.definition))

    def add_row(self, row_index: int, row: GlossaryRow) -> None:
        """Add `row`, or raise if its `pos` or `count` conflicts with the entry's."""
        if row.pos != ANY_POS:
            if self.pos not in (ANY_POS, row.pos):
                raise row.location.error(
                    f"{quote_excerpt(row.sense)} has the pos {POS_NAMES[self.pos]}, "
                    f"but this row gives {POS_NAMES[row.pos]}"
                )
            self.pos = row.pos
        if row.count is not None:
            if self.count not in (None, row.count):
                raise row.location.error(
                    f"{quote_excerpt(row.sense)} has the count {self.count} in an earlier row, "
                    f"but this row gives {row.count}"
                )
            self.count = row.count
        self.rows[row_index] = row


@dataclass
class GlossaryWord:
    """A word or phrase of the glossary, with its entries."""

    spelling: str  # as in its first row
    lemma: str  # normalized, except that an acronym keeps its capitals
    wordnet_id: int  # among the wordnet's headwords, or -1
    entries: dict[int | str, GlossaryEntry] = field(default_factory=dict)  # by synset, or by custom id
    matches_any_pos: bool = False

    @property
    def is_closed(self) -> bool:
        """Whether it has only the listed senses, which are then scored from the glossary alone."""
        return self.wordnet_id < 0 or any(entry.reference is None for entry in self.entries.values())

    @property
    def is_redefined(self) -> bool:
        """Whether its set of senses differs from the wordnet's."""
        return not all(entry.is_native for entry in self.entries.values())


def group_rows(rows: Iterable[GlossaryRow], wordnet: Inventory, analyzer: WordAnalyzer) -> list[GlossaryWord]:
    """Return the glossary's words in order of first occurrence.

    Raises:
        WordsenseError: A row names a sense that `wordnet` lacks, or conflicts with an earlier row.
    """
    headwords = wordnet.headwords
    words: dict[str, GlossaryWord] = {}
    references: dict[tuple[str, str], SenseReference | None] = {}  # by lemma and `sense` column
    get_lemma = cache(lambda word: word if analyzer.is_acronym(word) else normalize_form(word))
    for row_index, row in enumerate(rows):
        lemma = get_lemma(row.word)
        if lemma not in words:
            word_id = headwords.words.get_id(normalize_form(row.word))
            words[lemma] = GlossaryWord(row.word, lemma, word_id if headwords.counts[word_id].any() else -1)
        word = words[lemma]
        if (lemma, row.sense) not in references:
            references[lemma, row.sense] = resolve_sense(row, word.wordnet_id, wordnet)
        reference = references[lemma, row.sense]
        entry_id = reference.synset if reference else row.sense.lower()
        if entry_id not in word.entries:
            word.entries[entry_id] = _make_entry(row, reference, wordnet)
        word.entries[entry_id].add_row(row_index, row)
    for word in words.values():
        _assign_default_pos(word, wordnet)
    return list(words.values())


def _make_entry(row: GlossaryRow, reference: SenseReference | None, wordnet: Inventory) -> GlossaryEntry:
    if reference is None:
        return GlossaryEntry(row.sense, None)
    return GlossaryEntry(wordnet.get_key(reference.sense), reference, wordnet.synset_pos.item(reference.synset))


def _assign_default_pos(word: GlossaryWord, wordnet: Inventory) -> None:
    """Give a part of speech to each entry that has none, and set `word.matches_any_pos`."""
    entries, is_name = word.entries.values(), not word.spelling.islower()
    known_pos = [entry.pos for entry in entries if entry.pos != ANY_POS]
    has_pos_cell = any(row.pos != ANY_POS for entry in entries for row in entry.rows.values())
    word.matches_any_pos = word.is_closed and not has_pos_cell and not is_name and len(set(known_pos)) < 2
    if known_pos:
        default_pos = known_pos[0]
    elif is_name or word.wordnet_id < 0:
        default_pos = NOUN
    else:
        default_pos = int(wordnet.headwords.counts[word.wordnet_id].argmax())
    for entry in entries:
        if entry.pos == ANY_POS:
            entry.pos = default_pos
