"""Lexical substitution: ranking, inflection and errors."""

import numpy as np
import pytest
from helpers import get_cli_results, run_cli
from toy_wordnet import entry, lmf, synset

from benchmarks.substitutes import compute_scores, predict_lemmas, read_items
from wordsense import WordsenseError
from wordsense.arrays.ragged import Ragged
from wordsense.lesk import Lesk
from wordsense.lesk.substitutes.ranker import RankerMLP, merge_by_lemma
from wordsense.lesk.substitutes.votes import VoteGraph


def list_words(lesk, *arguments, **options):
    return [substitute.word for substitute in lesk.synonyms(*arguments, **options)]


def test_substitutes_are_ranked_and_inflected(extended):
    substitutes = extended.synonyms("She bought a house", "bought")
    assert substitutes[0]._replace(score=0) == ("purchase", "purchased", 0, "buy.v.01", "bought")
    assert "acquired" in [substitute.word for substitute in substitutes[:4]]
    scores = [substitute.score for substitute in substitutes]
    assert len(scores) == 10
    assert scores == sorted(scores, reverse=True)
    assert 0 < sum(scores) < 1


def test_substitutes_depend_on_sense(extended):
    clever = list_words(extended, "She is a bright and intelligent student who learns quickly", "bright")
    shining = list_words(extended, "The bright light of the sun shone on the water", "bright")
    assert clever.index("smart") < [*shining, "smart"].index("smart")
    assert not {"shining", "shiny", "luminous", "radiant"}.isdisjoint(shining[:5])


def test_target_may_be_lemma_or_token_index(extended):
    expected = extended.synonyms("She bought a house", "bought", k=3)
    assert extended.synonyms("She bought a house", "buy", k=3) == expected
    assert extended.synonyms(["She", "bought", "a", "house"], index=1, k=3) == expected


def test_first_occurrence_is_used_unless_spelling_or_index_selects_another(extended):
    text = "He buys bread. She bought a house."
    assert list_words(extended, text, "buy", k=1) == ["purchases"]
    assert list_words(extended, text, index=5, k=1) == list_words(extended, text, "bought", k=1) == ["purchased"]


def test_replaces_includes_particle(extended):
    assert extended.synonyms("They gave up hope", "gave up")[0].replaces == "gave up"
    assert extended.synonyms("She turned it down", "turn down")[0].replaces == "turned … down"


def test_target_variants_and_antonym_are_excluded(extended):
    assert {"color", "colour"}.isdisjoint(list_words(extended, "I like the colour of it", "colour", k=100))
    assert {"good", "bad"}.isdisjoint(list_words(extended, "It was a good film", "good", k=30))
    words = list_words(extended, "a bigger house", "bigger", k=100)
    assert "larger" in words
    assert "bigger" not in words
    assert len(words) == len(set(words))


def test_classic_similarities_are_accepted_as_sense_scores(classic):
    assert list_words(classic, "She bought a house", "bought", k=1) == ["purchased"]
    assert list_words(classic, "bought", "bought", k=1) == ["purchased"]  # every overlap is 0


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (None, {}, "give a target or an index"),
        (["bought", "house"], {}, "which one word"),
        ("bought", {"index": 1}, "not both"),
        ("sold", {}, "not in the text"),
        ("zzyzxq", {}, "WordNet"),
        ("bought", {"k": 0}, "k must be"),
        (None, {"index": 9}, "past the end"),
    ],
)
def test_invalid_query_raises(extended, target, options, message):
    with pytest.raises(WordsenseError, match=message):
        extended.synonyms("She bought a zzyzxq house", target, **options)


def test_custom_wordnet_supplies_substitutes_and_isolated_sense_has_none(write):
    toy = lmf(
        entry("glorp", "v", ("a", "eat")),
        entry("snarf up", "v", ("b", "eat")),
        entry("zib", "n", ("c", "hum")),
        synset("eat", "eat noisily"),
        synset("hum", "a hum"),
    )
    lesk = Lesk("classic", wordnet=write(toy, "toy.xml"))
    assert list_words(lesk, "He glorped it", "glorp", pos="v") == ["snarfed up"]
    assert list_words(lesk, "a zib", "zib", pos="n") == []


def test_cli_output_matches_api(extended):
    arguments = "lesk", "synonyms", "She bought a house"
    expected = [substitute._asdict() for substitute in extended.synonyms("She bought a house", "bought", k=2)]
    assert get_cli_results(*arguments, "--target", "bought", "--k", 2) == expected
    assert "give a target or an index" in run_cli(*arguments, status=2).stderr


def test_probabilities_reserve_mass_for_words_outside_shortlist():
    network = RankerMLP(hidden=np.ones((1, 1)), bias=np.zeros(1), output=np.ones(1))
    probabilities = network.compute_probabilities(Ragged.from_lists([[7, 8], [], [9]]), np.log([[2], [5], [3]]))
    assert probabilities == pytest.approx([2 / 8, 5 / 8, 3 / 4])


def test_merge_sums_scores_by_lemma_and_keeps_top_sense():
    senses, scores = merge_by_lemma(np.array([0, 2, 1]), np.array([0.125, 0.3, 0.25]), sense_lemma=np.array([4, 4, 5]))
    assert (senses.tolist(), scores.tolist()) == ([1, 2], [0.375, 0.3])


def test_vote_graph_maps_to_aligned_senses():
    votes = VoteGraph(np.array([0, 0]), np.array([1, 2]), np.array([1.0, 2.0]), 3).map_senses(np.array([-1, 2, 0]))
    assert (votes.targets.tolist(), votes.substitutes.tolist(), votes.weights.tolist()) == ([2], [1], [2])


@pytest.mark.slow
def test_trial_set_scores_match_documented_figures(extended, data):
    items = read_items(data, "lst_trial")
    scores = compute_scores(items, (predict_lemmas(extended, item) for item in items))
    assert scores == pytest.approx((17.7, 49.0), abs=0.5)
