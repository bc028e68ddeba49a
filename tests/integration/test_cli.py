"""The `wordsense` command, run as a subprocess."""

import csv
import json
import os
import subprocess
import sys

import pytest
from helpers import FIXTURES, get_cli_results, run_cli

from wordsense import __version__
from wordsense.arrays import segments

CORPUS, QUESTIONS, XML = FIXTURES / "corpus.txt", FIXTURES / "questions.txt", FIXTURES / "tiny.data.xml"
TEST_FIELDS = "similarity accuracy correct total covered ci_low ci_high"


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (["synonym", "test", QUESTIONS, "--corpus", CORPUS], TEST_FIELDS),
        (["synonym", "sweep", QUESTIONS, "--corpus", CORPUS], TEST_FIELDS + " fraction sentences"),
        (["synonym", "pairs", FIXTURES / "pairs.tsv", "--corpus", CORPUS], "spearman total covered"),
        (["synonym", "ask", "cat", "dog", "kitten", "--corpus", CORPUS], "choice score"),
        (["synonym", "neighbors", "cat", "--corpus", CORPUS], "word score"),
        (["synonym", "questions", "--count", "3"], "word answer choices"),
        (["lesk", "evaluate", XML, "--per-file", "--breakdown"], "system k targets precision recall f1 accuracy"),
        (["lesk", "sweep", XML], "system context window similarity accuracy"),
        (["lesk", "predict", "Banks lend money"], "word lemma pos sentence index start end senses"),
        (["data", "list"], "name credit licence"),
    ],
    ids=lambda value: " ".join(value[:2]) if isinstance(value, list) else "",
)
def test_json_and_csv_have_same_rows(arguments, fields):
    rows, table = (
        get_cli_results(*arguments),
        list(csv.DictReader(run_cli(*arguments, "--format", "csv").stdout.splitlines())),
    )
    assert len(rows) == len(table) > 0
    for row, line in zip(rows, table, strict=True):
        for field in fields.split():
            assert line[field] == (
                json.dumps(row[field]) if isinstance(row[field], list) else str(row[field]).replace("None", "")
            )
    assert "wordsense 0." in run_cli(*arguments).stdout or arguments[1] == "questions"


@pytest.mark.slow
def test_fail_under_checks_first_system_at_largest_fraction():
    sweep = ["synonym", "sweep", QUESTIONS, "--corpus", CORPUS, "--fail-under"]
    run_cli(*sweep, 100)
    assert "below --fail-under 100" in run_cli(*sweep, 100, "--fractions", "0.1", status=1).stderr
    run_cli("lesk", "evaluate", "--fail-under", 80)
    assert json.loads(run_cli("lesk", "evaluate", "--fail-under", 100, "--format", "json", status=1).stdout)["results"]
    run_cli("lesk", "evaluate", "--fail-under", "nan", status=2)


def test_stdin_and_repeated_paths_are_read(tmp_path):
    text = CORPUS.read_text("utf-8")
    assert get_cli_results("synonym", "build", "-", "-o", tmp_path / "m", input=text)[0]["sentences"] == 13
    assert get_cli_results("synonym", "sweep", QUESTIONS, "--corpus", CORPUS, CORPUS)[-1]["sentences"] == 26
    lines = run_cli("lesk", "predict", "--target", "bone", "--format", "jsonl", input=text).stdout.splitlines()
    assert [json.loads(line)["start"] for line in lines] == [text.index("bone")]
    assert (
        get_cli_results("lesk", "evaluate", "-", input=(FIXTURES / "course.txt").read_text("utf-8"))[0]["targets"] == 4
    )


@pytest.mark.parametrize("corpus", [XML, FIXTURES / "course.txt", FIXTURES / "semcor.xml"])
def test_key_output_scores_as_the_method_does(write, corpus):
    answers = write(run_cli("lesk", "predict", "--input", corpus, "--format", "key", "--k", 2).stdout)
    direct, scored = (
        get_cli_results("lesk", "evaluate", corpus, "--k", 2, *options)[0]
        for options in ([], ["--predictions", answers])
    )
    assert (scored["f1"], scored["accuracy"]) == (direct["f1"], direct["accuracy"])


