"""Compile a glossary's rows into arrays: a small inventory of the words that it redefines, and its entries' texts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordsense.arrays.strings import pack_lines
from wordsense.inventory.compiler import ArraysByName, compile_records, disable_gc
from wordsense.inventory.glossary.rows import GlossaryRow
from wordsense.inventory.glossary.senses import GlossaryEntry, GlossaryWord, group_rows
from wordsense.inventory.glossary.words import MarkedText, WordAnalyzer
from wordsense.inventory.inventory import Inventory
from wordsense.inventory.records import Description, Records, Sense, Synset
from wordsense.text.language import Language
from wordsense.text.lexicon import CLOSED, CLOSED_ANY_POS, OPEN
from wordsense.text.pos import ANY_POS, PARTS_OF_SPEECH
from wordsense.text.spelling import normalize_form

_NO_ROW = -1  # the `text_row` of a definition
_WORD_SEPARATOR = re.compile(r"[\W_]+")

type _DefinitionsById = dict[str, list[str]]


class _OverlaySense(NamedTuple):
    """A sense of a redefined word, before it has a rank and an id."""

    synset: Synset
    key: str
    tagged: int
    origin: int  # the wordnet's sense that it replaces, or -1


def compile_glossary(rows: Sequence[GlossaryRow], wordnet: Inventory, language: Language) -> ArraysByName:
    """Return the arrays that `Glossary` and `overlay_arrays` read.

    The new sense ids follow the wordnet's. An `origin` array has the wordnet's sense or synset that each one replaces.

    Raises:
        WordsenseError: A row names an unknown sense, conflicts with another row, or has an example without its word.
    """
    analyzer = WordAnalyzer(language)
    with disable_gc():
        words = group_rows(rows, wordnet, analyzer)
        definitions = _collect_definitions(words)
        redefined = [word for word in words if word.is_redefined]
        records = _build_records(redefined, definitions, wordnet, analyzer)
        arrays = _compile_entries(words, records, wordnet) | _compile_texts(words, definitions, wordnet, analyzer)
        if redefined:
            arrays |= compile_records(records, language.build_lexicon)
            arrays["closure"] = _compile_closure(redefined, arrays["words"])
        return arrays | {"redefined_count": np.array([len(redefined)])}


def _collect_definitions(words: list[GlossaryWord]) -> _DefinitionsById:
    """Return each custom id's definitions under the first word that has any. Other words with that id inherit them."""
    definitions: _DefinitionsById = {}
    for _, entry in _list_entries(words):
        if entry.reference is None and entry.definitions:
            definitions.setdefault(entry.key, entry.definitions)
    return definitions


def _list_entries(words: list[GlossaryWord]) -> list[tuple[GlossaryWord, GlossaryEntry]]:
    return [(word, entry) for word in words for entry in word.entries.values()]


def _build_records(
    words: list[GlossaryWord], definitions: _DefinitionsById, wordnet: Inventory, analyzer: WordAnalyzer
) -> Records:
    records = Records(wordnet.version, [], [], [defaultdict(list) for _ in PARTS_OF_SPEECH])
    for word in words:
        senses = [] if word.is_closed else list(_copy_wordnet_senses(word, wordnet))
        for entry in sorted(word.entries.values(), key=lambda entry: -(entry.count or 0)):
            if word.is_closed or not entry.is_native:
                senses.append(_convert_entry(word, entry, definitions))
        ranks = [0] * len(PARTS_OF_SPEECH)
        for synset, key, tagged, origin in senses:
            records.senses.append(
                Sense(word.lemma, synset.pos, ranks[synset.pos], len(records.synsets), key, tagged, origin)
            )
            records.synsets.append(synset)
            ranks[synset.pos] += 1
        for pos in {sense.synset.pos for sense in senses}:
            for form in _list_forms(word, pos, analyzer) - {word.lemma}:
                records.irregular[pos][form].append(word.lemma)
    aliases = [(sense.key.lower(), sense.key) for sense in records.senses]
    return records._replace(irregular=[dict(forms) for forms in records.irregular], aliases=aliases)


def _convert_entry(word: GlossaryWord, entry: GlossaryEntry, definitions: _DefinitionsById) -> _OverlaySense:
    if reference := entry.reference:
        synset = Synset(Description(entry.key, [word.lemma], ""), entry.pos, origin=reference.synset)
        return _OverlaySense(synset, entry.key, entry.count or 0, reference.sense if reference.is_native else -1)
    # In a gloss, straight quotes delimit the examples.
    definition = "; ".join(entry.definitions or definitions.get(entry.key, [])).replace('"', "”")
    examples = (row.example.replace('"', "”") for row in entry.rows.values() if row.example)
    gloss = "; ".join([definition, *(f'"{example}"' for example in examples)])
    synset = Synset(Description(entry.key, [word.spelling.replace(" ", "_")], gloss), entry.pos)
    return _OverlaySense(synset, entry.key, entry.count or 0, -1)


