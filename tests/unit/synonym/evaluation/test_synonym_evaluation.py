"""Accuracy, learning curves, generated questions and correlations."""

from collections import Counter

import numpy as np
import pytest
from helpers import FIXTURES, run_cli
from scipy.stats import spearmanr

from wordsense import InputError, WordsenseError, charts, synonym
from wordsense.synonym import Question
from wordsense.synonym.evaluation.drawing import have_common_stem
from wordsense.synonym.evaluation.learning_curve import parse_fractions
from wordsense.synonym.evaluation.pairs import compute_spearman
from wordsense.synonym.evaluation.scoring import create_accuracy_row

CORPUS, QUESTIONS = FIXTURES / "corpus.txt", FIXTURES / "questions.txt"


@pytest.mark.parametrize("method", ["counts", "ppmi", "svd"])
@pytest.mark.parametrize("window", ["sentence", 3])
def test_lazy_and_built_models_agree_for_every_method(method, window):
    options = {"method": method, "window": window, "min_count": 1}
    direct = synonym.test(QUESTIONS, corpus=CORPUS, details=True, **options).results
    built = synonym.test(QUESTIONS, model=synonym.build(CORPUS, **options), details=True).results
    assert direct[0]["accuracy"] == built[0]["accuracy"] == 100
    assert direct[0]["details"][0]["scores"] == pytest.approx(built[0]["details"][0]["scores"], abs=1e-6)


def test_unknown_choice_ranks_last_unless_unknown_score_is_set():
    questions = [Question("cat", "dog", ("zzz", "dog"))]
    [last] = synonym.test(questions, corpus=CORPUS, similarity="euclidean").results
    [literal] = synonym.test(questions, corpus=CORPUS, similarity="euclidean", unknown_score=-1).results
    assert (last["correct"], literal["correct"], last["covered"]) == (1, 0, 0)


def test_accuracy_row_has_wilson_interval():
    row, none_correct, all_correct = (
        create_accuracy_row("cosine", total=40, correct=correct, covered=40, guessed=0, accuracy_without_guesses=0)
        for correct in (28, 0, 40)
    )
    assert (round(row["ci_low"], 1), round(row["ci_high"], 1)) == (54.6, 81.9)
    assert (none_correct["ci_low"], all_correct["ci_high"]) == (0, 100)


def test_sweep_takes_first_sentences_of_each_file_rounded_half_up(write):
    files = [write("a b. " * 5, "five.txt"), write("a c. " * 14 + "a d.", "fifteen.txt")]
    questions = [Question("b", "d", ("zzz", "d"))]
    rows = synonym.sweep(questions, corpus=files, fractions="0.01,0.1,0.3,1", similarity="cosine").results
    assert [(row["sentences"], row["correct"]) for row in rows] == [(0, 0), (3, 0), (7, 0), (20, 1)]
    assert (
        rows == synonym.sweep(questions, corpus=files[::-1], fractions=[1, 0.3, 0.1, 0.01], similarity="cosine").results
    )


