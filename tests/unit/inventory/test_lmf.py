"""Features of WN-LMF 1.1 to 1.5, checked on the reader's records."""

import pytest
from toy_wordnet import entry, lmf, synset

from wordsense.inventory.readers.lmf import find_lmf_source, read_lmf
from wordsense.lesk import Lesk
from wordsense.text.pos import NOUN


@pytest.fixture
def read_records(write):
    return lambda *elements: read_lmf(find_lmf_source(write(lmf(*elements), "wordnet.xml")))


def test_proper_noun_is_noun_sense_ranked_after_common_noun(read_records):
    records = read_records(
        entry("China", "e", ("china__1.15.00..", "t-00000007-e")),
        entry("china", "n", ("china__1.06.00..", "dishes")),
        synset("t-00000007-e", "a country"),
        synset("dishes", "plates and cups"),
    )
    senses = [(sense.key, sense.pos, sense.rank) for sense in sorted(records.senses)]
    assert senses == [("china%1:06:00::", NOUN, 0), ("china%1:15:00::", NOUN, 1)]
    assert (records.synsets[0].pos, records.synsets[0].offset) == (NOUN, 7)


@pytest.mark.parametrize(("index", "expected"), [(' index="mars"', "cbad"), ("", "badc")])
def test_sense_numbers_span_entries_only_with_index(read_records, index, expected):
    entries = entry("mars", "n", ("d", "d"), ("a", "a", ' n="10"/>'), ("b", "b", ' n="2"/>'))
    entries += entry("Mars", "n", ("c", "c", ' n="1"/>'))
    entries = entries.replace("<LexicalEntry", f"<LexicalEntry{index}")
    records = read_records(entries, *(synset(name, "a thing") for name in "abcd"))
    assert [sense.key for sense in sorted(records.senses)] == [f"t-{name}" for name in expected]


def test_space_escape_in_head_word_is_decoded(read_records):
    records = read_records(entry("wont", "s", ("wont__5.00.00.used-sp-to.00", "s")), synset("s", "in the habit"))
    assert records.senses[0].key == "wont%5:00:00:used_to:00"


def test_sense_examples_follow_synset_examples_without_duplicates(read_records):
    examples = "><Example>a full mug</Example><Example>she washed the mug</Example></Sense>"
    records = read_records(
        entry("mug", "n", ("a", "s", examples)), synset("s", "a cup", inside="<Example>a full mug</Example>")
    )
    assert records.synsets[0].description.examples == ["a full mug", "she washed the mug"]


@pytest.mark.parametrize(
    ("children", "expected"),
    [
        ('<Definition language="de">Tasse</Definition><Definition language="en-GB">a cup</Definition>', "a cup"),
        ('<Definition>a cup</Definition><Example language="fr">une tasse</Example>', "a cup"),
        ('<Definition language="de">Tasse</Definition><ILIDefinition>a vessel</ILIDefinition>', "a vessel"),
        ("<Definition>a cup</Definition><ILIDefinition>a vessel</ILIDefinition>", "a cup"),
        ("", ""),
    ],
)
def test_gloss_has_only_english_text(read_records, children, expected):
    records = read_records(entry("mug", "n", ("a", "s")), f'<Synset id="s">{children}</Synset>')
    assert records.synsets[0].description.gloss == expected


@pytest.mark.parametrize("attribute", ["id", "ref"])
def test_relation_into_required_lexicon_is_skipped(read_records, attribute):
    relations = "".join(f'<SynsetRelation relType="hypernym" target="{name}"/>' for name in ("base-vessel", "cup"))
    records = read_records(
        f'<Requires {attribute}="base" version="1"/>',
        entry("mug", "n", ("a", "mug")),
        entry("cup", "n", ("b", "cup")),
        synset("mug", "a tall cup", inside=relations),
        synset("cup", "a vessel for drinks"),
    )
    assert (records.synsets[0].relations, records.synsets[0].relatives) == (["@"], [1])


def test_any_lexfile_is_a_supersense(write):
    entries = entry("softly", "r", ("a", "manner"), ("b", "none"))
    path = write(lmf(entries, synset("manner", "quietly", 'lexfile="adv.manner"'), synset("none", "gently")), "wn.xml")
    [prediction] = Lesk("classic", wordnet=path).predict("She spoke softly", "softly", k=2)
    assert {sense.synset: sense.supersense for sense in prediction.senses} == {"manner": "adv.manner", "none": None}


@pytest.mark.parametrize("method", ["classic", "extended"])
@pytest.mark.parametrize("synset_ids", ["a", "ab"])
def test_lexicon_without_definitions_gives_first_sense(write, method, synset_ids):
    entries = entry("zorp", "n", *((name, name) for name in synset_ids))
    path = write(lmf(entries, *(f'<Synset id="{name}"/>' for name in synset_ids)), "wn.xml")
    [prediction] = Lesk(method, wordnet=path).predict("I saw the zorp", "zorp")
    assert prediction.senses[0].key == "t-a"