def _copy_wordnet_senses(word: GlossaryWord, wordnet: Inventory) -> Iterator[_OverlaySense]:
    for sense in wordnet.get_senses(word.wordnet_id, ANY_POS):
        synset = wordnet.sense_synset.item(sense)
        copy = Synset(wordnet.describe(synset), wordnet.synset_pos.item(synset), origin=synset)
        yield _OverlaySense(copy, wordnet.get_key(sense), wordnet.sense_count.item(sense), sense)


def _list_forms(word: GlossaryWord, pos: int, analyzer: WordAnalyzer) -> set[str]:
    """Return the forms that match `word` in `pos`.

    A generated form, or one from another part of speech, is excluded if it is a lemma itself: `news`, `building`.
    """
    lexicon, forms = analyzer.lexicon, analyzer.inflect_phrase(word.spelling, pos)
    uncertain_forms: set[str] = set()
    if word.matches_any_pos:
        uncertain_forms.update(*(analyzer.inflect_phrase(word.spelling, other) for other in PARTS_OF_SPEECH))
    if lexicon.counts[lexicon.words.get_id(word.lemma), pos] == 0:
        uncertain_forms |= forms
        forms &= {"_".join(analyzer.split_phrase(word.spelling))}
    return forms | {form for form in uncertain_forms if not lexicon.counts[lexicon.words.get_id(form)].any()}


def _compile_closure(words: list[GlossaryWord], headwords: np.ndarray) -> np.ndarray:
    """Return OPEN, CLOSED or CLOSED_ANY_POS for each of the sorted `headwords`, and OPEN for the id -1."""
    closure = np.full(len(headwords) + 1, OPEN, np.int8)
    for word in words:
        if word.is_closed:
            is_acronym = word.lemma != normalize_form(word.lemma)
            has_one_pos = len({entry.pos for entry in word.entries.values()}) == 1
            matches_any_pos = word.matches_any_pos or (is_acronym and has_one_pos)
            closure[headwords.searchsorted(word.lemma.encode())] = CLOSED_ANY_POS if matches_any_pos else CLOSED
    return closure


def _compile_entries(words: list[GlossaryWord], records: Records, wordnet: Inventory) -> ArraysByName:
    """Return each entry's sense id and count."""
    numbered_senses = enumerate(sorted(records.senses), start=len(wordnet.sense_lemma))
    new_ids = {(sense.lemma, sense.key): sense_id for sense_id, sense in numbered_senses}
    entries = _list_entries(words)
    sense_ids = [
        entry.reference.sense if entry.reference and not word.is_redefined else new_ids[word.lemma, entry.key]
        for word, entry in entries
    ]
    return {"entry_sense": np.array(sense_ids), "entry_count": np.array([entry.count or 0 for _, entry in entries])}


def _compile_texts(
    words: list[GlossaryWord], definitions: _DefinitionsById, wordnet: Inventory, analyzer: WordAnalyzer
) -> ArraysByName:
    """Return the tokens of each definition and example, with its entry's index, its target's span and its row."""
    texts: list[tuple[int, MarkedText, int]] = []
    for entry_index, (word, entry) in enumerate(_list_entries(words)):
        for definition in _list_definition_texts(word, entry, definitions, wordnet):
            texts.append((entry_index, analyzer.mark_definition(word.spelling, definition), _NO_ROW))
        for row_index, row in entry.rows.items():
            if row.example:
                texts.append((entry_index, analyzer.mark_example(row), row_index))
    return {
        "texts": pack_lines(" ".join(text.tokens) for _, text, _ in texts),
        "text_entry": np.array([entry_index for entry_index, _, _ in texts], int),
        "text_start": np.array([text.start for _, text, _ in texts], int),
        "text_stop": np.array([text.stop for _, text, _ in texts], int),
        "text_row": np.array([row_index for _, _, row_index in texts], int),
    }


def _list_definition_texts(
    word: GlossaryWord, entry: GlossaryEntry, definitions: _DefinitionsById, wordnet: Inventory
) -> list[str]:
    """Return an entry's definitions, preceded by the words of its custom id or by the wordnet's definition."""
    lemma = word.lemma.lower()
    if entry.reference is None:
        first, *others = entry.definitions or definitions.get(entry.key, [""])
        if not first and any(row.example for row in entry.rows.values()):
            return []
        id_parts = _WORD_SEPARATOR.split(entry.key)
        id_words = " ".join(part for part in id_parts if len(part) > 1 and part.isalpha() and part.lower() != lemma)
        return [" : ".join(filter(None, [id_words, first])), *others]
    if entry.is_native and not word.is_closed:  # the model already scores this sense
        return entry.definitions
    description = wordnet.describe(entry.reference.synset)
    synonyms = ", ".join(synonym.replace("_", " ") for synonym in description.words if synonym.lower() != lemma)
    return [f"{synonyms} : {description.definition}", *entry.definitions]
