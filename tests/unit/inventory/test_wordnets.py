"""Reading other wordnets, and aligning them with the bundled WordNet 3.0."""

import gzip
import lzma
import zipfile

import numpy as np
import pytest
from helpers import NEURAL_MARKS
from toy_wordnet import DATA, LAND, MONEY, TOY, entry, lmf, synset

from wordsense import InputError
from wordsense.inventory.categories import CATEGORIES
from wordsense.inventory.loader import load_inventory
from wordsense.lesk import Lesk
from wordsense.storage import catalog
from wordsense.text.pos import NOUN, VERB


@pytest.fixture
def toy(write):
    return load_inventory(write(TOY, "toy.xml"))


def get_senses(inventory, lemma, pos=NOUN):
    return inventory.find_senses(inventory.headwords.words.get_ids([lemma]), np.array([pos])).values


def get_synset(inventory, key):
    [sense] = inventory.find_keys([key])
    assert sense >= 0
    return inventory.sense_synset[sense]


def test_synset_keeps_its_id_and_ili(toy, wordnet):
    money = get_synset(toy, MONEY)
    name, words, _ = toy.describe(money)
    assert (toy.version, name, words) == ("toy 7", "t-00000042-n", ["banking_company", "bank", "Bank"])
    assert (toy.synset_offset[money], CATEGORIES[toy.synset_category[money]]) == (42, "noun.group")
    assert (toy.get_ili(money), toy.get_ili(get_synset(toy, DATA)), wordnet.get_ili(0)) == ("i9", None, None)


def test_embedded_quotes_do_not_split_gloss(toy):
    description = toy.describe(get_synset(toy, MONEY))
    assert description.definition == "a firm that keeps money, 'dough'"
    assert description.examples == ["the bank said, 'no'", "a bank loan"]


def test_relations_frames_and_irregular_forms_are_read(toy):
    land, data, glorp, zib = (get_synset(toy, key) for key in (LAND, DATA, "t-a", "t-b"))
    assert toy.find_related("@")[data].tolist() == toy.find_related("+")[glorp].tolist() == [land]
    assert (toy.get_hypernyms(data), toy.get_hypernyms(glorp)) == ([land], [])
    assert toy.find_related("$")[glorp].tolist() == [zib]
    assert toy.synset_frames[[glorp, zib]].tolist() == [1 << 2 | 1 << 8, 1 << 1]
    glarp, lemma = toy.headwords.words.get_ids(["glarp", "glorp"])
    assert toy.headwords.lemmas[glarp, VERB] == lemma


def test_edition_without_counts_inherits_bundled_counts_and_order(toy, wordnet):
    senses, old = get_senses(toy, "bank"), wordnet.find_keys([LAND, MONEY])
    assert toy.get_keys(senses) == [LAND, MONEY, DATA]
    assert toy.sense_rank[senses].tolist() == [0, 1, 2]
    assert toy.sense_count[senses].tolist() == [*wordnet.sense_count[old], 0]
    assert toy.sense_origin[senses].tolist() == [*old, -1]
    assert toy.synset_origin[toy.sense_synset[senses]].tolist() == [*wordnet.sense_synset[old], -1]


def test_edition_with_counts_keeps_its_counts_and_order(write):
    inventory = load_inventory(
        write(TOY.replace('synset="data"/>', 'synset="data"><Count>4</Count></Sense>'), "toy.xml")
    )
    senses = get_senses(inventory, "bank")
    assert (inventory.get_keys(senses), inventory.sense_count[senses].tolist()) == ([DATA, MONEY, LAND], [4, 0, 0])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("o'clock%4:02:00::", "o'clock%4:02:00::"),  # escaped
        ("last%5:00:00:closing:00", "last%5:00:00:late:00"),  # another head
        ("banking_company%1:14:00::", "banking_company%1:14:66::"),  # another number
    ],
)
def test_bundled_key_resolves_to_renamed_sense(toy, wordnet, old, new):
    sense = toy.find_keys([old])
    assert toy.get_keys(sense) == [new]
    assert wordnet.get_keys(toy.sense_origin[sense]) == [old]


def test_case_variants_in_one_synset_are_one_sense(toy):
    assert toy.get_keys(toy.find_keys(["bank%1:14:55::"])) == [MONEY]


def test_definition_takes_precedence_over_reassigned_key(write, wordnet):
    definition = wordnet.describe(get_synset(wordnet, LAND)).definition
    senses = entry("bank", "n", ("bank__1.17.01..", "new"), ("bank__1.17.44..", "land"))
    moved = load_inventory(
        write(lmf(senses, synset("new", "a heap of cloud"), synset("land", definition)), "moved.xml")
    )
    assert moved.synset_origin.tolist() == [-1, get_synset(wordnet, LAND)]


