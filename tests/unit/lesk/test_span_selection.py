"""Which spans of raw text the trained methods answer: parts of speech, phrases and names."""

import pytest
from helpers import NEURAL_MARKS

from wordsense.lesk import Lesk


@pytest.fixture(scope="module", params=["extended", pytest.param("neural", marks=NEURAL_MARKS)])
def lesk(request, shared_cache):
    return Lesk(request.param)


def predict_pos_by_lemma(lesk, text):
    return {prediction.lemma: prediction.pos for prediction in lesk.predict(text)}


@pytest.mark.parametrize(
    ("text", "phrase", "is_expected"),
    [
        ("She ate a piece of cake", "piece_of_cake", False),
        ("The exam was a piece of cake", "piece_of_cake", True),
        ("He has a little dog", "a_little", False),
        ("I was a little tired", "a_little", True),
        ("She bought a lot in the suburbs", "a_lot", False),
        ("He ran into the kitchen", "run_into", False),
        ("I ran into an old friend yesterday", "run_into", True),
        ("I picked her up this morning", "pick_up", True),
        ("We are going to prove it", "go_to", False),
    ],
)
def test_phrase_competes_with_its_words(lesk, text, phrase, is_expected):
    assert (phrase in predict_pos_by_lemma(lesk, text)) == is_expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sue moved to London", {"move": "v", "london": "n"}),
        ("Sue works at Apple.", {"work": "v"}),
        ("Apple hired her", {"hire": "v"}),
        ("@bank ur dog is cute ha #love URL", {"dog": "n", "cute": "a"}),
        ("I am going to leave and you have to stay", {"leave": "v", "stay": "v"}),
        ("write regarding the invoice by 6:03 PM", {"write": "v", "invoice": "n"}),
        ("Paste the URL", {"paste": "v", "url": "n"}),
        ("cheap Nokia phones", {"cheap": "a", "phone": "n"}),
        ("Both PCs crashed", {"pc": "n", "crash": "v"}),
    ],
)
def test_names_and_function_words_have_no_sense(lesk, text, expected):
    assert predict_pos_by_lemma(lesk, text) == expected


def test_requested_name_is_answered_with_low_score(lesk):
    [name], [fruit] = lesk.predict("Sue works for Apple in Texas", "Apple"), lesk.predict("She ate an apple", "apple")
    assert name.senses[0].score < 0.3 < 0.8 < fruit.senses[0].score


def test_parts_of_speech_share_probability_unless_pos_is_given(lesk):
    [unconstrained], [constrained] = (lesk.predict("phone calls", "calls", pos=pos, k=99) for pos in (None, "verb"))
    assert {sense.key.partition("%")[2][0] for sense in unconstrained.senses} == {"1", "2"}
    assert sum(sense.score for sense in unconstrained.senses) <= 1.0001
    assert (constrained.pos, sum(sense.score for sense in constrained.senses)) == ("v", pytest.approx(1, abs=1e-4))


@pytest.mark.parametrize(
    ("text", "target", "expected_definition"),
    [
        ("thanks mate", "mate", "friend"),
        ("pick the second menu option", "option", "one of a number of things"),
        ("my battery is at 3% already", "battery", "produces electricity"),
        ("The battery opened fire, and the hussars galloped towards the smoke.", "battery", "group of guns"),
        ("the site won't load", "site", "internet"),
    ],
)
def test_context_selects_modern_or_older_sense(lesk, text, target, expected_definition):
    assert expected_definition in lesk.predict(text, target)[0].senses[0].definition
