"""Lemmatization."""

from wordsense.text.document import Sentence


def test_lemmas_follow_part_of_speech(classic):
    text = "It was us who saw the saw ; the geese left the leaves and will found better cities".split()
    lemmas = "it be us who see the saw ; the goose leave the leaf and will found good city".split()
    assert classic.pipeline.language.analyze([Sentence(text)]).list_lemmas() == [lemmas]


def test_lemmas_without_context_use_most_frequent_reading(wordnet):
    pairs = "us:us was:be his:his boss:boss gutted:gut planed:plane hoping:hope bed:bed seed:seed zzyzxs:zzyzxs"
    words, lemmas = zip(*(pair.split(":") for pair in pairs.split()), strict=True)
    assert wordnet.headwords.lemmatize(words) == list(lemmas)
