"""Queries on a model, and the build options."""

import pytest
from helpers import FIXTURES, get_cli_results

from wordsense import WordsenseError, synonym

CORPUS, QUESTIONS = FIXTURES / "corpus.txt", FIXTURES / "questions.txt"


def test_queries_are_normalized_like_corpus():
    model = synonym.build(CORPUS, method="ppmi", stopwords=["the"])
    assert model.find_word_ids("CATS") == model.find_word_ids("cat") != ()
    assert model.find_word_ids("sleeping") == model.find_word_ids("sleeps") == model.find_word_ids("the sleep") != ()
    assert "the" not in model
    assert "cats" not in synonym.build(CORPUS)
    with pytest.raises(WordsenseError, match="close spellings: kitten"):
        model.neighbors("kiten")


def test_transposition_is_first_spelling_suggestion(write):
    with pytest.raises(WordsenseError, match="close spellings: horse, rose"):
        synonym.build(write("rose whose throe those rouse prose horse")).neighbors("hrose")


def test_inflected_form_overrides_equal_lemma(write):
    model = synonym.build(write("I thought so. Deep thoughts."), lemmatize=True)
    assert [model.words[model.find_word_ids(word)[0]] for word in ("thought", "thoughts")] == ["think", "thought"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 0}, "window"),
        ({"window": 101}, "window"),
        ({"dim": 5}, "requires method 'svd'"),
        ({"method": "svd", "dim": 10**6}, "dim must be"),
        ({"min_count": 99}, "vocabulary is empty"),
        ({"model": FIXTURES / "glove.txt"}, "not both"),
        ({"similarity": "dot"}, "one of cosine"),
    ],
)
def test_invalid_options_are_rejected(options, message):
    with pytest.raises(WordsenseError, match=message):
        synonym.test(QUESTIONS, corpus=CORPUS, **options)


def test_ask_and_neighbors_reports_match_model_methods():
    model = synonym.build(CORPUS)
    questions = synonym.ask("cat", ["zzz", "kitten"], model=model)
    assert questions.results == [
        {"choice": "kitten", "score": model.similarity("cat", "kitten")},
        {"choice": "zzz", "score": None},
    ]
    assert "'zzz' is not in the model" in questions.notes[0]
    neighbors = synonym.neighbors("cat", corpus=CORPUS, k=3, method="counts")
    assert [(row["word"], row["score"]) for row in neighbors.results] == model.neighbors("cat", 3)


CALLS = {
    "build": lambda **options: synonym.build(CORPUS, **options).summarize(),
    "test": lambda **options: synonym.test(QUESTIONS, corpus=CORPUS, **options).settings,
    "sweep": lambda **options: synonym.sweep(QUESTIONS, corpus=CORPUS, **options).settings["methods"][0],
    "pairs": lambda **options: synonym.pairs(FIXTURES / "pairs.tsv", corpus=CORPUS, **options).settings,
    "ask": lambda **options: synonym.ask("cat", ["dog"], corpus=CORPUS, **options).settings,
    "neighbors": lambda **options: synonym.neighbors("cat", corpus=CORPUS, **options).settings,
}
OPTIONS = {"window": 3, "lemmatize": False, "min_count": 1, "dim": 7, "keep_boilerplate": True, "split_lines": True}


@pytest.mark.parametrize("call", CALLS)
def test_every_call_applies_build_options(call):
    settings = CALLS[call](method="svd", stopwords=["the", "a"], **OPTIONS)
    assert (OPTIONS | {"method": "svd", "stopwords": 2}).items() <= settings.items()


def test_flags_build_same_model_as_keyword_arguments(tmp_path):
    flags = "--window 3 --no-lemmatize --min-count 1 --dim 7 --keep-boilerplate --split-lines --stopwords builtin"
    get_cli_results("synonym", "build", CORPUS, "-o", tmp_path / "cli", "--method", "svd", *flags.split())
    synonym.build(CORPUS, tmp_path / "api", method="svd", stopwords="builtin", **OPTIONS)
    assert (tmp_path / "cli").read_bytes() == (tmp_path / "api").read_bytes()


@pytest.mark.parametrize("call", [*CALLS.values(), synonym.questions], ids=[*CALLS, "questions"])
def test_misspelled_option_raises_type_error(call):
    with pytest.raises(TypeError, match="unexpected keyword argument 'windw'"):
        call(windw=3)


def test_default_method_is_ppmi_for_queries_and_counts_for_tests():
    queries = [synonym.ask("cat", ["dog"], corpus=CORPUS), synonym.pairs(FIXTURES / "pairs.tsv", corpus=CORPUS)]
    neighbors = synonym.neighbors("cat", corpus=CORPUS)
    assert ([report.settings["method"] for report in (*queries, neighbors)], neighbors.notes) == (["ppmi"] * 3, [])
    assert synonym.test(QUESTIONS, corpus=CORPUS).settings["method"] == "counts"
    [note] = synonym.neighbors("cat", model=synonym.build(CORPUS)).notes
    assert "--method ppmi" in note


@pytest.mark.parametrize(
    ("word", "kept", "dropped"),
    [
        ("good", "great excellent", "bad terrible quickly house the zzyzxq"),
        ("love", "affection adore", "hate loves"),
        ("huge", "vast large", "small tiny"),
        ("Bought", "purchase acquire", "sell sold buys buy money"),
    ],
)
def test_synonyms_filter_keeps_part_of_speech_and_drops_antonyms(word, kept, dropped):
    model = synonym.build([[word, *kept.split(), *dropped.split()]])
    assert {row["word"] for row in synonym.neighbors(word, model=model, synonyms=True).results} == set(kept.split())


def test_synonyms_filter_rejects_word_missing_from_wordnet():
    with pytest.raises(WordsenseError, match="'zzyzxq' is not in WordNet"):
        synonym.build([["zzyzxq", "good"]]).neighbors("zzyzxq", synonyms=True)