@pytest.mark.parametrize(("suffix", "signature"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
@pytest.mark.slow
def test_plot_format_follows_extension(tmp_path, suffix, signature):
    sampling_options = ["--sample", "random", "--repeats", 2]
    for command in (["synonym", "sweep", QUESTIONS, "--corpus", CORPUS, *sampling_options], ["lesk", "sweep"]):
        run_cli(*command, "--plot", plot := tmp_path / f"{command[0]}.{suffix}")
        assert plot.read_bytes().startswith(signature)


@pytest.mark.parametrize(
    "arguments",
    [
        ["synonym", "test", "absent.txt"],
        ["synonym", "test", CORPUS, "--corpus", CORPUS],
        ["synonym", "test", QUESTIONS, "--model", CORPUS],
        ["synonym", "test", QUESTIONS, "--model", FIXTURES / "glove.txt", "--window", "2"],
        ["synonym", "sweep", "--plot", "curve.bmp"],
        ["synonym", "export", "--model", FIXTURES / "glove.txt", "-o", FIXTURES / "glove.txt"],
        ["lesk", "evaluate", CORPUS],
        ["lesk", "evaluate", "--method", "extended", "--context", "all"],
        ["lesk", "predict", "a dog", "--target", "dog", "--index", "1"],
        ["lesk", "predict", "--input", XML, "--target", "bank", "--format", "json"],
        ["lesk", "predict", CORPUS],
        ["data", "fetch", "nothing"],
    ],
)
def test_invalid_input_prints_one_error_line_and_exits_with_2(arguments):
    result = run_cli(*arguments, "--progress", "none", status=2)
    assert result.stdout == ""
    assert [line[:7] for line in result.stderr.splitlines() if not line.startswith("No corpus")] == ["error: "]


@pytest.mark.parametrize("output_format", ["table", "csv"])
def test_markup_control_characters_and_formulas_are_escaped(write, output_format):
    words = ["[red]x[/red]", "\x1b[2J", "=SUM(A1)", ":smile:"]
    vectors = write("cat 1 1\n" + "".join(f"{word} 1 {i}\n" for i, word in enumerate(words)))
    output = run_cli("synonym", "neighbors", "cat", "--model", vectors, "--format", output_format).stdout
    assert "\x1b" not in output
    assert all(
        word in output for word in ("[red]x[/red]", r"\x1b[2J", ":smile:", "'" * (output_format == "csv") + "=SUM(A1)")
    )
    assert "\x1b" not in run_cli("lesk", "predict", "a \x1b[2J dog", "--format", output_format).stdout
    assert "\x1b" not in run_cli("synonym", "test", "\x1b[2J", status=2).stderr


def test_output_is_utf8_in_any_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert "café" in run_cli("synonym", "neighbors", "cat", "--model", FIXTURES / "glove.txt", env=ascii_only).stdout


def list_imported_modules(*arguments):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wordsense", *arguments], capture_output=True, check=True
    )
    return {line.split()[-1].decode() for line in result.stderr.splitlines()}


def test_heavy_libraries_are_imported_only_when_needed(extended):
    heavy_modules = {"nltk", "scipy", "matplotlib", "onnxruntime", "tqdm"}
    assert list_imported_modules("lesk", "predict", "--help") & {*heavy_modules, "numpy", "typer"} == {"typer"}
    assert not list_imported_modules("lesk", "predict", "Banks lend money.", "--progress", "none") & heavy_modules
    assert (
        not list_imported_modules("lesk", "predict", "I sat. Banks lend money.", "--progress", "none") & heavy_modules
    )
    assert (
        not list_imported_modules("synonym", "sweep", QUESTIONS, "--corpus", CORPUS, "--progress", "none")
        & heavy_modules
    )


@pytest.mark.parametrize(("line", "expected"), [("le", ["lesk"]), ("lesk predict --method c", ["classic"])])
def test_shell_completion_lists_commands_and_choices(line, expected):
    completion_variables = {
        "_WORDSENSE_COMPLETE": "complete_bash",
        "COMP_WORDS": f"wordsense {line}",
        "COMP_CWORD": str(len(line.split())),
    }
    assert run_cli(env=os.environ | completion_variables).stdout.split() == expected


def test_version_names_the_build():
    build = "pure Python" if segments.__file__.endswith(".py") else "compiled"
    assert run_cli("--version").stdout == f"wordsense {__version__} ({build})\n"


def test_no_header_keeps_first_row_in_predict_and_usage(write):
    options = "--input", write("The bank approved my loan\nThe bank lends money\n", "rows.csv"), "--no-header"
    assert [row["row"] for row in get_cli_results("lesk", "predict", "--target", "bank", *options)] == [0, 1]
    [row] = get_cli_results("lesk", "usage", "bank", *options)
    assert (row["key"], row["count"]) == ("bank%1:14:00::", 2)


@pytest.mark.parametrize(
    ("platform", "filename", "status", "stderr"),
    [
        ("win32", None, 141, ""),
        ("win32", "a?.txt", 2, "error: a?.txt: Invalid argument\n"),
        ("linux", None, 2, "error: input or output: Invalid argument\n"),
    ],
)
def test_einval_means_closed_pipe_only_on_windows(platform, filename, status, stderr):
    program = f"""
import errno, sys
from wordsense.cli import main

def raise_einval(**options):
    sys.platform = {platform!r}
    raise OSError(errno.EINVAL, "Invalid argument", {filename!r})

main.app = raise_einval
main.run()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (status, stderr)
