"""Tables in memory: data frames and lists of dictionaries."""

import pandas as pd
import polars as pl
import pytest

from wordsense import WordsenseError
from wordsense.inputs.frames import iterate_records

TABLE_TYPES = [list, pd.DataFrame, pl.DataFrame]


@pytest.mark.parametrize("table_type", TABLE_TYPES)
def test_iterate_records_normalizes_missing_values(table_type):
    rows = [{"word": "cat", "count": 2.0}, {"word": None, "count": float("nan")}, {"word": " ", "count": 0.0}]
    expected = [{"word": "cat", "count": 2}, {"word": None, "count": None}, {"word": None, "count": 0}]
    assert list(iterate_records(table_type(rows))) == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"text": ["a"]}, "not a dict"),
        ("rows.csv", "not a str"),
        (["a text"], "row 0 is of type str"),
        (pl.LazyFrame({"text": ["a"]}), "collect"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), "two columns named 'text'"),
    ],
    ids=range(5),
)
def test_iterate_records_rejects_unsupported_input(rows, message):
    with pytest.raises(WordsenseError, match=message):
        list(iterate_records(rows))


ROWS = [
    {"ticket": 7, "body": "The bank approved my loan"},
    {"ticket": 8, "body": None},
    {"ticket": 9, "body": "We fished from the bank of the river."},
]


@pytest.mark.parametrize("table_type", TABLE_TYPES)
def test_predict_table_returns_input_type_with_one_flat_row_per_sense(classic, table_type):
    table = classic.predict_table(table_type(ROWS), "body", "bank", id_column="ticket", k=2, explain=True)
    assert type(table) is table_type
    rows = list(iterate_records(table))
    assert [(row["row"], row["row_id"], row["rank"]) for row in rows] == [(0, 7, 1), (0, 7, 2), (2, 9, 1), (2, 9, 2)]
    for row in rows:
        sense = classic.predict(ROWS[row["row"]]["body"], "bank", k=2)[0].senses[row["rank"] - 1]
        assert (row["key"], row["score"], row["lemmas"]) == (sense.key, sense.score, " ".join(sense.lemmas))
        assert row["text"][row["start"] : row["end"]] == "bank"
        assert all(isinstance(value, str | int | float | None) for value in row.values())


@pytest.mark.parametrize("table_type", TABLE_TYPES)
def test_missing_text_sets_problem_on_its_row(classic, table_type):
    rows = list(iterate_records(classic.predict_table(table_type(ROWS))))
    assert [(row["row"], row["problem"]) for row in rows if not row["key"]] == [(1, "the text is missing")]
    assert {type(row["offset"]) for row in rows} == {int, type(None)}


@pytest.mark.parametrize("table_type", TABLE_TYPES[1:])
def test_empty_result_keeps_columns_and_dtypes(classic, table_type):
    full, empty = (classic.predict_table(table_type(ROWS), "body", word) for word in ("bank", "zebra"))
    assert (len(empty), list(empty.columns), empty["score"].dtype) == (0, list(full.columns), full["score"].dtype)


def test_pandas_index_is_row_id_when_id_column_is_absent(classic):
    frame = pd.DataFrame(ROWS, index=["x", "y", "z"])[1:]
    assert classic.predict_table(frame, "body", "bank")[["row", "row_id"]].to_numpy().tolist() == [[1, "z"]]
    assert classic.predict_table(frame.assign(id=[4, 5]), "body", "bank")["row_id"].tolist() == [5]


def test_unknown_column_error_lists_available_columns(classic):
    with pytest.raises(WordsenseError, match="no column 'text'; it has 'ticket', 'body'"):
        classic.predict_table(ROWS, "text")
