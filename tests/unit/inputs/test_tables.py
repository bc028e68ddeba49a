"""Reading CSV, TSV and JSON tables."""

import csv
import gzip
import io
import json

import pytest
from helpers import run_cli
from hypothesis import given
from hypothesis import strategies as st

from wordsense import InputError
from wordsense.inputs.registry import read_plain_text
from wordsense.inputs.sources import Source
from wordsense.inputs.tables import read_table_cells

ROWS = [("a1", "I went to the\nbank. The café isn’t open"), ("a2", ""), ("a3", 'We fished from the "bank", all day.')]
FIRST, SECOND = "The pump is loud", "The valve is stuck"


def format_csv(rows, delimiter=","):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    return file.getvalue()


def format_json_lines(rows):
    return "".join(json.dumps({"id": row_id, "text": text or None}) + "\n" for row_id, text in rows)


def read_cells(content, table_format="csv", column=None, id_column=None, **options):
    if not isinstance(content, str):
        content, table_format = json.dumps(content), "jsonl"
    return list(read_table_cells(table_format, Source.from_text(content, "table"), column, id_column, **options))


def read_ids_and_texts(*arguments, **options):
    return [(cell.id, cell.content) for cell in read_cells(*arguments, **options)]


def read_texts(*arguments, **options):
    return [cell.content for cell in read_cells(*arguments, **options)]


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("rows.csv", format_csv([("id", "text"), *ROWS]), [2, 5]),
        ("ROWS.CSV", "\ufeffReviews of May\n\n" + format_csv([("ID", "Review"), *ROWS], ";"), [4, 7]),
        ("excel.csv", "sep=;\n" + format_csv([("id", "text"), *ROWS], ";"), [3, 6]),
        ("rows", format_csv([("id", "text"), *ROWS]), [2, 5]),
        ("commas.tsv", format_csv([("id", "text"), *ROWS]), [2, 5]),
        ("rows.tsv", format_csv([("id", "text"), *ROWS], "\t"), [2, 5]),
        ("rows.jsonl", format_json_lines(ROWS), [1, 3]),
        ("rows.jsonl.gz", gzip.compress(format_json_lines(ROWS).encode(), mtime=0), [1, 3]),
        ("rows.txt", format_json_lines(ROWS), [1, 3]),
        ("rows.json", json.dumps([{"id": row_id, "text": text} for row_id, text in ROWS], indent=1), [2, 10]),
        ("api.json", json.dumps({"data": [{"id": row_id, "text": text} for row_id, text in ROWS]}, indent=1), [3, 11]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_predictions_have_row_number_id_line_and_cell_offsets(classic, write, caplog, name, content, lines):
    predictions = list(classic.predict_files(write(content, name), "bank"))
    assert [(p.row_number, p.row_id, p.line) for p in predictions] == [(0, "a1", lines[0]), (2, "a3", lines[1])]
    assert [ROWS[p.row_number][1][p.start : p.end] for p in predictions] == ["bank", "bank"]
    assert [p.text for p in predictions] == ["I went to the bank.", ROWS[2][1]]
    assert len({p.id for p in predictions}) == 2
    assert "is empty in 1 row: row 1, 'a2'" in caplog.text


def test_rows_do_not_share_context(extended, write):
    texts = ["The bank was steep.", "Money, loans and deposits at the branch."]
    [prediction] = extended.predict_files(write(format_csv([["text"], *zip(texts)]), "a.csv"), "bank", k=5)
    assert prediction.senses == extended.predict(texts[0], "bank", k=5)[0].senses


def test_non_text_cell_sets_problem_on_its_row(classic, write):
    cells = ["a dog", {"a": "cat"}, ["a", "cow"], [["a", "DT"], ["hen", "NN"]], 5]
    path = write("\n".join(json.dumps({"text": cell}) for cell in cells), "a.jsonl")
    predictions = list(classic.predict_files(path))
    assert [(p.line, p.word) for p in predictions[:4]] == [(1, "dog"), (2, ""), (3, "cow"), (4, "hen")]
    assert "object" in predictions[1].problem


def test_cli_reads_named_columns_and_prints_warnings(write):
    path = write(format_json_lines(ROWS), "rows.dat")
    options = "--input-format", "jsonl", "--column", "text", "--id-column", "id", "--method", "classic"
    targets = "--target", "bank", "--target", "fish", "--target", "zebra"
    process = run_cli("lesk", "predict", "-i", path, *options, *targets, "--format", "json")
    rows = [(row["row"], row["row_id"], row["line"], row["word"]) for row in json.loads(process.stdout)["results"]]
    assert rows == [(0, "a1", 1, "bank"), (2, "a3", 3, "fished"), (2, "a3", 3, "bank")]
    assert "'a2'" in process.stderr
    assert "'zebra'" in process.stderr


# Column selection


def test_named_columns_match_in_any_case(caplog):
    content = f"ticket,title,body\n7,{FIRST},{SECOND}\n"
    assert read_ids_and_texts(content, column="Body", id_column="TICKET") == [("7", SECOND)]
    assert not caplog.messages
    with pytest.raises(InputError, match="no column 'note'; it has 'ticket', 'title', 'body'"):
        read_cells(content, column="note")


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("title", [FIRST, SECOND]), ("verdict", ["Noisy pump", "Stuck valve"]), ("comment", ["Noisy", "Stuck"])],
)
def test_two_plausible_text_columns_are_both_listed(heading, cells):
    content = f"id,action,{heading}\n1,Sent a new one,{cells[0]}\n2,Asked for a photo,{cells[1]}\n"
    with pytest.raises(InputError, match=f"--column: 'action', '{heading}'$"):
        read_cells(content)


