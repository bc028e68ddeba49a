"""The drop-in for `nltk.wsd.lesk`."""

import pytest
from nltk.corpus.reader.wordnet import Synset

from wordsense.nltk import lesk as nltk_lesk
from wordsense.nltk import wordnet as nltk_wordnet


@pytest.mark.parametrize("context", ["", []])
def test_drop_in_without_context_returns_most_frequent_sense(context):
    assert nltk_lesk(context, "dog", "n").name() == "dog.n.01"


@pytest.mark.parametrize("pos", [None, "n", "v"])
def test_drop_in_agrees_with_predict_batch(extended, pos):
    words = ("Turkey saw the saws that Bill found in the glasses case ; " * 6 + "then banks fired the crane").split()
    for word in [*dict.fromkeys(words), "glass", "glasses case", *["see"] * (pos != "n")]:
        [first, *_] = extended.predict_batch([(words, word, pos)])[0]
        synset = nltk_lesk(words, word, pos)
        assert (synset and synset.name()) == (first.senses[0].synset if first.senses else None), word


def test_drop_in_sees_mutated_token_list():
    words = "the bank approved my loan".split()
    assert nltk_lesk(words, "bank").lexname() == "noun.group"
    words[2:] = "of the river was muddy".split()
    assert nltk_lesk(words, "bank").lexname() == "noun.object"


def test_drop_in_returns_nltk_synsets_and_honors_arguments():
    sentence = "I went to the bank to deposit money"
    synset = nltk_lesk(sentence.split(), "bank", "n")
    assert isinstance(synset, Synset)
    assert synset == nltk_lesk(sentence, "bank") == nltk_lesk(iter(["deposit", "money"]), "bank", pos="n")
    assert (synset.name(), synset.hypernyms()[0].name()) == (
        "depository_financial_institution.n.01",
        "financial_institution.n.01",
    )
    assert nltk_lesk("an enormous dog", "enormous", "a").name() == "enormous.s.01"
    candidates = [nltk_wordnet().synset(name) for name in ("bank.v.01", "bank.n.01", synset.name())]
    assert nltk_lesk(sentence, "bank", "n", candidates) is candidates[2]
    assert nltk_lesk(sentence, "bank", "n", candidates[:2]) is candidates[1]
    assert nltk_lesk(sentence, "zzyzxq_bank/x", "n", candidates) is candidates[2]
    assert (
        nltk_lesk(sentence, "zzyzxq")
        is nltk_lesk(sentence, "bank", "r")
        is nltk_lesk(sentence, "bank", synsets=[])
        is None
    )


@pytest.mark.parametrize("has_synsets", [False, True])
def test_satellite_pos_excludes_head_adjectives(has_synsets):
    def choose_synset(sentence, word, pos):
        return nltk_lesk(sentence, word, pos, nltk_wordnet().synsets(word) if has_synsets else None)

    sentence = "The water is too hot to drink"
    assert choose_synset(sentence, "hot", "a").name() == "hot.a.01"
    assert choose_synset(sentence, "hot", "s").pos() == "s"
    assert choose_synset("an enormous dog", "enormous", "s").name() == "enormous.s.01"
    assert choose_synset("a dental clinic", "dental", "s") is None  # it has only head adjectives
