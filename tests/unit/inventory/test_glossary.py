"""Glossaries: custom senses, examples and counts."""

import pickle
import stat
from importlib.util import find_spec

import pytest
from helpers import FIXTURES, get_cli_results, run_cli

from wordsense import InputError, WordsenseError
from wordsense.lesk import Lesk

CLINIC_GLOSSARY = FIXTURES / "clinic.csv"
STENOSIS_TEXT, SCLEROSIS_TEXT = (
    "Severe MS with a narrow mitral valve",
    "Her MS relapsed, with new lesions in the brain and spinal cord",
)
METHODS = [
    "classic",
    "extended",
    pytest.param("neural", marks=pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the extra")),
]


def make_rows(*lines, columns="word sense definition example pos count"):
    return [dict(zip(columns.split(), line.split("|"), strict=False)) for line in lines]


def predict_keys(lesk, text, *arguments, **options):
    return [prediction.senses[0].key for prediction in lesk.predict(text, *arguments, **options) if prediction.senses]


def predict_scores(lesk, text, target):
    return {sense.key: sense.score for sense in lesk.predict(text, target, k=99)[0].senses}


@pytest.fixture(scope="module")
def clinic(shared_cache):
    return Lesk(glossary=CLINIC_GLOSSARY)


@pytest.mark.parametrize("method", METHODS)
def test_word_with_custom_sense_has_only_listed_senses(method):
    lesk = Lesk(method, glossary=CLINIC_GLOSSARY)
    assert predict_keys(lesk, STENOSIS_TEXT, "MS") == ["mitral-stenosis"]
    [prediction] = lesk.predict(SCLEROSIS_TEXT, "MS", k=9)
    assert [sense.synset for sense in prediction.senses] == ["multiple_sclerosis.n.01", "mitral-stenosis"]
    assert (prediction.lemma, prediction.senses[1].definition) == ("MS", "a narrowing of the heart's mitral valve")
    assert "mitral-stenosis" in predict_keys(lesk, STENOSIS_TEXT)
    assert {"mitral", "valve"} & set(lesk.predict(STENOSIS_TEXT, "MS", explain=True)[0].senses[0].evidence)


def test_acronym_matches_only_in_uppercase(clinic, extended):
    text = "The ms of the novel describes her MS"
    assert [prediction.word for prediction in clinic.predict(text, "MS")] == ["MS"]
    assert predict_scores(clinic, text, "ms").keys() == predict_scores(extended, text, "ms").keys()
    assert [entry.key for entry in clinic.senses("MS")] == ["mitral-stenosis", "ms%1:26:00::"]
    assert len(clinic.senses("ms")) == len(extended.senses("ms"))


@pytest.mark.parametrize(
    ("word", "pos", "text", "expected"),
    [
        ("kubelet", "", "Two kubelets crashed, and the Kubelet's log is empty", ["kubelets", "Kubelet"]),
        ("deploy", "", "We deployed it, but the last deploy and two deploys failed", ["deployed", "deploy", "deploys"]),
        ("build", "", "The builds ran in another building", ["builds"]),
        ("book", "noun", "Please book a room and bring the books", ["books"]),
        ("feature flag", "", "Turn the Feature Flags off, and the feature-flag too", ["Feature Flags", "feature-flag"]),
        ("roll back", "verb", "We rolled back the change and then rolled it back again", ["rolled back", "rolled"]),
        ("IT", "", "Ask IT about it", ["IT"]),
        ("ICU", "", "Both ICUs are full, said the icu nurse", ["ICUs"]),
        ("2FA", "", "Turn on 2FA today", ["2FA"]),
        ("C++", "", "We write C++ and C here", ["C++"]),
        ("Node.js", "", "It runs on Node.js now", ["Node.js"]),
        ("COVID-19", "", "She had COVID-19 twice", ["COVID-19"]),
        ("Teams", "", "Call me on Teams when the team is ready", ["Teams"]),
        ("café", "", "The cafe and the Cafés", ["cafe", "Cafés"]),
    ],
)
def test_custom_word_is_matched_in_raw_text(word, pos, text, expected):
    lesk = Lesk(glossary=make_rows(f"{word}|custom|something||{pos}"))
    assert [p.word for p in lesk.predict(text) if p.senses and p.senses[0].key == "custom"] == expected
    assert {p.word for p in lesk.predict(text, word) if p.senses and p.senses[0].key == "custom"} >= set(expected)


def test_glossary_does_not_change_unlisted_words(clinic, extended):
    text = "The bank approved my loan, and the plane took off from London"
    assert [p.senses for p in clinic.predict(text, k=3)] == [p.senses for p in extended.predict(text, k=3)]


@pytest.mark.parametrize("method", METHODS[1:])
def test_example_raises_score_only_in_similar_sentences(method):
    golf_club, baseline = "driver%1:06:00::", Lesk(method)
    with_example = Lesk(
        method, glossary=make_rows(f"driver|{golf_club}||The shop sold me a new driver with a graphite shaft.")
    )
    similar, unrelated = "The shop sold him a driver with a steel shaft", "The taxi driver drove us to the airport"
    assert predict_keys(with_example, similar, "driver") == [golf_club]
    assert (
        predict_scores(with_example, similar, "driver")[golf_club]
        > predict_scores(baseline, similar, "driver")[golf_club]
    )
    assert predict_scores(with_example, unrelated, "driver") == pytest.approx(
        predict_scores(baseline, unrelated, "driver"), abs=0.01
    )


def test_count_sets_prior_odds(extended):
    lesk = Lesk(glossary=make_rows("zib|1|a thing|||1", "zib|2|a thing|||7"))
    assert predict_scores(lesk, "the zib", "zib") == pytest.approx({"1": 2 / 10, "2": 8 / 10}, abs=1e-3)
    with_count = Lesk(glossary=make_rows("bank|bank.n.09||||5000"))
    assert (
        predict_keys(with_count, "We saw the bank", "bank")
        == ["bank%1:06:00::"]
        != predict_keys(extended, "We saw the bank", "bank")
    )


def test_word_gains_sense_of_another_lemma(extended):
    lesk = Lesk(glossary=make_rows("box|computer.n.01||Reboot the Linux box and log in again."))
    assert len(lesk.senses("box")) == len(extended.senses("box")) + 1
    assert lesk.predict("Reboot the Windows box and log in", "box")[0].senses[0].synset == "computer.n.01"
    assert predict_keys(lesk, "She packed the shoes in a cardboard box", "box") == ["box%1:06:00::"]


@pytest.mark.parametrize("sense", ["bank%1:06:00::", "bank.n.09", "02787772-n", "wn:02787772n"])
def test_wordnet_sense_is_resolved_from_any_identifier(sense, extended):
    lesk = Lesk(glossary=make_rows(f"bank|{sense}||||5000"))
    assert predict_keys(lesk, "We saw the bank", "bank") == ["bank%1:06:00::"]
    assert len(lesk.senses("bank")) == len(extended.senses("bank"))


def test_evaluate_scores_custom_ids_shared_by_two_words(write):
    glossary = make_rows(
        "bat|1|a flying mammal of caves",
        "bat|2|a wooden club for baseball",
        "crane|1|a tall wading bird",
        "crane|2|a machine that lifts loads",
    )
    instances = [
        ("bat", "1", "the <head>bats</head> flew out of the cave"),
        ("crane", "2", "a <head>crane</head> lifted the heavy load"),
    ]
    lexelts = "".join(
        f'<lexelt item="{word}.n"><instance id="{word}"><answer senseid="{key}"/>'
        f"<context>{text}</context></instance></lexelt>"
        for word, key, text in instances
    )
    method, baseline = Lesk(glossary=glossary).evaluate(write(f"<corpus>{lexelts}</corpus>", "own.xml")).results
    assert (method["accuracy"], baseline["accuracy"]) == (100, 50)


def test_cross_validation_holds_out_each_example():
    animal_examples = [
        "A bat flew out of the cave at dusk",
        "The bats hang from the cave's roof",
        "That bat eats insects on the wing",
    ]
    club_examples = [
        "He swung the bat at the ball",
        "The batter broke his bat on a pitch",
        "A wooden bat hit the baseball",
    ]
    glossary = make_rows(
        *(f"bat|animal||{text}" for text in animal_examples), *(f"bat|club||{text}" for text in club_examples)
    )
    mislabeled = make_rows("bat|club||Bats fly from their cave to hunt insects at night")
    method, _ = Lesk(glossary=glossary + mislabeled).evaluate(errors=True).results
    assert method["targets"] == 7
    assert "row 6" in [error["id"] for error in method["errors"]]
    club = next(row for row in method["senses"] if row["sense"] == "club")
    assert (club["examples"], club["accuracy"], club["taken_for"]) == (4, 75, {"animal": 1})
    with pytest.raises(WordsenseError, match="no examples"):
        Lesk(glossary=make_rows("bat|animal|a mammal")).evaluate()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bank,bnak.n.01,,,,", "'bnak.n.01' is not in WordNet 3.0"),
        ("bank,bank.n.77,,,,", "'bank' has bank.n.01"),
        ("bank,bank%1:14:99::,,,,", "is not in WordNet"),
        ("bank,bank%1:14:00,,,,", "is not in WordNet"),
        ("bank,08420279-n,,,,", "'08420279-n' is not in WordNet"),
        ("bank,,a firm,,,", "the sense is empty"),
        (",firm,a firm,,,", "the word is empty"),
        ("bank,firm,,No such word here,,", "does not contain 'bank'"),
        ("bank,firm,,,thing,", "pos must be"),
        ("bank,bank.n.01,,,verb,", "has the pos noun, but this row gives verb"),
        ("bank,firm,,,,-1", "count must be a whole number"),
        ("zib,one,,,,2", "has the count 1 in an earlier row"),
        (f"bank,firm,{'a' * 5001},,,", "over 5,000 characters"),
    ],
    ids=range(13),
)
def test_invalid_row_error_has_line_number(write, line, message):
    with pytest.raises(InputError, match=message) as caught:
        Lesk("classic", glossary=write(f"word,sense,definition,example,pos,count\nzib,one,,,,1\n{line}\n", "g.csv"))
    assert caught.value.line == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,meaning\na,b\n", "no column 'sense'"),
        ("word,sense,defintion\na,b,c\n", "name it 'definition'"),
        ("word,sense\n", "no rows"),
    ],
)
def test_invalid_header_is_rejected(write, content, message):
    with pytest.raises(InputError, match=message):
        Lesk("classic", glossary=write(content, "g.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffWord;Sense;Definition;Notes\r\nzib;one;a small bird;mine\r\n;;;\r\n",
        "Our terms\n\nword\tsense\tdefinition\n zib \tone\ta small  bird\n",
        '{"word": "zib", "sense": "one", "definition": "a small bird", "count": null}\n',
    ],
)
def test_delimiter_title_and_json_variants_are_read(write, content):
    [entry] = Lesk("classic", glossary=write(content, "terms.txt")).senses("zibs")
    assert (entry.key, entry.definition) == ("one", "a small bird")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_data_frame_glossary_survives_pickling(library, clinic):
    lesk = pickle.loads(pickle.dumps(Lesk(glossary=pytest.importorskip(library).read_csv(CLINIC_GLOSSARY))))
    assert predict_scores(lesk, STENOSIS_TEXT, "MS") == predict_scores(clinic, STENOSIS_TEXT, "MS")


