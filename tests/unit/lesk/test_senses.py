"""The fields of a `Sense`, and dictionary lookup."""

from collections import Counter

import pytest
from helpers import get_cli_results, run_cli
from toy_wordnet import TOY

from wordsense import WordsenseError
from wordsense.lesk import Lesk

LOAN = "The bank approved my loan."


def test_sense_has_lemmas_and_hypernyms(classic):
    [prediction] = classic.predict("The heron flew.", "heron", k=9)
    [bird] = [sense for sense in prediction.senses if sense.supersense == "noun.animal"]
    assert (bird.lemmas, bird.hypernyms, bird.ili) == (("heron",), ("wading_bird.n.01",), None)
    assert "ili" not in bird.row()


def test_ili_is_reported_if_inventory_has_one(write):
    toy = Lesk("classic", wordnet=write(TOY, "toy.xml"))
    [prediction] = toy.predict(LOAN, "bank", k=9)
    assert "i9" in [sense.row().get("ili") for sense in prediction.senses]
    assert "i9" in [entry.ili for entry in toy.senses("banks")]


@pytest.mark.parametrize(
    ("word", "pos", "lemmas"),
    [
        ("Geese", "noun", {"goose"}),
        ("saw", "verb", {"see", "saw"}),
        ("axes", "noun", {"ax", "axis"}),
        ("happiest", None, {"happy"}),
        ("took off", None, {"take_off"}),
        (" credit  cards ", None, {"credit_card"}),
        ("ice-cream", None, {"ice_cream"}),
        ("heron’s", None, {"heron"}),
        ("xyzzy", None, set()),
    ],
)
def test_lookup_accepts_any_inflection(classic, word, pos, lemmas):
    assert {entry.lemma for entry in classic.senses(word, pos)} - {"axe"} == lemmas


def test_entries_are_ordered_by_pos_then_frequency(classic):
    entries = classic.senses("banks")
    entries = [entry for entry in entries if entry.lemma == "bank"]
    assert "".join(entry.pos for entry in entries) == "n" * 10 + "v" * 8
    assert (entries[0].synset, entries[0].tagged, entries[0].hypernyms) == ("bank.n.01", 25, ("slope.n.01",))


def test_lookup_accepts_sense_key_and_synset_name(classic):
    [sofa] = classic.senses("couch%1:06:00::")
    [seat] = classic.senses(sofa.hypernyms[0])
    assert (sofa.synset, seat.synset, classic.senses("seat.n.99")) == ("sofa.n.01", "seat.n.03", [])


def test_command_lists_available_parts_of_speech(classic):
    assert "it has the noun" in run_cli("lesk", "senses", "heron", "--pos", "verb", status=2).stderr
    assert "synonyms: buy" in run_cli("lesk", "senses", "purchased").stdout


def test_supersense_score_is_sum_of_sense_scores(extended):
    [fine], [coarse] = (extended.predict(LOAN, "bank", k=99, level=level) for level in ("sense", "supersense"))
    sums, top_keys = Counter(), {}
    for sense in fine.senses:
        sums[sense.supersense] += sense.score
        top_keys.setdefault(sense.supersense, sense.key)
    assert len(coarse.senses) == len(sums) < len(fine.senses)
    assert {sense.supersense: sense.score for sense in coarse.senses} == pytest.approx(sums, abs=1e-5)
    assert coarse.senses[0].key == top_keys[coarse.senses[0].supersense]


def test_classic_rejects_supersense_level(classic):
    with pytest.raises(WordsenseError, match="requires probabilities"):
        classic.predict(LOAN, "bank", level="supersense")


@pytest.mark.parametrize("offset_id", ["wn:08420278n", "08420278-n"])
def test_lookup_accepts_offset_id(classic, offset_id):
    assert [entry.synset for entry in classic.senses(offset_id)] == ["depository_financial_institution.n.01"]
    assert classic.senses(offset_id.replace("78", "79")) == []


def test_predict_and_senses_agree_on_multiword_target():
    entries = get_cli_results("lesk", "senses", "top up")
    [prediction] = get_cli_results("lesk", "predict", "I need to top up my card", "--target", "top up", "--k", 99)
    assert {sense["key"] for sense in prediction["senses"]} == {entry["key"] for entry in entries} != set()