def test_text_column_that_is_empty_in_the_sample_is_not_skipped():
    rows = [("ann", "")] * 200 + [("bob", FIRST)]
    with pytest.raises(InputError, match=r"--column: 'author', 'review'$"):
        read_cells(format_csv([("id", "author", "review"), *((index, *row) for index, row in enumerate(rows))]))


def test_names_categories_and_codes_are_not_text_columns():
    rows = [(f"T-{i}", f"New {city}", "in progress", FIRST) for i, city in enumerate(["York", "Delhi"] * 4)]
    assert read_texts(format_csv([("review_id", "city", "status", "story"), *rows])) == [FIRST] * 8


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"id,text\n1,{FIRST}", "table: reading the column 'text'"),
        (f"id,story\n1,{FIRST}", "table: reading the column 'story'"),
        (f"title,text\n{FIRST},{SECOND}", "table: reading the column 'text' and not 'title'; --column selects another"),
        ({"data": [{"story": FIRST}]}, "table: reading the column 'data.story'"),
    ],
)
def test_automatically_selected_column_is_logged(caplog, content, expected):
    read_cells(content)
    assert caplog.messages == [expected]


# Headers


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ('Ticket,,Details\nid,stars,body\n7,1,"Loud pump, stuck valve"\n', None),
        ("body\nLoud pump, stuck valve\n", "body"),
        ('Review\n"Loud pump, stuck valve"\n', None),
        ('headline\n"Loud pump, stuck valve"\n', None),
        ('Submitted,What went wrong with it?\n2024-05-01 10:30,"Loud pump, stuck valve"\n', None),
        (',Q1,Q2\n0,5,"Loud pump, stuck valve"\n', None),
        ('id,stars,body\n6\n7,1,"Loud pump, stuck valve"\n8,2,\n', "body"),
    ],
)
def test_header_is_recognized(content, column):
    assert read_texts(content, column=column) == ["Loud pump, stuck valve"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Quiet fan\nDim lamp\n", ["Quiet fan", "Dim lamp"]),
        (f"Awful\n{FIRST}\n", ["Awful", FIRST]),
        ("No comment\nDim lamp\n", ["No comment", "Dim lamp"]),
        ("Quiet fan, mostly\nDim lamp\nLoud pump\n", ["Quiet fan, mostly", "Dim lamp", "Loud pump"]),
        (f"1,comment\n2,{FIRST}\n", ["comment", FIRST]),
        (f"T-1;Fine\nT-2;{FIRST}\n", ["Fine", FIRST]),
        (f"question,{FIRST}\ncomplaint,{SECOND}\n", [FIRST, SECOND]),
        (f"good,fine\ngood,{FIRST}\n", ["fine", FIRST]),
    ],
)
def test_headerless_file_needs_no_header_and_then_keeps_first_row(content, expected):
    with pytest.raises(InputError, match=r"table:1: .*--no-header"):
        read_cells(content)
    assert read_texts(content, no_header=True) == expected


def test_no_header_names_columns_by_position():
    content = f"a\t{FIRST}\t{SECOND}\n"
    assert read_ids_and_texts(content, "tsv", "3", "1", no_header=True) == [("a", SECOND)]
    source = Source.from_text(content, "a.tsv")
    assert "".join(read_plain_text(source, column="2", no_header=True)).startswith(FIRST)


@pytest.mark.parametrize(
    ("content", "no_header", "message"),
    [
        ("body\nLoud pump, stuck valve\nSlow fan, dim lamp\n", False, "table:2: .*--column"),
        ("id,body\n1,Slow fan\n2,Loud pump, stuck valve\n", False, "table:3: has 3 fields but the header has 2"),
        ("1,Slow fan\n2,Loud pump, stuck valve\n", True, "table:2: has 3 field.* the first row has 2"),
        ('id,body\n1,"Slow fan\n2,Loud pump\n', False, "table:2: .*never closed"),
    ],
)
def test_unquoted_delimiter_or_unclosed_quote_in_csv_is_an_error(content, no_header, message):
    with pytest.raises(InputError, match=message):
        read_cells(content, no_header=no_header)


# Quotes in TSV


