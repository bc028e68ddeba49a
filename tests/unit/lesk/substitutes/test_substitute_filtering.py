"""Offensive words, other groups of people and antonyms are not offered by any command."""

import csv

import pytest
from helpers import run_cli
from toy_wordnet import entry, lmf, synset

from wordsense import synonym
from wordsense.inventory.usage_labels import LABELS_PATH
from wordsense.lesk import Lesk
from wordsense.synonym.evaluation.drawing import generate_questions


def find_lemmas(lesk, sentence, **options):
    """Return every substitute for the word in brackets."""
    before, target, after = sentence.replace("]", "[").split("[")
    return {substitute.lemma for substitute in lesk.synonyms(before + target + after, target, k=1000, **options)}


@pytest.fixture(params=["extended", "classic"])
def lesk(request):
    return request.getfixturevalue(request.param)


def test_every_labeled_key_is_unique_and_in_wordnet(wordnet):
    with LABELS_PATH.open(encoding="utf-8") as file:
        keys = [row["key"] for row in csv.DictReader(file, delimiter="\t") if row["kind"] == "sense"]
    assert wordnet.find_keys(keys).min() >= 0
    assert len(set(keys)) == len(keys)


@pytest.mark.parametrize(
    ("sentence", "included", "excluded"),
    [
        ("The patient [urinated] twice", "pee", "piss take_a_leak"),
        ("The dog's [feces] lay on the path", "stool", "shit crap turd"),
        ("The dog left a [turd] on the path", "shit feces", "idiot"),
        ("He is an [idiot]", "fool", "retard"),
        ("The [rooster] crowed", "chicken", "cock"),
        ("There is a [crevice] in the wall", "crack", "chink"),
        ("He is [stingy]", "miserly", "niggardly"),
        ("She sang a [merry] tune", "jolly", "gay"),
        ("We heard a [strange] noise", "odd", "queer"),
        ("He [swindled] me", "cheat", "gyp gip"),
        ("He is [sick] today", "ill", "autistic diabetic spastic"),
        ("Tighten the [screw]", "bolt", "fuck"),
    ],
)
def test_offensive_senses_and_spellings_are_excluded(lesk, sentence, included, excluded):
    lemmas = find_lemmas(lesk, sentence)
    assert lemmas >= set(included.split())
    assert lemmas.isdisjoint(excluded.split())


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She is a [Black] woman", ""),
        ("He is [black] and proud", ""),
        ("[Blacks] were excluded", "black_person"),
        ("An [Asian] student won", ""),
        ("My son is [autistic]", ""),
        ("He has [Down syndrome]", "trisomy_21"),
        ("A [Muslim] cleric spoke", "islamic"),
        ("[Mexican] workers arrived", ""),
        ("[Queer] youth need support", "gay"),
        ("A [handicapped] child", "disabled"),
        ("The [refugees] arrived", "displaced_person"),
    ],
)
def test_group_target_gets_only_neutral_synonyms(lesk, sentence, expected):
    assert find_lemmas(lesk, sentence) == set(expected.split())


def test_other_senses_of_group_words_keep_their_substitutes(extended):
    assert "dark" in find_lemmas(extended, "She wore a [black] dress")
    assert "former" in find_lemmas(extended, "He is an [old] friend")


@pytest.mark.parametrize(
    ("sentence", "included", "excluded"),
    [
        ("The [arid] plains get no rain", "dry", "humid wet damp"),
        ("It was a [huge] house", "enormous", "small tiny"),
        ("He walked [quickly]", "rapidly", "slowly sluggishly"),
        ("Prices [increased] again", "rise", "decrease shrink"),
    ],
)
def test_indirect_antonyms_are_excluded(extended, sentence, included, excluded):
    lemmas = find_lemmas(extended, sentence)
    assert included in lemmas
    assert lemmas.isdisjoint(excluded.split())


def test_custom_wordnet_is_filtered_by_spelling_and_definition(write):
    toy = lmf(
        entry("glorp", "n", ("a", "waste")),
        entry("snarf", "n", ("b", "waste")),
        entry("shit", "n", ("c", "waste")),
        entry("zib", "n", ("d", "person")),
        entry("zob", "n", ("e", "person")),
        synset("waste", "solid waste"),
        synset("person", "an offensive term for a stranger"),
    )
    lesk = Lesk("classic", wordnet=write(toy, "toy.xml"))
    assert find_lemmas(lesk, "the [glorp]", pos="n") == {"snarf"}
    assert find_lemmas(lesk, "the [zib]", pos="n") == set()


def test_glossary_word_inherits_labels_of_its_synset():
    glossary = [{"word": "neurodivergent", "sense": "autistic.s.01"}, {"word": "wazz", "sense": "make.v.49"}]
    lesk = Lesk(glossary=glossary)
    assert find_lemmas(lesk, "My son is [neurodivergent]") == set()
    assert "neurodivergent" not in find_lemmas(lesk, "He is [sick] today")
    assert "wazz" in find_lemmas(lesk, "The patient [urinated] twice")
    assert "piss" not in find_lemmas(lesk, "He had to [wazz]", pos="v")


@pytest.mark.slow
def test_labels_apply_to_open_english_wordnet(data):
    lesk = Lesk(wordnet=data / "wordnets/english-wordnet-2024.xml.xz")
    assert find_lemmas(lesk, "He has [Down syndrome]") == {"trisomy_21"}
    assert find_lemmas(lesk, "She is a [Black] woman") == set()
    assert "piss" not in find_lemmas(lesk, "The patient [urinated] twice")


def test_cli_explains_empty_list():
    result = run_cli("lesk", "synonyms", "My son is autistic", "--target", "autistic")
    assert "only its neutral synonyms" in result.stderr


@pytest.mark.parametrize(
    ("word", "included", "excluded"),
    [
        ("urinate", "pee excrete", "piss pissed"),
        ("woman", "lady", "bitch slut wench wife prostitute"),
        ("criminal", "felon thief", "immigrant Mexican gypsy"),
        ("slow", "sluggish", "retarded autistic"),
        ("black", "dark", "negro lazy"),
    ],
)
def test_neighbors_exclude_offensive_words_and_other_groups(word, included, excluded):
    model = synonym.build([[word, *included.split(), *excluded.split()]])
    assert {neighbor for neighbor, _ in model.neighbors(word, synonyms=True)} == set(included.split())


def test_generated_questions_contain_no_labeled_word(wordnet):
    neutral = "rooster urine feces car automobile sofa couch table window garden river".split()
    labeled = "cock piss shit turd idiot moron negro immigrant".split()
    counts = dict.fromkeys(neutral + labeled, 10)
    questions = [
        question for seed in range(20) for question in generate_questions(counts, wordnet, choices=2, seed=seed)
    ]
    words = {word for question in questions for word in (question.word, *question.choices)}
    assert {"car", "automobile"} <= words <= set(neutral)
