"""Inflection, letter case and spelling variants."""

import pytest

from wordsense.inputs.sources import Source
from wordsense.languages.en.inflection import Form, detect_form, inflect
from wordsense.languages.en.slot import Slot
from wordsense.languages.en.variants import get_spelling_key
from wordsense.text.pos import ADJ, ADV, NOUN, POS_LETTERS, VERB


@pytest.mark.parametrize(
    ("sentence", "lemma", "pos", "expected"),
    [
        (
            "She [bought] it",
            "buy",
            "v",
            {"take": "took", "pick up": "picked up", "carry": "carried", "grab": "grabbed"},
        ),
        ("She has never [bought] it", "buy", "v", {"take": "taken", "undertake": "undertaken", "behave": "behaved"}),
        ("Has she [bought] it?", "buy", "v", {"take": "taken"}),
        ("a car [bought] by them", "buy", "v", {"take": "taken"}),
        ("[Based] on that, no", "base", "v", {"draw": "Drawn"}),
        ("She [buys] it", "buy", "v", {"have": "has", "go for": "goes for", "fetch": "fetches", "try": "tries"}),
        ("for [buying] it", "buy", "v", {"tie": "tying", "see": "seeing", "refer": "referring", "offer": "offering"}),
        ("He [put] it down", "put", "v", {"lay": "laid"}),
        ("He will [put] it down", "put", "v", {"lay": "lay"}),
        ("It [took off]", "take off", "v", {"leave": "left"}),
        ("They [seemed] tired", "seem", "v", {"be": "were"}),
        ("I [seem] tired", "seem", "v", {"be": "am"}),
        ("the [kids]", "kid", "n", {"child": "children", "baby": "babies", "man of war": "men of war", "TV": "TVs"}),
        ("the [results]", "result", "n", {"analysis": "analyses", "evidence": "evidence", "findings": "findings"}),
        ("two [sheep]", "sheep", "n", {"ewe": "ewes"}),
        ("my [glasses]", "glasses", "n", {"lens": "lenses"}),
        ("a [means] of escape", "means", "n", {"way": "way"}),
        ("a [bigger] one", "big", "a", {"small": "smaller", "heavy": "heavier", "ample": "more ample", "bad": "worse"}),
        ("a [bigger] one", "bigger", "a", {"large": "larger", "larger": "larger"}),
        ("the [best] one", "good", "a", {"hot": "hottest", "useful": "most useful"}),
        ("it ran [faster]", "fast", "r", {"quickly": "more quickly", "soon": "sooner"}),
        ("[Big] dogs bark", "big", "a", {"large": "Large"}),
        ("it is [HUGE]", "huge", "a", {"vast": "VAST"}),
        ("How To [Buy] A House", "buy", "v", {"get": "Get"}),
        ("my [TV] broke", "TV", "n", {"television": "television"}),
        ("I forgot my [PIN]", "pin", "n", {"code": "code"}),
        ("two [ATMs] broke", "atm", "n", {"machine": "machines"}),
        ("[CDs] are old", "cd", "n", {"disk": "Disks"}),
        ("A [CD]", "cd", "n", {"disk": "disk"}),
        ("it is [OK]", "ok", "a", {"fine": "fine"}),
        ("THE [DOG] BARKED", "dog", "n", {"hound": "HOUND"}),
        ("the [anus]", "anus", "n", {"orifice": "orifice"}),
        ("on the [Net] today", "Net", "n", {"web": "web"}),
    ],
)
def test_slot_inflects_lemma_like_target(wordnet, sentence, lemma, pos, expected):
    parts = sentence.replace("]", "[").split("[")
    slot = Slot.from_context(*parts, lemma, POS_LETTERS.index(pos), wordnet.headwords)
    assert {word: slot.inflect_lemma(word) for word in expected} == expected


@pytest.mark.parametrize("pair", ["colour color", "e-mail email", "realise realize", "centre center", "gaol jail"])
def test_spelling_variants_share_key(pair):
    assert len(set(map(get_spelling_key, pair.split()))) == 1


def test_different_words_have_different_keys():
    words = "four for fill file big large advice advise".split()
    assert len(set(map(get_spelling_key, words))) == len(words)


def test_form_detection_and_generation_match_treebank(wordnet, data):
    forms = {"NN": Form.BASE, "NNS": Form.PLURAL, "VB": Form.BASE, "VBZ": Form.THIRD_PERSON, "VBD": Form.PAST}
    forms |= {"VBN": Form.PARTICIPLE, "VBG": Form.GERUND, "JJR": Form.COMPARATIVE, "JJS": Form.SUPERLATIVE}
    parts_of_speech = {"NOUN": NOUN, "VERB": VERB, "ADJ": ADJ, "ADV": ADV}
    is_detected, is_generated = [], []
    for block in "\n".join(Source.from_file(data / "modern/en_ewt-ud-dev.conllu.xz").lines()).lower().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        words = [row[1] for row in rows]
        for index, (_, word, lemma, universal, penn, features, *_) in enumerate(rows):
            form, pos = forms.get(penn.upper()), parts_of_speech.get(universal.upper())
            if form and pos is not None and lemma.isalpha() and "typo" not in features and "abbr" not in features:
                is_detected.append(detect_form(words, index, lemma, pos, wordnet.headwords) == form)
                is_generated.append(inflect(lemma, pos, form, wordnet.headwords) == word)
    assert sum(is_detected) > 0.97 * len(is_detected) > 5000
    assert sum(is_generated) > 0.99 * len(is_generated)
