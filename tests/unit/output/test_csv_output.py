"""CSV output: quoting, formula escaping and ids."""

import csv
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordsense.output.csv import write_csv


def format_row(row):
    write_csv([row], list(row), file := io.StringIO())
    return file.getvalue()


def round_trip(row):
    [parsed] = csv.DictReader(io.StringIO(format_row(row)))
    return parsed


def test_strings_are_quoted_and_numbers_are_not():
    row = {"text": 'a; "b"', "score": -0.5, "problem": None, "row_id": "007"}
    assert format_row(row) == '"text","score","problem","row_id"\n"a; ""b""",-0.5,,"007"\n'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("closed;=1+1;ok", "closed;'=1+1;ok"),
        ("a\t=1\n=2", r"a\t=1\n=2"),
        ("a well-known sum; 1+1=2, -3", "a well-known sum; 1+1=2, -3"),
    ],
)
def test_formula_in_text_is_escaped(text, expected):
    assert round_trip({"text": text}) == {"text": expected}


@pytest.mark.parametrize("delimiter", ",;\t|")
@given(st.text(',;|\t\n\r" =+-@a', max_size=8))
def test_no_cell_is_a_formula_under_any_delimiter(delimiter, text):
    output = format_row({"word": text, "text": text, "senses": [{"definition": text}]})
    cells = [cell for row in csv.reader(io.StringIO(output), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)]


def test_nested_value_is_unchanged_after_json_decoding():
    senses = [{"definition": "a;=1|+2"}]
    assert json.loads(round_trip({"senses": senses})["senses"]) == senses


@pytest.mark.parametrize("row_id", ["-Ab3", "-x_9-Q", "+44 20 7946", "@ann", "-17", "007"])
def test_id_is_unchanged(row_id):
    assert round_trip({"row_id": row_id}) == {"row_id": row_id}


@pytest.mark.parametrize("row_id", ["=A1", "+SUM(A1)", "-2+3", "@a|b!c"])
def test_formula_in_id_is_escaped(row_id):
    assert round_trip({"row_id": row_id}) == {"row_id": f"'{row_id}"}