@pytest.mark.parametrize("leading_row_count", [0, 20_000], ids=["at the start", "after the sample"])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Quiet fan', "Dim lamp", 'The hose is 12"', "Loud pump"],
        ['"Quiet fan', "Dim lamp"],
        ['"Quiet" fan', '"Dim lamp', '"Loud pump'],
    ],
)
def test_stray_quote_in_tsv_is_literal_text(texts, leading_row_count):
    texts = [FIRST] * leading_row_count + texts
    cells = read_cells("id\tbody\n" + "".join(f"{index}\t{text}\n" for index, text in enumerate(texts)), "tsv")
    assert cells == [(index, index + 2, str(index), text) for index, text in enumerate(texts)]


def test_stray_quote_does_not_break_later_multiline_cell():
    content = 'id\tbody\n1\t"Quiet fan\n2\t"Dim\nlamp"\n3\t"Log:\n\tindented"\n'
    assert read_ids_and_texts(content, "tsv") == [("1", '"Quiet fan'), ("2", "Dim\nlamp"), ("3", "Log:\n\tindented")]


@pytest.mark.parametrize("delimiter", ",\t;|")
@given(st.lists(st.text('ab ",;|\n', max_size=8).map("x{}".format), min_size=1, max_size=6))
def test_rows_written_by_csv_module_round_trip(delimiter, texts):
    content = format_csv([("id", "text", "stars"), *((index, text, 5) for index, text in enumerate(texts))], delimiter)
    assert read_ids_and_texts(content) == [(str(index), text) for index, text in enumerate(texts)]


# JSON

ITEMS = [{"id": 1, "body": FIRST}, {"id": 2, "body": SECOND}]


@pytest.mark.parametrize(
    "document",
    [
        {"status": "success", "data": ITEMS},
        {"id": "request-9", "message": "OK", "result": {"items": ITEMS, "next": None}},
        {"data": ITEMS, "links": [{"rel": "next"}], "errors": []},
        {"data": {"edges": [{"id": item["id"], "node": {"body": item["body"]}} for item in ITEMS]}},
        [{"page": 1, "data": ITEMS[:1]}, {"page": 2, "data": []}, {"page": 3, "data": ITEMS[1:]}],
        {"threads": [{"id": item["id"], "posts": [{"body": item["body"]}]} for item in ITEMS]},
        {"id": [1, 2], "text": [FIRST, SECOND]},
        [{**item, "hashtags": [{"text": "pumps"}]} for item in ITEMS],
    ],
    ids=["envelope", "nested", "other arrays", "inner objects", "pages", "inherited id", "columnar", "top level"],
)
def test_unambiguous_json_rows_are_found(document):
    assert read_ids_and_texts(document) == [(1, FIRST), (2, SECOND)]


def test_json_rows_may_be_arrays():
    assert read_texts({"status": "success", "values": [[1, FIRST], [2, SECOND]]}) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("document", "paths"),
    [
        ({"open": ITEMS[:1], "closed": ITEMS[1:]}, ["open.body", "closed.body"]),
        ({"title": FIRST, "replies": ITEMS[1:]}, ["title", "replies.body"]),
        ({"data": [{"title": FIRST, "body": SECOND}]}, ["data.title", "data.body"]),
    ],
)
def test_ambiguous_json_error_lists_paths_that_work_as_column(document, paths):
    with pytest.raises(InputError, match=f"--column: '{paths[0]}', '{paths[1]}'$"):
        read_cells(document)
    assert [read_texts(document, column=path) for path in paths] == [[FIRST], [SECOND]]


def test_json_column_name_abbreviates_a_unique_path():
    document = {"batch": "b7", "data": ITEMS}
    assert read_ids_and_texts(document, column="body", id_column="data.id") == [(1, FIRST), (2, SECOND)]
    assert read_ids_and_texts(document, column="data.body", id_column="batch") == [("b7", FIRST), ("b7", SECOND)]
    with pytest.raises(InputError, match=r"no column 'data'; it has 'batch', 'data.id', 'data.body'"):
        read_cells(document, column="data")
    with pytest.raises(InputError, match=r"--column: 'open.body', 'closed.body'"):
        read_cells({"open": ITEMS, "closed": ITEMS}, column="body")


def test_inner_object_members_are_columns():
    assert read_texts({"id": 7, "ticket": {"stars": 1, "body": FIRST}}) == [FIRST]
    assert read_texts({"text": FIRST, "ticket": {"body": SECOND}}, column="ticket.body") == [SECOND]


def test_json_row_line_numbers_ignore_braces_in_strings():
    content = '{"data": [\n{"text": "a } \\" {", "meta": {}},\n\n{"text": "b"}\n]}'
    assert [cell.line for cell in read_cells(content, "jsonl")] == [2, 4]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b"\n', "table:2: is not JSON"),
        ('{"data": [\n{"text": "a"},\n{"text" "b"}]}', "table:3: is not JSON"),
        ('[\n{"text": "a"},', "table:2: .*never closed"),
        ('{"text": "a"}\n7\n', "table:2: expected"),
        ("[" * 500_000 + "]" * 500_000, "table:1: .*too deep"),
    ],
    ids=["line", "document", "array", "number", "depth"],
)
def test_malformed_json_error_has_line_number(content, message):
    with pytest.raises(InputError, match=message):
        read_cells(content, "jsonl")
