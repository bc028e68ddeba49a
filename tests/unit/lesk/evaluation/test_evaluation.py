"""Comparing systems, scoring answer files, and listing errors."""

import io

import pytest
from helpers import FIXTURES, get_cli_results, run_cli

from wordsense import InputError, WordsenseError, lesk
from wordsense.cli.main import app
from wordsense.inventory.loader import load_inventory
from wordsense.lesk import pipeline
from wordsense.lesk.corpora import labeled
from wordsense.lesk.corpora.registry import read_labeled_documents
from wordsense.lesk.evaluation.evaluator import Evaluation, ReportOptions
from wordsense.lesk.evaluation.gold import split_keys
from wordsense.output.evaluation import write_errors

XML, GOLD = FIXTURES / "tiny.data.xml", FIXTURES / "tiny.gold.key.txt"
SCORER_METRICS = ("scorer_precision", "scorer_recall", "scorer_f1")


def test_answer_file_is_scored(write):
    answers = write("d0.s0.t0 bank%1:17:01:: bank%1:06:00::\nd0.s0.t1 loan%1:21:00:: loan%9:99:99::\n")
    report = lesk.evaluate_predictions(answers, XML, k=2, errors=True, breakdown=True)
    row = report.results[0]
    assert (row["accuracy"], row["recall"]) == pytest.approx((100 / 3, (1 / 2 + 1) / 3))
    assert [(error["id"], error["guess"]) for error in row["errors"]] == [
        ("d0.s0.t0", "bank%1:17:01::"),
        ("d0.s1.t0", ""),
    ]
    assert (report.settings["unanswered"], report.settings["unknown_predicted_keys"]) == (1, 1)
    parts = {row["subset"]: (row["targets"], row["accuracy"]) for row in report.results[2::2]}
    assert parts.items() >= {"noun": (2, 50), "verb": (1, 0), "first sense": (1, 100), "other sense": (2, 0)}.items()


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ("d0.s0.t1 loan%1:21:00::\n", (100, 100 / 3, 50)),
        ("d0.s0.t0\nd0.s0.t1 loan%1:21:00::\n", (100, 100 / 3, 50)),
        ("d0.s0.t1 loan%1:10:00:: loan%1:21:00:: loan%1:21:00::\n", (50, 50 / 3, 25)),
        ("d0.s0.t1 loan%1:10:00::\nd0.s0.t1 loan%1:21:00::\n", (50, 50 / 3, 25)),
        ("d0.s0.t0 bank%9:99:99::\nd0.s0.t1 loan%1:21:00::\n", (50, 100 / 3, 40)),
        ("d0.s0.t0 bank_building%1:06:00::\n", (0, 0, 0)),
    ],
    ids=["missing", "bare id", "shared", "two lines", "unknown", "a synonym's key"],
)
def test_metrics_match_standard_scorer(write, answers, expected):
    row = lesk.evaluate_predictions(write(answers), XML).results[0]
    assert [row[name] for name in SCORER_METRICS] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("d0.s0.t0\n", "has no answers"),
        ("d9 a%1:00:00::\n", ":1: .* has no id"),
        ("d0.s0.t0 bn:1n\n", "no key, such as"),
    ],
)
def test_mismatched_answer_file_is_rejected(write, answers, message):
    with pytest.raises(InputError, match=message):
        lesk.evaluate_predictions(write(answers), XML)


def test_id_shared_by_two_files_is_rejected(write):
    write(GOLD.read_text(), "other.key")
    other = write(XML.read_text().replace(">The<", ">A<"), "other.xml")
    with pytest.raises(InputError, match="is the id of 2 targets"):
        lesk.evaluate_predictions(GOLD, [XML, other])


def test_answers_for_unlabeled_targets_are_ignored(classic, write):
    corpus = FIXTURES / "all-words.xml"
    lines = [f"{each.id} {sense.key}\n" for each in classic.predict_files(corpus) for sense in each.senses]
    ours, theirs, _ = lesk.evaluate([classic, write("".join(lines))], corpus).results
    assert (len(lines), theirs["targets"], theirs["accuracy"]) == (4, 3, ours["accuracy"])


