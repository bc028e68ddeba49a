"""Email, subtitles and notebooks."""

import base64
import gzip

import pytest
from helpers import FIXTURES, get_cli_results

from wordsense import InputError, WordsenseError, synonym
from wordsense.inputs.registry import detect_format, read_format_cells
from wordsense.inputs.sources import Source

MBOX = FIXTURES / "support.mbox"
FIRST_MESSAGE = "Café refund\n\nThe bank charged me twice at the café.\n\nFrom now on I pay cash.\nFrom me."
SECOND_MESSAGE = "Answer\n\nAsk your bank\n\nThanks"


def read_cells(path, column=None, id_column=None):
    return list(read_format_cells(*detect_format(Source.from_file(path)), column, id_column))


def get_sentence_texts(predictions):
    return list({prediction.sentence: prediction.text for prediction in predictions}.values())


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
@pytest.mark.parametrize("name", ["a.mbox", "a.mbox.gz", "Inbox"])
def test_mbox_has_a_decoded_row_for_each_message(write, caplog, name, newline):
    content = MBOX.read_bytes().replace(b"\n", newline)
    assert read_cells(write(gzip.compress(content) if name.endswith(".gz") else content, name)) == [
        (0, 1, "<1@example.org>", FIRST_MESSAGE),
        (1, 14, "<2@example.org>", SECOND_MESSAGE),
    ]
    assert "skipped attachments (1)" in caplog.text


def test_piped_mbox_has_offsets_into_the_decoded_text():
    rows = get_cli_results("lesk", "predict", "--target", "bank", "--method", "classic", input=MBOX.read_text())
    assert [(row["row"], row["line"], row["start"], row["end"]) for row in rows] == [(0, 1, 17, 21), (1, 14, 17, 21)]


def test_column_options_select_the_text_and_the_id_header():
    assert read_cells(MBOX, "Subject", "from")[1][2:] == ("support@example.org", "Answer")
    assert read_cells(MBOX, "body")[1].content == "Ask your bank\n\nThanks"
    with pytest.raises(WordsenseError, match="column must be one of text, subject, body"):
        read_cells(MBOX, "date")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"Content-Transfer-Encoding: base64\n\n" + base64.b64encode("A café".encode()), "A café"),
        (b"Content-Type: text/plain; charset=cp1252\n\nA caf\xe9", "A café"),
        ("\ufeffSubject: Thé\nTo: <<@\n\nA café".encode(), "Thé\n\nA café"),
        (b"Content-Type: message/rfc822\n\nSubject: Inner\n\nForwarded", "Forwarded"),
        (b"Content-Type: multipart/mixed; boundary=missing\n\nPlain", "Plain"),
        (b"Content-Type: text/html\n\n<p>Cut <a href", "<p>Cut <a href"),
        *(
            (
                b"Content-Type: multipart/alternative; boundary=b\n\n"
                b"--b\n\n" + plain + b"\n--b\nContent-Type: text/html\n\n<p>Rich\n--b--\n",
                expected,
            )
            for plain, expected in [(b"Plain", "Plain"), (b" ", "Rich")]
        ),
    ],
)
def test_eml_body_is_decoded(write, content, expected):
    assert [cell.content for cell in read_cells(write(content, "a.eml"))] == [expected]


@pytest.mark.parametrize("charset", [b"ascii", b"no-such-charset"])
def test_undecodable_body_is_read_with_a_warning(write, caplog, charset):
    [cell] = read_cells(write(b"Content-Type: text/plain; charset=" + charset + b"\n\nA caf\xe9", "a.eml"))
    assert cell.content == "A caf\ufffd"
    assert "a.eml:1: the message is not valid" in caplog.text


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("subtitles.srt", ["We walked along the river bank in 1984", "Any fish", "None"]),
        ("subtitles.vtt", ["We walked along the river bank & back", "Any fish"]),
        ("notebook.ipynb", ["Loans", 'The café said "yes" 😀 to the bank.', "A river bank"]),
    ],
)
@pytest.mark.parametrize("has_extension", [True, False])
def test_subtitles_and_notebooks_have_file_offsets(classic, write, name, expected, has_extension):
    content = (FIXTURES / name).read_text("utf-8")
    path = write(content.replace("\n", "\r\n"), name if has_extension else "unnamed")
    predictions = list(classic.predict_files(path, ["loan", "bank", "fish", "none"]))
    assert get_sentence_texts(predictions) == expected
    assert [content[p.start : p.end] for p in predictions] == [p.word for p in predictions]
    assert [p.line for p in predictions] == [content.count("\n", 0, p.start) + 1 for p in predictions]


def test_scrolling_captions_are_read_once(classic, write):
    cues = [
        "00:00.000 --> 00:01.000\n \nthe<00:00.500><c> dog</c>",
        "00:01.000 --> 00:01.010\nthe dog\n ",
        "00:01.010 --> 00:02.000\nthe dog\nran home",
        "00:02.500 --> 00:03.000\nran home",
    ]
    [prediction] = classic.predict_files(write("\n\n".join(["WEBVTT", *cues]), "a.vtt"), "dog")
    assert prediction.text == "the dog ran home ran home"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.eml", "Dear bank,\nhello", r"a\.eml:1: has no email headers"),
        ("a.eml", "Content-Type: message/rfc822\n\n" * 2000, "nested too deeply"),
        ("a.srt", "Dear bank,\nhello", "has no subtitle timing lines"),
        ("a.ipynb", '{\n"cells": [\n{"source": "a', r"a\.ipynb:3: is not valid JSON"),
        ("a.ipynb", '{"worksheets": []}', "is not a notebook in nbformat 4"),
    ],
    ids=["headers", "nesting", "timing", "json", "nbformat"],
)
def test_invalid_file_is_refused(classic, write, name, content, message):
    with pytest.raises(InputError, match=message):
        list(classic.predict_files(write(content, name)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("support.mbox", "café refund the bank charged me twice at from now on i pay cash answer ask your thanks"),
        ("subtitles.vtt", "we walked along the river bank back any fish"),
        ("notebook.ipynb", "loans the café said yes to bank a river"),
    ],
)
def test_synonym_reads_only_the_text(name, expected):
    assert set(synonym.build(FIXTURES / name, "cosine", min_count=1).words) == set(expected.split())
