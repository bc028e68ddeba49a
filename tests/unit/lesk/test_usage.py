"""`lesk usage`: counts, comparisons and concordance lines."""

import io
from collections import Counter

import pytest
from helpers import FIXTURES, get_cli_results

from benchmarks.shares import compute_coverage
from training import labeled_uses
from wordsense import WordsenseError
from wordsense.lesk.options import LEVELS
from wordsense.lesk.scorers.registry import METHODS
from wordsense.lesk.usage import load_thresholds
from wordsense.lesk.usage_types import UsageRow
from wordsense.output.usage import write_usage

RIVER, CITY = FIXTURES / "river.txt", FIXTURES / "city.txt"
SHORE_KEY, LENDER_KEY = "bank%1:17:01::", "bank%1:14:00::"
SHORE_SENTENCE = "We fished from the muddy bank of the river.\n"
LENDER_SENTENCE = "The bank approved my loan and lent me the money.\n"


def format_report(report):
    write_usage(report, file := io.StringIO())
    return file.getvalue()


@pytest.mark.parametrize("level", ["sense", "supersense"])
def test_counts_match_predict(extended, level):
    rows = extended.usage("bank", [RIVER, CITY], level=level).results
    name = "key" if level == "sense" else level
    predictions = extended.predict_files([RIVER, CITY], "bank", level=level)
    assert {row[name]: row["count"] for row in rows} == Counter(getattr(each.senses[0], name) for each in predictions)
    assert [row["count"] for row in rows] == sorted((row["count"] for row in rows), reverse=True)
    for row in rows:
        assert 0 <= row["ci_low"] <= row["share"] == row["count"] / 8 <= row["ci_high"] <= 1


def test_examples_have_the_top_scores_and_their_locations(extended):
    all_rows, truncated_rows = (extended.usage("bank", RIVER, examples=count).results for count in (9, 1))
    assert [row["examples"][:1] for row in all_rows] == [row["examples"] for row in truncated_rows]
    lines = sorted((line for row in all_rows for line in row["examples"]), key=lambda line: line["start"])
    assert [(line["word"], line["line"]) for line in lines] == [("bank", 1), ("bank", 1), ("banks", 2), ("bank", 4)]
    assert (lines[3]["left"], lines[3]["right"]) == ("On Monday I asked the ", " for a loan to buy a boat.")


def test_totals_are_per_word_and_missing_words_get_a_note(extended):
    report = extended.usage(["bank", "banks", "heron", "zebra"], RIVER)
    assert {row["word"]: row["total"] for row in report.results} == {"bank": 4, "heron": 1}
    assert report.notes == ["'banks' is counted under 'bank' in the text", "'zebra' is not in the text"]


def test_difference_is_significant_only_in_a_large_sample(extended, write):
    rural, urban = write(SHORE_SENTENCE * 30, "rural.txt"), write(LENDER_SENTENCE * 30, "urban.txt")
    rows = {row["key"]: row for row in extended.usage("bank", rural, against=urban).results}
    assert (rows[SHORE_KEY]["count"], rows[SHORE_KEY]["against_count"], rows[SHORE_KEY]["difference"]) == (30, 0, 1)
    assert rows[SHORE_KEY]["significant"] and rows[LENDER_KEY]["significant"]
    small = extended.usage("bank", write(SHORE_SENTENCE * 2), against=write(LENDER_SENTENCE * 2, "other.txt"))
    assert not any(row["significant"] for row in small.results) and "within noise" in format_report(small)


def test_share_is_none_if_corpus_lacks_the_word(extended):
    report = extended.usage("heron", RIVER, against=CITY)
    [row] = report.results
    assert (row["against_total"], row["against_share"], row["p_value"]) == (0, None, None)
    assert "1 in river.txt, against 0 in city.txt" in format_report(report)


def test_corpus_names_are_distinct(extended, write):
    old, new = (write(LENDER_SENTENCE, f"{directory}/notes.txt") for directory in ("old", "new"))
    assert "1 in old/notes.txt, against 1 in new/notes.txt" in format_report(extended.usage("bank", old, against=new))
    write(LENDER_SENTENCE, "old/more.txt")
    assert "2 in old/ (2 files), against 1 in notes.txt" in format_report(
        extended.usage("bank", old.parent, against=new)
    )


def test_concordance_aligns_keywords_and_escapes_controls(extended, write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    wide = write("The sign said 銀行 and the bank \x1b[31m lent us money " + "and more money " * 20)
    text = format_report(extended.usage("bank", [RIVER, wide]))
    columns = [line.replace("銀行", "wide").index("[bank") for line in text.splitlines() if "[bank" in line]
    assert len(columns) == 5 and len(set(columns)) == 1 and "\x1b" not in text


def test_classic_interval_is_labeled_as_sampling_error_only(classic):
    report = classic.usage("bank", RIVER)
    assert {row["ci_type"] for row in report.results} == {"sampling_only"}
    assert "share (sampling error only)" in format_report(report) and "95% CI" not in format_report(report)


def test_trained_interval_is_labeled_as_calibrated(extended):
    report = extended.usage("bank", RIVER)
    assert {row["ci_type"] for row in report.results} == {"calibrated"}
    assert "share (95% CI)" in format_report(report)


@pytest.mark.parametrize("level", LEVELS)
def test_every_method_but_classic_has_fitted_thresholds(level):
    assert [method for method in METHODS if not load_thresholds(method, level)] == ["classic"]


def test_rows_have_the_declared_fields(extended):
    [single, *_], [compared, *_] = (extended.usage("bank", RIVER, against=path).results for path in (None, CITY))
    assert set(single) == UsageRow.__required_keys__
    assert set(compared) - set(single) == UsageRow.__optional_keys__ - {"ili"}


def test_expected_share_excludes_the_probability_of_no_sense(extended, write):
    """The model takes most uses of `be` for a function word."""
    rows = extended.usage("be", write("The soup is hot. Her answer was very clear.")).results
    assert rows[0]["expected_share"] > 0.5


@pytest.mark.slow
def test_bursty_difference_between_novels_is_significant(extended, novels):
    """Two thirds of the political uses in War and Peace are in one chapter."""
    rows = {row["synset"]: row for row in extended.usage("party", novels[0], against=novels[1]).results}
    assert rows["party.n.01"]["significant"] and rows["party.n.01"]["difference"] > 0.2


@pytest.mark.slow
@pytest.mark.parametrize(("corpus", "expected"), [("ALL", (0.958, 0.428)), ("ALL-marked", (0.961, 0.482))])
def test_interval_has_documented_coverage_and_width_on_all(data, corpus, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(labeled_uses, "CHECKPOINT_DIRECTORY", tmp_path)
    shares = labeled_uses.list_shares(
        labeled_uses.load_observations("extended", corpus, "sense", data), per_group=False
    )
    coverage, mean_width = compute_coverage(
        [share for share in shares if share.estimate.total >= 10], "extended", "sense"
    )
    assert (coverage, mean_width) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ("zebra", {}, "'zebra' is not in the text"),
        ([], {}, "at least one word"),
        ("bank", {"examples": -1}, "examples"),
        ("bank", {"level": "coarse"}, "level"),
        ("bank", {"against": "missing.txt"}, "missing.txt"),
    ],
)
def test_invalid_arguments_raise(extended, words, options, message):
    with pytest.raises(WordsenseError, match=message):
        extended.usage(words, RIVER, **options)


def test_cli_json_matches_python_results(extended):
    rows = get_cli_results("lesk", "usage", "bank", "--input", RIVER, "--against", CITY)
    assert rows == extended.usage("bank", RIVER, against=CITY).results