@pytest.mark.parametrize(
    ("field", "keys"),
    [
        ("HARD1,a;b  Go%2:38:00::;2:38:01::", ["HARD1", "a;b", "Go%2:38:00::", "Go%2:38:01::"]),
        ("valve, narrowed", ["valve, narrowed"]),
        ("5% dextrose;iv, other", ["5% dextrose;iv", "other"]),
    ],
)
def test_glossary_ids_may_contain_separators(write, field, keys):
    glossary = [{"word": "MS", "sense": key, "definition": "a term"} for key in ("valve, narrowed", "5% dextrose;iv")]
    inventory = load_inventory(glossary=glossary)
    write(f"t\t{field}\n", "own.key")
    xml = '<corpus><text><sentence><instance id="t" lemma="MS">MS</instance></sentence></text></corpus>'
    for path in (write(f"Her MS\n1\n#1 MS NOUN {field}\n"), write(xml, "own.xml")):
        [(_, fields)] = read_labeled_documents(path, None, "utf-8")
        assert [split_keys(each, inventory) for each in fields] == [keys]


def test_sentence_with_many_targets_is_scored_in_chunks(classic, write, monkeypatch):
    targets = "".join(f"#{i % 2} break VERB break%2:30:0{i % 7}::\n" for i in range(25))
    path = write(f"break break\n25\n{targets}")
    whole = classic.evaluate(path, errors=True).results[0]
    monkeypatch.setattr(labeled, "MAX_DOCUMENT", 10)
    monkeypatch.setattr(pipeline, "BATCH_TOKENS", 1)
    assert classic.evaluate(path, errors=True).results[0]["errors"] == whole["errors"]
    sizes = []

    def record_size(prepared):
        sizes.append(len(prepared.batch.senses))
        return {}

    Evaluation(record_size, read_labeled_documents(path, None, "utf-8"), classic.pipeline, ReportOptions())
    assert sizes == [10, 10, 5]


def test_each_system_scores_as_it_does_alone(classic):
    wide = lesk.Lesk(window=9, scope="sentence")
    rows = lesk.evaluate([classic, GOLD, wide], XML, errors=True).results
    assert [row["system"] for row in rows] == ["classic", GOLD.name, "classic (3)", "first-sense"]
    assert ["p_value" in row for row in rows] == [False, True, True, True]
    for row, system in zip(rows, (classic, GOLD, wide), strict=False):
        expected = lesk.evaluate(system, XML, errors=True).results[0]
        assert row.items() >= (expected | {"system": row["system"]}).items()


def test_command_keeps_order_of_systems():
    systems = ["--method", "classic", "--predictions", GOLD, "--method", "extended", "--window", 3]
    rows = get_cli_results("lesk", "evaluate", XML, *systems)
    assert [row["system"] for row in rows] == ["classic", GOLD.name, "extended", "first-sense"]
    table = run_cli("lesk", "evaluate", XML, "--predictions", GOLD).stdout
    assert "Scorer.java" in table and table.count("F1") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "lesk evaluate -k 1 --k=2",
        "lesk predict bank --method classic --method extended",
        "synonym neighbors a --model x --model y",
        "data list --format csv --format json",
    ],
)
def test_repeated_option_is_rejected(arguments):
    with pytest.raises(WordsenseError, match="takes one value, but is given 2 times"):
        app(arguments.split(), standalone_mode=False)


def test_error_listing_fits_terminal_width(write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    corpus = write(f"{'far ' * 40}\x1b bank {'away ' * 40}\n1\n#41 bank NOUN bank%1:14:00::\n", "long.txt")
    report = lesk.evaluate_predictions(write("long.s000.t000 bank%1:17:01::\n"), corpus, errors=True)
    write_errors(report.results, file := io.StringIO())
    output = file.getvalue()
    assert max(map(len, output.splitlines())) <= 50
    assert "far \\x1b [bank] away" in output
    assert output.index("guess") < output.index("sloping land") < output.index("gold") < output.index("financial")


@pytest.mark.parametrize(("gold_key", "expected"), [("wn:08420278n", 100), ("08420278-n", 100), ("09213565-n", 0)])
def test_offset_id_is_accepted_as_gold_key(extended, write, gold_key, expected):
    write(f"t {gold_key}\n", "offsets.gold.key.txt")
    words = '<wf>The</wf><instance id="t" lemma="bank" pos="NOUN">bank</instance><wf>lends</wf><wf>money</wf>'
    report = extended.evaluate(write(f"<corpus><text><sentence>{words}</sentence></text></corpus>", "offsets.data.xml"))
    assert (report.results[0]["accuracy"], report.settings["unknown_gold_keys"]) == (expected, 0)
