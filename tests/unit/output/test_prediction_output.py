"""The output formats of `lesk predict`."""

import csv
import io
import json

import pytest

from wordsense.lesk import Lesk
from wordsense.output.predictions import PredictFormat, PredictionFormatter

LOAN = "The bank approved my loan."


def format_output(predictions, output_format, level="sense"):
    printer = PredictionFormatter({"method": "m", "level": level}, PredictFormat(output_format), terminal=False)
    printer.write(printer.format_rows(predictions), file := io.StringIO(), print)
    return file.getvalue()


def test_table_shows_word_sets_that_give_classic_score(classic):
    [prediction] = classic.predict("The bank holds the mortgage and the money.", "bank", k=3, explain=True)
    for sense in prediction.senses:
        context, signature = map(set, sense.word_sets)
        assert sense.score == pytest.approx(len(context & signature) / len(context | signature), abs=1e-6)
        assert f"signature ({len(signature)}): {' '.join(sorted(signature))}" in format_output([prediction], "table")
    assert prediction.senses[0].score > 0 and {"money", "mortgage"} <= context


@pytest.mark.parametrize("explain", [False, True])
def test_json_matches_prediction_rows(classic, explain):
    predictions = classic.predict(f'{LOAN} A "café" \\ by the bank.', k=2, explain=explain)
    assert json.loads(format_output(predictions, "json"))["results"] == [each.row() for each in predictions]
    lines = format_output(predictions, "jsonl").splitlines()
    assert list(map(json.loads, lines)) == [each.row() | {"method": "m"} for each in predictions]


def test_csv_flattens_top_sense(classic):
    [row] = csv.DictReader(io.StringIO(format_output(classic.predict("They bought a sofa.", "sofa"), "csv")))
    assert (row["lemmas"], row["supersense"], row["hypernyms"]) == ("sofa couch lounge", "noun.artifact", "seat.n.03")


def test_table_shows_line_row_or_id(classic, write):
    files = [write(f"Hello there.\n\n{LOAN}"), write(f"text\n{LOAN}", "a.csv"), write(f"id,text\nx7,{LOAN}", "b.csv")]
    lines = format_output(classic.predict_files(files, "bank"), "table").splitlines()
    assert [line.removesuffix(LOAN) for line in lines if LOAN in line] == ["line 3: ", "row 0: ", "id x7: "]


def test_table_truncates_long_sentence_around_each_target(classic, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    filler = "and so on " * 30
    text = format_output(classic.predict(f"{filler}one sofa {filler}two sofas {filler}", "sofa"), "table")
    first, second = [line for line in text.splitlines() if line.startswith("…")]
    assert "one sofa" in first and "two sofas" in second
    assert all(line.endswith("…") and 40 < len(line) <= 60 for line in (first, second))


def test_table_shows_supersense(extended):
    assert "noun.group" in format_output(extended.predict(LOAN, "bank", level="supersense"), "table", "supersense")


def test_key_format_escapes_control_characters():
    lesk = Lesk("classic", glossary=[{"word": "bank", "sense": "b\x1b[2J", "definition": "a river side"}])
    assert format_output(lesk.predict(LOAN, "bank"), "key") == "d000.s000.t001 b\\x1b[2J\n"