def test_random_sweep_is_seeded_and_compares_methods():
    options = {"corpus": CORPUS, "fractions": "0.01,0.5", "sample": "random", "repeats": 6, "dim": 5}
    first, again, other = (
        synonym.sweep(QUESTIONS, method=["counts", "ppmi", "svd"], seed=seed, **options).results for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(first) == 2 * 3 * 3
    assert first[9]["accuracy_min"] < first[9]["accuracy"] < first[9]["accuracy_max"]


def test_parse_fractions_expands_ranges_and_rejects_invalid_input():
    assert [float(fraction) for fraction in parse_fractions("0.1:1.0")] == [i / 10 for i in range(1, 11)]
    assert [float(fraction) for fraction in parse_fractions("0.2:1:0.3")] == [0.2, 0.5, 0.8, 1]
    for invalid in ("0:1", "1:0.5", "0.1:2", "0.1:1:0", "0.1:1:1e-9", "nan", "a", "", "0.1:0.2:0.1:0.1"):
        with pytest.raises(WordsenseError, match="fractions must be"):
            parse_fractions(invalid)


@pytest.mark.slow
def test_generated_questions_have_one_synonym_and_no_surface_cues(wordnet):
    generated = synonym.questions(count=300, seed=1)
    assert generated == synonym.questions(count=300, seed=1) != synonym.questions(count=300, seed=2)
    assert min(Counter(q.choices.index(q.answer) for q in generated)[index] for index in range(4)) > 50
    for question in generated:
        ids = wordnet.headwords.words.get_ids([question.word, *question.choices])
        parts_of_speech = wordnet.headwords.find_most_frequent_pos(ids)
        senses = wordnet.find_senses(ids, parts_of_speech)
        own, *others = (set(wordnet.sense_synset[senses[i]]) for i in range(5))
        assert len(set(parts_of_speech)) == 1
        assert [bool(own & other) for other in others] == [choice == question.answer for choice in question.choices]
        assert not any(have_common_stem(question.word, choice) for choice in question.choices)
    assert all(have_common_stem(*pair) for pair in [("quick", "quickly"), ("grey", "gray"), ("begin", "beginner")])
    assert not have_common_stem("big", "large")


def test_spearman_matches_scipy():
    first, second = np.random.default_rng(0).integers(0, 6, (2, 50))
    assert compute_spearman(first, second) == pytest.approx(spearmanr(first, second)[0])
    assert compute_spearman(first, first * 0) is None


def test_guessed_answers_are_counted_separately(write):
    questions = write("cat kitten road kitten\nzzz kitten kitten road\ncat yyy yyy zzz\nxx bb bb aa\nxx aa bb aa")
    report = synonym.test(questions, corpus=[CORPUS, write("xx. aa cc. bb cc. xx cc.", "tie.txt")], details=True)
    [row] = report.results
    assert [question["guessed"] for question in row["details"]] == [False, True, True, True, True]
    assert (row["accuracy"], row["guessed"], row["accuracy_without_guesses"]) == (80, 4, 20)
    assert "4 of the 5 answers were guessed" in report.notes[0]


@pytest.mark.parametrize("command", ["test", "sweep"])
def test_fail_under_counts_guesses_as_wrong(write, command):
    failed = run_cli("synonym", command, write("zzz yyy yyy xxx"), "--corpus", CORPUS, "--fail-under", 50, status=1)
    assert "100.0" in failed.stdout


def test_test_file_is_excluded_from_corpus(write, tmp_path):
    write(CORPUS.read_bytes(), "kit/corpus.txt")
    questions, _ = (write(QUESTIONS.read_bytes(), name) for name in ("kit/test.txt", "kit/copy.txt"))
    report = synonym.test(questions, corpus=tmp_path / "kit", details=True)
    assert report.results == synonym.test(questions, corpus=CORPUS, details=True).results
    assert "test.txt from the corpus" in report.notes[0]
    assert synonym.sweep(questions, corpus=tmp_path / "kit").results == synonym.sweep(questions, corpus=CORPUS).results
    ratings = write((FIXTURES / "pairs.tsv").read_bytes(), "pairs.tsv")
    assert synonym.pairs(ratings, corpus=[ratings, CORPUS]).results == synonym.pairs(ratings, corpus=CORPUS).results
    with pytest.raises(InputError, match="cannot also be the corpus"):
        synonym.test(questions, corpus=questions)


def test_sweep_plot_shows_chance_baseline(tmp_path):
    questions = [Question("cat", "dog", ("dog", "car")), Question("cat", "dog", ("dog", "car", "road", "milk"))]
    report = synonym.sweep(questions, corpus=CORPUS, fractions=[1])
    charts.plot(report, tmp_path / "plot.svg")
    assert report.settings["chance"] == 37.5
    assert "<!-- chance -->" in (tmp_path / "plot.svg").read_text()
