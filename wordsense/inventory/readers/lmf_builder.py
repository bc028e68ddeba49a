"""Convert WN-LMF elements to `Records`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wordsense.errors import InputError, quote_excerpt
from wordsense.inventory.categories import CATEGORIES
from wordsense.inventory.readers.lmf_names import (
    POINTER_SYMBOLS,
    POS_BY_LMF_TAG,
    USAGE_RELATIONS,
    VERB_GROUP_SYMBOL,
    decode_sense_key,
    get_frame_bit,
    parse_offset,
)
from wordsense.inventory.records import Description, Records, Sense, Synset
from wordsense.text.pos import PARTS_OF_SPEECH, VERB

_DUBLIN_CORE_NAMESPACES = ("{https://globalwordnet.github.io/schemas/dc/}", "{http://purl.org/dc/elements/1.1/}")
_MAX_INTEGER = 100_000_000
_PROPOSED_ILI = "in"  # marks a concept that has no id in the Interlingual Index yet

type _Relations = list[tuple[str, str]]  # (pointer symbol, target id)


class _ParsedEntry(NamedTuple):
    """A <LexicalEntry>, without its senses."""

    id: str
    position: int  # increases through the file
    word: str  # in its original case, with `_` for spaces
    pos: int
    has_index: bool  # if so, the `n` attributes of its senses also count the senses of other entries


class _ParsedSense(NamedTuple):
    id: str
    entry: _ParsedEntry
    number: float  # the `n` attribute, or infinity
    key: str
    tag_count: int
    synset_id: str
    relations: _Relations
    frame_ids: list[str]
    examples: list[str]


class _ParsedSynset(NamedTuple):
    definition: str
    examples: list[str]
    member_ids: list[str]  # of entries or senses
    relations: _Relations
    lexfile: str
    ili: str


class RecordsBuilder:
    """Collects elements as they are parsed. Ids may refer forwards, so `build` resolves them at the end.

    The `add_` methods raise `KeyError` for a missing attribute or child, and `ValueError` for an invalid number.
    """

    def __init__(self, source_name: str) -> None:
        self._source_name = source_name
        self._version = ""
        self._required_lexicons: list[str] = []
        self._senses: list[_ParsedSense] = []
        self._synsets: dict[str, _ParsedSynset] = {}
        self._category_ids = {name: category for category, name in enumerate(CATEGORIES)}
        self._skipped_sense_ids: set[str] = set()
        self._frame_bits_by_frame: dict[str, int] = {}
        self._frame_bits_by_sense: dict[str, int] = defaultdict(int)
        self._irregular_forms: list[dict[str, list[str]]] = [defaultdict(list) for _ in PARTS_OF_SPEECH]

    def start_lexicon(self, lexicon: Element) -> None:
        if not _is_english(lexicon):
            language = quote_excerpt(lexicon.attrib["language"])
            raise self._make_error(f"is a wordnet of the language {language}; only English is supported")
        if lexicon.tag == "LexiconExtension":
            raise self._make_error("is a lexicon extension; pass a complete lexicon")
        if self._version:
            raise self._make_error("contains several lexicons; pass a file with one")
        self._version = _collapse_whitespace(f"{lexicon.get('id', 'unknown')} {lexicon.get('version', '')}")

    def add_requirement(self, requires: Element) -> None:
        lexicon_id = requires.get("ref") or requires.get("id", "")  # `id` before WN-LMF 1.4
        self._required_lexicons.append(f"{lexicon_id} {requires.get('version', '')}".strip())

    def add_entry(self, element: Element) -> None:
        if (lemma := element.find("Lemma")) is None:
            raise KeyError("Lemma")
        word, pos = _parse_written_form(lemma), POS_BY_LMF_TAG.get(lemma.attrib["partOfSpeech"])
        senses = element.findall("Sense")
        sense_ids = [sense.attrib["id"] for sense in senses]
        if pos is None or not senses:  # function words are not disambiguated
            self._skipped_sense_ids.update(sense_ids)
            return
        entry = _ParsedEntry(element.get("id", ""), len(self._senses), word, pos, "index" in element.attrib)
        self._senses += [_parse_sense(sense, entry) for sense in senses]
        for form in element.findall("Form"):
            self._irregular_forms[pos][_parse_written_form(form).lower()].append(word.lower())
        for frame in element.findall("SyntacticBehaviour"):
            if "senses" not in frame.attrib:  # the frame applies to every sense of the entry
                frame.set("senses", " ".join(sense_ids))
                self.add_frame(frame)

    def add_frame(self, frame: Element) -> None:
        bit = self._frame_bits_by_frame[frame.get("id", "")] = get_frame_bit(frame.attrib["subcategorizationFrame"])
        for sense_id in frame.get("senses", "").split():
            self._frame_bits_by_sense[sense_id] |= bit

    def add_synset(self, element: Element) -> None:
        ili = element.get("ili", "")
        self._synsets[_collapse_whitespace(element.attrib["id"])] = _ParsedSynset(
            definition="; ".join(_find_texts(element, "Definition") or _find_texts(element, "ILIDefinition")),
            examples=_find_texts(element, "Example"),
            member_ids=element.get("members", "").split(),
            relations=_parse_relations(element, "SynsetRelation"),
            lexfile=_collapse_whitespace(element.get("lexfile") or _get_dublin_core(element, "subject")),
            ili="" if ili == _PROPOSED_ILI else ili,
        )

    def build(self) -> Records:
        """Return the records. Synsets that have no senses are omitted."""
        if not self._senses:
            raise self._make_error("is not a WordNet database: it has no senses")
        self._check_references()
        members = defaultdict(list)
        for sense in self._senses:
            members[sense.synset_id].append(sense)
        synset_ids = [synset_id for synset_id in self._synsets if synset_id in members]
        synset_indices = {synset_id: index for index, synset_id in enumerate(synset_ids)}
        synset_indices |= {sense.id: synset_indices[sense.synset_id] for sense in self._senses}
        synsets = [self._build_synset(synset_id, members[synset_id], synset_indices) for synset_id in synset_ids]
        senses = list(self._build_senses(synset_indices))
        return Records(self._version, synsets, senses, self._irregular_forms, categories=list(self._category_ids))

    def _check_references(self) -> None:
        """A sense's synset must be in the file. A relation's target may instead be in a required lexicon."""
        referenced_ids = {sense.synset_id for sense in self._senses}
        if not self._required_lexicons:
            target_ids = {target for item in (*self._senses, *self._synsets.values()) for _, target in item.relations}
            referenced_ids |= target_ids - {sense.id for sense in self._senses} - self._skipped_sense_ids
        if undefined_ids := referenced_ids - self._synsets.keys():
            cause = f"refers to the undefined id {quote_excerpt(min(undefined_ids))}"
            if self._required_lexicons:
                names = ", ".join(map(quote_excerpt, self._required_lexicons))
                cause += f"; synsets of a required lexicon ({names}) are not loaded"
            raise self._make_error(cause)

    def _build_synset(self, synset_id: str, members: list[_ParsedSense], synset_indices: dict[str, int]) -> Synset:
        synset = self._synsets[synset_id]
        order = {member_id: index for index, member_id in enumerate(synset.member_ids)}
        members.sort(key=lambda sense: order.get(sense.id, order.get(sense.entry.id, len(order))))
        pos = members[0].entry.pos
        relations, examples, frames = list(synset.relations), list(synset.examples), 0
        for sense in members:
            relations += sense.relations
            examples += [example for example in sense.examples if example not in examples]
            frames |= self._frame_bits_by_sense.get(sense.id, 0)
            for frame_id in sense.frame_ids:
                frames |= self._frame_bits_by_frame.get(frame_id, 0)
        symbols, relatives = [], []
        for symbol, target_id in relations:
            if target_id in synset_indices:
                is_verb_group = pos == VERB and symbol == POINTER_SYMBOLS["similar"]
                symbols.append(VERB_GROUP_SYMBOL if is_verb_group else symbol)
                relatives.append(synset_indices[target_id])
        words = [sense.entry.word for sense in members]
        description = Description(synset_id, words, _format_gloss(synset.definition, examples))
        category = self._category_ids.setdefault(synset.lexfile, len(self._category_ids)) if synset.lexfile else -1
        return Synset(description, pos, symbols, relatives, parse_offset(synset_id), category, frames, synset.ili)

    def _build_senses(self, synset_indices: dict[str, int]) -> Iterator[Sense]:
        """Entries that differ only in case, such as `turkey` and `Turkey`, share one lemma and one ranking."""
        senses_by_lemma = defaultdict(list)
        for sense in self._senses:
            senses_by_lemma[sense.entry.word.lower(), sense.entry.pos].append(sense)
        for (lemma, pos), senses in senses_by_lemma.items():
            senses.sort(key=lambda sense: (sense.entry.word != lemma, sense.entry.position, sense.number))
            if any(sense.entry.has_index for sense in senses):
                senses.sort(key=lambda sense: sense.number)
            for rank, sense in enumerate(senses):
                yield Sense(lemma, pos, rank, synset_indices[sense.synset_id], sense.key, sense.tag_count)

    def _make_error(self, cause: str) -> InputError:
        return InputError(self._source_name, None, cause)


def _parse_sense(element: Element, entry: _ParsedEntry) -> _ParsedSense:
    sense_id, identifier = element.attrib["id"], _get_dublin_core(element, "identifier").lower()
    number = element.get("n")
    return _ParsedSense(
        id=sense_id,
        entry=entry,
        number=_parse_integer("n", number) if number else math.inf,
        key=identifier if "%" in identifier else decode_sense_key(entry.word, sense_id),
        tag_count=sum(_parse_integer("Count", count.text or "") for count in element.findall("Count")),
        synset_id=element.attrib["synset"],
        relations=_parse_relations(element, "SenseRelation", excluded_types=USAGE_RELATIONS),
        frame_ids=element.get("subcat", "").split(),
        examples=_find_texts(element, "Example"),
    )


def _parse_relations(element: Element, tag: str, excluded_types: tuple[str, ...] = ()) -> _Relations:
    return [
        (POINTER_SYMBOLS[relation_type], relation.attrib["target"])
        for relation in element.findall(tag)
        if (relation_type := relation.attrib["relType"]) in POINTER_SYMBOLS and relation_type not in excluded_types
    ]


def _parse_written_form(form: Element) -> str:
    if not (words := form.attrib["writtenForm"].split()):
        raise KeyError("writtenForm")
    return "_".join(words)


def _parse_integer(name: str, text: str) -> int:
    if not re.fullmatch(r"\s*\d{1,9}\s*", text) or int(text) > _MAX_INTEGER:
        raise ValueError(f"has the {name} {quote_excerpt(text)}; expected an integer from 0 to {_MAX_INTEGER:,}")
    return int(text)


def _find_texts(element: Element, tag: str) -> list[str]:
    """Return the non-empty English texts of the children named `tag`."""
    texts = (_collapse_whitespace(child.text or "") for child in element.findall(tag) if _is_english(child))
    return [text for text in texts if text]


def _format_gloss(definition: str, examples: list[str]) -> str:
    """Double quotes delimit the examples of a gloss, so any inside a text are replaced by single quotes."""
    examples = [text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text for text in examples]
    definition, *examples = (text.replace('"', "'") for text in [definition, *examples])
    return "; ".join([definition, *(f'"{text}"' for text in examples)])


def _is_english(element: Element) -> bool:
    """An element without a `language` inherits that of the lexicon."""
    return (element.get("language") or "en").lower().partition("-")[0] in ("en", "eng")


def _get_dublin_core(element: Element, name: str) -> str:
    return next((value for namespace in _DUBLIN_CORE_NAMESPACES if (value := element.get(namespace + name))), "")


def _collapse_whitespace(text: str) -> str:
    return " ".join(text.split())