def test_key_of_merged_sense_resolves_to_surviving_sense(write):
    entries = (
        entry("bank", "n", ("bank__1.14.00..", "s")),
        entry("bank building", "n", ("bank_building__1.06.00..", "s")),
    )
    merged = load_inventory(write(lmf(*entries, synset("s", "a lender or its house")), "merged.xml"))
    assert merged.get_keys(merged.find_keys(["bank%1:06:00::"])) == [MONEY]
    assert merged.find_keys([LAND]).tolist() == [-1]


def test_bundled_inventory_aligns_with_itself(wordnet):
    assert wordnet.version == "3.0"
    assert np.array_equal(wordnet.sense_origin, np.arange(len(wordnet.sense_synset)))
    assert np.array_equal(wordnet.synset_origin, np.arange(len(wordnet)))


def test_wndb_edition_keeps_its_version_and_synset_names(write, tmp_path):
    files = dict.fromkeys("data.verb data.adj data.adv noun.exc verb.exc adj.exc adv.exc".split(), "")
    files["index.sense"] = f"{MONEY} 00000001 1 0\n{LAND} 00000002 2 0\n"
    files["data.noun"] = (
        "  1 Open English Wordnet 2021 Copyright\n  2 WordNet 3.1 Copyright\n"
        "00000001 14 n 01 bank 0 000 | a firm\n00000002 17 n 01 bank 0 000 | ground\n"
    )
    for name, content in files.items():
        write(content, f"dict/{name}")
    edition = load_inventory(tmp_path / "dict")
    names = [edition.describe(synset).name for synset in edition.sense_synset[get_senses(edition, "bank")]]
    assert (edition.version, names) == ("oewn 2021", ["bank.n.02", "bank.n.01"])


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TOY.encode()),
        lzma.compress(TOY.encode()),
        TOY.replace("\n", "\r\n").encode("utf-8-sig"),
        TOY.replace("UTF-8", "UTF-16").encode("utf-16"),
    ],
    ids=["gzip", "xz", "windows", "utf-16"],
)
def test_compression_and_encoding_are_detected(toy, tmp_path, content):
    (tmp_path / "saved").write_bytes(content)
    assert load_inventory(tmp_path / "saved").list_descriptions() == toy.list_descriptions()


def test_zipped_lmf_supports_prediction(tmp_path):
    with zipfile.ZipFile(tmp_path / "toy.zip", "w") as archive:
        archive.writestr("toy/toy.xml", TOY)
    [prediction] = Lesk("classic", wordnet=tmp_path / "toy.zip").predict("The bank has a store of records", "bank")
    assert (prediction.senses[0].key, prediction.senses[0].synset) == (DATA, "data")


def test_oewn_resolves_to_catalog_unless_file_exists(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalog, "fetch_dataset", {"oewn": [write(TOY, "fetched.xml")]}.get)
    assert load_inventory("oewn").version == "toy 7"
    write(TOY.replace('version="7"', 'version="8"'), "oewn")
    assert load_inventory("oewn").version == "toy 8"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lmf(language="de"), "language 'de'; only English"),
        (lmf(), "has no senses"),
        (lmf("<Synset>"), "bad.xml:5: is not well-formed XML"),
        (lmf('</Lexicon><Lexicon id="more">'), "several lexicons"),
        (lmf(entry("bank", "n", ("a", "gone"))), "undefined id 'gone'"),
        (lmf('<LexicalEntry id="e"/>'), "LexicalEntry 'e' has no 'Lemma'"),
        (lmf(entry("bank", "n", ("a", "s", "><Count>x</Count></Sense>"))), "Count 'x'; expected an integer"),
        (lmf(entry("bank", "n", ("a", "s", "><Count>-1</Count></Sense>"))), "Count '-1'; expected an integer"),
        (TOY.replace('target="land"', 'target="gone"'), "undefined id 'gone'"),
        (lmf(entry("bank", "n", ("a", "s", ' n="first"/>'))), "n 'first'; expected an integer"),
        (lmf('<Requires ref="base" version="2"/>', entry("bank", "n", ("a", "base-s"))), "lexicon .'base 2'"),
        (TOY.replace("UTF-8", "UTF-9"), "encoding"),
        ("<html></html>", "not a WordNet database"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><LexicalResource/>', "entities"),
    ],
    ids=lambda value: value[-30:],
)
def test_invalid_file_error_names_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        load_inventory(write(content, "bad.xml"))


@pytest.mark.parametrize("method", ["extended", pytest.param("neural", marks=NEURAL_MARKS)])
@pytest.mark.slow
def test_new_sense_of_2024_edition_is_chosen_only_in_its_context(data, method):
    lesk = Lesk(method, wordnet=data / "wordnets/english-wordnet-2024.xml.xz")
    new, old = lesk.predict_batch(
        [("I saw it in a tweet", "tweet"), ("We heard the faint tweet of a sparrow", "tweet")]
    )
    assert "Twitter" in new[0].senses[0].definition
    assert "chirping" in old[0].senses[0].definition
