"""Look up a word's senses, with no context."""

import re
from collections.abc import Iterator

from wordsense.errors import WordsenseError
from wordsense.inventory.inventory import OFFSET_ID, Inventory
from wordsense.lesk.senses import SenseDescriber
from wordsense.lesk.types import Entry
from wordsense.text.lexicon import Lexicon, list_compound_spellings
from wordsense.text.pos import PARTS_OF_SPEECH, POS_LETTERS, parse_pos
from wordsense.text.spelling import normalize_form

_SEPARATOR = re.compile(r"([_-])")
_POSSESSIVE = re.compile(r"'s?$")
_SENSE_NAME = re.compile(r"(.+?)(?:%\d:.+|\.[nvars]\.\d+)")  # a key or a synset's name; both start with a lemma
_MAX_PHRASE_WORDS = 20  # WordNet's longest phrase has 9

type _Analysis = tuple[int, int]  # a lemma's id and its part of speech


def look_up_entries(inventory: Inventory, word: str, pos: str | None) -> list[Entry]:
    """Return the senses of `word` by part of speech, lemma and frequency. A key, synset or offset id gives one."""
    if not (word := word.strip()):
        raise WordsenseError("the word is empty")
    name, required_pos, describer = word.lower(), parse_pos(pos), SenseDescriber(inventory)
    sense_name = _SENSE_NAME.fullmatch(name)
    if OFFSET_ID.fullmatch(name):
        senses = [sense] if (sense := inventory.find_key(name)) >= 0 else []
    else:
        analyses = _list_analyses(sense_name[1] if sense_name else word, inventory.headwords)
        senses = [sense for analysis in analyses for sense in inventory.get_senses(*analysis)]
    entries = [_make_entry(sense, inventory, describer) for sense in senses]
    entries = [entry for entry in entries if required_pos is None or entry.pos == POS_LETTERS[required_pos]]
    return [entry for entry in entries if name in (entry.key, entry.synset)][:1] if sense_name else entries


def _make_entry(sense: int, inventory: Inventory, describer: SenseDescriber) -> Entry:
    synset, description = inventory.sense_synset.item(sense), describer.describe(sense)
    return Entry(
        lemma=inventory.get_lemma(sense),
        pos=POS_LETTERS[inventory.synset_pos[synset]],
        examples=tuple(inventory.describe(synset).examples),
        tagged=inventory.sense_count.item(sense),
        **{name: value for name, value in description._asdict().items() if name in Entry._fields},
    )


def _list_analyses(word: str, lexicon: Lexicon) -> list[_Analysis]:
    """Return the analyses of the first spelling of `word` that has any, sorted by part of speech."""
    form = normalize_form("_".join(word.split()))
    acronym = [word] if word[:2].isupper() else []  # only a glossary has case-sensitive words
    for spelling in (*acronym, *list_compound_spellings(form), _POSSESSIVE.sub("", form)):
        if analyses := dict.fromkeys([*_analyze_word(spelling, lexicon), *_analyze_phrase(spelling, lexicon)]):
            return sorted(analyses, key=lambda analysis: analysis[1])
    return []


def _analyze_word(form: str, lexicon: Lexicon) -> Iterator[_Analysis]:
    """Yield the most frequent lemmas, then the word as its own lemma, then any others: `saw`, `axes`."""
    word = lexicon.words.get_id(form)
    yield from ((lemma, pos) for pos, lemma in enumerate(lexicon.get_lemmas(word)) if lemma >= 0)
    yield from ((word, pos) for pos in PARTS_OF_SPEECH if lexicon.counts[word, pos] > 0)
    yield from ((lemma, pos) for _, pos, lemma in lexicon.alternatives[lexicon.alternatives[:, 0] == word].tolist())


def _analyze_phrase(form: str, lexicon: Lexicon) -> Iterator[_Analysis]:
    """Any one word of a phrase may be inflected: `took off`, `credit cards`, `attorneys general`."""
    parts = _SEPARATOR.split(form, maxsplit=_MAX_PHRASE_WORDS)  # words and separators alternate
    for index in range(0, len(parts), 2):
        for lemma, pos in _analyze_word(parts[index], lexicon):
            phrase = lexicon.words.get_id(
                "".join([*parts[:index], lexicon.words.get_string(lemma), *parts[index + 1 :]])
            )
            if lexicon.counts[phrase, pos] > 0:
                yield phrase, pos