def test_cache_entries_are_private_and_rebuilt_when_content_changes(write, shared_cache):
    path, existing = write("word,sense,definition\nzib,one,a bird\n", "g.csv"), set(shared_cache.iterdir())
    assert predict_keys(Lesk(glossary=path), "a zib", "zib") == ["one"]
    created = {entry: entry.stat() for entry in set(shared_cache.glob("*glossary*.cache")) - existing}
    Lesk(glossary=path)
    assert len(created) == 2
    assert all(
        entry.stat().st_ino == original.st_ino and stat.S_IMODE(original.st_mode) == 0o600
        for entry, original in created.items()
    )
    path.write_text("word,sense,definition\nzib,two,a bird\n")
    assert predict_keys(Lesk(glossary=path), "a zib", "zib") == ["two"]


def test_every_lesk_command_accepts_glossary(write):
    glossary_option, notes = ["--glossary", CLINIC_GLOSSARY], write(f"{STENOSIS_TEXT}. {SCLEROSIS_TEXT}.")
    assert (
        get_cli_results("lesk", "predict", STENOSIS_TEXT, "--target", "MS", *glossary_option)[0]["senses"][0]["key"]
        == "mitral-stenosis"
    )
    assert get_cli_results("lesk", "senses", "MS", *glossary_option)[0]["key"] == "mitral-stenosis"
    assert [row["count"] for row in get_cli_results("lesk", "usage", "MS", "--input", notes, *glossary_option)] == [
        1,
        1,
    ]
    assert get_cli_results("lesk", "synonyms", SCLEROSIS_TEXT, "--target", "MS", *glossary_option)[0]["lemma"].endswith(
        "sclerosis"
    )
    assert get_cli_results("lesk", "sweep", FIXTURES / "course.txt", "--window", 3, *glossary_option)
    assert (
        "multiple"
        not in run_cli("lesk", "predict", STENOSIS_TEXT, "--target", "MS", "--format", "key", *glossary_option).stdout
    )
    assert "taken for" in run_cli("lesk", "evaluate", *glossary_option).stdout
