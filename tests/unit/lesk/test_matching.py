"""Matching a caller's target against lexemes."""

import pytest

from wordsense.lesk.matching import TargetPattern, WordPattern
from wordsense.text.pos import ANY_POS, NOUN, VERB


@pytest.fixture(scope="module")
def language(classic):
    return classic.pipeline.language


def get_lexemes(language, text):
    return [token.lexeme for token in language.normalize(text.split())]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("see", "see saw seen"),
        ("saw", "saw saws"),  # a lemma stands for itself, and not for `see`
        ("geese", "goose Geese"),  # an inflection stands for its lemma
        ("basis", "bases"),  # though `bases` is more often a form of `base`
        ("zzyzxq", "Zzyzxq"),
    ],
)
def test_word_pattern_matches_inflections(language, wordnet, form, expected):
    lexemes = get_lexemes(language, "see saw seen saws goose Geese base bases Zzyzxq zzyzxqs")
    pattern = WordPattern(form, wordnet.headwords)
    assert [lexeme.text for lexeme in lexemes if pattern.matches(lexeme)] == expected.split()


def test_inflected_lemmas_cover_only_matching_parts_of_speech(language, wordnet):
    pattern, leave = WordPattern("leave", wordnet.headwords), wordnet.headwords.find_word("leave")
    left, leaves = get_lexemes(language, "left leaves")
    assert pattern.get_inflected_lemmas(leaves, ANY_POS) == [leave, leave, -1, -1]
    assert pattern.get_inflected_lemmas(left, VERB) == [-1, leave, -1, -1]
    assert pattern.get_inflected_lemmas(left, NOUN) is None


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        ("take off", "off he took", True),
        ("take off", "he took it", False),
        ("ice cream", "an ice-cream", True),
        ("dog", "two dogs", True),
        ("dog", "two cats", False),
    ],
)
def test_target_may_occur_if_all_its_parts_do(language, wordnet, target, text, expected):
    pattern = TargetPattern.compile(target, language, wordnet.headwords)
    assert pattern.may_occur(set(get_lexemes(language, text))) == expected
